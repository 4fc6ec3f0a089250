"""The icon network and the picture search, on icons of a theme that training never saw."""

import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from polysight import fusion
from polysight.model.deadline import Deadline
from polysight.model.detections import Detection, PixelRole
from polysight.model.errors import InvalidSelectorError
from polysight.model.geometry import Rect
from polysight.selectors import find_all
from polysight.sources.pixels.icons import give_names, name_icons
from polysight.sources.pixels.icons.company import SURE, Guess, in_company
from polysight.sources.pixels.icons.templates import find_template, load_template
from polysight.sources.pixels.ocr import OcrReader
from polysight.sources.spec import Source
from support.painting import Painting

COMMON = {
    "edit-cut": "Cut",
    "edit-find": "Search",
    "user-trash": "Delete",
    "media-floppy": "Save",
    "edit-copy": "Copy",
    "go-home": "Home",
    "document-edit": "Edit",
    "view-refresh": "Refresh",
}


def file_of(name):
    theme = Path("/usr/share/icons/Adwaita")
    return next(theme.glob(f"24x24/*/{name}-symbolic.symbolic.png"))


def toolbar(names, paper="#f0f0f0", ink="#303030", pitch=40):
    painting = Painting(pitch * len(names) + 16, 40, paper)
    boxes = [Rect(pitch * place + 8, 8, 24, 24) for place in range(len(names))]
    for name, box in zip(names, boxes, strict=True):
        painting.image.paste(ink, box[:2], Image.open(file_of(name)).convert("RGBA"))
    return painting, boxes


@pytest.mark.parametrize("colours", [("#f0f0f0", "#303030"), ("#2b2b2b", "#e8e8e8")])
def test_common_icons_are_named_and_others_are_not(colours):
    painting, boxes = toolbar([*COMMON, "weather-snow", "input-gaming"], *colours)
    meanings = name_icons(np.asarray(painting.image), [*boxes, Rect(0, 0, 6, 6)])
    assert [meaning and meaning.name for meaning in meanings] == [*COMMON.values(), *[None] * 3]


@pytest.mark.parametrize("size", [24, 48])
def test_shaded_icons_are_named_and_their_lookalikes_are_not(size):
    meant = {"document-save": "Save", "document-open": "Open", "document-print": "Print"}
    meant |= {"edit-copy": "Copy", "edit-paste": "Paste", "edit-redo": "Redo", "go-home": "Home"}
    meant |= dict.fromkeys(["accessories-calculator", "battery-good", "utilities-terminal"])
    named = {}
    for name in meant:
        painting = Painting(size + 16, size + 16)
        icon = Image.open(f"/usr/share/icons/Adwaita/{size}x{size}/legacy/{name}.png")
        painting.image.paste(icon := icon.convert("RGBA"), (8, 8), icon)
        (guess,) = name_icons(np.asarray(painting.image), [Rect(8, 8, size, size)])
        named[name] = guess and guess.name
    assert named == meant


def named_in_a_row(*guesses, pitch=30, rise=0):
    boxes = [Rect(pitch * place, rise * place, 16, 16) for place in range(len(guesses))]
    weighed = in_company([Guess(*guess) for guess in guesses], boxes)
    return [name if odds >= SURE else None for name, odds in weighed]


def test_a_doubtful_icon_is_borne_out_by_one_of_its_group():
    assert named_in_a_row(("Cut", 0.9), ("Copy", 0.2), ("Paste", 0.1)) == ["Cut", "Copy", "Paste"]


@pytest.mark.parametrize(
    ("others", "layout"),
    [
        ([("Copy", 0.05)], {}),
        ([("Print", 0.4)], {}),
        ([("Delete", 0.49)], {}),
        ([("Cut", 0.4)], {}),
        ([("Copy", 0.4), ("Copy", 0.3)], {}),
        ([("Copy", 0.4)], {"pitch": 200}),
        ([("Copy", 0.4)], {"rise": 30}),
    ],
    ids=["unlike", "other group", "destroys", "taken", "twins", "far", "other line"],
)
def test_a_neighbour_bears_out_nothing_else(others, layout):
    assert named_in_a_row(("Cut", 0.9), *others, **layout) == ["Cut", *[None] * len(others)]


@pytest.mark.parametrize("odds", [0.45, 0.9])
def test_a_neighbour_gives_no_name_that_an_icon_elsewhere_may_have(odds):
    boxes = [Rect(0, 0, 16, 16), Rect(30, 0, 16, 16), Rect(400, 90, 16, 16)]
    guesses = [Guess("Open", 0.9), Guess("Save", 0.1), Guess("Save", odds)]
    assert in_company(guesses, boxes) == guesses


