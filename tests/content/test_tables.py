"""Whole tables in native apps."""

from pathlib import Path

import pytest

from polysight import (
    AmbiguousSelectorError,
    AppNotRespondingError,
    ElementNotFoundError,
    InvalidArgumentError,
    UnsupportedActionError,
)
from support.ledger import COLUMNS, ledger
from support.office import SOFFICE, write_book
from support.signals import ATK_WRAPPER
from toolkits.harness import Controls
from toolkits.test_faults import stopped

ROWS = ledger(1000)


def lone_row(rows, after):
    return next(n for n in range(after, len(rows)) if rows.count(rows[n]) == 1)


@pytest.mark.parametrize("toolkit", ["gtk3", pytest.param("qt", marks=pytest.mark.heavy)])
def test_a_long_table_is_read_exactly_and_a_cell_is_found_by_its_row(show_ledger, log, toolkit):
    ledger_ = show_ledger(toolkit, ROWS).get_by_role("table")
    table = ledger_.table()
    assert (table.columns, table.rows, table.complete) == (COLUMNS, ROWS, True)
    assert [entry["scrolled"] for entry in log.entries()][-1:] in ([], [0])

    some = ledger_.table(max_rows=10)
    assert (some.rows, some.complete, some.note) == (ROWS[:10], False, "max_rows is 10")
    assert ledger_.text().split("\n")[-1] == "\t".join(ROWS[-1])
    with pytest.raises(InvalidArgumentError, match="only a sheet"):
        ledger_.table("A1:B2")

    row = lone_row(ROWS, 900)
    cell = ledger_.cell(column="Amount", where={"Code": ROWS[row][4], "name": ROWS[row][0]})
    assert cell.text() == ROWS[row][2]
    cell.fill("12")
    assert log.wait(text="12") == [{"row": row, "column": 2, "text": "12"}]

    twin = next(row for row in ROWS if ROWS.count(row) > 1)
    with pytest.raises(AmbiguousSelectorError, match="rows of"):
        ledger_.cell(column="Amount", where={"Code": twin[4]}).click()
    with pytest.raises(ElementNotFoundError, match=r"(?s)none of the 1,000 rows.*Ann Moss"):
        ledger_.cell(column="Amount", where={"Name": "Ann"}).click(timeout=0)
    with pytest.raises(ElementNotFoundError, match=r'(?s)no column "Hidden".*"Name", "City"'):
        ledger_.cell(column="Hidden", where={"Name": "Ann"}).click(timeout=0)


@pytest.mark.heavy
@pytest.mark.parametrize("when", ["at once", "late"])
def test_a_model_that_loads_as_it_is_scrolled_is_read_to_its_end(show_ledger, log, when):
    app = show_ledger("qt", ROWS, "lazy", when)
    log.wait(scrolled=0)
    table = app.table()
    assert (table.rows, table.complete) == (ROWS, True)
    assert log.entries()[-1] == {"scrolled": 0}


@pytest.mark.heavy
def test_a_table_that_is_too_long_for_the_time_says_so(show_ledger):
    rows = ledger(100_000)
    app = show_ledger("gtk3", rows)
    app.get_by_role("table").wait()
    table = app.get_by_role("table").table(timeout=2)
    assert (table.complete, table.note, table.total) == (False, "the time ran out", 100_000)
    assert table.rows == rows[: len(table.rows)]


@pytest.mark.heavy
def test_gtk4_is_read_a_page_at_a_time(show_ledger):
    rows = ledger(230)
    table = show_ledger("gtk4", rows).table(timeout=200)
    assert table.note == ""
    assert (table.columns, table.rows, table.complete) == (COLUMNS, rows, True)


