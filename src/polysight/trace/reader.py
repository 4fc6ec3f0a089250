"""Opening a trace. The file may come from anywhere, so nothing in it is trusted."""

from __future__ import annotations

import json
import math
import os
from collections.abc import Container, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

from polysight.model.errors import InvalidArgumentError
from polysight.model.geometry import Rect
from polysight.model.quoting import escape
from polysight.trace.archive import (
    FORMAT,
    MAX_FILE_BYTES,
    MAX_STEPS,
    VERSION,
    ArchiveReader,
    DamagedError,
)
from polysight.trace.sightings import Sighting, decode, rect

_MAX_STEP_BYTES = 1_000_000
_MAX_BYTES_OF_ALL_STEPS = 256_000_000


class TracedPicture(NamedTuple):
    file: str
    bounds: Rect


@dataclass(frozen=True, slots=True)
class TracedStep:
    number: int
    action: str
    target: str
    scope: str
    arguments: dict[str, Any]
    text: str | None
    started: float
    source: dict[str, str] | None
    """`file`, `line` and `code`."""
    duration: float | None
    """None if the run ended in this step."""
    result: dict[str, str] | None
    """`route`, `ref`, `outcome`, `note` and `dialog`."""
    error: dict[str, str] | None
    """`type` and `message`."""
    snapshot: str | None
    control: int | None
    destination: int | None
    before: TracedPicture | None
    after: TracedPicture | None


class Trace:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self._file = _checked(self.path).open("rb")
        try:
            with self._reading():
                self._archive = ArchiveReader(self._file)
                self.started = self._read_header()
                self.steps = self._read_steps()
        except BaseException:
            self._file.close()
            raise
        self.finished = "end.json" in self._archive.names
        """False for a run that was killed, or is still going."""

    def sighting(self, step: TracedStep) -> Sighting:
        if step.snapshot is None:
            return Sighting([], [], {})
        with self._reading():
            return decode(json.loads(self._archive.read(step.snapshot)))

    def png(self, picture: TracedPicture) -> bytes:
        with self._reading():
            return self._archive.read(picture.file)

    def close(self) -> None:
        self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except InvalidArgumentError:
            raise
        except DamagedError as error:
            raise InvalidArgumentError(f"{self.path} is damaged", escape(str(error))) from None
        except (
            LookupError,
            TypeError,
            ValueError,
            AttributeError,
            OverflowError,
            RecursionError,
        ) as error:
            detail = f"an entry is malformed ({type(error).__name__}: {escape(str(error)[:200])})"
            raise InvalidArgumentError(f"{self.path} is damaged", detail) from None

    def _read_header(self) -> float:
        header = {}
        if "trace.json" in self._archive.names:
            header = json.loads(self._archive.read("trace.json", _MAX_STEP_BYTES))
        if header.get("format") != FORMAT:
            raise InvalidArgumentError(
                f"{self.path} is not a Polysight trace",
                'make one with Desktop(trace="run.zip") or --trace run.zip',
            )
        if header["version"] != VERSION:
            raise InvalidArgumentError(
                f"{self.path} has trace format version {int(header['version'])}",
                f"this Polysight reads version {VERSION}: upgrade it",
            )
        return _number(header["started"])

    def _read_steps(self) -> list[TracedStep]:
        count = sum(name.endswith("/started.json") for name in self._archive.names)
        if count > MAX_STEPS:
            raise DamagedError(f"it has {count:,} steps, over the limit of {MAX_STEPS:,}")
        steps = []
        room = _MAX_BYTES_OF_ALL_STEPS
        for number in range(1, count + 1):
            name = f"steps/{number}/ended.json"
            if name not in self._archive.names:
                name = f"steps/{number}/started.json"
            content = self._archive.read(name, min(room, _MAX_STEP_BYTES))
            room -= len(content)
            steps.append(
                _step(number, json.loads(content, parse_constant=_number), self._archive.names)
            )
        return steps


def _checked(path: Path) -> Path:
    if not path.is_file():
        raise InvalidArgumentError(f"there is no trace file at {path}")
    if not os.access(path, os.R_OK):
        raise InvalidArgumentError(f"{path} may not be read by this user")
    if (size := path.stat().st_size) > MAX_FILE_BYTES:
        raise InvalidArgumentError(
            f"{path} is too large for a trace", f"{size:,} bytes; the limit is {MAX_FILE_BYTES:,}"
        )
    return path


def _number(value: str | float) -> float:
    if not math.isfinite(number := float(value)):
        raise ValueError(f"{value} is not a number")
    return number


def _step(number: int, data: Mapping[str, Any], stored: Container[str]) -> TracedStep:
    def texts(key: str, *fields: str) -> dict[str, str] | None:
        return (
            {field: str(data[key].get(field) or "") for field in fields} if data.get(key) else None
        )

    # A run that was killed may not have come to storing its last pictures and snapshots.
    snapshot = data.get("snapshot") if data.get("snapshot") in stored else None

    def picture(key: str) -> TracedPicture | None:
        if not data.get(key) or data[key]["file"] not in stored:
            return None
        return TracedPicture(str(data[key]["file"]), rect(data[key]["bounds"]))

    def place(key: str) -> int | None:
        return None if snapshot is None or data.get(key) is None else int(data[key])

    return TracedStep(
        number=number,
        action=str(data["action"]),
        target=str(data["target"]),
        scope=str(data["scope"]),
        arguments=dict(data["arguments"]),
        text=None if data["text"] is None else str(data["text"]),
        started=_number(data["started"]),
        source=texts("source", "file", "line", "code"),
        duration=_number(data["duration"]) if "duration" in data else None,
        result=texts("result", "route", "ref", "outcome", "note", "dialog"),
        error=texts("error", "type", "message"),
        snapshot=snapshot,
        control=place("control"),
        destination=place("destination"),
        before=picture("before"),
        after=picture("after"),
    )
