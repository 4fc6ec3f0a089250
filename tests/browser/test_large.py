"""Pages that are far longer than their window."""

import pytest

from polysight import AmbiguousSelectorError, Desktop, IncompleteReadingError
from polysight.engine.resolve import reading
from polysight.sources.dom import DomReader
from support import eventually

PIXEL = "data:image/svg+xml,<svg xmlns=%22http://www.w3.org/2000/svg%22/>"
BUTTON = '<button onclick="record({{ pressed: {0} }})">{1}</button>'


def test_twins_and_a_last_button_on_a_page_of_20_000_nodes(site, monkeypatch):
    lines = "".join(f"<p><b>Line</b> {number}</p>" for number in range(5000))
    ends = BUTTON.format(1, "Save"), BUTTON.format(2, "Save") + BUTTON.format(3, "Finish")
    with Desktop.virtual((900, 700), timeout=120) as desktop:
        browser = desktop.launch_browser(site.add(lines.join(ends)))
        with pytest.raises(AmbiguousSelectorError):
            browser.locator("role:Button && name:Save").click()
        finish = browser.locator("role:Button && name:Finish", "d")
        with monkeypatch.context() as hurried:
            # As on a machine so busy that the least time of one look is too little.
            hurried.setattr(DomReader, "least_seconds", 0.05, raising=False)
            with pytest.raises(IncompleteReadingError, match="not read in time"):
                finish.click(timeout=0)
        browser.locator("role:Button && name:Finish").click()
        site.wait(pressed=3)
    assert [entry["pressed"] for entry in site.record if "pressed" in entry] == [3]


def test_the_tree_of_a_vast_page_is_read_where_it_could_matter(site):
    lines = "".join(f"<p><b>Line</b> {number}</p>" for number in range(1500))
    area = '<map name=m><area alt="Go" href="#" shape=default></map>'
    picture = f'<img usemap="#m" width=90 height=90 src="{PIXEL}">{area}'
    top = '<a href="#" onclick="record({ went: ++n })">Go</a><script>n = 0</script>'
    with Desktop.virtual((900, 700), timeout=60) as desktop:
        browser = desktop.launch_browser(site.add(f"{top}<div id=more></div>{lines}"))
        link = browser.get_by_role("link", name="Go")
        link.wait()
        assert link._control(None).in_tree is None
        assert link.click(route="accessibility").route == "accessibility"
        site.wait(went=1)
        for twin in (picture, '<canvas><a href="#">Go</a></canvas>'):
            browser.evaluate(f"more.innerHTML = {twin!r}")
            eventually(lambda: browser.locator("role:Hyperlink", "u").count() == 2)
            with pytest.raises(AmbiguousSelectorError):
                link.click(timeout=0)
            browser.evaluate("more.innerHTML = ''")
            eventually(lambda: link.count() == 1)


def test_a_page_past_the_limit_is_still_searched_by_name(site, monkeypatch):
    monkeypatch.setattr("polysight.sources.dom.listing.MAX_NODES", 400)
    names = ["Ann" if row in (2, 290) else f"Row {row}" for row in range(300)]
    rows = "".join(
        f"<tr><td>{name}<td onclick='record({{ row: {n} }})'>x{n}" for n, name in enumerate(names)
    )
    with Desktop.virtual((900, 700), sources="d", timeout=60) as desktop:
        browser = desktop.launch_browser(site.add(f"<table>{rows}</table>{BUTTON.format(1, 'Go')}"))
        with pytest.raises(AmbiguousSelectorError):
            browser.locator('role:cell && name="Ann"').click()
        browser.locator('name="x280"').click()
        site.wait(row=280)
        browser.locator("role:Button && name:Go").click()
        site.wait(pressed=1)


TWINS = {
    "plain": "<button>Pay now</button>",
    "in pieces": "<button>P<b>ay</b> <i>NO</i>w</button>",
    "by an attribute": '<button aria-label="Pay now">x</button>',
    "by a picture": '<button><img alt="Pay now" width=20 height=20></button>',
    "by a value": '<input type=button value="Pay now">',
    "from elsewhere": "<button aria-labelledby=top>x</button>",
    "by a style sheet": '<style>#b::before { content: "Pay now" }</style><button id=b></button>',
    "in a frame": '<iframe srcdoc="<button>Pay now</button>"></iframe>',
}


def test_what_is_out_of_view_is_passed_over_only_if_it_cannot_be_a_twin(site):
    start = "<button><span id=top>Pay now</span></button>" + "<p>Filler</p>" * 200
    with Desktop.virtual((900, 700), sources="d", timeout=60) as desktop:
        browser = desktop.launch_browser(site.add(start))
        pay = browser.locator("role:Button && name:Pay now")
        assert len(reading.resolve(pay._query, None).snapshot.controls) < 50
        for kind, twin in TWINS.items():
            browser.goto(site.add(f"{start}<div><div>{twin}</div></div>"))
            with pytest.raises(AmbiguousSelectorError):
                pay.click(timeout=0)
                pytest.fail(f"the twin that is named {kind} was missed")