@pytest.mark.heavy
def test_a_hundred_rows_are_read_from_pixels(show_ledger, log):
    rows = ledger(100, cities=["Paris", "Bonn", "Oslo", "", "New York"])
    app = show_ledger("tk", rows)
    table = app.table()
    assert table.note == "it was read from pixels"
    assert (table.columns, table.rows, table.complete) == (COLUMNS, rows, True)
    assert log.entries()[-1] == {"scrolled": 10}

    row = lone_row(rows, 80)
    app.locator("role:Window").cell(column="Name", where={"Code": rows[row][4]}).double_click()
    log.wait(opened=row)


@pytest.mark.heavy
def test_a_swing_table_is_read_from_pixels_with_its_check_boxes(screen):
    source = Path(__file__).with_name("apps") / "Ledger.java"
    rows = [
        [f"name {n}", str(3 * n), "Oslo" if n % 7 else "", "false" if n % 2 else "true"]
        for n in range(40)
    ]
    with screen.launch(["java", *ATK_WRAPPER, source]) as app:
        found = app.get_by_role("table", name="Orders").wait(timeout=90)
        table = found.table()
        assert table.columns == ["Name", "Amount", "City", "Paid"]
        assert (table.rows, table.complete) == (rows, True)
        with pytest.raises(UnsupportedActionError, match="cannot fill"):
            found.cell(column="Amount", where={"Name": "name 5"}).fill("77")


@pytest.mark.heavy
@pytest.mark.parametrize("toolkit", ["gtk4", "tk"])
def test_columns_out_of_view_are_read_with_the_wheel(show_ledger, toolkit):
    rows = ledger(40, cities=["Paris", "Bonn", "Oslo", "", "New York"])
    table = show_ledger(toolkit, rows, "narrow").table()
    assert (table.columns, table.rows, table.complete) == (COLUMNS, rows, True)


@pytest.mark.heavy
@pytest.mark.parametrize("toolkit", ["gtk3", "qt5"])
def test_lists_and_trees(screen, tmp_path, toolkit):
    with Controls(screen, toolkit, tmp_path / "controls.jsonl", "--rows", "333").app as app:
        items = app.locator("name=Items && !role:Text && !role:HeaderItem").table()
        assert items.rows == [[f"Item {number}"] for number in range(1, 334)]
        tree = app.get_by_role("tree")
        assert tree.table().rows == [[row.text()] for row in tree.get_by_role("treeitem").all()]


@pytest.mark.heavy
def test_a_cell_s_completions_do_not_take_the_place_of_its_text(show_ledger, log):
    rows, row = ROWS[:20], lone_row(ROWS[:20], 5)
    ledger_ = show_ledger("qt", rows, "hints").get_by_role("table")
    ledger_.cell(column="Amount", where={"Code": rows[row][4]}).fill("12")
    assert log.wait(text="12") == [{"row": row, "column": 2, "text": "12"}]


@pytest.mark.heavy
@pytest.mark.parametrize("count", [3, 70])
@pytest.mark.parametrize("program", ["gnumeric", "calc"])
def test_a_drawn_sheet_is_read_from_its_first_cell_to_its_last(screen, tmp_path, program, count):
    rows = ledger(count, cities=["Paris", "Bonn", "Oslo", "", "New York"])
    if program == "calc":
        command = [*SOFFICE, write_book(tmp_path / "a.fods", [COLUMNS, *rows])]
    else:
        (file := tmp_path / "a.csv").write_text("\n".join(map(",".join, [COLUMNS, *rows])))
        command = ["gnumeric", file]
    sheet = screen.launch(command, {"HOME": str(tmp_path)})
    try:
        sheet.locator("text:K2000", "o").first().wait(timeout=60)
        table = sheet.table(sources="op" if program == "calc" else None)
    finally:
        sheet.close(force=True)
    assert (table.columns, table.rows, table.complete) == (COLUMNS, rows, True)


LOOKS = {
    "bare": "",
    "ruled": "td, th { border: 1px solid #bbb } th { background: #eee; position: sticky; top: 0 }",
    "striped": "tr:nth-child(even) { background: #f2f2f2 } th { background: #048; color: white }",
    "lined": "td, th { border-bottom: 1px solid #ddd } table { width: 100% }",
}


