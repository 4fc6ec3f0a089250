"""Tables, text, files and state in a browser."""

import pytest

from content import pages
from polysight import (
    ActionFailedError,
    AmbiguousSelectorError,
    InvalidArgumentError,
    UnsupportedActionError,
    expect,
)
from support.ledger import COLUMNS, ledger
from support.signals import launch_firefox

ROWS = ledger(1000)
ODD = """<h1>Sales <b>2031</b></h1><h3>By quarter</h3><p>See <a href=#>this</a>.<br>Below<pre> x
  y</pre><p hidden>no</p><table aria-label=Sales>
<tr><th colspan=9>All regions
<tr><th rowspan=2>Name<th colspan=2>Q1
<tr><th>Units<th>Sum
<tr><td rowspan=2>Ann<td><input id=units value=3><td><input type=checkbox checked>
<tr><td colspan=2>a<br>b
<tr hidden><td>no
<tr><td>Bo<td><input type=password value=secret><td><select><option>x<option selected>y</select>
<tr><td>Cy<td><td><button id=cy>Open</button>
<tr><td><td><td></table><ul><li>one<li>two <i>2</i></ul>"""


def test_a_plain_table(browser, site):
    browser.goto(site.add(pages.plain(ROWS)))
    table = browser.locator("role:Table", "d").table()
    assert (table.columns, table.rows, table.complete) == (COLUMNS, ROWS, True)
    assert browser.evaluate("scrollY") == 0


@pytest.mark.heavy
def test_a_virtual_table(browser, site):
    browser.goto(site.add(pages.virtual(ROWS, start=120)))
    grid = browser.get_by_role("grid")
    table = grid.table()
    assert (table.columns, table.rows, table.complete) == (COLUMNS, ROWS, True)
    assert browser.evaluate("view.scrollTop") == 3600

    above, below = (next(n for n in span if ROWS.count(ROWS[n]) == 1) for span in SPANS)
    grid.cell(column="Name", where={"Code": ROWS[below][4]}).double_click()
    code = browser.get_by_text(ROWS[above][4])
    code.double_click()
    assert [entry["opened"] for entry in site.wait(2) if "opened" in entry] == [below, above]


def test_a_row_that_a_virtual_list_has_not_made_is_told_from_one_that_is_not_there(browser, site):
    rows = ROWS[:200]
    browser.goto(site.add(pages.virtual(rows, start=100)))
    assert not browser.get_by_text("K9999").exists()
    assert browser.evaluate("view.scrollTop") == 3000
    twin = next(row for row in rows if rows.count(row) > 1)
    with pytest.raises(AmbiguousSelectorError, match="rows of"):
        browser.get_by_text(twin[4]).scroll_into_view()
    assert browser.get_by_text(rows[-1][4]).exists()


SPANS = (range(20, 99), range(800, 999))


@pytest.mark.parametrize(
    "page",
    [pages.virtual(ROWS[:150], delay=30), pages.endless(ROWS[:150])],
    ids=["late", "endless"],
)
def test_rows_that_come_late(browser, site, page):
    browser.goto(site.add(page))
    table = browser.locator("name=Ledger", "d").table()
    assert (table.rows, table.complete) == (ROWS[:150], True)


@pytest.mark.parametrize("sources", ["d", pytest.param("u", marks=pytest.mark.heavy)])
def test_a_page_of_a_longer_table_is_not_complete(browser, site, sources):
    browser.goto(site.add(pages.plain(ROWS[:5]).replace("<table", "<table aria-rowcount=1001")))
    table = browser.locator("role:Table", sources).table()
    assert (table.rows, table.complete, table.total) == (ROWS[:5], False, 1000)


@pytest.mark.parametrize("sources", ["d", "u"])
def test_spans_fields_and_whole_text(browser, site, sources):
    browser.goto(site.add(ODD))
    table = browser.locator("role:Table && name=Sales", sources).table()
    assert table.columns == ["Name", "Q1 Units", "Q1 Sum"]
    assert table.rows == [
        ["Ann", "3", "true"],
        ["Ann", "a\nb", "a\nb"],
        ["Bo", "********", "y"],
        ["Cy", "", "Open"],
        ["", "", ""],
    ]
    page = browser.locator("role:Document", sources)
    assert page.locator("role:List && has:name:one").table().rows == [["one"], ["two 2"]]
    text = page.text()
    assert text.startswith("Sales 2031\nBy quarter\nSee this.\nBelow\n x\n  y\nAll regions\n")
    assert "secret" not in text
    assert page.get_by_role("heading", level=3).text() == "By quarter"


