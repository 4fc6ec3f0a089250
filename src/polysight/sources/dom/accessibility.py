"""What only the browser knows: computed names, the focus, and which dialog is modal."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Sequence

from polysight.model.detections import State
from polysight.model.limits import MAX_TEXT
from polysight.sources.dom import roles
from polysight.sources.dom.devtools.page import Page
from polysight.sources.dom.devtools.protocol import DevToolsError, Json
from polysight.sources.dom.listing import Listed
from polysight.sources.dom.names import text_of, tidy
from polysight.sources.dom.properties import actions_of

_IN_FLIGHT = 500


async def refine(page: Page, items: Sequence[Listed]) -> None:
    asked = [item for item in items if _worth_asking(item)]
    # Without this the browser builds its whole tree anew for each question.
    for session in {item.document.session for item in asked}:
        page.post("Accessibility.enable", session=session)
    for start in range(0, len(asked), _IN_FLIGHT):
        batch = asked[start : start + _IN_FLIGHT]
        replies = [
            page.send(
                "Accessibility.getPartialAXTree",
                {"backendNodeId": item.node.id, "fetchRelatives": False},
                item.document.session,
            )
            for item in batch
        ]
        try:
            for item, reply in zip(batch, replies, strict=True):
                with contextlib.suppress(DevToolsError):
                    _apply(item, (await reply)["nodes"])
        except asyncio.CancelledError:
            for reply in replies:
                reply.cancel()
            raise


def _worth_asking(item: Listed) -> bool:
    found = item.detection
    if State.HIDDEN in found.states:
        return False
    if not item.certain or item.node.tag == "dialog":
        return True
    # A custom element can take a role, and a check box be mixed, without any attribute.
    custom = "-" in item.node.tag and found.role in ("generic", "text")
    if custom or (roles.input_type(item.node) == "checkbox" and found.visible):
        return True
    active = item.document.active
    return bool(active) and (
        item.node.id == active
        or (item.document.has_closed_roots and any(n.id == active for n in item.node.ancestors()))
    )


def _is_reworded(item: Listed, name: str) -> bool:
    """A style sheet that puts "Don't" before "Save" leaves no button called Save."""
    has_more = sum(map(str.isalpha, name)) > sum(map(str.isalpha, item.detection.name))
    return has_more and any(part.decorated for part in (item.node, *item.node.descendants()))


def _apply(item: Listed, answers: list[Json]) -> None:
    found, node = item.detection, item.node
    if not answers or answers[0].get("ignored") or answers[0].get("backendDOMNodeId") != node.id:
        return
    answer = answers[0]
    facts = {fact["name"]: fact["value"].get("value") for fact in answer.get("properties", [])}
    role, certain = answer.get("role", {}).get("value", ""), item.certain
    if found.role in ("generic", "text") and role in roles.OPERABLE:
        found.role, found.kind, certain = role, roles.KINDS[role], False
    name = tidy(str(answer.get("name", {}).get("value", "")))[:MAX_TEXT]
    if name and not certain and name != found.name:
        others = dict.fromkeys((found.name, *found.labels))
        if _is_reworded(item, name):
            del others[found.name]
            others.pop(text_of(node), None)
        found.labels = tuple(label for label in others if label and label != name)
        found.name = name
    # In a field for a date or a time, the browser gives the focus to one of its sections.
    holds_focus = node.tag == "input" and node.id == item.document.active
    told = {
        State.FOCUSED: facts.get("focused") or holds_focus,
        State.FOCUSABLE: facts.get("focusable"),
        State.DISABLED: facts.get("disabled"),
        State.CHECKABLE: "checked" in facts,
        State.CHECKED: facts.get("checked") == "true",
        State.MIXED: facts.get("checked") == "mixed",
        State.MODAL: facts.get("modal") and node.tag == "dialog",
    }
    found.states |= {state for state, holds in told.items() if holds}
    found.actions |= actions_of(found.role, node.tag, found.states, False)
