"""What the DOM source lists."""

import random

import pytest

from polysight import InvalidSelectorError, StaleRefError
from polysight.sources.dom.names import Namer


def listed(browser):
    snapshot = browser.snapshot("d")
    assert snapshot.complete, snapshot.status
    return snapshot.detections


def by_id(browser):
    return {found.native_id: found for found in listed(browser)}


def test_roles_names_values_and_states(browser, show):
    show(
        """<style>#styled::before { content: "Go " }</style>
        <h1 id=head>Order <b>form</b></h1>
        <label for=who>Your name</label> <input id=who value=Ada placeholder="First and last">
        <label><input id=news type=checkbox checked> News</label>
        <span id=hint>Amount</span> <input id=amount type=number aria-labelledby=hint value=3>
        <select id=size aria-label=Size><option>S<option selected>M</select>
        <textarea id=notes title=Notes readonly>a\nb</textarea>
        <fieldset disabled><legend>Old</legend><button id=old>Keep</button></fieldset>
        <button id=styled>home</button> <a id=link href=#x><img alt=Logo width=20 height=20></a>
        <div id=switch role=switch aria-checked=true tabindex=0>Dark</div>
        <details><summary id=more>More</summary><button>Folded</button></details>
        <input id=partly type=checkbox aria-label=All>
        <script>partly.indeterminate = true</script>""",
        title="Shop",
    )
    found = by_id(browser)
    root = listed(browser)[0]
    assert (root.role, root.kind, root.name, root.parent) == ("document", "Document", "Shop", None)
    assert {key: (d.role, d.kind, d.name, d.value) for key, d in found.items() if key} == {
        "head": ("heading", "Text", "Order form", None),
        "who": ("textbox", "Edit", "Your name", "Ada"),
        "news": ("checkbox", "CheckBox", "News", None),
        "hint": ("text", "Text", "Amount", None),
        "amount": ("spinbutton", "Spinner", "Amount", "3"),
        "size": ("combobox", "ComboBox", "Size", "M"),
        "notes": ("textbox", "Edit", "Notes", "a\nb"),
        "old": ("button", "Button", "Keep", None),
        "styled": ("button", "Button", "Go home", None),
        "link": ("link", "Hyperlink", "Logo", None),
        "switch": ("switch", "CheckBox", "Dark", None),
        "more": ("button", "Button", "More", None),
        "partly": ("checkbox", "CheckBox", "All", None),
    }
    states = {"news": "checked", "notes": "readonly", "old": "disabled", "switch": "checked"}
    for key, state in (states | {"more": "collapsed", "partly": "mixed"}).items():
        assert state in found[key].states, key
    assert "First and last" in found["who"].labels
    assert "Folded" not in [d.name for d in listed(browser)]


def test_names_taken_from_the_markup_are_those_that_the_browser_computes(
    browser, show, monkeypatch
):
    generator = random.Random(3)
    pieces = [
        *("Save", " all ", "\n now", "<b>it</b>", "<br>", "<span hidden>no</span>", "&nbsp;x"),
        *("<span style='display: block'>own line</span>", "<img alt=Pic width=9 height=9>"),
        *("<i aria-hidden=true>*</i>", "<span style='text-transform: uppercase'>loud</span>"),
    ]
    hosts = [
        "button",
        "a href=#",
        "h2",
        "div role=tab",
        "button title=Tip",
        "a href aria-label=Own",
    ]
    show(
        "".join(
            f"<{host}>{''.join(generator.choices(pieces, k=3))}</{host.split()[0]}>"
            for host in generator.choices(hosts, k=60)
        )
        + "<style>body { font-size: 5px; columns: 6 }</style>"
    )
    ours = [found.name for found in listed(browser)]
    name = Namer.name
    monkeypatch.setattr(Namer, "name", lambda *arguments: (name(*arguments)[0], False))
    assert len(ours) > 55
    assert ours == [found.name for found in listed(browser)]


