"""Sliders and spin boxes."""

from dataclasses import dataclass

from polysight.engine.act import raw_input
from polysight.engine.act.attempt import Attempt
from polysight.engine.act.spec import ActionSpec, Effect, parameter
from polysight.engine.actions import cells, sliding, spinners
from polysight.engine.actions.dates import has_sections
from polysight.engine.actions.numbers import as_number, is_close
from polysight.engine.actions.text import Fill
from polysight.model.detections import Action
from polysight.model.errors import InvalidArgumentError, NotSentError


@dataclass(frozen=True)
class SetValue(ActionSpec):
    """Set a slider, a spin box or a cell."""

    name = "set_value"
    passes_to = ("Edit", "Spinner", "Slider")

    value: float | str = parameter("A number, or text", entered=True)

    def __post_init__(self) -> None:
        raw_input.check_text(str(self.value))

    def work(self, attempt: Attempt) -> str:
        return self._as_text.work(attempt) if has_sections(attempt.control) else self.name

    def check(self, attempt: Attempt) -> Effect | None:
        if (number := self._number_for(attempt)) is None:
            if attempt.control.role == "Slider":
                raise InvalidArgumentError(f"{attempt.name} takes a number")
            self._as_text.check(attempt)
            return None
        attempt.step.secret = False
        for detection in attempt.control.detections:
            low, high = (as_number(detection.attributes.get(key)) for key in ("min", "max"))
            if low is not None and high is not None and low < high and not low <= number <= high:
                raise InvalidArgumentError(
                    f"{attempt.name} takes {low:g} to {high:g}, not {number:g}"
                )
        return None

    def by_driver(self, attempt: Attempt) -> Effect | None:
        if (number := self._number_for(attempt)) is None:
            return self._as_text.by_driver(attempt)
        return _holds(attempt, number) if attempt.perform(Action.SET_NUMBER, number) else None

    def by_input(self, attempt: Attempt) -> Effect:
        number, control = self._number_for(attempt), attempt.control
        if number is None:
            return self._as_text.by_input(attempt)
        if control.role in ("DataItem", "Spinner") and not control.drawn:
            typed = Fill(spinners.as_typed(control, number))
            typed.check(attempt)
            effect = typed.by_input(attempt)
            return effect if control.role == "DataItem" else _holds(attempt, number)
        if (slider := sliding.find(attempt)) is None:
            raise NotSentError(f"it cannot be told where the thumb of {attempt.name} is")
        if not is_close(slider.value, number):
            sliding.slide(attempt, slider, number)
        return Effect(seen=True) if control.drawn else _holds(attempt, number)

    @property
    def _as_text(self) -> Fill:
        number = None if isinstance(self.value, str | int) else as_number(self.value)
        return Fill(str(self.value) if number is None else f"{number:.15g}")

    def _number_for(self, attempt: Attempt) -> float | None:
        """None where the control takes the value as text."""
        control = attempt.control
        if control.drawn:
            numeric = not control.value and sliding.find(attempt) is not None
        elif control.role == "Spinner" and isinstance(self.value, str):
            numeric = False  # Text means what it would if typed, in that spin box's language.
        else:
            settable = any(Action.SET_NUMBER in found.actions for found in control.elements)
            numeric = settable or control.role in ("Slider", "Spinner", "ScrollBar")
        return as_number(self.value) if numeric and not has_sections(control) else None


def _holds(attempt: Attempt, number: float) -> Effect:
    return (
        cells.holds(attempt, f"{number:.15g}")
        if attempt.control.role == "DataItem"
        else spinners.holds(number)
    )
