"""LibreOffice: ranges, the used range and whole documents."""

import pytest

from polysight import (
    ElementNotFoundError,
    ElementObscuredError,
    IncompleteReadingError,
    InvalidArgumentError,
)
from support.ledger import COLUMNS, ledger
from support.office import SOFFICE, saved_cells, write_book, write_document

pytestmark = pytest.mark.heavy
ROWS = ledger(1000)
TEXTS = [
    "teh",
    "a -- b",
    "1/2",
    "007",
    "12.50",
    "TRUE",
    "'tis",
    '"x"',
    "=1+1",
    "+a",
    "a\nteh",
    "Mar 3",
]


def test_the_used_range_is_read_under_its_title_and_without_hidden_rows(screen, tmp_path):
    lines = [["Ledger of 2031"], [], COLUMNS, ["hidden"] * 5, *ROWS]
    book = write_book(tmp_path / "ledger.fods", [[], *(["", *line] for line in lines)], {4})
    with screen.launch([*SOFFICE, str(book)]) as calc:
        sheet = calc.get_by_role("table").wait(timeout=90)
        sheet.cell("C7").focus()
        before = sheet.cell("C7").bounds()
        table = sheet.table()
        assert (table.columns, table.rows, table.complete) == (COLUMNS, ROWS, True)
        assert "Ledger of 2031" in table.note
        assert sheet.locator("attr:focused").value() == ROWS[1][1]
        assert sheet.cell("C7").bounds() == before
        assert sheet.table("B5:C6").rows == [["hidden", "hidden"], ROWS[0][:2]]

        row = next(row for row in ROWS[900:] if ROWS.count(row) == 1)
        assert sheet.cell(column="Amount", where={"Code": row[4]}).value() == row[2]
        calc.press("F2")
        with pytest.raises(ElementObscuredError, match="being edited"):
            sheet.table()
        calc.press("Escape")


def test_combo_boxes_are_combo_boxes(screen, tmp_path):
    book = write_book(tmp_path / "few.fods", [COLUMNS, *ROWS[:3]])
    with screen.launch([*SOFFICE, str(book)]) as calc:
        calc.get_by_role("table").wait(timeout=90)
        assert calc.get_by_role("combobox", name="Font Size").value() == "10 pt"
        calc.menu("Data > Sort")
        key = calc.get_by_role("group", name="Sort Key 1").get_by_role("combobox")
        key.select_option("Amount")
        assert key.value() == "Amount"


def test_a_range_is_saved_as_it_was_given(screen, tmp_path):
    book = write_book(tmp_path / "new.fods")
    with screen.launch([*SOFFICE, str(book)]) as calc:
        sheet = calc.get_by_role("table").wait(timeout=90)
        assert sheet.table().rows == []
        screen.clipboard.set("mine")
        assert sheet.fill_range("A1", [["old"] * 3]).outcome == "confirmed"
        sheet.fill_range("A1", [[1.5, None, "42"], TEXTS])
        sheet.fill_range("A3", [["=sum(A1:C1; 0)"]], formulas=True)
        assert screen.clipboard.get() == "mine"
        assert sheet.table("A2:L2").rows == [TEXTS]
        assert sheet.table("A3").rows == [["43.5"]]
        assert sheet.table("A3", formulas=True).rows == [["=SUM(A1:C1, 0)"]]
        for start, rows in (
            ("A0", [[1]]),
            ("A1", ["ab"]),
            ("A1", [[{}]]),
            ("A1", [[4111111111111111]]),
            ("A1048576", [[1], [2]]),
        ):
            with pytest.raises(InvalidArgumentError):
                sheet.fill_range(start, rows)
        calc.menu("File > Save")
        numbers, texts, sums, *_ = saved_cells(book)
    assert numbers[:3] == [("1.5", "float", None), ("", None, None), ("42", "float", None)]
    assert [cell[:2] for cell in texts[: len(TEXTS)]] == [(text, "string") for text in TEXTS]
    assert sums[0] == ("43.5", "float", "of:=SUM([.A1:.C1]; 0)")


def test_all_the_pages_of_a_document_are_read(screen, tmp_path):
    lines = [f"Paragraph {number >> 1}" for number in range(300)]
    body = "".join(f"<text:p>{line}</text:p>" for line in lines)
    title = '<text:h text:outline-level="2">Report</text:h>'
    file = write_document(tmp_path / "report.fodt", "text", title + body)
    with screen.launch([*SOFFICE, str(file)]) as writer:
        document = writer.get_by_role("document").wait(timeout=90)
        assert document.text().split("\n") == ["Report", *lines]
        assert document.get_by_role("heading", level=2).text() == "Report"