def test_what_only_a_handler_makes_clickable(browser, show, site):
    find = show(
        """<div id=app><div id=one>Listener</div><span id=two onclick="">Attribute</span>
        <p>Just words</p><div id=three style="cursor: pointer"><b>Delegated</b> card</div></div>
        <script>one.addEventListener("click", () => {}); app.onclick = () => {}</script>"""
    )
    buttons = [d.name for d in listed(browser) if d.kind == "Button"]
    assert buttons == ["Listener", "Attribute", "Delegated card"]
    for name in buttons:
        find(f'role:Button && name="{name}"').invoke()
    assert site.clicks() == ["one", "two", "three"]


def test_text_is_listed_in_the_pieces_that_a_reader_sees(browser, show):
    show(
        """<p>Read <em>our</em> <a href=#t>terms</a> first</p><pre>a\n  b</pre>
        <div><span>Edit</span> | <span>Delete</span></div>
        <table role=presentation><tr><td>Laid out</table>
        <span style="position: absolute; clip: rect(0 0 0 0)">For screen readers</span>
        <div onclick="" style="position: fixed; inset: 0; z-index: -1"></div>"""
    )
    assert [(found.role, found.name) for found in listed(browser)[1:]] == [
        ("paragraph", "Read our terms first"),
        ("link", "terms"),
        *(("text", words) for words in ("a\n  b", "Edit", "|", "Delete", "Laid out")),
    ]


def test_what_does_not_show_is_left_out_until_it_is_asked_for(browser, show):
    find = show(
        """<button>Here</button><button hidden>None</button>
        <button style="visibility: hidden">Invisible</button>
        <div style="height: 0; overflow: hidden"><button>Shut</button></div>
        <button style="position: absolute; left: -9999px">Parked</button>
        <div style="opacity: 0; pointer-events: none"><button>Faded</button></div>
        <div style="height: 40px; overflow: auto"><p style="height: 90px"></p><button>Down</button>
          <button style="position: fixed; right: 0; top: 0">Fixed</button></div>
        <p style="height: 3000px"></p><button>Far</button>"""
    )
    assert [d.name for d in listed(browser) if d.kind == "Button"] == ["Here", "Fixed"]
    for name in ("None", "Invisible", "Shut", "Parked", "Faded", "Down", "Far"):
        assert find(f'name="{name}" && visible:false').text() == name


def test_pictures_are_opaque_and_icons_are_not(browser, show):
    show(
        """<canvas id=chart></canvas><svg id=icon width=16 height=16></svg>
        <img id=photo alt=Harbour width=200 height=90 src="data:image/svg+xml,<svg/>">
        <svg width=200 height=40><text id=drawn y=20>Legend</text></svg>"""
    )
    assert [d.native_id for d in listed(browser) if "opaque" in d.states] == ["chart", "photo"]
    assert by_id(browser)["drawn"].name == "Legend"


def test_css_reaches_frames_and_shadow_roots(show, site):
    inner = site.add("<b class=pay id=remote>Remote</b>", cross_site=True)
    find = show(
        f"""<form><div class=pay id=own><p>Pay<p>now</div></form><iframe src={inner}></iframe>
        <x-a></x-a><x-b></x-b><script>
        for (const [tag, mode] of [["x-a", "open"], ["x-b", "closed"]])
          document.querySelector(tag).attachShadow({{ mode }}).innerHTML = `<i class=pay>${{mode}}`
        </script>"""
    )
    assert find('css:".pay"').count() == 4
    assert find('css:"i.pay" && name:closed').text() == "closed"
    find('css:"form .pay"').click()
    assert site.clicks() == ["own"]
    with pytest.raises(InvalidSelectorError, match="not a valid CSS selector"):
        find('css:"a[["').click()


def test_a_ref_does_not_outlive_its_document(browser, screen, show, site):
    show("<button id=pay>Pay</button>")
    ref = by_id(browser)["pay"].ref
    assert by_id(browser)["pay"].ref == ref
    browser.tab().reload()
    for _ in range(2):
        with pytest.raises(StaleRefError):
            screen.ref(ref).click(timeout=0)
        browser.goto(site.add("<button id=pay>Pay</button>", cross_site=True))
    assert site.clicks() == []