def test_a_control_in_a_cell_and_a_region(browser, site):
    browser.goto(site.add(ODD + "<p><button id=other>Open</button>"))
    with pytest.raises(AmbiguousSelectorError):
        browser.get_by_role("button", name="Open").click()
    sales = browser.get_by_role("table")
    sales.cell(column="Q1 Sum", where={"Name": "Cy"}).get_by_role("button").click()
    browser.region(*sales.bounds()).get_by_text("Open").click()
    sales.get_by_role("row").filter(has_text="cy").all()[0].filter(has_text="Open").get_by_role(
        "button"
    ).click()
    assert site.clicks() == ["cy"] * 3
    sales.cell(column="Q1 Units", where={"Q1 Sum": "true"}).fill("4")
    site.wait(id="units", value="4")


@pytest.mark.heavy
def test_a_virtual_log_without_roles(browser, site):
    browser.goto(site.add(pages.boxes(300)))
    lines = [f"line {number >> 1}" for number in range(300)]
    assert browser.get_by_role("document").text().split("\n") == ["Log", *lines, "The end"]
    expect(browser.locator("nativeid:log")).to_contain_text("line 148 line 149")


@pytest.mark.heavy
def test_the_tree_alone_gives_the_whole_text_of_virtual_lists(browser, site):
    page = browser.locator("role:Document", "u")
    browser.goto(site.add(pages.boxes(80)))
    expect(page.get_by_text("The end")).to_be_visible()
    lines = [f"line {number >> 1}" for number in range(80)]
    assert page.text().split("\n") == ["Log", *lines, "The end"]
    rows = ledger(60)
    browser.goto(site.add(pages.virtual(rows)))
    expect(page.get_by_role("table")).to_be_visible()
    assert page.text().split("\n") == list(map("\t".join, [COLUMNS, *rows]))


@pytest.mark.heavy
def test_a_row_is_sought_in_every_virtual_list(browser, site):
    browser.goto(site.add(pages.two_lists()))
    with pytest.raises(AmbiguousSelectorError):
        browser.get_by_text("Both").click(timeout=10)
    browser.get_by_text("Ann", exact=False).wait("hidden")
    browser.locator("name:Ann").click()
    browser.get_by_role("listbox", name="Right").get_by_text("Both").click()
    assert [entry["chosen"] for entry in site.wait(2) if "chosen" in entry] == [
        "Right 20",
        "Right 40",
    ]


def test_a_handler_clears_a_dialog_that_turns_up(screen, browser, site):
    nag = "<dialog id=nag><button id=later onclick=nag.close()>Later</button></dialog>"
    browser.goto(site.add(f"{nag}<button id=go onclick=nag.showModal()>Go</button>"))
    later = browser.get_by_role("button", name="Later")
    screen.add_locator_handler(later, lambda found: found.click(), times=2)
    for _ in range(3):
        browser.get_by_role("button", name="Go").click()
    expect(later).to_be_visible()
    screen.remove_locator_handler(later)
    assert site.clicks() == ["go", "later", "go", "later", "go"]


def test_files_go_to_a_hidden_field_and_to_one_that_a_button_opens(browser, site, tmp_path):
    (tmp_path / "a b.txt").write_text("first")
    (tmp_path / "c.txt").write_text("second")
    field = """<input type=file id=field multiple hidden
    onchange="Promise.all([...files].map(f => f.text())).then(texts => record({texts}))">"""
    browser.goto(site.add(f"{field}<button onclick=field.click()>Attach</button>"))
    browser.locator("css:#field").set_input_files(tmp_path / "a b.txt")
    site.wait(texts=["first"])
    browser.get_by_text("Attach").set_input_files([tmp_path / "c.txt", tmp_path / "a b.txt"])
    site.wait(texts=["second", "first"])