def test_a_table_that_runs_over_several_pages(screen, tmp_path):
    rows = [[f"name {number}", str(number)] for number in range(120)]
    cell = "<table:table-cell><text:p>{}</text:p></table:table-cell>".format
    lines = "".join(
        f"<table:table-row>{''.join(map(cell, row))}</table:table-row>"
        for row in [["Name", "Amount"], *rows]
    )
    columns = '<table:table-column table:number-columns-repeated="2"/>'
    body = f'<table:table table:name="T">{columns}{lines}</table:table><text:p>End</text:p>'
    with screen.launch(
        [*SOFFICE, str(write_document(tmp_path / "t.fodt", "text", body))]
    ) as writer:
        found = writer.get_by_role("table").first().wait(timeout=90)
        table = found.table()
        assert (table.columns, table.rows, table.complete) == (["Name", "Amount"], rows, True)
        assert found.cell(column="Amount", where={"Name": "name 3"}).text() == "3"
        found.cell(column="Amount", where={"Name": "name 5"}).fill("55")
        assert found.table().rows[4:7] == [rows[4], ["name 5", "55"], rows[6]]
        with pytest.raises(ElementNotFoundError, match="not on this page"):
            found.cell(column="Amount", where={"Name": "name 110"}).click(timeout=0)


def test_merged_cells_of_a_document_keep_the_rest_in_their_columns(screen, tmp_path):
    def cell(text, spans=""):
        if text is None:
            return "<table:covered-table-cell/>"
        return f"<table:table-cell {spans}><text:p>{text}</text:p></table:table-cell>"

    wide, tall = 'table:number-columns-spanned="2"', 'table:number-rows-spanned="2"'
    lines = [cell("Name") + cell("City") + cell("Amount")]
    rows = []
    for n in range(20):
        lines += [
            cell(f"Sum {n}", wide) + cell(None) + cell(n),
            cell(f"Ann {n}", tall) + cell("Oslo") + cell(1),
            cell(None) + cell("none", wide) + cell(None),
        ]
        rows += [
            [f"Sum {n}", f"Sum {n}", str(n)],
            [f"Ann {n}", "Oslo", "1"],
            [f"Ann {n}", "none", "none"],
        ]
    body = "".join(f"<table:table-row>{line}</table:table-row>" for line in lines)
    columns = '<table:table-column table:number-columns-repeated="3"/>'
    body = f'<table:table table:name="T">{columns}{body}</table:table><text:p>End</text:p>'
    file = write_document(tmp_path / "t.fodt", "text", body)
    with screen.launch([*SOFFICE, str(file)]) as writer:
        found = writer.get_by_role("table").first().wait(timeout=90)
        table = found.table()
        assert (table.columns, table.rows) == (["Name", "City", "Amount"], rows)
        found.cell(column="Amount", where={"Name": "Sum 2"}).fill("55")
        assert found.table().rows[6] == ["Sum 2", "Sum 2", "55"]


def text_table(name, rows, repeats_header=False):
    """A cell is its text, None if it is covered, or its text and its spans down and across."""

    def cell(given):
        if given is None:
            return "<table:covered-table-cell/>"
        text, tall, wide = given if isinstance(given, tuple) else (given, 1, 1)
        spans = f'table:number-rows-spanned="{tall}" table:number-columns-spanned="{wide}"'
        return f"<table:table-cell {spans}><text:p>{text}</text:p></table:table-cell>"

    lines = [f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows]
    if repeats_header:
        lines[0] = f"<table:table-header-rows>{lines[0]}</table:table-header-rows>"
    columns = f'<table:table-column table:number-columns-repeated="{len(rows[0])}"/>'
    return f'<table:table table:name="{name}">{columns}{"".join(lines)}</table:table><text:p/>'


def test_awkward_tables_of_a_document(screen, tmp_path):
    lines = [[f"name {number}", ""] for number in range(60)]
    tables = {
        "Bricks": (
            [[("a", 1, 2), None, "b"], ["c", ("d", 1, 2), None]],
            [["a", "a", "b"], ["c", "d", "d"]],
        ),
        "Steps": (
            [[("a", 2, 1), "b", "c"], [None, "d", ("e", 2, 1)], ["f", "g", None]],
            [["a", "b", "c"], ["a", "d", "e"], ["f", "g", "e"]],
        ),
        "Alone": ([["only"]], [["only"]]),
        "Pages": ([["Name", "Note"], *lines],) * 2,
    }
    body = "".join(text_table(name, rows, name == "Pages") for name, (rows, _) in tables.items())
    with screen.launch([*SOFFICE, str(write_document(tmp_path / "t.fodt", "text", body))]) as app:
        for name, (_, wanted) in tables.items():
            found = app.get_by_role("table", name=f"{name}-1").wait(timeout=90)
            table = found.table(header=False)
            assert (table.rows, table.complete) == (wanted, True)


def test_paragraphs_that_writer_has_no_text_for_are_not_taken_for_empty(screen, tmp_path):
    body = text_table("T", [["Name", "Amount"], *([f"name {n}", n] for n in range(400))])
    with screen.launch([*SOFFICE, str(write_document(tmp_path / "t.fodt", "text", body))]) as app:
        found = app.get_by_role("table").first().wait(timeout=90)
        for _ in range(2):
            table = found.table()
            assert table.complete == all(map(all, table.rows))
        if not table.complete:
            with pytest.raises(IncompleteReadingError, match="far from the view"):
                app.get_by_role("document").text()