def test_a_page_far_from_open_and_save_is_not_new():
    files, between = [("Open", 0.9), ("Save", 0.9)], [("Cut", 0.9)] * 4
    assert named_in_a_row(*files, *between, ("New", 0.9))[-1] is None
    assert named_in_a_row(("New", 0.9), *files)[0] == "New"
    assert named_in_a_row(*files, *between, ("New", 0.9), pitch=0, rise=30)[-1] is None
    assert named_in_a_row(*between, ("New", 0.9))[-1] == "New"


def test_doubtful_icons_do_not_bear_each_other_out():
    assert named_in_a_row(("Undo", 0.4), ("Redo", 0.4)) == [None, None]


def test_a_dot_is_no_stop_sign():
    painting = Painting(40, 40)
    painting.image.paste("black", (18, 18, 21, 21))
    assert name_icons(np.asarray(painting.image), [Rect(12, 12, 16, 16)]) == [None]


def test_a_windows_dash_is_not_called_remove():
    painting, boxes = toolbar(["list-remove", "media-playback-stop", "window-close", "list-remove"])
    (view,) = painting.scene().views
    icons = [Detection(Source.PARSER, PixelRole.ICON, "", box, view.window) for box in boxes]
    give_names(icons, [view])
    assert [icon.name for icon in icons] == ["Minimize", "Maximize", "Close", "Remove"]


@pytest.mark.parametrize(
    ("first", "names"), [("list-remove", ["Minimize", "Maximize"]), ("weather-snow", ["", ""])]
)
def test_an_odd_square_in_a_title_bar_is_known_by_its_neighbours(first, names):
    painting, boxes = toolbar([first, "input-gaming", "window-close"], pitch=28)
    (view,) = painting.scene().views
    icons = [Detection(Source.PARSER, PixelRole.ICON, "", box, view.window) for box in boxes]
    whole = Rect(0, 0, *painting.image.size)
    bar = Detection(Source.PARSER, PixelRole.FRAME, "", whole, view.window, resembles=("TitleBar",))
    give_names([bar, *icons], [view])
    assert [icon.name for icon in icons] == [*names, "Close"]


def test_a_word_is_no_icon_and_icons_are_no_words():
    painting = Painting(200, 40)
    boxes = [painting.text(10 + 40 * n, 10, text, 16) for n, text in enumerate(("Q", "OK", "8"))]
    assert name_icons(np.asarray(painting.image), boxes) == [None] * 3
    crowded, _ = toolbar([*COMMON, "view-grid", "view-list", "x-office-calendar"], pitch=30)
    assert OcrReader().read(crowded.scene()).detections == []


@pytest.mark.parametrize(("scale", "quality"), [(0.75, 80), (1, 50), (2, 60)])
def test_a_picture_is_told_from_its_nearest_kin(scale, quality):
    painting, _ = toolbar(["zoom-out", "zoom-in", "zoom-original", "zoom-in"], ink="black")
    size, stream = [round(side * scale) for side in painting.image.size], io.BytesIO()
    painting.image.resize(size, Image.LANCZOS).save(stream, "JPEG", quality=quality)
    template = load_template(str(file_of("zoom-in")))
    found = find_template(template, np.asarray(Image.open(stream)), Deadline(120))
    assert sorted(int(box.center.x / scale) // 40 for box in found) == [1, 3]


def test_a_greyed_or_recoloured_icon_is_another_one():
    template = load_template(str(file_of("zoom-in")))
    for ink in ("#a0a0a0", "#d00000"):
        painting, _ = toolbar(["zoom-in"], ink=ink)
        assert find_template(template, np.asarray(painting.image), Deadline(120)) == []


def test_a_picture_that_cannot_serve_is_refused_with_the_reason(tmp_path):
    Image.new("RGB", (20, 20), "white").save(tmp_path / "blank.png")
    Image.new("1", (5000, 9)).save(tmp_path / "wide.png")
    (tmp_path / "cut.png").write_bytes(file_of("zoom-in").read_bytes()[:90])
    reasons = {"blank.png": "blank", "wide.png": "over 4,096", "cut.png": "damaged", ".": "no such"}
    for name, reason in reasons.items():
        with pytest.raises(InvalidSelectorError, match=reason):
            load_template(str(tmp_path / name))


def test_a_cross_is_not_the_cancel_that_a_window_has_in_writing():
    painting = Painting(300, 100)
    (view,) = painting.scene().views

    def cancels(*words):
        cross = Detection(Source.PARSER, PixelRole.ICON, "Close", Rect(270, 5, 16, 16), view.window)
        cross.resembles, cross.labels = ("Image",), ("Cancel",)
        controls = fusion.merge([cross, *words], [view.window])
        return [found.name for found in find_all("name:Cancel", controls)]

    assert cancels() == ["Close"]
    painting.text(200, 70, "Cancel")
    assert cancels(*OcrReader().read(painting.scene()).detections) == ["Cancel"]
