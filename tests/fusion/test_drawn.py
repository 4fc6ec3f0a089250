"""What the detector's guesses and OCR's words make together, where the guesses are wrong too."""

import pytest

from polysight.selectors import find_all, find_best
from support.screens import Screen


@pytest.fixture
def screen():
    return Screen(tree=False)


def best(screen, selector):
    return [(c.role, c.name) for c in find_best(selector, screen.merge()).controls]


@pytest.mark.parametrize("role", ["Button", "TabItem", "MenuItem", "Hyperlink"])
def test_one_box_round_two_labels_is_not_clicked_in_its_middle(screen, role):
    screen.shape("Frame", (0, 100, 300, 40), like=role)
    screen.words("Accept", 20, 112)
    screen.words("Reject", 200, 112)
    [reject] = find_best("role:Button && name:Reject", screen.merge()).controls
    assert (reject.role, reject.bounds.x) == ("Text", 200)


def test_a_label_that_two_boxes_share_stays_whole(screen):
    screen.shape("Frame", (0, 100, 52, 24), like="TabItem")
    screen.shape("Frame", (52, 100, 40, 24), like="TabItem")
    screen.words("Delete all", 8, 105)
    assert [name for _, name in screen.outline() if name] == ["Delete all"]


def test_a_weak_box_hides_no_words(screen):
    screen.shape("Frame", (0, 100, 100, 30), like="Button", confidence=0.4)
    screen.words("Post", 30, 108)
    [post] = find_best("role:Button && name:Post", screen.merge()).controls
    assert (post.role, post.weak) == ("Text", False)


def test_a_weak_field_is_listed_as_unsure(screen):
    screen.words("Amount", 0, 108)
    field = screen.shape("Frame", (80, 100, 100, 30), like="Edit", confidence=0.4)
    assert screen.control(field).confidence == 0.4
    assert 'Edit "Amount" #c3 [p] unsure' in screen.render()


def test_each_role_of_field_finds_its_own(screen):
    roles = ["Edit", "ComboBox", "Spinner", "Image", "HeaderItem", "Button", "List"]
    for row, role in enumerate(roles):
        screen.words("Size", 0, 108 + 40 * row)
        screen.shape("Frame", (80, 100 + 40 * row, 100, 30), like=role)
    for role in roles[:4]:
        assert [found.role for found in find_all(f"role:{role}", screen.merge())] == [role]
    assert best(screen, "role:Spinner && name:Size") == [("Spinner", "Size")]


def test_the_second_likeliest_role_finds_it_by_name_only(screen):
    screen.words("Year", 0, 108)
    screen.shape("Frame", (80, 100, 100, 30), like="Edit ComboBox")
    assert best(screen, "role:ComboBox && name:Year") == [("Edit", "Year")]
    assert best(screen, "role:ComboBox") == best(screen, "role:Spinner && name:Year") == []


def dialog(screen, title, x):
    screen.shape("Frame", (x, 100, 300, 200), like="Window")
    screen.shape("Frame", (x, 100, 300, 24), like="TitleBar")
    screen.words(title, x + 100, 105)
    screen.shape("Frame", (x + 276, 102, 20, 20), like="Button")
    screen.shape("Frame", (x + 200, 260, 80, 28), like="Button")
    return screen.words("OK", x + 230, 268)[0]


def test_a_drawn_dialog_is_a_scope_and_its_title_is_no_button(screen):
    dialog(screen, "Save changes", 20)
    ok = dialog(screen, "Print", 400)
    [found] = find_best("role:dialog && name:Print >> Button|OK", screen.merge()).controls
    assert ok in found.detections
    assert best(screen, "name:Print") == [("Text", "Print")]
    assert best(screen, "role:Button && name:Print") == []


def test_a_label_behind_a_dialog_names_nothing_in_it(screen):
    screen.words("Amount", 10, 168)
    dialog(screen, "Print", 100)
    field = screen.shape("Frame", (110, 160, 100, 28), like="Edit")
    assert screen.control(field).name == ""


def test_a_menu_item_is_named_without_its_shortcut(screen):
    screen.shape("Frame", (0, 100, 240, 24), like="MenuItem")
    screen.words("Print...", 10, 105)
    screen.words("Ctrl+P", 180, 105)
    assert screen.outline() == [("MenuItem", "Print...")]


def test_icons_that_were_read_as_a_word_stay_icons(screen):
    for x in (0, 20):
        screen.shape("Icon", (x, 100, 18, 16), like="Image")
    screen.words("項自項自項", 1, 101)
    assert screen.outline() == [("Image", "")] * 2


def test_the_cross_on_a_tab_is_a_control_of_its_own(screen):
    screen.shape("Frame", (0, 100, 120, 28), like="TabItem")
    screen.words("Notes", 10, 108)
    screen.shape("Icon", (100, 109, 10, 10), "Close", like="Image")
    assert screen.outline() == [("TabItem", "Notes"), ("Image", "Close")]


def test_the_icon_before_a_files_name_is_no_command():
    screen = Screen(tree=False)
    icons = [screen.shape("Icon", (10, y, 16, 16), like="Image") for y in (10, 60)]
    for icon in icons:
        icon.name = "New"
    screen.words("letter.txt", 30, 62)
    assert [screen.control(icon).name for icon in icons] == ["New", ""]


@pytest.mark.parametrize(
    ("frame", "kept"), [((0, 80), (0, 40)), ((-40, 80), (0, 40)), ((2, 40),) * 2]
)
def test_a_button_whose_frame_runs_on_is_clicked_on_its_icon(screen, frame, kept):
    screen.shape("Frame", (100 + frame[0], 100, frame[1], 34), like="Button")
    screen.shape("Icon", (108, 105, 24, 24), like="Image").name = "Align Right"
    [button] = find_best('role:Button && name="Align Right"', screen.merge()).controls
    assert button.bounds == (100 + kept[0], 100, kept[1], 34)


def test_a_nameless_shape_at_a_buttons_edge_does_not_draw_the_click(screen):
    frame = screen.shape("Frame", (100, 100, 80, 34), like="Button")
    screen.shape("Icon", (104, 109, 16, 16), like="Image")
    assert screen.control(frame).bounds == (100, 100, 80, 34)


def test_a_digit_that_passes_for_an_icon_keeps_its_name(screen):
    screen.shape("Frame", (0, 100, 60, 44), like="Button")
    screen.shape("Icon", (22, 112, 16, 18), like="Image").name = "Italic"
    screen.words("7", 25, 114)
    assert best(screen, "role:Button && name=7") == [("Button", "7")]
    assert best(screen, "name:Italic") == []
