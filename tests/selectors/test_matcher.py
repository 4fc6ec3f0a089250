import itertools
import random
import time

import pytest

from polysight.model.detections import Action
from polysight.model.geometry import Rect, gap
from polysight.selectors import find_all, find_best, near_misses, same_name
from polysight.selectors.layout import OPPOSITE, Neighbours, lies
from polysight.sources.spec import Source
from support.made_up_controls import Screen


@pytest.fixture
def screen():
    return Screen()


def best(screen, selector):
    return find_best(selector, screen.controls).controls


def column(screen, role, *names):
    return [screen.add(role, name, (0, 100 + 30 * n, 80, 20)) for n, name in enumerate(names)]


def test_a_whole_name_beats_partial_ones_even_when_disabled(screen):
    *_, save_as = column(screen, "Button", "Don’t Save", "Save As…")
    assert not find_best("name:save", screen.controls).whole
    save = screen.add("Button", "Save", (0, 0, 80, 20), states={"disabled"})
    assert find_best("name:save", screen.controls) == ([save], True)
    assert find_best("name:save as", screen.controls) == ([save_as], True)
    assert find_best("name:Don't Save", screen.controls).whole
    assert best(screen, 'name="save"') == []
    assert len(find_all("name:save", screen.controls)) == 3


def test_what_is_hidden_gives_way_and_what_is_scrolled_away_does_not(screen):
    hidden = screen.add("Button", "Go", states={"hidden"})
    assert best(screen, "name:Go") == [hidden]
    offscreen = screen.add("Button", "Go", states={"offscreen"})
    assert best(screen, "name:Go") == [offscreen]
    shown = screen.add("Button", "Go")
    assert set(best(screen, "name:Go")) == {offscreen, shown}
    assert find_all("name:Go", screen.controls) == [shown]
    assert find_all("name:Go && visible:false", screen.controls) == [hidden, offscreen]


def test_calculator_keys(screen):
    names = ["7", "17", "×", "x", "x²", "x2", "=", "−", "(", ")", ".", "...", "%", "&", "_"]
    for key in column(screen, "Button", *names):
        assert find_best(f"Button|{key.name}", screen.controls) == ([key], True)


@pytest.mark.parametrize(
    "shown", ["_Save As", "Save &As", "Save\u00a0 As\n", "\u200eSave As\ufffc", "Save As(&A)"]
)
def test_mnemonics_marks_and_spaces_are_ignored(screen, shown):
    button = screen.add("Button", shown)
    for selector in ("name:save as", 'name="Save As"', "name*=ve A", "name:save"):
        assert best(screen, selector) == [button]
    assert same_name(shown, "Save As")
    assert not same_name(shown, "Save")


def test_normal_form_is_ignored_but_underscores_in_data_are_not(screen):
    cafe, _ = column(screen, "ListItem", "Cafe\u0301", "my_file")
    assert best(screen, 'name="Café"') == [cafe]
    assert best(screen, "name:myfile") == []


@pytest.mark.parametrize(
    ("wanted", "read", "matches"),
    [
        ("Invoice", "lnvoice", True),
        ("invoice", "New lnvoice", True),
        ("OK", "0K", True),
        ("File", "F1le", True),
        ("Save As", "5aveAs", True),
        ("Item 10", "Item lO", True),
        ("=", "二", True),
        ("Item 10", "Item 70", False),
        ("Item 11", "Item 1 1", False),
        ("Mail", "Mall", False),
        ("MAIL", "Mall", False),
        ("a1.txt", "al.txt", False),
        ("al.txt", "a1.txt", False),
        ("Invoice1", "lnvoice1", True),
        ("S", "5", False),
        ("B12", "812", False),
        ("Invoice", "lnvoices", False),
    ],
)
def test_ocr_look_alikes(screen, wanted, read, matches):
    painted = screen.paint(read, (0, 100, 80, 20))
    screen.add("Button", read)
    assert best(screen, f"name:{wanted}") == ([painted] if matches else [])


@pytest.mark.parametrize("role", ["edit", "EDIT", "textbox", "entry", "AXTextField", "text area"])
def test_role_aliases(screen, role):
    field = screen.add("Edit")
    screen.add("Text", "a")
    assert best(screen, f"role:{role}") == [field]


def test_a_tab_by_name_is_the_item(screen):
    tabs = screen.add("Tab")
    item = screen.add("TabItem", "General", parent=tabs)
    screen.add("Pane", "General", parent=tabs)
    assert best(screen, "role:tab") == [tabs]
    assert best(screen, "role:tab && name:General") == best(screen, "name:General") == [item]


