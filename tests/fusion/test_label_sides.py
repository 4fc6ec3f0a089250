"""Labels that stand between two controls."""

import pytest

from support.screens import LINE_HEIGHT, Screen


def line_names(*parts):
    """Lay out texts, check boxes (`[]`) and gaps from the left. Returns the boxes' names."""
    screen, x, marks = Screen(tree=False), 10, []
    for part in parts:
        if isinstance(part, int):
            x += part - 7
        elif part == "[]":
            marks.append(screen.shape("Mark", (x, 100, 13, 13)))
            x += 13 + 7
        else:
            x = screen.words(part, x, 100)[-1].bounds.right + 7
    return [screen.control(mark).name for mark in marks]


def column(*parts):
    """Lay out texts, fields (`_`), a button (`OK`) and gaps from the top."""
    screen, y, fields = Screen(tree=False), 100, []
    for part in parts:
        if isinstance(part, int):
            y += part - 4
        elif part == "_":
            fields.append(screen.shape("Frame", (200, y, 250, 28), like="Edit"))
            y += 28 + 4
        elif part == "OK":
            screen.shape("Frame", (200, y, 60, 28))
            screen.words("OK", 223, y + 8)
        else:
            screen.words(part, 200, y)
            y += LINE_HEIGHT + 4
    return screen, fields


@pytest.mark.parametrize(
    "parts",
    [
        ("News", "[]", "Offers", "[]"),
        ("News", "[]", 20, "Offers", "[]"),
        ("News", "[]", 20, "Offers", "[]", 20, "Optional"),
        ("News:", "[]", "Offers:", "[]", "Optional"),
        ("News", "[]", "Offers", "[]", "(optional)"),
        ("[]", "News", "[]", "Offers"),
        ("Send:", "[]", "News", "[]", "Offers"),
        ("Send", 40, "[]", "News", "[]", "Offers"),
        ("Send", "[]", "News", 20, "[]", "Offers"),
    ],
    ids=str,
)
def test_check_boxes_on_a_line_take_their_own_labels(parts):
    assert [name.rstrip(":") for name in line_names(*parts)] == ["News", "Offers"]


@pytest.mark.parametrize(
    "parts",
    [
        ("Send", "[]", "News", "[]", "Offers"),
        ("[]", "News", "[]"),
        ("News", 60, "[]", "Offers", 60, "[]"),
        ("News:", 60, "[]", "Offers:", 60, "[]", "Optional"),
    ],
    ids=str,
)
def test_check_boxes_take_no_label_that_may_be_the_neighbours(parts):
    assert line_names(*parts) == ["", ""]


@pytest.mark.parametrize(
    "parts",
    [
        ("_", "Name", "_", "City", "_", "Code"),
        ("_", "Name", 18, "_", "City", 18, "_", "Code", "OK"),
        ("Account", "_", "Name", 18, "_", "City", 18, "_", "Code"),
        ("Account", 16, "_", "Name", "_", "City", "_", "Code"),
        ("Name", "_", "City", "_", "Code", "_", "OK"),
        ("Account", "Name", "_", 16, "City", "_", 16, "Code", "_", "Four digits"),
        ("Name", "_", "City", "_", "Code", "_", "Four digits."),
        ("Name", "_", "City", "_", "Code", "_", 16, "Help"),
        ("Name:", "_", "City:", "_", "Code:", "_", "Four digits"),
        ("Name", "_", "In full", 12, "City", "_", "Or town", 12, "Code", "_", "Four digits"),
    ],
    ids=str,
)
def test_fields_in_a_column_take_their_own_labels(parts):
    screen, fields = column(*parts)
    assert [screen.control(field).name for field in fields] == ["Name", "City", "Code"]


@pytest.mark.parametrize(
    "parts", [("Account", "_", "Name", "_", "City"), ("_", "Name", "_")], ids=str
)
def test_fields_take_no_label_that_may_be_the_neighbours(parts):
    screen, fields = column(*parts)
    assert [screen.control(field).name for field in fields] == ["", ""]


@pytest.mark.parametrize("x", [20, 205], ids=["label on the left", "placeholder"])
def test_hints_under_fields_do_not_displace_their_names(x):
    screen, fields = column("_", "In full", 12, "_", "Or town")
    for field, name in zip(fields, ["Name", "City"], strict=True):
        screen.words(name, x, field.bounds.y + 8)
    first, second = (screen.control(field).drawn_names for field in fields)
    assert "Name" in first and "City" in second and "In full" not in second


def test_a_text_on_one_tab_page_names_no_field_outside_it():
    screen = Screen()
    side_bar = screen.node("Tab", "", (0, 0, 200, 400))
    screen.node("Text", "No symbols found", (40, 20, 120, 20), side_bar)
    screen.node("Edit", "", (210, 0, 400, 400), value="")
    assert [control.name for control in screen.merge() if control.role == "Edit"] == [""]


def test_a_switch_that_is_scrolled_away_is_named_by_its_row():
    screen, away = Screen(), {"states": {"offscreen"}}
    row = screen.node("ListItem", "", None, **away)
    screen.node("Text", "Restore session", None, row, **away)
    screen.node("Text", "Return to your files", None, row, **away)
    screen.node("CheckBox", "", None, row, **away)
    assert [c.name for c in screen.merge() if c.role == "CheckBox"] == ["Restore session"]


@pytest.mark.parametrize(
    ("parts", "names"),
    [
        (("_", "Width", 40, "_", "Height"), ["Width", "Height"]),
        (("_", "Width:", 40, "_"), ["", "Width"]),
        (("Name", "_", "Age", 40, "_", "years"), ["Name", "Age"]),
        (("From", "_", "to", "_", "days"), ["From", "to"]),
    ],
)
def test_labels_on_the_right_of_fields_do_not_name_the_next_one(parts, names):
    screen, x, fields = Screen(tree=False), 10, []
    for part in parts:
        if isinstance(part, int):
            x += part
        elif part == "_":
            fields.append(screen.shape("Frame", (x, 92, 100, 28), like="Edit"))
            x += 107
        else:
            x = screen.words(part, x, 100)[-1].bounds.right + 7
    assert [screen.control(field).name for field in fields] == names


def test_a_line_without_a_label_does_not_take_that_of_the_next_column():
    screen, fields = Screen(tree=False), []
    for row, labels in enumerate([("Name", "Phone"), ("Address", "Mobile"), ("", "Fax")]):
        for x, label in zip((10, 320), labels, strict=True):
            if label:
                screen.words(label, x, 24 * row + 4)
            fields.append(screen.shape("Frame", (x + 100, 24 * row, 195, 22), like="Edit"))
    names = [screen.control(field).name for field in fields]
    assert names == ["Name", "Phone", "Address", "Mobile", "", "Fax"]
