"""Reading a table a page at a time, from a made-up view that scrolls by whole rows."""

import random
from types import SimpleNamespace

import pytest

from polysight import Rect
from polysight.engine.content.pages import Pager
from polysight.model.content import TableRequest
from polysight.model.deadline import Deadline
from polysight.model.detections import State
from support.memory import MemoryDesktop, Widget, edit

LINE, SHOWN, COLUMN = 24, 25, 100


class View:
    """Its first row is the header. It shows `width` pixels, and `frozen` columns stay put."""

    window = SimpleNamespace(id=1)
    engine = SimpleNamespace(pause=lambda seconds: None)
    sideways = 30

    def __init__(self, rows, notch, shown=SHOWN, width=COLUMN, frozen=0):
        self._rows, self._notch, self._shown, self._frozen = rows, notch, shown, frozen
        self.area = Rect(0, 0, width, LINE * (shown + 1))
        self.top = self.left = self.turns = 0

    def turn(self, across, down):
        self.turns += 1
        assert self.turns < 2000
        before = self.top, self.left
        self.top = max(0, min(len(self._rows) - 1 - self._shown, self.top + down * self._notch))
        room = COLUMN * len(self._rows[0]) - self.area.width
        self.left = max(0, min(room, self.left + across * self.sideways))
        return (self.top, self.left) != before

    def look(self):
        rows = [self._rows[0], *self._rows[1 + self.top : 1 + self.top + self._shown]]
        moving = Rect.from_edges(COLUMN * self._frozen, 0, self.area.right, self.area.bottom)
        return [
            SimpleNamespace(
                role="DataItem" if line else "HeaderItem",
                text=text,
                name=text,
                bounds=shown,
                window=self.window,
                visible=True,
                drawn=False,
                detections=[],
                children=[],
            )
            for line, row in enumerate(rows)
            for n, text in enumerate(row)
            for box in [Rect(COLUMN * n, LINE * line, COLUMN, LINE)]
            if (shown := box if n < self._frozen else moving.intersection(box.moved(-self.left, 0)))
        ]


def read(names, notch, shown=SHOWN, top=0):
    view = View([[name] for name in ("Name", *names)], notch, shown)
    view.top = top
    grid = Pager(view, view.look).read(TableRequest(), Deadline(60))
    return [name for (name,) in grid.rows], not grid.cut


