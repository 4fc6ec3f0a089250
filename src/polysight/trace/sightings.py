"""A snapshot as JSON and back, with enough in it to run selectors on it later."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from functools import cache
from typing import Any, NamedTuple

from polysight.model.controls import Control
from polysight.model.detections import Action, Detection
from polysight.model.geometry import Rect
from polysight.model.reading import SourceStatus
from polysight.model.windows import WindowInfo
from polysight.sources.spec import Source

_LONGEST_TEXT = 10_000


class Sighting(NamedTuple):
    controls: Sequence[Control]
    detections: Sequence[Detection]
    status: Mapping[Source, SourceStatus]


def encode(sighting: Sighting, scrub: Callable[[str], str]) -> dict[str, Any]:
    """All screen text passes through `scrub`."""

    @cache
    def text(shown: str) -> str:
        return scrub(shown)[:_LONGEST_TEXT]

    def shared(thing: Control | Detection) -> dict[str, Any]:
        return {
            "ref": thing.ref,
            "role": thing.role,
            "name": text(thing.name),
            "value": thing.value and text(thing.value),
            "bounds": thing.bounds,
            "states": sorted(thing.states),
            "window": thing.window.id,
            "parent": place.get(thing.parent),
        }

    controls, detections, status = sighting
    place: dict[Control | Detection | None, int] = {c: at for at, c in enumerate(controls)}
    place.update((found, at) for at, found in enumerate(detections))
    windows = {thing.window.id: thing.window for thing in controls}
    return {
        "windows": [
            {
                "id": w.id,
                "title": text(w.title),
                "pid": w.pid,
                "process": w.process,
                "bounds": w.bounds,
            }
            for w in windows.values()
        ],
        "status": {
            source: asdict(report) | {"reason": text(report.reason)}
            for source, report in status.items()
        },
        "detections": [
            {
                **shared(found),
                "source": found.source,
                "kind": found.kind,
                "native_id": text(found.native_id),
                "class_name": text(found.class_name),
                "attributes": {key: text(value) for key, value in found.attributes.items()},
                "actions": sorted(found.actions),
            }
            for found in detections
        ],
        "controls": [
            {
                **shared(control),
                "names": list(map(text, control.names)),
                "drawn_names": list(map(text, control.drawn_names)),
                "text": text(control.text),
                "role_known": control.role_known,
                "framed": control.framed,
                "confidence": round(control.confidence, 2),
                "detections": [place[found] for found in control.detections if found in place],
            }
            for control in controls
        ],
    }


def decode(data: Mapping[str, Any]) -> Sighting:
    """Raises LookupError, TypeError, ValueError or AttributeError where `data` is malformed."""
    windows = {
        w["id"]: WindowInfo(
            int(w["id"]),
            str(w["title"]),
            int(w["pid"]),
            str(w["process"]),
            bounds=rect(w["bounds"]),
            frame=rect(w["bounds"]),
        )
        for w in data["windows"]
    }

    def shared(entry: Mapping[str, Any]) -> dict[str, Any]:
        return {
            "ref": str(entry["ref"]),
            "role": str(entry["role"]),
            "name": str(entry["name"]),
            "value": None if entry["value"] is None else str(entry["value"]),
            "bounds": None if entry["bounds"] is None else rect(entry["bounds"]),
            "states": frozenset(map(str, entry["states"])),
            "window": windows[entry["window"]],
        }

    # A parent must come earlier in its list, which rules out cycles.
    detections: list[Detection] = []
    for entry in data["detections"]:
        found = Detection(
            Source(entry["source"]),
            kind=str(entry["kind"]),
            native_id=str(entry["native_id"]),
            class_name=str(entry["class_name"]),
            attributes={key: str(value) for key, value in entry["attributes"].items()},
            actions=frozenset(action for action in Action if action in entry["actions"]),
            parent=None if entry["parent"] is None else detections[entry["parent"]],
            **shared(entry),
        )
        detections.append(found)
    controls: list[Control] = []
    for entry in data["controls"]:
        control = Control(
            detections=[detections[at] for at in entry["detections"]],
            names=tuple(map(str, entry["names"])),
            drawn_names=tuple(map(str, entry["drawn_names"])),
            text=str(entry["text"]),
            role_known=bool(entry["role_known"]),
            framed=bool(entry["framed"]),
            confidence=float(entry.get("confidence", 1)),
            parent=None if entry["parent"] is None else controls[entry["parent"]],
            **shared(entry),
        )
        if control.parent:
            control.parent.children.append(control)
        controls.append(control)
    status = {
        Source(letter): SourceStatus(
            r["state"], str(r["reason"]), float(r["time"]), int(r["count"])
        )
        for letter, r in data["status"].items()
    }
    return Sighting(controls, detections, status)


def rect(numbers: Sequence[int]) -> Rect:
    return Rect(*map(int, numbers))
