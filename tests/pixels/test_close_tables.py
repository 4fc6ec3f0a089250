"""Where one drawn table ends and the next begins."""

import pytest

from pixels.test_detector import controls
from polysight.model.geometry import Rect
from support.painting import Painting

PEOPLE = [["Name", "Town", "Amount"], ["Ann Lee", "Oslo", "120"], ["Bob Ray", "Rome", "75"]]
PEOPLE += [["Cy Young", "Lima", "8"], ["Di Marsh", "Bern", "4300"], ["Ed Fox", "Graz", "62"]]
PARTS = [["Part", "Colour", "Stock"], ["Bolt", "Red", "14"], ["Nut", "Blue", "9"]]
PARTS += [["Washer", "Green", "230"], ["Screw", "Black", "58"]]
WIDTH, HEIGHT = 100, 26


def paint(painting, x, y, rows, manner="grid", shaded=(0,)):
    for at, row in enumerate(rows):
        for column, text in enumerate(row):
            box = Rect(x + WIDTH * column, y + HEIGHT * at, WIDTH + 1, HEIGHT + 1)
            paper = "#dcdcdc" if at in shaded else "white" if at % 2 else "#f0f0f0"
            painting.box(box, paper, "#aaa" if manner == "grid" else None)
            if text:
                painting.text(box.x + 8, box.y + 5, text, family="DejaVu Sans" + ":bold" * (not at))


def texts_of_tables(painting):
    tables = [control for control in controls(painting) if control.role == "Table"]
    return [[cell.text for cell in table.children if cell.text] for table in tables]


def flat(rows):
    return [text for row in rows for text in row if text]


@pytest.mark.parametrize("manner", ["grid", "stripes"])
@pytest.mark.parametrize(
    "corner", [(332, 20), (370, 20), (20, 190)], ids=["close beside", "beside", "below"]
)
def test_two_tables_are_two(manner, corner):
    painting = Painting(700, 360, "white")
    paint(painting, 20, 20, PEOPLE, manner)
    paint(painting, *corner, PARTS, manner)
    assert sorted(texts_of_tables(painting)) == [flat(PEOPLE), flat(PARTS)]


@pytest.mark.parametrize("manner", ["grid", "stripes"])
@pytest.mark.parametrize("before", [["Flo", "Kiev", "5"], ["Flo", "", ""], ["", "", ""]], ids=str)
def test_a_row_that_is_shaded_like_the_header_begins_no_table(manner, before):
    painting, rows = Painting(360, 360, "white"), [*PEOPLE, before, *PARTS[1:]]
    paint(painting, 20, 20, rows, manner, shaded=(0, len(PEOPLE) + 1))
    assert texts_of_tables(painting) == [flat(rows)]


def test_a_splitter_between_columns_parts_no_table():
    painting = Painting(680, 200, "white")
    paint(painting, 20, 20, PEOPLE[:5])
    paint(painting, 328, 20, PARTS)
    painting.box(Rect(321, 20, 7, 5 * HEIGHT + 1), "#c4c4c4")
    assert texts_of_tables(painting) == [flat(a + b for a, b in zip(PEOPLE, PARTS, strict=False))]
