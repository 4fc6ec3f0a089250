"""Reading a table a page at a time, where no source can give all of it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from polysight.engine.act.wheel import Wheel
from polysight.engine.content import stitching
from polysight.engine.content.pieces import pieces_in
from polysight.engine.content.stitching import RowLine
from polysight.engine.content.strips import Strips
from polysight.model.content import Grid, TableRequest, WholeText, join_headers
from polysight.model.controls import Control
from polysight.model.deadline import Deadline
from polysight.model.geometry import Point, Rect

_STRIDE = 0.6
"""Of a page. The rest is seen twice, which shows how far the page really went."""
_SECOND_LOOKS = 6
_STILL_SECONDS = 0.4
_BLANK_LINES = 4
_FIRST_BURST, _LARGEST_BURST = 10, 2000
_ALIKE = "so many rows are alike that they could not be counted"


class Pager:
    """Turns the pages of one area. `look` gives the controls as they are now."""

    def __init__(self, wheel: Wheel, look: Callable[[], Sequence[Control]]) -> None:
        self._wheel, self._look = wheel, look
        self._strips = Strips(wheel, self._lines_in_view)
        self.controls: Sequence[Control] = ()
        self.caption = ""
        self._header: list[RowLine] = []
        self._body: list[RowLine] = []
        """Each where it would be if the area were as tall as the whole table."""
        self._columns: list[range] = []
        self._band = (float("-inf"), float("inf"))
        """Between these heights things scroll."""
        self._offset = self._per_notch = 0.0
        self._is_restless = False
        self._top = float("-inf")
        """What stands above the header is no part of the table."""
        self._unmeasured = 0
        """Notches from the top, for as long as it is not known how far one goes."""

    @property
    def has_turned(self) -> bool:
        return bool(self._per_notch)

    @property
    def header_lines(self) -> int:
        return len(self._header)

    def read(self, request: TableRequest, deadline: Deadline) -> Grid:
        """All the rows. The area is left where it was, as nearly as the wheel can."""
        grid = Grid()
        first = start = self._still_page([])
        try:
            narrow = self._strips.survey(start, deadline)
            start = self._page() if self._strips.are_several else start
            grid.cut = self._collect(self._to_top(start, deadline), request, deadline) or narrow
        finally:
            self._return_to(start)
            self._strips.go_home()
        if not grid.cut and (self._is_restless or self._lacks(first)):
            grid.cut = "the rows changed while they were read"
        if any(control.drawn for control in self.controls):
            self._header, self._body = stitching.without_empty_margins(self._header, self._body)
            self._body = stitching.in_even_columns(self._header, self._body)
            if stitching.ends_in_a_caption(self._body):
                self.caption = self._body.pop().text
            elif self._body and not self.has_turned:
                self.caption = self._text_under(3 * self._body[-1].height)
        self._body = stitching.with_blank_lines(self._body)
        columns = stitching.columns_of(self._header, self._body)
        if self._header and any(control.drawn for control in self.controls):
            # Over short words, a sort arrow makes a column with nothing in it.
            lines = [*self._header, *self._body]
            columns = [
                c for c in columns if any(stitching.cells_of(line, [c])[0] for line in lines)
            ]
        self._columns = columns
        grid.columns = join_headers([stitching.cells_of(line, columns) for line in self._header])
        grid.tells_headers = any(grid.columns)
        grid.rows = [stitching.cells_of(line, columns) for line in self._body]
        grid.row_keys, grid.column_keys = range(len(grid.rows)), range(len(columns))
        return grid.within(request)

    def read_text(self, deadline: Deadline) -> WholeText:
        cut = self.read(TableRequest(), deadline).cut
        lines = (
            "\t".join(stitching.cells_of(line, self._columns))
            if any(piece.is_cell for piece in line.pieces)
            else line.text
            for line in (*self._header, *self._body)
        )
        return WholeText("\n".join(lines), cut)

    def show(self, row: int, column: int) -> Rect | None:
        """Scroll to a cell that `read` gave. None if its row cannot be told again."""
        line, area = self._body[row], self._wheel.area
        top, bottom = max(area.y, self._band[0]), min(area.bottom, self._band[1])
        if self._per_notch and not top + line.height < line.y - self._offset < bottom - line.height:
            self._go(line.y - (top + bottom) / 2)
        page = self._scrolling(self._page())
        reach = max(area.height, self._per_notch)
        fits = stitching.fits(self._body, page, self._offset - reach, self._offset + reach)
        if not fits:
            return None
        self._offset = min((fit.shift for fit in fits), key=lambda to: abs(to - self._offset))
        if not any(now.is_at(line.y - self._offset) and now.text == line.text for now in page):
            return None
        across = self._columns[column]
        middle = Point(across.start - self._strips.show(across), round(line.y - self._offset))
        return Rect(middle.x, middle.y - line.height // 2, len(across), line.height)

    def _text_under(self, reach: int) -> str:
        """It may be a row of totals that is drawn unlike the others."""
        area = self._wheel.area
        strip = Rect(area.x, area.bottom, area.width, reach)
        lines = stitching.lines_of(pieces_in(strip, self._wheel.window.id, self.controls))
        return next((line.text for line in lines if line.text), "")

    def _lacks(self, page: list[RowLine]) -> bool:
        """Whether most of what showed there is missing from the rows that were read."""
        seen = _words_of(line for line in self._scrolling(page) if line.y >= self._top)
        return 2 * len(seen - _words_of([*self._header, *self._body])) > len(seen)

    def _page(self) -> list[RowLine]:
        return self._strips.page()

    def _lines_in_view(self) -> list[RowLine]:
        """As two looks in a row give them.

        A tree that changes as it is read gives rows that lack cells, or stand where they were.
        """
        wheel, lines = self._wheel, None
        for _ in range(_SECOND_LOOKS):
            before, self.controls = lines, self._look()
            lines = stitching.lines_of(pieces_in(wheel.area, wheel.window.id, self.controls))
            if lines == before:
                return lines
        self._is_restless = True
        return lines or []

    def _still_page(self, last: list[RowLine]) -> list[RowLine]:
        """A page that has not changed for a while, since an app may be slow to draw."""
        for _ in range(_SECOND_LOOKS):
            self._wheel.engine.pause(_STILL_SECONDS if last else 0)
            before, last = last, self._page()
            if last and stitching.is_unmoved(before, last):
                break
            self._wheel.engine.pause(0 if last else _STILL_SECONDS)
        return last

    def _scrolling(self, page: Sequence[RowLine]) -> list[RowLine]:
        return [line for line in page if self._band[0] < line.y < self._band[1]]

    def _to_top(self, page: list[RowLine], deadline: Deadline) -> list[RowLine]:
        burst = _FIRST_BURST
        while not (deadline.expired or self._is_restless):
            before, page = page, self._turned(-burst, page)
            # Rows that are all alike look unmoved after a short way.
            is_telling = burst > _FIRST_BURST or len({line.text for line in page[2:-2]}) != 1
            if is_telling and stitching.is_unmoved(before, page):
                break
            burst = min(4 * burst, _LARGEST_BURST)
        return page

    def _turned(self, notches: int, before: list[RowLine]) -> list[RowLine]:
        """The page after a turn. That nothing moved is believed only after a wait."""
        moved = self._wheel.turn(0, notches)
        self._unmeasured = max(0, self._unmeasured + notches * moved)
        page = self._page() if moved else before
        for _ in range(3 if moved else 1):  # A tree may lag far behind its pixels.
            if stitching.is_unmoved(before, page):
                page = self._still_page(page)
        return page

    def _collect(self, page: list[RowLine], request: TableRequest, deadline: Deadline) -> str:
        """Why not all the rows were read, if that is so."""
        heads = [n for n, line in enumerate(page) if all(piece.heads for piece in line.pieces)]
        first = heads[0] if heads else 0
        count = next((n for n, at in enumerate(heads) if at != first + n), len(heads))
        self._header, self._body = page[first : first + count], page[first + count :]
        self._top = page[first].y if heads else self._top
        notches, in_doubt, sure = 1, False, 0
        while len(self._body) <= request.max_rows + 2:
            # The last line may be cut in half, and a page in doubt may have doubled some.
            sure = sure if in_doubt else len(self._body) - 1
            if deadline.expired:
                del self._body[sure:]
                return "the time ran out"
            before, page = page, self._turned(notches, page)
            if stitching.is_unmoved(before, page):
                if in_doubt or self._could_move_unseen(page, notches):
                    del self._body[sure:]
                    return _ALIKE
                return "it goes on below the part that was read" if self._ends_lower() else ""
            if not self._per_notch:
                page = self._still_page(page)
                self._find_band(before, page)
                sure = len(self._body) - 1
            due = self._offset + notches * self._per_notch
            fits = self._fits(page, notches * self._per_notch)
            if not in_doubt and stitching.proven(fits) is None and self._runs_out(before, page):
                self._offset = due
                if not self._last_filled(page):
                    return ""
                continue
            if not fits:
                # It may not have been drawn yet. GTK 4 also jumps as it makes its next rows.
                page = self._still_page(page)
                # A browser's tree may have lacked some rows of the page before, and has them now.
                fits = self._fits(page) or self._fits(page, unmoved=bool(self._per_notch))
                for _ in range(0 if fits else notches):
                    page, due = self._turned(-1, page), due - self._per_notch
                    if stitching.is_unmoved(before, page) or (fits := self._fits(page)):
                        break
                notches = max(1, notches // 2)
            # Every turn but the last goes as far as the first did. So where twins leave a choice,
            # that is believed once the next turn has shown that this was not the last.
            shift = stitching.proven(fits)
            if in_doubt := shift is None:
                shift = next((fit.shift for fit in fits if abs(fit.shift - due) <= 3), None)
                in_doubt = len(fits) > 1
            if shift is None:
                del self._body[sure:]
                return _ALIKE if fits else "a page did not fit onto the one before"
            inner, self._offset = self._scrolling(page)[1:], shift
            if not self._per_notch:
                self._per_notch = shift
                notches = max(1, int(_STRIDE * (inner[-1].y - inner[0].y) / shift))
            del self._body[-1]
            last = self._body[-1]
            moved_lines = [line.moved(shift) for line in inner]
            self._body += [
                line for line in moved_lines if line.y > last.y and not last.is_at(line.y)
            ]
        return ""

    def _ends_lower(self) -> bool:
        """A drawn table may first be seen shorter than the view that it scrolls in."""
        area = self._wheel.area
        tables = (c for c in self.controls if c.role == "Table" and c.drawn)
        return self.has_turned and any(
            cell.text and cell.bounds and cell.bounds.center.y > area.bottom
            for table in tables
            if table.bounds and table.bounds.intersection(area)
            for cell in table.children
        )

    def _last_filled(self, page: list[RowLine]) -> RowLine | None:
        return next((line for line in reversed(self._scrolling(page)) if line.text), None)

    def _runs_out(self, before: list[RowLine], page: list[RowLine]) -> bool:
        """Whether the last row has moved up over blank paper. A sheet scrolls on without end."""
        was, now = self._last_filled(before), self._last_filled(page)
        if was is None or self._wheel.area.bottom - was.y < _BLANK_LINES * was.height:
            return False
        return now is None or (now.text == was.text and now.y < was.y)

    def _could_move_unseen(self, page: list[RowLine], notches: int) -> bool:
        """Whether rows that repeat fill the area, so that it would look the same further on."""
        if len(page) <= 5 or self._wheel.area.bottom - page[-1].y >= 3 * page[-1].height:
            return False
        inner, due = self._scrolling(page)[1:-1], notches * self._per_notch
        if not due:
            return stitching.repeats(inner)
        return any(fit.proof >= 0 for fit in stitching.fits(inner, inner, 4, due + 3))

    def _fits(
        self, page: list[RowLine], expected: float = 0, unmoved: bool = False
    ) -> list[stitching.Fit]:
        # The lines at the edges may be cut in half, and so read wrongly.
        inner, least = self._scrolling(page)[1:-1], self._offset + (-3 if unmoved else 4)
        most = least + 1.2 * (expected or self._wheel.area.height)
        return stitching.fits(self._body[:-1], inner, least, most)

    def _find_band(self, before: list[RowLine], after: list[RowLine]) -> None:
        """What stays put as the rest scrolls is a header, or no part of the table."""
        above = stitching.fixed_lines(before, after)
        below = stitching.fixed_lines(before[::-1], after[::-1])
        if above:
            self._band = (before[above - 1].y + before[above - 1].height / 2, self._band[1])
            self._header = self._header or [before[above - 1]]
        if below:
            self._band = (self._band[0], before[-below].y - before[-below].height / 2)
        self._body = self._scrolling(self._body)

    def _return_to(self, start: Sequence[RowLine]) -> None:
        if not self._per_notch:
            if self._unmeasured > 0:
                self._wheel.turn(0, -self._unmeasured)
            return
        inner = self._scrolling(start)[1:-1]
        fits = stitching.fits(self._body, inner, -3, self._offset + 3)
        origin = max(fits, key=lambda fit: fit.proof).shift if fits else 0.0

        def miss(distance: float) -> float:
            return abs(distance - round(distance / self._per_notch) * self._per_notch)

        # The last turn may have been a short one, so the top and the end are different marks.
        if miss(origin) <= miss(self._offset - origin) + 1:
            self._wheel.turn(0, -round(self._offset / self._per_notch) - 3)
            self._offset = 0
        self._go(origin)

    def _go(self, offset: float) -> None:
        if notches := round((max(0, offset) - self._offset) / self._per_notch):
            self._wheel.turn(0, notches)
            self._offset += notches * self._per_notch


def _words_of(lines: Iterable[RowLine]) -> set[str]:
    return {word for line in lines for word in line.text.split()}
