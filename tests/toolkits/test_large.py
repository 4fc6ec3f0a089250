"""Tables and pages with far more rows than can be shown."""

from xml.etree import ElementTree

import pytest

from polysight import Source, expect
from support import eventually

OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
EMPTY_SHEET = f"""<?xml version="1.0" encoding="UTF-8"?>
<office:document xmlns:office="{OFFICE[1:-1]}" xmlns:table="{TABLE[1:-1]}" office:version="1.3"
  office:mimetype="application/vnd.oasis.opendocument.spreadsheet">
<office:body><office:spreadsheet>
<table:table table:name="Sheet1"/>
</office:spreadsheet></office:body>
</office:document>"""
AS_GIVEN = ["teh", "a -- b", "1/2", "007", "hello there. so (c) it is"]


@pytest.mark.parametrize(
    ("toolkit", "rows"),
    [
        ("gtk3", 10_000),
        ("gtk4", 100_000),
        ("qt6", 10_000),
        ("page", 5000),
        *(pytest.param(each, 100_000, marks=pytest.mark.heavy) for each in ("gtk3", "qt6")),
    ],
)
def test_only_the_rows_in_view_are_read_and_the_button_after_them_is_reached(start, toolkit, rows):
    app = start(toolkit, "--rows", str(rows))
    snapshot = app.app.snapshot("u")
    assert snapshot.complete
    shown = [control.name for control in snapshot.controls if control.name.startswith("Item ")]
    assert shown == [f"Item {number}" for number in range(1, len(shown) + 1)]
    assert 5 <= len(shown) <= 12
    if toolkit in ("gtk3", "qt6"):
        (items,) = [found for found in snapshot.detections if found.name == "Items"]
        assert items.attributes["rows"] == str(rows)
    app("role:Button && name:Finish").click()
    # GTK 4.8 lands in the wrong place when a list this long is scrolled far in one go.
    name = "Item 30" if toolkit == "gtk4" else "Item 1500"
    app(f'name="{name}"').scroll_into_view()
    app(f'name="{name}"').click()
    app.expect(("Finish", None), ("Items", name))


@pytest.mark.tasks
def test_real_work_in_libreoffice_calc(shared_desktop, tmp_path):
    book = tmp_path / "costs.fods"
    book.write_text(EMPTY_SHEET)
    command = ["soffice", "--calc", "--norestore", "--nologo", "--nolockcheck", str(book)]
    with shared_desktop.launch(command) as calc:

        def cell(name):
            return calc.locator(f'role:DataItem && name="{name}"')

        cell("A1").wait(timeout=90)
        snapshot = calc.snapshot("u")
        cells = {control.name for control in snapshot.controls if control.role == "DataItem"}
        assert snapshot.status[Source.TREE].state == "ok"
        assert {"A1", "C10"} <= cells
        assert len(cells) < 3000

        assert cell("A1").fill("Grüße aus Köln").outcome == "confirmed"
        assert cell("A2").fill("Gr").outcome == "confirmed"
        assert cell("B1").set_value(6).outcome == "confirmed"
        assert cell("AB500").set_value(7).outcome == "confirmed"
        assert cell("B2").fill("=B1*AB500").outcome == "confirmed"
        for column, text in zip("CDEFG", AS_GIVEN, strict=True):
            assert cell(f"{column}1").fill(text).outcome == "confirmed"
        assert cell("C2").fill("12.50").note == 'the app shows it as "12.5"'
        expect(cell("B2")).to_have_value("42")
        calc.locator("role:MenuItem && name=Save").click()
        eventually(lambda: "B1" in book.read_text() and "</office:document>" in book.read_text())

    first, second, *_ = ElementTree.parse(book).iter(f"{TABLE}table-row")
    texts = [["".join(each.itertext()).strip() for each in row][:2] for row in (first, second)]
    assert texts == [["Grüße aus Köln", "6"], ["Gr", "42"]]
    assert ["".join(each.itertext()).strip() for each in first][2:7] == AS_GIVEN
    assert second[1].get(f"{TABLE}formula") == "of:=[.B1]*[.AB500]"
