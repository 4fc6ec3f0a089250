"""Giving files to a page."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from polysight.engine.act.attempt import Attempt
from polysight.engine.act.spec import ActionSpec, Effect, parameter
from polysight.model.content import FileTaker
from polysight.model.errors import ActionFailedError, InvalidArgumentError, NotSentError
from polysight.model.quoting import quote

_LEAST_SECONDS = 10.0
_CHANGED_BY_A_PRESS = ("CheckBox", "RadioButton")


@dataclass(frozen=True)
class SetInputFiles(ActionSpec):
    """Choose files in a page's file field, or in the one that this button opens."""

    name = "set_input_files"
    input = None

    files: tuple[str, ...] = parameter("Their whole paths")

    def __post_init__(self) -> None:
        for file in self.files:
            if not Path(file).is_file():
                raise InvalidArgumentError(f"there is no file {quote(file, 300)}")

    def check(self, attempt: Attempt) -> None:
        if attempt.control.role in _CHANGED_BY_A_PRESS:
            raise attempt.unsupported("it is neither a file field nor a button that opens one")

    def by_driver(self, attempt: Attempt) -> Effect | None:
        for element in attempt.drivers():
            if isinstance(driver := attempt.engine.readers[element.source], FileTaker):
                patience = attempt.engine.deadline(max(attempt.deadline.remaining, _LEAST_SECONDS))
                try:
                    taken = driver.set_files(element, self.files, patience)
                except NotSentError as error:
                    raise ActionFailedError(
                        error.summary, "use click() and choose_file()"
                    ) from None
                if taken:
                    attempt.sent, attempt.route = True, element.source.spec.route
                    attempt.used = element
                    # A page may take the files and empty its field at once.
                    return Effect()
        return None
