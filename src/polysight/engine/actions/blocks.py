"""Writing a block of a sheet. Typing would be corrected and completed, so each row is pasted."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import TypeAlias

from polysight.engine.act import raw_input
from polysight.engine.act.attempt import Attempt
from polysight.engine.act.pasting import borrowed_clipboard
from polysight.engine.act.spec import ActionSpec, Effect, parameter
from polysight.engine.content.holder import Holder
from polysight.engine.content.sheets import Sheet
from polysight.model.content import MAX_CELLS, CellRange, Place, TableRequest
from polysight.model.errors import ActionFailedError, InvalidArgumentError
from polysight.model.quoting import quote

CellValue: TypeAlias = str | float | Decimal | None

_PLAIN_NUMBER = re.compile(r"0|-?(?:[1-9]\d{0,14}|(?=.{3,16}$)(?:0|[1-9]\d*)\.\d*[1-9])")
_TAKEN_FOR_A_VALUE = re.compile(
    r"(?i)\s*(?:[-+($€£]*\d[\d\s.,:/%$€£)-]*(?:[ap]m|e[-+]?\d+)?|true|false)\s*"
)
_WAYS = ((False, False), (False, True), (True, False))
_PASTE_SECONDS = 3.0
_UNCLIP_SECONDS = 600.0


@dataclass(frozen=True)
class FillRange(ActionSpec):
    """Write rows of values into a sheet, and read them back."""

    name = "fill_range"
    input = "keyboard"
    limit = "a sheet takes a range from the keyboard only"

    start: str = parameter("The top left cell, such as A1")
    rows: Sequence[Sequence[CellValue]] = parameter("The rows, each a list of values")
    formulas: bool = parameter("Enter a text that starts with = as a formula", False)

    def __post_init__(self) -> None:
        area = CellRange.named(self.start)
        if isinstance(self.rows, str) or not all(isinstance(r, list | tuple) for r in self.rows):
            raise InvalidArgumentError('rows is a list of lists, such as [["Ann", 42]]')
        if sum(map(len, self.rows)) > MAX_CELLS:
            raise InvalidArgumentError(f"the limit is {MAX_CELLS:,} cells")
        width = max(map(len, self.rows), default=0)
        if ":" in self.start and (len(self.rows) > len(area.rows) or width > len(area.columns)):
            raise InvalidArgumentError(f"{len(self.rows)} rows of {width} do not fit {self.start}")
        for place, row in self._placed():
            for offset, value in enumerate(row):
                _check(value, Place(place.row, place.column + offset))

    def by_input(self, attempt: Attempt) -> Effect:
        holder = Holder.of(attempt.target)
        for driver, element in holder.readers():
            state = driver.read_table(element, TableRequest(max_rows=0), attempt.deadline)
            if state is not None and state.is_sheet:
                break
        else:
            raise attempt.unsupported("it is no sheet; fill other tables with cell(...).fill()")
        sheet = Sheet(holder, driver, element)
        sheet.require_ready(state)
        rows = [_Row(sheet, place, row, self.formulas) for place, row in self._placed() if row]
        for row in sorted(rows, key=lambda row: len(row.values))[-1:] + rows[-1:]:
            row.read()  # Refuses a block that runs off the sheet, before anything is written.
        with borrowed_clipboard(attempt.engine):
            attempt.sent, attempt.route = True, "keyboard"
            for row in rows:
                row.write()
        return Effect(seen=True)

    def _placed(self) -> Iterator[tuple[Place, Sequence[CellValue]]]:
        area = CellRange.named(self.start)
        for offset, row in enumerate(self.rows):
            yield Place(area.rows.start + offset, area.columns.start), row


def _check(value: CellValue, place: Place) -> None:
    if isinstance(value, str):
        raw_input.check_text(value)
    elif value is not None and (
        isinstance(value, bool)
        or not isinstance(value, int | float | Decimal)
        or not math.isfinite(value)
    ):
        raise InvalidArgumentError(
            f"the value for {place} is {value!r:.60}", "a value is a string, a number or None"
        )
    elif value is not None and _loses_digits(value):
        raise InvalidArgumentError(
            f"the value for {place} is {value!s:.60}, and a sheet keeps only 15 digits of a number",
            "give it as a string to keep it whole, or round it",
        )


def _loses_digits(number: float | Decimal) -> bool:
    """Those of a cent or more, unless a float is too large to have had them."""
    is_exact = not isinstance(number, float) or abs(number) < 2**53
    return is_exact and abs(Decimal(_as_text(number)) - Decimal(number)) >= Decimal("0.005")


class _Row:
    def __init__(
        self, sheet: Sheet, start: Place, values: Sequence[CellValue], formulas: bool
    ) -> None:
        self._sheet, self._start = sheet, start
        self.values = [_as_text(value) for value in values]
        self._is_number = [not isinstance(value, str | None) for value in values]
        self._is_formula = [formulas and text.startswith("=") for text in self.values]
        self._area = CellRange.between(start, Place(start.row, start.column + len(values) - 1))

    def read(self) -> list[tuple[str, str, str]]:
        """What each cell shows, its number and its formula."""
        grids = [self._sheet.read(TableRequest(self._area, f, numbers=n)) for f, n in _WAYS]
        if any(self._is_formula):
            self._sheet.unclip(grids[-1], self._sheet.holder.engine.deadline(_UNCLIP_SECONDS))
        return list(zip(*(grid.rows[0] for grid in grids), strict=True))

    def write(self) -> None:
        now = self.read()
        spellings = [self._spellings(index) for index in range(len(self.values))]
        line = [next(each) for each in spellings]
        plain = [text if not re.search(r"[\t\n]", text) else "" for text in line]
        if self._wrong(now):
            now = self._paste(0, "\t".join(plain))
        for index in self._wrong(now):
            others = [line[index]] if plain[index] != line[index] else []
            for text in (*others, *spellings[index]):
                now = self._paste(index, text, alone=True)
                if index not in self._wrong(now):
                    break
            else:
                place = Place(self._start.row, self._start.column + index)
                raise ActionFailedError(
                    f"{place} was given {quote(self.values[index], 200)}, "
                    f"but holds {quote(now[index][0], 200)}",
                    "the rows above it are written, and those below are not",
                )

    def _spellings(self, index: int) -> Iterator[str]:
        """What to paste for a value, best first. Which one works depends on locale and format."""
        text = self.values[index]
        if self._is_formula[index] or not text:
            yield text
        elif self._is_number[index]:
            yield from dict.fromkeys((text, text.replace(".", ",")))
        else:
            lines = (part.replace('"', '""') for part in text.split("\n"))
            constant = '="' + '"&CHAR(10)&"'.join(lines) + '"'
            is_value = _TAKEN_FOR_A_VALUE.fullmatch(text) and not _PLAIN_NUMBER.fullmatch(text)
            # Calc 7.4 drops an apostrophe only before a number, so a formula that gives the text
            # is the last resort. Of what is pasted, it runs only what starts with =.
            forms = [f"'{text}", text] if is_value else [text, f"'{text}"]
            forms = [form for form in forms if not form.startswith("=")]
            if re.search(r"[\t\n]", text):
                yield from (*forms[:1], constant)
            else:
                yield from map(_quoted, (*forms, constant))

    def _wrong(self, now: list[tuple[str, str, str]]) -> list[int]:
        def holds(index: int, shown: str, number: str, formula: str) -> bool:
            text = self.values[index]
            if self._is_formula[index]:
                return formula.startswith("=") and bare_formula(formula) == bare_formula(text)
            if formula != shown and not formula.startswith('="'):
                return False
            if self._is_number[index] or _PLAIN_NUMBER.fullmatch(text):
                is_zero = text == "0" and set(re.findall(r"\d", shown)) == {"0"} and number == shown
                return number == text or is_zero or (shown == text and not self._is_number[index])
            return shown == text

        return [index for index, cell in enumerate(now) if not holds(index, *cell)]

    def _paste(self, index: int, text: str, alone: bool = False) -> list[tuple[str, str, str]]:
        sheet = self._sheet
        engine = sheet.holder.engine
        glimpse = sheet.read(TableRequest(self._area, formulas=True)).rows[0]
        sheet.go_to(Place(self._start.row, self._start.column + index))
        if text:
            engine.platform.clipboard.set(text)
        # Several lines would be several rows, unless the cell's editor takes them.
        in_editor = alone and re.search(r"[\t\n]", text)
        sheet.press("Delete F2 Ctrl+V Enter" if in_editor else "Ctrl+V" if text else "Delete")

        # A glance costs a third of a reading, and moves no cursor while keys are on their way.
        def has_landed() -> bool:
            formulas = sheet.read(TableRequest(self._area, formulas=True)).rows[0]
            return formulas != glimpse and not (in_editor and not formulas[index])

        if not engine.until(has_landed, _PASTE_SECONDS):
            window = sheet.holder.control.window
            raw_input.require_no_modal(engine, window, f"the row of {self._start}")
        return self.read()


def _as_text(value: CellValue) -> str:
    if value is None or isinstance(value, str):
        return (value or "").replace("\r\n", "\n").replace("\r", "\n")
    return f"{float(value):.15g}"


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if text.startswith('"') else text


def bare_formula(formula: str) -> str:
    """Outside its strings, a sheet changes a formula's case, its spaces and its separator."""
    parts = formula.split('"')
    parts[::2] = ("".join(part.split()).replace(";", ",").upper() for part in parts[::2])
    return '"'.join(parts)