def test_a_download_is_caught(browser, site, tmp_path):
    browser.goto(site.add('<a download="../sums.csv" href="data:text/csv,a%2Cb">Export</a>'))
    with browser.expect_download() as caught:
        browser.get_by_role("link").click()
    assert caught.value.suggested_filename.endswith("sums.csv")
    assert caught.value.save_as(tmp_path / "new" / "a.csv").read_text() == "a,b"
    with pytest.raises(ActionFailedError, match="no download"), browser.expect_download(timeout=0):
        pass


def test_a_signed_in_state_is_saved_and_restored(browser, site, tmp_path):
    page, file = site.add("<p>Account"), tmp_path / "state.json"
    browser.goto(page)
    browser.evaluate("document.cookie = 'id=7'; localStorage.token = 'a b'")
    browser.goto("about:blank")
    browser.storage_state(file)
    assert file.stat().st_mode & 0o077 == 0
    browser.goto(page)
    browser.evaluate("document.cookie = 'id=; max-age=0'; localStorage.clear()")
    browser.set_storage_state(file)
    assert browser.evaluate("[document.cookie, localStorage.token]") == ["id=7", "a b"]
    assert len(browser.tabs()) == 1
    with pytest.raises(InvalidArgumentError, match="no storage state"):
        browser.set_storage_state({"cookies": [{"value": "secret"}]})


@pytest.mark.heavy
def test_typing_stops_before_a_space_presses_a_button_of_a_modal(browser, site):
    nag = "<dialog id=nag><button id=delete>Delete all</button></dialog>"
    field = '<label>Name <input oninput="if (value.length == 3) nag.showModal()"></label>'
    browser.goto(site.add(nag + field))
    with pytest.raises(ActionFailedError, match="after 3 of 7 characters: the page put a dialog"):
        browser.get_by_label("Name").type("Ann Lee")
    assert site.clicks() == []


@pytest.mark.heavy
def test_files_are_refused_where_the_page_would_not_get_them(browser, site, tmp_path):
    (file := tmp_path / "a.txt").write_text("first")
    body = """<label>Folder <input type=file webkitdirectory></label>
    <label><input type=checkbox id=agree>Agree</label>
    <input type=file id=field hidden><button onclick=field.click()>Attach</button>"""
    browser.goto(site.add(body))
    with pytest.raises(InvalidArgumentError, match="takes a folder"):
        browser.get_by_label("Folder").set_input_files(file)
    with pytest.raises(UnsupportedActionError):
        browser.get_by_label("Agree").set_input_files(file)
    assert site.clicks() == []
    for files in ([file], []):
        browser.get_by_text("Attach").set_input_files(files)
        assert browser.evaluate("field.files.length") == len(files)


@pytest.mark.heavy
def test_of_two_downloads_none_is_taken_for_the_one(browser, site):
    links = (f'<a download={name} href="data:text/csv,{name}">{name}</a> ' for name in "ab")
    browser.goto(site.add("".join(links)))
    with pytest.raises(ActionFailedError, match="2 downloads began"), browser.expect_download():
        for name in "ab":
            browser.get_by_role("link", name=name).click()
        browser.evaluate("new Promise(go => setTimeout(go, 1000))")


@pytest.mark.heavy
def test_a_state_that_cannot_be_saved_is_left_nowhere(browser, tmp_path):
    (folder := tmp_path / "states" / "taken").mkdir(parents=True)
    with pytest.raises(InvalidArgumentError, match="cannot write"):
        browser.storage_state(folder)
    assert list(folder.parent.rglob("*")) == [folder]


@pytest.mark.heavy
def test_firefox(screen, site, tmp_path):
    with launch_firefox(screen, site.add(pages.plain(ROWS)), tmp_path / "profile") as firefox:
        ledger_ = firefox.get_by_role("table", name="Ledger")
        table = ledger_.table(timeout=120)
        assert (table.columns, table.rows, table.complete) == (COLUMNS, ROWS, True)
        assert firefox.get_by_role("document").text().split("\n")[-1] == "\t".join(ROWS[-1])
