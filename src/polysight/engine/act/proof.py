"""Holding an assertion about drawn text to what the pixels prove."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from polysight.engine.act import checks, glances, trust
from polysight.engine.act.attempt import Attempt
from polysight.engine.act.pointer import History
from polysight.engine.act.spec import ActionSpec, Options
from polysight.engine.diagnosis import describe
from polysight.engine.resolve.not_yet import WORTH_WAITING_OUT
from polysight.engine.resolve.query import Target
from polysight.engine.resolve.reading import Verdict, text_of, visible_matches
from polysight.engine.resolve.search import Search
from polysight.engine.steps import Step
from polysight.model.controls import Control
from polysight.model.quoting import quote
from polysight.selectors import parse
from polysight.selectors.lookalikes import outline

_WHY = "pixels do not tell these apart"
_UNCOPIED = "its text could not be copied"


class Proof:
    """One assertion's dealings with a text that could be misread."""

    def __init__(
        self, test: Callable[[Control], Verdict], wanted: bool, expected: object, of_value: bool
    ) -> None:
        """A text is what a field shows. Its value may be less than that, or more."""
        self._test, self._wanted, self._expected = test, wanted, expected
        self._of_value = of_value
        self._history = History()
        self._copied: dict[str, str | None] = {}

    def verdict(self, search: Search, target: Target, control: Control) -> Verdict:
        """It holds only if the test comes out as wanted on every reading."""

        def of(text: str) -> Verdict:
            value = None if control.value is None else text
            return self._test(replace(control, text=text, value=value))

        def holds(text: str) -> bool:
            return of(text).holds

        verdict, text = self._test(control), text_of(control)
        if self._expected is None:
            return replace(verdict, holds=verdict.holds == self._wanted)
        literal = self._expected if isinstance(self._expected, str) else ""
        attempt = Attempt(target, Step("copy"), Options(), search.deadline, self._history)
        counts = verdict.holds == self._wanted or text in literal
        is_field = counts and trust.is_drawn_value(control, text)
        is_pale = is_field and glances.may_be_a_placeholder(attempt)
        is_full = is_field and glances.is_full(attempt)
        may_be_more = text in literal or not isinstance(self._expected, str)
        if is_pale or is_full or trust.is_worth_copying(control, text, holds, literal):
            if text not in self._copied:
                self._copied[text] = self._copy(search, attempt, text)
            if copied := self._copied[text]:
                return Verdict(holds(copied) == self._wanted, f"copied from it, {of(copied).seen}")
            if is_pale and (copied is not None or (self._of_value and holds("") != self._wanted)):
                return Verdict(False, f"{verdict.seen}, which may be a placeholder: {_UNCOPIED}")
            if is_full and self._of_value and (self._wanted or may_be_more):
                return Verdict(False, f"{verdict.seen}, and more may be out of sight: {_UNCOPIED}")
        if other := trust.other_reading(control, text, holds):
            return Verdict(False, f"{verdict.seen}, or {quote(other, 200)}: {_WHY}")
        return replace(verdict, holds=verdict.holds == self._wanted)

    def _copy(self, search: Search, attempt: Attempt, reading: str) -> str | None:
        """Empty if the field gave nothing; None if it could not be asked."""
        engine = search.engine
        if not engine.raises_to_read or not trust.may_copy(attempt):
            return None
        try:
            checks.check(ActionSpec(), attempt)
        except WORTH_WAITING_OUT:  # It is behind a dialog, or disabled.
            return None
        with engine.turn():
            attempt.take_focus()
            if trust.has_open_list(attempt):  # It was a drop-down list after all.
                attempt.press("Escape")
                return None
            return trust.copied_text(attempt, reading) or ""


def prove_visible(search: Search) -> Verdict:
    """That something matches, unless each match reads as a code that could be another."""
    found = visible_matches(search)
    sought = parse(search.query.selector).sought if search.query.selector else ()
    codes = [outline(name) for name in sought if any(map(str.isdigit, name))]
    doubts = [_doubt(control, codes) for control in found]
    return Verdict(False, doubts[0]) if all(doubts) else Verdict(True, "it is visible")


def _doubt(control: Control, codes: Sequence[str]) -> str:
    for word in control.detections if control.drawn else ():
        if word.alternatives and any(outline(word.name.strip(".,:;()")) in code for code in codes):
            other = quote(word.alternatives[0])
            return f"in {describe(control)}, {quote(word.name)} could be {other}: {_WHY}"
    return ""