@pytest.mark.heavy
@pytest.mark.parametrize("look", LOOKS)
def test_a_drawn_table_keeps_its_columns_once_its_header_is_out_of_view(screen, tmp_path, look):
    rows = ledger(45, cities=["Paris", "Bonn", "Oslo", "", "New York"])
    body = "".join("<tr><td>" + "<td>".join(row) for row in rows)
    (page := tmp_path / "orders.html").write_text(
        "<style>body { font: 14px Liberation Sans } table { border-collapse: collapse }"
        f"td, th {{ padding: 4px 14px; text-align: left }} {LOOKS[look]}</style><h2>Orders</h2>"
        f"<table><thead><tr><th>{'<th>'.join(COLUMNS)}</thead>{body}</table><p>Showing all</p>"
    )
    with screen.launch_browser(page) as browser:
        browser.locator("text:K2000", "o").first().wait()
        table = browser.table(sources="op")
    assert (table.columns, table.rows, table.complete) == (COLUMNS, rows, True)


@pytest.mark.heavy
@pytest.mark.parametrize("padding", [4, 12])
def test_a_drawn_row_that_spans_the_columns_is_not_lost(screen, tmp_path, padding):
    rows = "".join("<tr><td>" + "<td>".join(row) for row in ledger(8, cities=["Oslo"]))
    last = "Order 77 was cancelled by the customer"
    (page := tmp_path / "orders.html").write_text(
        "<style>body { font: 14px Liberation Sans } table { border-collapse: collapse }"
        f"td, th {{ padding: 4px 14px }} {LOOKS['ruled']}</style>"
        f"<table><tr><th>{'<th>'.join(COLUMNS)}{rows}"
        f"<tr><td colspan=5 style='padding-block: {padding}px'>{last}</table>"
    )
    with screen.launch_browser(page) as browser:
        browser.locator("text:K2000", "o").first().wait()
        table = browser.table(sources="op")
    assert last in " ".join(filter(None, [*table.rows[-1], table.note]))


@pytest.mark.heavy
def test_the_words_of_a_window_without_a_table_are_no_complete_table(screen, tmp_path):
    (page := tmp_path / "form.html").write_text(
        "".join(f"<p>{label} <input value=Ann>" for label in ("Name", "City", "Street", "Phone"))
    )
    with screen.launch_browser(page) as browser:
        browser.locator("text:Phone", "o").wait()
        assert not browser.table(sources="op").complete


@pytest.mark.heavy
@pytest.mark.parametrize("toolkit", ["gtk3", "qt"])
def test_a_toolkit_s_table_reads_the_same_from_pixels(show_ledger, toolkit):
    rows = ledger(45, cities=["Paris", "Bonn", "Oslo", "", "New York"])
    app = show_ledger(toolkit, rows)
    app.locator("text:K2000", "o").first().wait()
    table = app.table(sources="op")
    assert (table.columns, table.rows, table.complete) == (COLUMNS, rows, True)


@pytest.mark.heavy
def test_a_file_manager_s_sort_arrow_and_status_bar_are_no_cells(screen, tmp_path):
    for number in range(30):
        (tmp_path / f"report{number:02}.txt").write_text("x" * (100 + number))
    with screen.launch(["thunar", tmp_path]) as files:
        files.get_by_text("report01.txt").wait()
        files.press("Ctrl+2")
        files.locator("text:Modified", "o").wait()
        table = files.table(sources="op")
    assert (table.columns[:2], table.complete) == (["Name", "Size"], True)
    assert [row[:2] for row in table.rows] == [
        [f"report{number:02}.txt", f"{100 + number} bytes"] for number in range(30)
    ]


@pytest.mark.heavy
def test_an_app_that_does_not_answer_is_not_taken_for_an_empty_table(show_ledger):
    app = show_ledger("gtk3", ROWS[:5])
    with stopped(app.pid), pytest.raises(AppNotRespondingError, match="cannot tell what"):
        app.table(sources="u", timeout=3)
