"""The built-in detector, on painted screens, which are unlike any that it was trained on."""

import numpy as np
import pytest
from PIL import Image

from polysight import fusion
from polysight.fusion.spatial import overlap
from polysight.model.geometry import Rect
from polysight.selectors import find_best
from polysight.sources.pixels.detector import cells
from polysight.sources.pixels.detector.borders import between_rules
from polysight.sources.pixels.detector.ticks import states_of_mark
from polysight.sources.pixels.ocr import OcrReader
from polysight.sources.pixels.parser import ParserReader
from support.painting import Painting, is_near

THEMES = pytest.mark.parametrize(
    "colours",
    [
        ("#f0f0f0", "#dcdcdc", "white", "#888", "black"),
        ("#333", "#555", "#1c1c1c", "#777", "white"),
    ],
    ids=["light", "dark"],
)


def controls(painting, **options):
    scene = painting.scene(**options)
    found = [d for reader in (OcrReader(), ParserReader({})) for d in reader.read(scene).detections]
    return fusion.merge(found, scene.windows)[1:]


def one(found, selector):
    [control] = find_best(selector, found).controls
    return control


def form(
    window="#f0f0f0", face="#dcdcdc", paper="white", border="#888", ink="black", size=(420, 240)
):
    painting, boxes = Painting(*size, window), {}
    for y, label, text in ((20, "Supplier", ""), (56, "Amount", "1250")):
        painting.text(20, y + 4, label, ink=ink)
        boxes["Edit", label] = painting.box(Rect(110, y, 220, 24), paper, border)
        painting.draw.text((115, y + 5), text, ink)
    for x, label in ((20, "Urgent"), (150, "Paid")):
        boxes["CheckBox", label] = painting.box(Rect(x, 104, 15, 15), paper, border)
        painting.text(x + 22, 104, label, ink=ink)
    painting.draw.line((153, 111, 156, 115, 162, 107), ink, 2)
    for x, label in ((130, "Post"), (240, "Cancel")):
        boxes["Button", label] = Rect(x, 170, 90, 30)
        painting.button(boxes["Button", label], label, face, border, ink=ink)
    return painting, boxes


@THEMES
def test_a_form_has_its_roles_names_places_and_states(colours):
    painting, boxes = form(*colours)
    found = [c for c in controls(painting, origin=(40, 70)) if c.role != "Text" and not c.weak]
    assert [(control.role, control.name) for control in found] == list(boxes)
    for control, box in zip(found, boxes.values(), strict=True):
        assert overlap(control.bounds, box.moved(40, 70)) > 0.6
        assert control.confidence < 1
    assert [control.name for control in found if "checked" in control.states] == ["Paid"]


@pytest.mark.parametrize(
    ("chance", "ticked", "state"),
    [
        *((0.99, True, {"checked"}), (0.01, False, set())),
        *((0.99, False, {"unclear"}), (0.01, True, {"unclear"}), (0.7, True, {"unclear"})),
        (0.99, "dash", {"unclear"}),
    ],
)
def test_a_state_takes_both_the_network_and_the_ink(chance, ticked, state):
    painting = Painting(40, 40)
    box = painting.box(Rect(12, 12, 15, 15), "white", "#555")
    if ticked == "dash":
        painting.draw.line((15, 19, 23, 19), "black", 3)
    elif ticked:
        painting.draw.line((15, 19, 18, 23, 24, 15), "black", 2)
    gray = np.asarray(painting.image.convert("L"))
    assert states_of_mark(chance, box, gray) == {"checkable", *state}


def test_a_box_round_stacked_fields_is_cut_at_the_borders_that_they_share():
    painting = Painting(260, 100, "#ece9d8")
    boxes = [painting.box(Rect(30, 20 + 19 * at, 200, 20), "white", "#7f9db9") for at in range(3)]
    painting.text(34, 23, "Ann Lee", 11)
    parts = between_rules(np.asarray(painting.image.convert("L")), Rect.around(boxes))
    assert all(is_near(*pair) for pair in zip(parts, boxes, strict=True))


def test_a_display_with_twice_the_pixels_reads_the_same():
    painting, boxes = form()
    painting.image = painting.image.resize((840, 480), Image.Resampling.LANCZOS)
    found = [c for c in controls(painting, scale=2) if c.role != "Text" and not c.weak]
    assert [(control.role, control.name) for control in found] == list(boxes)
    assert all(map(Rect.holds, boxes.values(), (control.bounds.center for control in found)))


def test_two_words_on_a_dark_canvas_are_two_controls():
    painting = Painting(340, 100, "white")
    painting.box(Rect(20, 20, 300, 60), "#222")
    words = {w: painting.text(x, 40, w, 18, "white") for x, w in ((40, "Attack"), (200, "Retreat"))}
    found = controls(painting)
    for word, box in words.items():
        assert box.holds(one(found, f"name:{word}").bounds.center)


@pytest.mark.parametrize("ruled", [True, False], ids=["ruled", "open"])
def test_a_table_has_its_rows_its_columns_and_its_empty_cells(ruled):
    rows = [["Ann Lee", "Oslo", "120"], ["Bob Ray", "", "75"], ["Cy Young", "Lima", ""]]
    rows += [["Di Marsh", "Bern", "4300"]]
    painting = Painting(460, 200)
    painting.box(Rect(20, 20, 391, 150), "white", "#999")
    for at, row in enumerate([["Name", "Town", "Amount"], *rows]):
        for column, text in enumerate(row):
            box = Rect(20 + 130 * column, 20 + 24 * at, 131, 25)
            if ruled or not at:
                painting.box(box, "white" if at else "#e2e2e2", "#bbb")
            if text:
                painting.text(box.x + 6, box.y + 4, text)
    found = controls(painting)
    table = one(found, "role:Table")
    assert [c.name for c in table.children if c.role == "HeaderItem"] == ["Name", "Town", "Amount"]
    cells = [control for control in table.children if control.role == "DataItem"]
    places = [
        (c.detections[0].attributes["row"], c.detections[0].attributes["column"]) for c in cells
    ]
    assert [cell.text for cell in cells] == [text for row in rows for text in row]
    assert places == [(str(row), str(column)) for row in range(4) for column in range(3)]
    assert one(found, 'rightof:name="Bob Ray"') is cells[4]