def test_unknown_roles(screen):
    bare = screen.paint("Export", (0, 100, 80, 20))
    assert best(screen, "Button|Export") == [bare]
    assert best(screen, "role:Button") == []
    framed = screen.paint("Export", (0, 200, 80, 20), guess="Button")
    assert best(screen, "Button|Export") == best(screen, "role:Button") == [framed]
    assert best(screen, "name:Export") == [framed]
    native = screen.add("Button", "Export", (0, 300, 80, 20))
    assert best(screen, "Button|Export") == [framed, native]


def test_text_in_a_field_a_label_or_a_title_bar_is_no_button(screen):
    screen.paint("Send", (0, 100, 80, 20), screen.add("Edit"))
    screen.paint("Send", (0, 130, 80, 20), screen.add("TitleBar"))
    screen.paint("Send:", (0, 160, 80, 20))
    screen.paint("Main", (400, 5, 80, 20))
    screen.paint("Email", (0, 200, 80, 20))
    field = screen.paint("Email", (90, 200, 80, 20), guess="Edit")
    assert best(screen, "Button|Send || Button|Main || Button|Email") == []
    assert best(screen, "Edit|Email") == best(screen, "name:Email") == [field]


def test_a_label_a_title_or_a_row_does_not_rival_its_control():
    screen = Screen("Save")
    screen.add("Text", "Name:", (0, 0, 50, 20))
    field = screen.add("Edit", "", (60, 0, 100, 20), also=["Name:"])
    save = screen.add("Button", "Save", (0, 50, 50, 20))
    row = screen.add("DataItem", "Ada", (0, 100, 200, 20))
    cell = screen.add("DataItem", "Ada", (0, 100, 100, 20), row)
    assert find_best("name:Name", screen.controls) == ([field], True)
    assert best(screen, 'role:Edit && name="Name"') == [field]
    assert best(screen, "name:Save") == [save]
    assert best(screen, "name:Ada") == best(screen, "cell|Ada") == [cell]
    assert best(screen, "row|Ada") == [row]


def test_two_things_that_can_be_acted_on_stay_ambiguous(screen):
    item = screen.add("ListItem", "Milk", (0, 0, 200, 20), actions=frozenset({Action.SELECT}))
    box = screen.add("CheckBox", "Milk", (0, 0, 20, 20), item)
    keys = column(screen, "Button", "e", "E")
    assert best(screen, "name:Milk") == [item, box]
    assert best(screen, "Button|e") == keys
    assert best(screen, 'name="E"') == keys[1:]


def test_an_item_gives_way_to_the_link_that_names_it(screen):
    item = screen.add("ListItem", "•", also=["Sign out"], actions=frozenset({Action.INVOKE}))
    link = screen.add("Hyperlink", "Sign out", parent=item)
    assert best(screen, "name:Sign out") == [link]


def test_narrow_aliases_stay_narrow_where_a_source_can_tell(screen):
    assert best(screen, "role:alert") == []
    alert = screen.add("Group", source=Source.DOM, own_role="alert")
    heading = screen.add("Text", "News", source=Source.DOM, own_role="heading")
    screen.add("Text", "News", source=Source.DOM, own_role="paragraph")
    assert best(screen, "role:alert") == [alert]
    assert find_all("role:heading", screen.controls) == [heading]
    dialog = screen.window("Save As", kind="dialog")
    assert best(screen, "role:dialog") == [dialog]


def test_the_other_conditions(screen):
    screen.add("Edit", "Other", value="1", parent=screen.window("Invoices 2", "other"))
    field = screen.add(
        "Edit",
        "Sum",
        parent=screen.window("Invoices", "Books.exe"),
        value="Total 42",
        states={"focused"},
        source=Source.DOM,
        native_id="sum",
        class_name="wide money",
        attributes={"data-kind": "net"},
        answers=frozenset({"form .pay", "the sum"}),
    )
    for selector in (
        *("text:Total", "value:42", "nativeid:sum", "classname:money", "source:dom"),
        *(f"#{field.detections[0].id}", "attr:data-kind=net", 'attr:data-kind="net"'),
        *("attr:data-kind", "attr:focused=true", 'css:"form .pay"', "describe:the sum"),
        *("process:books && role:Edit", "window:invoices >> role:Edit", "role:Edit && !name:Other"),
    ):
        assert best(screen, selector) == [field], selector
    assert best(screen, "text:total || nativeid:su || process:book || attr:data-kind=n") == []
    assert best(screen, "process:books >> role:Window") == [field.parent]


