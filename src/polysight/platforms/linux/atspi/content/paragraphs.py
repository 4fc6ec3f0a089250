"""LibreOffice Writer's paragraphs. It lists those in view, and each leads to its neighbours."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Sequence
from itertools import groupby

from polysight.model.content import WholeText
from polysight.model.deadline import Deadline
from polysight.platforms.linux.atspi import spec
from polysight.platforms.linux.atspi.app import BusApp
from polysight.platforms.linux.atspi.content.words import (
    OUT_OF_TIME,
    WHOLE_TEXT,
    ask_each,
    paths_in,
)
from polysight.platforms.linux.atspi.nodes import Node, as_flags
from polysight.platforms.linux.atspi.roles import Role
from polysight.platforms.linux.atspi.spec import Flag

_FLOWING = (Role.PARAGRAPH, Role.HEADING, Role.TABLE, Role.TABLE_CELL)
_FLOWS_TO, _FLOWS_FROM = 10, 11
_FORGOTTEN = "Writer gives no text for paragraphs far from the view; save it, and read the file"
_CARET_SLACK, _MOST_UNPROVEN = 3, 30


async def read_document(document: Node, deadline: Deadline) -> WholeText | None:
    if (start := await first_paragraph(document.app, document.path)) is None:
        return None
    paragraphs = await flow(document.app, start, deadline)
    texts = [words or "" for words in await ask_each(document.app, paragraphs, WHOLE_TEXT)]
    cut = OUT_OF_TIME if deadline.expired else await forgotten(document.app, paragraphs, texts)
    return WholeText("\n".join(texts).replace("\ufffc", ""), cut)


async def forgotten(app: BusApp, paragraphs: Sequence[str], texts: Sequence[str]) -> str:
    """Why these are not their texts, if so.

    Writer keeps the layout of a few hundred paragraphs, and the others read as empty. But it puts
    the caret of such a one at the end of its words, not where a line begins. Moving the real
    caret there brings most back, but Writer may then refuse to put it where it was.
    """
    blank = [path for path, text in zip(paragraphs, texts, strict=True) if not text]
    states = map(as_flags, await ask_each(app, blank, spec.STATE))
    unseen = [path for path, flags in zip(blank, states, strict=True) if not flags & Flag.SHOWING]
    if not unseen:
        return ""
    styles = await ask_each(app, unseen, spec.method("Text", "GetDefaultAttributes"))
    unproven = {
        path
        for path, style in zip(unseen, styles, strict=True)
        if (style or {}).get("justification") in ("center", "right")
    }
    # The caret tells nothing of a centred paragraph, but Writer forgets many in a row.
    runs = groupby(paragraphs, unproven.__contains__)
    if any(is_blank and len(list(run)) > _MOST_UNPROVEN for is_blank, run in runs):
        return _FORGOTTEN
    starts = await _indents(app, list(set(paragraphs).difference(unseen)))
    carets = await _indents(app, [path for path in unseen if path not in unproven])
    all_empty = all(any(abs(x - start) <= _CARET_SLACK for start in starts) for x in carets)
    return "" if all_empty else _FORGOTTEN


async def _indents(app: BusApp, paragraphs: Sequence[str]) -> set[int]:
    """How far from the left edge of each its first character is said to be."""
    space = app.quirks.space
    first = spec.method("Text", "GetCharacterExtents", "iu", 0, space)
    boxes = await ask_each(app, paragraphs, spec.EXTENTS[space])
    letters = await ask_each(app, paragraphs, first)
    return {at[0] - box[0] for box, at in zip(boxes, letters, strict=True) if box and at}


async def first_paragraph(app: BusApp, path: str) -> str | None:
    while (await ask_each(app, [path], spec.ROLE))[0] not in (Role.PARAGRAPH, Role.HEADING):
        children = paths_in((await ask_each(app, [path], spec.CHILDREN))[0])
        kinds = await ask_each(app, children, spec.ROLE)
        body = [c for c, role in zip(children, kinds, strict=True) if role in _FLOWING]
        if not body:
            return None
        path = body[0]
    return path


async def flow(
    app: BusApp,
    start: str,
    deadline: Deadline,
    is_wanted: Callable[[str], Awaitable[bool]] | None = None,
) -> list[str]:
    found = {start: None}
    for relation in (_FLOWS_FROM, _FLOWS_TO):
        here = start
        while not deadline.expired:
            (relations,) = await ask_each(app, [here], spec.RELATIONS)
            links = [targets for kind, targets in relations or () if kind == relation]
            here = next((p for each in links for p in paths_in(each) if p not in found), "")
            if not here or (is_wanted and not await is_wanted(here)):
                break
            found[here] = None
        if relation == _FLOWS_FROM:
            found = dict.fromkeys(reversed(found))
    return list(found)