def test_a_picture_is_not_mined_for_controls():
    painting = Painting(420, 320)
    fractal = Image.effect_mandelbrot((300, 220), (-0.76, 0.08, -0.73, 0.11), 200)
    colours = np.random.default_rng(1).integers(0, 256, (256, 3), np.uint8)
    painting.image.paste(Image.fromarray(colours[np.array(fractal) // 6]), (60, 20))
    painting.button(Rect(165, 265, 90, 30), "Close")
    *others, close = controls(painting)
    assert (close.role, close.name) == ("Button", "Close")
    assert [(other.role, other.name) for other in others] in ([], [("Image", "")])


def test_a_sheet_is_cut_at_its_rules_however_its_text_is_aligned():
    painting = Painting(720, 420, "white")
    for column in range(8):
        box = Rect(40 + 81 * column, 10, 82, 21)
        painting.button(box, "ABCDEFGH"[column], "#f4f4f2", "#c8c4c0", radius=5)
        for row in range(20):
            painting.box(Rect(box.x, 30 + 18 * row, 82, 19), None, "#c6c6c6")
    for row, (name, amount) in enumerate([("Joann Lee", "3"), ("Bob", "15.5")]):
        painting.text(44, 31 + 18 * row, name)
        painting.text(199, 31 + 18 * row, amount, anchor="ra")
        painting.text(205, 31 + 18 * row, "paid")
    cells = [c for c in controls(painting) if c.role == "DataItem" and c.text]
    assert [(c.detections[0].attributes["column"], c.text) for c in cells] == [
        *zip("012012", ["Joann Lee", "3", "paid", "Bob", "15.5", "paid"], strict=True)
    ]


def test_a_sheet_reaches_as_far_as_its_rules_and_leaves_out_its_letters_and_numbers():
    painting = Painting(800, 460, "#f4f4f2")
    for row in range(22):
        painting.box(Rect(0, 30 + 18 * row, 41, 19), None, "#c6c6c6")
        painting.text(12, 31 + 18 * row, str(row + 1))
    for column in range(9):
        box = Rect(40 + 81 * column, 10, 82, 21)
        painting.button(box, "ABCDEFGHI"[column], "#f4f4f2" if column else "#3584e4", "#c8c4c0")
        for row in range(22):
            painting.box(Rect(box.x, 30 + 18 * row, 82, 19), "white", "#c6c6c6")
    for row, name in enumerate(["Joann Lee", "Bob", "Eve", "Max"]):
        painting.text(44, 31 + 18 * row, name)
        painting.text(125, 31 + 18 * row, "paid")
    assert is_near(one(controls(painting), "role:Table").bounds, Rect(40, 30, 730, 396), 4)


@pytest.mark.parametrize("corner", ["Rep", ""])
def test_short_titles_and_a_shaded_first_column_make_no_sheet(corner):
    painting = Painting(460, 260, "white")
    names = ["Ann", "Bob", "Eve", "Max", "Sam", "Ted"]
    rows = [[corner, "Q1", "Q2", "Q3", "Q4"], *([name, "10", "23", "36", "49"] for name in names)]
    for y, row in enumerate(rows):
        for x, text in enumerate(row):
            fill = "white" if x and y else "#e4e4e4"
            box = painting.box(Rect(20 + 80 * x, 20 + 26 * y, 81, 27), fill, "#b0b0b0")
            if text:
                painting.text(box.x + 8, box.y + 5, text)
    cells = one(controls(painting), "role:Table").children
    assert [cell.text for cell in cells if cell.text] == [t for row in rows for t in row if t]


def test_regions_and_covers_limit_what_is_listed():
    painting = Painting(400, 60)
    boxes = [Rect(10 + 130 * index, 12, 100, 34) for index in range(3)]
    for box in boxes:
        painting.button(box, "Apply")
    scene = painting.scene(regions=[Rect(0, 0, 260, 60)], covers=[Rect(200, 0, 30, 60)])
    [found] = ParserReader({}).read(scene).detections
    assert is_near(found.bounds, boxes[0], slack=3)


def test_after_a_change_only_its_surroundings_are_read(monkeypatch):
    painting, _ = form(size=(1920, 1080))
    reader, areas, run = ParserReader({}), [], cells._run
    monkeypatch.setattr(cells, "_run", lambda picture: areas.append(picture.size) or run(picture))
    reader.read(painting.scene())
    reader.read(painting.scene())
    painting.button(Rect(900, 500, 90, 30), "Retry")
    updated = reader.read(painting.scene()).detections
    assert len(areas) == 2 and areas[1] < areas[0] / 6
    afresh = reader.read(painting.scene(fresh=True)).detections
    for mended, whole in zip(updated, afresh, strict=True):
        assert mended.resembles[0] == whole.resembles[0] and is_near(mended.bounds, whole.bounds)


@pytest.mark.parametrize("size", [(1, 1), (7, 300), (33, 5)])
def test_a_sliver_of_a_window_holds_nothing(size):
    assert ParserReader({}).read(Painting(*size).scene()).detections == []


def test_the_model_is_small_enough_for_the_wheel():
    assert cells.MODEL.stat().st_size <= 5_000_000
