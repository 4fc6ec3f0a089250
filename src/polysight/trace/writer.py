"""Listening to a desktop's steps, and writing each to the trace as it happens."""

from __future__ import annotations

import json
import os
import re
import threading
import time
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

from polysight.engine.core import Engine
from polysight.engine.observe import pictures
from polysight.engine.observe.views import desktop_area
from polysight.engine.steps import Step
from polysight.model.controls import Control
from polysight.model.detections import MASK, State
from polysight.model.errors import InvalidArgumentError, PolysightError
from polysight.model.frames import Frame
from polysight.model.geometry import Rect
from polysight.model.quoting import escape
from polysight.trace.archive import FORMAT, MAX_FILE_BYTES, MAX_STEPS, VERSION, ArchiveWriter
from polysight.trace.call_site import CallSite, call_site
from polysight.trace.credentials import named_secrets, public_command, without_credentials
from polysight.trace.darkroom import Darkroom
from polysight.trace.involved import Involved
from polysight.trace.sightings import Sighting, encode

_SHORTEST_SCRUBBED = 4
"""Blanking every "a" on the screen would give a shorter secret away rather than hide it."""
_LONGEST_TEXT = 10_000
_ONE_CHARACTER = re.compile(r"(?i)(?<!\S)(shift\+)?\S(?!\S)")
_compact = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class _Photograph(NamedTuple):
    excerpt: Frame
    desktop: Rect


@dataclass(slots=True)
class _Running:
    number: int
    site: CallSite | None
    before: _Photograph | None = None
    on_record: bool = False