def test_a_ref_follows_its_row_but_not_a_recycled_one(browser, screen, show, site):
    rows = "".join(f"<tr><td>{n}<td><button id={n}>Delete</button>" for n in ("Ada", "Bo", "Cy"))
    show(f"<table>{rows}</table>")
    refs = {key: found.ref for key, found in by_id(browser).items()}
    browser.evaluate("""const table = document.querySelector("table");
        table.rows[0].cells[0].textContent = "Zed";
        table.insertRow(0).insertCell().append("New")""")
    with pytest.raises(StaleRefError):
        screen.ref(refs["Ada"]).click(timeout=0)
    screen.ref(refs["Bo"]).click()
    assert site.clicks() == ["Bo"]


def test_passwords_are_in_no_output(browser, show, site):
    secret = "hunter2-Zq81"
    find = show(
        """<label>Password <input id=pw type=password
          oninput="this.setAttribute('value', value); this.dataset.last = value"></label>
        <input id=shown aria-label=Revealed autocomplete=current-password>
        <input id=pin aria-label=PIN style="-webkit-text-security: disc">
        <input id=short type=password aria-label=Short maxlength=4>"""
    )
    said = [repr(find(f"nativeid:{key}").fill(secret)) for key in ("pw", "shown", "pin")]
    last = {entry["id"]: entry["value"] for entry in site.entries(event="input")}
    assert last == dict.fromkeys(("pw", "shown", "pin"), secret)
    with pytest.raises(Exception, match="did not take the text") as failure:
        find("nativeid:short").fill(secret)
    said += [str(failure.value), find("nativeid:pw").value(), find("nativeid:pw").text()]
    for sources in ("d", "ud"):
        snapshot = browser.snapshot(sources)
        said += [snapshot.render(form) for form in ("fused", "clustered", "tree", "json")]
    assert secret[:4] not in "".join(said)
    assert find(f"value*={secret}").count() == 0


def test_a_long_page_lists_what_shows_and_reaches_the_rest(browser, show, site):
    rows = "".join(f"<tr><td>Row {number}" for number in range(5000))
    find = show(f"<table id=rows>{rows}</table><button id=end>Finish</button>")
    assert len(listed(browser)) < 100
    assert by_id(browser)["rows"].attributes["rows"] == "5000"
    find("role:Button && name:Finish").click()
    assert site.clicks() == ["end"]
    assert "Row 4999" in [found.name for found in listed(browser)]


def test_a_limit_cuts_the_listing_and_says_so(browser, show, monkeypatch):
    show("<button>x</button>" * 50)
    monkeypatch.setattr("polysight.sources.dom.listing.MAX_NODES", 20)
    snapshot = browser.snapshot("d")
    assert len(snapshot.detections) == 20
    assert not snapshot.complete
    assert "more than 20 elements" in snapshot.status["d"].reason


def test_hostile_text_and_patched_built_ins(browser, show, site):
    find = show(
        r"""<button id=odd></button><script>
        odd.textContent = 'say "hi" #c9 <b> \x1b[2J \ud83d';
        Element.prototype.getClientRects = document.elementFromPoint = null</script>"""
    )
    assert "\x1b" not in browser.snapshot("d").render().encode().decode()
    find("role:Button").click()
    assert site.clicks() == ["odd"]


def test_a_password_stays_masked_once_the_page_shows_it(show, browser):
    find = show(
        """<input id=word type=password aria-label=Word><input aria-label=Town value=Oslo>
        <button onclick="word.type = 'text'">Show</button>"""
    )
    find("name:Word").fill("hunter22")
    find("name:Show").click()
    assert browser.evaluate("word.type") == "text"
    for sources in ("d", "ud"):
        shown = browser.snapshot(sources=sources).render("json")
        assert "Oslo" in shown
        assert "hunter22" not in shown


def test_a_word_from_a_style_sheet_is_part_of_the_whole_name(show):
    find = show(
        r"""<style>#a::before { content: "Don't " } #b::before { content: "\e000" }</style>"""
        "<button id=a>Save</button><button id=b>Open</button>"
    )
    names = ("Save", "Don't Save", "Open")
    assert [find(f'role:Button && name="{name}"').count() for name in names] == [0, 1, 1]
