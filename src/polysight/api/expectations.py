"""Assertions that retry until their timeout."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias, overload

from polysight.api.drawn_window import DrawnWindow
from polysight.api.locator import Locator
from polysight.api.scopes import App, Window
from polysight.engine.act.proof import Proof, prove_visible
from polysight.engine.actions.toggles import shows_state
from polysight.engine.content import texts
from polysight.engine.content.holder import Holder
from polysight.engine.diagnosis import describe
from polysight.engine.resolve import claims, reading
from polysight.engine.resolve.reading import Verdict
from polysight.engine.resolve.search import Search
from polysight.engine.steps import Step, announced
from polysight.model.controls import Control
from polysight.model.detections import State
from polysight.model.errors import (
    ExpectationError,
    InvalidArgumentError,
    PolysightError,
    UnsupportedActionError,
)
from polysight.model.quoting import quote

_READING_SECONDS = 5.0
Expected: TypeAlias = "str | re.Pattern[str]"


class Visibility:
    """What can be expected of a window or an app."""

    def __init__(self, subject: Locator | Window | App, timeout: float | None) -> None:
        self._subject, self._timeout = subject, timeout

    def to_be_visible(self, *, timeout: float | None = None) -> None:
        """On screen."""
        self._expect_visible(True, timeout)

    def to_be_hidden(self, *, timeout: float | None = None) -> None:
        """Not on screen, or not there at all."""
        self._expect_visible(False, timeout)

    not_to_be_visible = to_be_hidden
    not_to_be_hidden = to_be_visible

    def _expect_visible(self, wanted: bool, timeout: float | None) -> None:
        assert not isinstance(self._subject, Locator)
        scope = self._subject._scope
        engine = scope.engine
        seconds = engine.seconds(self._timeout if timeout is None else timeout)

        def holds() -> bool:
            return any(not window.minimized for window in scope.select(engine.stack())) == wanted

        word = "visible" if wanted else "hidden"
        with announced(Step(f"expect.to_be_{word}", scope=str(scope)), engine.listeners):
            if not engine.until(holds, seconds):
                seen = scope.absence(seconds).details if wanted else ["it is still on screen"]
                raise ExpectationError(f"expected {scope} to be {word} within {seconds:g} s", *seen)


class Expectation(Visibility):
    """What can be expected of a locator. Text is compared whole, or searched by a pattern."""

    _subject: Locator

    def to_be_enabled(self, *, timeout: float | None = None) -> None:
        """It takes input."""
        self._expect_control("to_be_enabled", _enabled, True, timeout)

    def not_to_be_enabled(self, *, timeout: float | None = None) -> None:
        """It is disabled."""
        self._expect_control("to_be_enabled", _enabled, False, timeout)

    to_be_disabled = not_to_be_enabled
    not_to_be_disabled = to_be_enabled

    def to_be_checked(self, *, timeout: float | None = None) -> None:
        """It shows a tick, or is switched on."""
        self._expect_control("to_be_checked", _checked, True, timeout)

    def not_to_be_checked(self, *, timeout: float | None = None) -> None:
        """It can be checked, and is not."""
        self._expect_control("to_be_checked", _checked, False, timeout)

    def to_have_text(self, text: Expected, *, timeout: float | None = None) -> None:
        """Runs of white space count as one space."""
        self._expect_control("to_have_text", _text(text, True), True, timeout, text)

    def not_to_have_text(self, text: Expected, *, timeout: float | None = None) -> None:
        """Its text is another."""
        self._expect_control("to_have_text", _text(text, True), False, timeout, text)

    def to_contain_text(self, text: Expected, *, timeout: float | None = None) -> None:
        """Its text holds this somewhere."""
        self._expect_control("to_contain_text", _text(text, False), True, timeout, text)

    def not_to_contain_text(self, text: Expected, *, timeout: float | None = None) -> None:
        """Its text does not hold this."""
        self._expect_control("to_contain_text", _text(text, False), False, timeout, text)

    def to_have_value(self, value: Expected | float, *, timeout: float | None = None) -> None:
        """A string is compared exactly, a number as a number."""
        self._expect_control("to_have_value", _value(value), True, timeout, value)

    def not_to_have_value(self, value: Expected | float, *, timeout: float | None = None) -> None:
        """Its value is another."""
        self._expect_control("to_have_value", _value(value), False, timeout, value)

    def to_have_count(self, count: int, *, timeout: float | None = None) -> None:
        """There are this many visible matches."""
        self._expect_count(f"to_have_count {count}", lambda found: found == count, timeout)

    def not_to_have_count(self, count: int, *, timeout: float | None = None) -> None:
        """The number of visible matches is another."""
        self._expect_count(f"not_to_have_count {count}", lambda found: found != count, timeout)

    def _expect_visible(self, wanted: bool, timeout: float | None) -> None:
        if wanted:
            self._expect("to_be_visible", "", prove_visible, timeout)
        else:
            self._expect("to_be_hidden", "", reading.require_hidden, timeout)

    def _expect_count(self, claim: str, fits: Callable[[int], bool], timeout: float | None) -> None:
        def judge(search: Search) -> Verdict:
            found = search.all()
            claims.require_no_weak_guess(found)
            return Verdict(fits(len(found)), f"{len(found)} visible: {_names(found)}")

        name, _, expected = claim.partition(" ")
        self._expect(name, expected, judge, timeout)

    def _expect_control(
        self,
        name: str,
        test: Callable[[Control], Verdict],
        wanted: bool,
        timeout: float | None,
        expected: Expected | float | None = None,
    ) -> None:
        proof = Proof(test, wanted, expected, of_value=name == "to_have_value")

        def judge(search: Search) -> Verdict:
            target = search.one(acting=False)
            control = target.control
            if name.endswith("_text"):
                patience = search.engine.deadline(max(search.deadline.remaining, _READING_SECONDS))
                control = replace(control, text=texts.text_of(Holder.of(target), patience))
            verdict = proof.verdict(search, target, control)
            blank = control.role == "Edit" and not control.role_known and not control.value
            return replace(verdict, may_be_masked=blank)

        shown = "" if expected is None else repr(expected)
        shown = quote(expected, 200) if isinstance(expected, str) else shown
        self._expect(name if wanted else f"not_{name}", shown, judge, timeout)

    def _expect(
        self, name: str, expected: str, judge: Callable[[Search], Verdict], timeout: float | None
    ) -> None:
        __tracebackhide__ = True
        query = self._subject._query
        search = reading.begin(query, self._timeout if timeout is None else timeout)
        step = Step(f"expect.{name}", str(query), str(query.scope))
        step.text = expected or None
        with announced(step, search.engine.listeners):
            outcome = reading.await_verdict(search, step, judge)
            # Until a control has been compared with it, the text may be meant for a password.
            step.secret = not isinstance(outcome, Verdict) or outcome.may_be_masked
            if isinstance(outcome, Verdict) and outcome.holds:
                return
            shown = "…" if step.secret and expected else expected
            claim = f"{name.replace('_', ' ')} {shown}".strip()
            seen = str(outcome) if isinstance(outcome, PolysightError) else outcome.seen
            raise ExpectationError(
                f"expected {search.subject()} {claim} within {search.deadline.seconds:g} s", seen
            )


def _names(controls: list[Control]) -> str:
    return ", ".join(map(describe, controls[:5])) or "none"


def _enabled(control: Control) -> Verdict:
    if not control.role_known:
        raise UnsupportedActionError(f"pixels do not show whether {describe(control)} is enabled")
    enabled = State.DISABLED not in control.states
    return Verdict(enabled, f"{describe(control)} is {'enabled' if enabled else 'disabled'}")


def _checked(control: Control) -> Verdict:
    if not shows_state(control):
        raise UnsupportedActionError(f"no source shows whether {describe(control)} is checked")
    checked = State.CHECKED in control.states
    return Verdict(checked, f"{describe(control)} is {'checked' if checked else 'not checked'}")


def _require_readable(control: Control, expected: object) -> None:
    if State.PASSWORD in control.states and expected != "":
        raise UnsupportedActionError(
            f"{describe(control)} is a password field, which is never read"
        )


def _text(expected: Expected, whole: bool) -> Callable[[Control], Verdict]:
    if not isinstance(expected, str | re.Pattern):
        raise InvalidArgumentError(f"expected text is a string or a pattern, not {expected!r}")

    def test(control: Control) -> Verdict:
        _require_readable(control, expected)
        text = control.text
        if isinstance(expected, str):
            shown, wanted = " ".join(text.split()), " ".join(expected.split())
            holds = shown == wanted if whole else wanted in shown
        else:
            holds = expected.search(text) is not None
        return Verdict(holds, f"its text is {quote(text, 200)}")

    return test


def _value(expected: Expected | float) -> Callable[[Control], Verdict]:
    def test(control: Control) -> Verdict:
        _require_readable(control, expected)
        value = control.value
        if value is None:
            return Verdict(False, f"{describe(control)} has no value")
        if isinstance(expected, re.Pattern):
            holds = expected.search(value) is not None
        else:
            holds = value == expected if isinstance(expected, str) else _is(value, expected)
        return Verdict(holds, f"its value is {quote(value, 200)}")

    return test


def _is(value: str, number: float) -> bool:
    try:
        return float(value) == number
    except ValueError:
        return False


@overload
def expect(subject: Locator, *, timeout: float | None = None) -> Expectation: ...
@overload
def expect(subject: Window | App, *, timeout: float | None = None) -> Visibility: ...
def expect(subject: Locator | Window | App, *, timeout: float | None = None) -> Visibility:
    """Assertions about `subject`. One that fails raises ExpectationError, an AssertionError."""
    if not isinstance(subject, Locator | Window | App):
        kind = type(subject).__name__
        raise InvalidArgumentError(f"expect takes a locator, a window or an app, not a {kind}")
    subject = subject._frame if isinstance(subject, DrawnWindow) else subject
    return (Expectation if isinstance(subject, Locator) else Visibility)(subject, timeout)