@pytest.fixture
def grid(screen):
    """Rows of a label, a field and two buttons, listed from the bottom up."""
    rows = {}
    for n, name in reversed(list(enumerate(["Item 1", "Item 10", "Item 2"]))):
        row = screen.add("ListItem", "", (0, 30 * n, 400, 30))
        cells = [("Text", name), ("Edit", ""), ("Button", "Open"), ("Button", "Delete")]
        rows[name] = [
            screen.add(role, text, (100 * x, 30 * n, 90, 28), row)
            for x, (role, text) in enumerate(cells)
        ]
    rows["Item 1"][1].names = ("Item 1",)
    return rows


def test_relations_pick_the_nearest_after_the_whole_conjunction(screen, grid):
    parts = ["role:Button", "name:Delete", "rightof:name:Item 1"]
    for order in itertools.permutations(parts):
        assert best(screen, " && ".join(order)) == [grid["Item 1"][3]]
    assert best(screen, "role:Edit && rightof:name:Item 1") == [grid["Item 1"][1]]
    assert best(screen, "role:Edit && below:name:Item 1") == [grid["Item 10"][1]]
    assert best(screen, "above:name:Item 2 && role:Text") == [grid["Item 10"][0]]
    assert best(screen, "role:Button && near:name:Item 2") == [grid["Item 2"][2]]
    assert best(screen, "role:Edit && leftof:name:Item 2") == []
    assert find_all("Button|Open && rightof:name:Item 2", screen.controls) == [grid["Item 2"][2]]


def test_a_tie_or_an_ambiguous_anchor_is_ambiguous(screen, grid):
    assert len(best(screen, "role:Text && near:name:Item 10")) == 2
    assert len(best(screen, "Button|Delete && rightof:name:Open")) == 3


def test_has_descendants_parents_and_positions(screen, grid):
    delete = grid["Item 1"][3]
    assert best(screen, "role:ListItem && has:name:Item 1 >> name:Delete") == [delete]
    assert best(screen, "Text|Item 1 >> .. >> name:Delete") == [delete]
    assert best(screen, "name:Delete >> nth:0") == [delete]
    assert best(screen, "name:Delete >> nth:-1") == [grid["Item 2"][3]]
    assert best(screen, "name:Delete >> nth:3") == []
    assert best(screen, "role:ListItem && has:(role:Window >> name:Delete)") == []


def test_a_row_that_lacks_the_button_does_not_borrow_a_longer_named_row(screen, grid):
    grid["Item 1"][0].parent.children.pop()
    assert best(screen, "role:ListItem && has:name:Item 1 >> name:Delete") == []
    assert best(screen, "Button|Delete && rightof:name:Item 1") == []


def test_reading_order_allows_for_ragged_lines(screen):
    boxes = [(0, 103, 40, 14), (50, 100, 40, 20), (100, 98, 40, 24), (0, 130, 40, 20)]
    buttons = [screen.add("Button", "b", box) for box in reversed(boxes)]
    assert find_all("role:Button", screen.controls) == buttons[::-1]


def test_the_spatial_index_agrees_with_trying_every_pair(screen):
    rng = random.Random(5)
    boxes = [Rect(*rng.choices(range(400), k=2), *rng.choices(range(60), k=2)) for _ in range(150)]
    controls = [screen.add("Button", "", box) for box in boxes]
    index = Neighbours(controls)
    for anchor, direction in itertools.product(controls, OPPOSITE):
        gaps = {
            other: gap(other.bounds, anchor.bounds)
            for other in controls
            if other is not anchor and lies(other.bounds, direction, anchor.bounds)
        }
        least = min(gaps.values(), default=None)
        assert set(index.nearest(direction, anchor)[1]) == {c for c in gaps if gaps[c] == least}


def test_twenty_thousand_controls(screen):
    for n in range(6667):
        row = screen.add("ListItem", "", (0, 30 * n, 400, 30))
        screen.add("Text", f"Row {n}", (0, 30 * n, 90, 28), row)
        screen.add("Button", "Delete", (100, 30 * n, 90, 28), row)
    start = time.process_time()
    assert len(best(screen, "role:Button && rightof:role:Text")) == 6667
    assert len(best(screen, "has:name:Row >> name:Delete")) == 6667
    assert len(near_misses("name:Rwo 17", screen.controls)) == 3
    assert time.process_time() - start < 20


def test_near_misses(screen):
    _, save_as, _ = column(screen, "Button", "Open", "Save As", "Quit")
    item = screen.add("MenuItem", "Print")
    assert near_misses("Button|Sav As", screen.controls) == [save_as]
    assert near_misses("Button|Print", screen.controls) == [item]
    assert near_misses("window:Mian >> Button|Open", screen.controls) == [screen.root]
    assert len(near_misses("Button|zzz", screen.controls, limit=2)) == 2
    assert near_misses("name:zzz", screen.controls) == []