class TraceWriter:
    """A Listener. A trace that cannot be written warns once, and never fails a step."""

    def __init__(self, path: str | os.PathLike[str], engine: Engine, brief: bool = False) -> None:
        """A `brief` trace costs next to nothing: only a step that fails keeps what was seen."""
        self._engine, self._brief = engine, brief
        self._involved = Involved(engine)
        self._darkroom = Darkroom(self._add_late)
        self._blanked: list[Rect] = []
        self._lock = threading.RLock()
        self._running: dict[Step, _Running] = {}
        self._count = 0
        self._secrets: list[str] = []
        try:
            self.path = Path(path)
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._archive: ArchiveWriter | None = ArchiveWriter(self.path)
            self._add("trace.json", {"format": FORMAT, "version": VERSION, "started": time.time()})
        except (OSError, TypeError, ValueError) as error:
            raise InvalidArgumentError(f"cannot write a trace to {path!r}", str(error)) from None

    def step_started(self, step: Step) -> None:
        with self._writing():
            if self._archive is None:
                return
            if self._count == MAX_STEPS:
                raise OSError(f"it has reached the limit of {MAX_STEPS:,} steps")
            self._count += 1
            running = self._running[step] = _Running(self._count, call_site())
            self._learn(named_secrets(_command_of(step)))
        if step in self._running:
            # A run that is killed shows which step it was in.
            self._darkroom.then(lambda: self._record_start(step, running))
            if not step.target:  # One with a target is pictured once that has been found.
                running.before = self._photograph(step)

    def step_aimed(self, step: Step) -> None:
        self._involved.step_aimed(step)
        if running := self._running.get(step):
            self._record_start(step, running)
            running.before = self._photograph(step)

    def step_ended(self, step: Step) -> None:
        self._involved.step_ended(step)
        running = self._running.pop(step, None)
        if running is None:
            return
        self._record_start(step, running)
        after = self._photograph(step)
        if _is_secret(step) and step.text:
            self._learn([step.text])
        seen = self._sighting(step)
        if seen is not None:
            self._blanked = [c.bounds for c in seen.controls if c.bounds and self._is_private(c)]
        elif any(without_credentials(word) != word for word in _command_of(step)):
            after = None  # It would show the address, and nothing says where.
        # A step that sent nothing looked last at its end.
        seen_last = running.before is None or (step.error is not None and step.control is None)
        before = self._picture(after if seen_last else running.before)
        shown = {"before": before, "after": before if seen_last else self._picture(after)}
        snapshot = f"snapshots/{running.number}.json" if seen and self._has_room() else None
        with self._writing():
            self._add(
                f"steps/{running.number}/ended.json",
                {
                    **self._request(step, running),
                    "duration": step.duration,
                    "result": step.result and self._plain(asdict(step.result)),
                    "error": step.error and self._error(step.error, step),
                    "control": _place(seen, step.control),
                    "destination": _place(seen, step.destination),
                    "snapshot": snapshot,
                    **shown,
                },
            )
        if seen and snapshot:
            self._darkroom.store(snapshot, lambda: _compact(encode(seen, self._scrub)).encode())

    def close(self) -> None:
        self._darkroom.close()
        with self._writing():
            self._add("end.json", {"ended": time.time()})
            archive, self._archive = self._archive, None
            if archive:
                archive.close()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except OSError as error:
                archive, self._archive = self._archive, None
                with suppress(OSError):
                    if archive:
                        archive.close()
                warnings.warn(f"the trace {self.path} stops here: {error}", stacklevel=1)

    def _record_start(self, step: Step, running: _Running) -> None:
        with self._writing():
            if not running.on_record:
                running.on_record = True
                self._add(f"steps/{running.number}/started.json", self._request(step, running))

    def _learn(self, secrets: Iterable[str]) -> None:
        with self._lock:
            for secret in (text for text in secrets if len(text) >= _SHORTEST_SCRUBBED):
                forms = {*self._secrets, secret, escape(secret), repr(secret)[1:-1]}
                self._secrets = sorted(forms, key=len, reverse=True)

    def _request(self, step: Step, running: _Running) -> dict[str, Any]:
        arguments = self._plain(step.arguments)
        if "argv" in arguments:
            arguments["argv"][1:] = public_command(arguments["argv"][1:])
        if "args" in arguments:
            arguments["args"] = public_command(arguments["args"])
        if not _is_open_field(step.control):
            # A password can be entered key by key.
            for key in arguments.keys() & {"key", "keys"}:
                arguments[key] = _ONE_CHARACTER.sub(MASK, str(arguments[key]))
        text = step.text and (MASK if _is_secret(step) else self._scrub(step.text)[:_LONGEST_TEXT])
        target, scope = self._scrub(step.target), self._scrub(step.scope)
        shown = [target, scope, text or "", *map(str, arguments.values())]
        public = "\n".join(shown)

        def is_public(literal: str) -> bool:
            if _is_secret(step) and literal == step.text:
                return False
            # Any one letter of a password is also a part of some public text.
            return literal in (shown if len(literal) == 1 else public) or (
                escape(literal) != literal and escape(literal) in public
            )

        site = running.site
        return {
            "number": running.number,
            "action": step.action,
            "target": target,
            "scope": scope,
            "arguments": arguments,
            "text": text,
            "started": step.started,
            "source": site
            and {"file": site.file, "line": site.line, "code": self._scrub(site.masked(is_public))},
        }

    def _scrub(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, MASK)
        return without_credentials(self._engine.secrets.masked(text))

    def _plain(self, value: object) -> Any:
        if value is None or isinstance(value, bool | int):
            return value
        if isinstance(value, float) and abs(value) < float("inf"):
            return value
        if isinstance(value, Mapping):
            return {str(key): self._plain(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self._plain(item) for item in value]
        return self._scrub(str(value))[:_LONGEST_TEXT]

    def _error(self, error: BaseException, step: Step) -> dict[str, str]:
        # Only our own messages are known to leave entered text out.
        ours = isinstance(error, PolysightError) or not (step.secret and step.text)
        return {"type": type(error).__name__, "message": self._plain(error) if ours else ""}

    def _sighting(self, step: Step) -> Sighting | None:
        if step.snapshot is None or (self._brief and step.error is None):
            return None
        seen = self._engine.refs.label(step.snapshot)
        windows = {control.window.id: control.window for control in seen.controls}
        shown = {window.id for window in windows.values() if window in self._involved}
        return Sighting(
            [control for control in seen.controls if control.window.id in shown],
            [found for found in seen.detections if found.window.id in shown],
            seen.status,
        )

    def _is_private(self, control: Control) -> bool:
        """Whether its pixels show, or may come to show, what its text in the trace does not."""
        if State.PASSWORD in control.states:
            return True
        shown = f"{control.text} {control.value or ''}"
        has_own_text = control.role == "Edit" or not control.children
        return has_own_text and control.visible and self._scrub(shown) != shown

    def _photograph(self, step: Step) -> _Photograph | None:
        if self._brief and step.error is None:
            return None
        try:
            desktop = desktop_area(self._engine)
            return _Photograph(pictures.excerpt(self._involved.view(), desktop), desktop)
        except PolysightError:
            return None  # The step is still worth having.

    def _picture(self, taken: _Photograph | None) -> dict[str, Any] | None:
        if taken is None or not self._has_room():
            return None
        return {"file": self._darkroom.develop(*taken, self._blanked), "bounds": taken.desktop}

    def _add_late(self, name: str, content: bytes) -> None:
        with self._writing():
            self._add(name, content)

    def _has_room(self) -> bool:
        """Near the size that a reader accepts, steps are kept without pictures and snapshots."""
        return self._archive is not None and self._archive.size < 0.8 * MAX_FILE_BYTES

    def _add(self, name: str, content: bytes | dict[str, Any]) -> None:
        if self._archive is not None:
            data = content if isinstance(content, bytes) else json.dumps(content).encode()
            self._archive.add(name, data)


def _is_secret(step: Step) -> bool:
    """Text that a drawn field failed to show may be a password, even if it was only expected."""
    seen = step.snapshot.controls if step.snapshot and step.error else ()
    return step.secret or any(c.role == "Edit" and not c.role_known for c in seen)


def _command_of(step: Step) -> list[str]:
    """The command line and the address that it was given."""
    given = [step.arguments.get(key) for key in ("argv", "args", "url")]
    return [str(word) for part in given for word in (part if isinstance(part, list) else [part])]


def _place(seen: Sighting | None, control: Control | None) -> int | None:
    return seen.controls.index(control) if seen and control and control in seen.controls else None


def _is_open_field(control: Control | None) -> bool:
    return control is not None and control.role_known and State.PASSWORD not in control.states