@pytest.mark.parametrize("seed", range(4))
def test_runs_of_twins_are_counted_rightly_or_not_at_all(seed):
    chance, finished = random.Random(seed), 0
    for _ in range(15):
        shown, kinds, names = chance.choice([8, 12]), chance.choice([3, 1000]), []
        while len(names) < 3 * shown:
            run = chance.choice([1, 1, 1, 1, 1, 1, 2, 3, chance.randrange(1, shown + 4)])
            names += [f"row {chance.randrange(kinds)}"] * run
        found, complete = read(names, chance.randint(1, shown // 2), shown, chance.choice([0, 9]))
        assert found == names or not complete
        finished += complete
    assert finished


def test_a_notch_of_half_the_view_does_not_miscount_twins():
    names = ["a"] * 8 + ["b"] * 3
    assert read(names, 4, shown=8) in [(names[:n], n == len(names)) for n in range(12)]


@pytest.mark.parametrize(("frozen", "left"), [(0, 0), (0, 270), (1, 60)])
def test_columns_out_of_view_are_joined_on(frozen, left):
    rows = [[f"{y}/{x}" if (x + y) % 5 else "" for x in range(11)] for y in range(16)]
    header = [f"Column {x}" for x in range(11)]
    view = View([header, *rows], 1, shown=10, width=450, frozen=frozen)
    view.top, view.left = 2, left
    pager = Pager(view, view.look)
    grid = pager.read(TableRequest(), Deadline(60))
    assert (grid.columns, grid.rows, grid.cut) == (header, rows, "")
    assert (view.top, view.left) == (2, left)
    box = pager.show(12, 9)
    assert [cell.text for cell in view.look() if cell.bounds.holds(box.center)] == ["12/9"]


def test_a_tree_that_changes_as_it_is_read_loses_no_cell():
    rows = [[f"{y}/{x}" for x in range(3)] for y in range(60)]
    view, looked = View([["A", "B", "C"], *rows], 2, shown=10, width=300), set()

    def look():
        """The first look after each turn misses a cell of a row that has just come."""
        cells, is_first = view.look(), view.turns not in looked
        looked.add(view.turns)
        return cells[:-5] + cells[-4:] if is_first else cells

    grid = Pager(view, look).read(TableRequest(), Deadline(60))
    assert (grid.rows, grid.cut) == (rows, "")


def test_a_twin_at_the_foot_of_the_first_page_is_not_taken_for_a_footer():
    names = [f"row {n // 2}" for n in range(40)]
    assert read(names, 1) == (names, True)


def test_a_page_of_mostly_twins_that_has_moved_is_not_taken_for_the_end():
    names = ["ok" if n % 21 else f"row {n}" for n in range(10, 70)]
    found, complete = read(names, 1)
    assert found == (names if complete else names[: len(found)])


def test_rows_that_repeat_with_each_notch_are_not_called_complete():
    assert not read(["a", "b", "c"] * 20, 3)[1]


def test_an_incomplete_table_holds_no_row_that_is_not_there():
    names = [f"row {min(n, 30)}" for n in range(53)]
    found, complete = read(names, 3)
    assert found == (names if complete else names[: len(found)])


def test_a_password_that_was_typed_is_masked_in_the_headers_too():
    memory = MemoryDesktop()
    cells = (Widget("HeaderItem", "Key hunter2!"), Widget("DataItem", "hunter2!"))
    memory.open("Keys", *cells)
    memory.open("Sign in", edit("Password", "", State.PASSWORD))
    desktop = memory.connect()
    desktop.get_by_role("textbox").fill("hunter2!")
    table = desktop.window("Keys").table()
    assert table.records() == [{"Key ********": "********"}]


def test_a_sheet_that_goes_on_beyond_its_last_column():
    rows = [[f"name {number}", f"city {number}", *[""] * 8] for number in range(30)]
    view = View(rows, notch=3, width=3 * COLUMN)
    view.sideways = COLUMN
    grid = Pager(view, view.look).read(TableRequest(), Deadline(60))
    assert ([row[0] for row in grid.rows], grid.cut) == ([row[0] for row in rows[1:]], "")
    assert view.left == 0


class Sheet(View):
    """It scrolls on over blank rows, and draws no header."""

    def __init__(self, names, notch):
        super().__init__([["-"], *([name] for name in names), *[[""]] * 5000], notch)

    def look(self):
        return super().look()[1:]


@pytest.mark.parametrize("notch", [1, 3, 7])
@pytest.mark.parametrize("count", [1, 3, 8, 24, 60])
def test_a_sheet_ends_where_a_whole_page_is_blank(count, notch):
    names = [f"row {number}" for number in range(count)]
    view = Sheet(names, notch)
    grid = Pager(view, view.look).read(TableRequest(), Deadline(60))
    assert ([name for (name,) in grid.rows if name], grid.cut, view.top) == (names, "", 0)


@pytest.mark.parametrize("gap", range(2, 24, 3))
def test_rows_below_a_gap_in_a_sheet_are_not_left_out_in_silence(gap):
    names = [*(f"row {number}" for number in range(15)), *[""] * gap, "Total"]
    view = Sheet(names, 3)
    grid = Pager(view, view.look).read(TableRequest(), Deadline(60))
    assert grid.cut or [name for (name,) in grid.rows][: len(names)] == names


def test_rows_that_never_come_to_rest_are_not_called_complete():
    view, ticks = View([["Name"], ["Ann"], ["Bo"]], 1), iter(range(10_000))

    def look():
        *cells, last = view.look()
        return [*cells, SimpleNamespace(**vars(last) | {"text": str(next(ticks))})]

    assert Pager(view, look).read(TableRequest(), Deadline(60)).cut
