"""The words of cells and documents."""

from __future__ import annotations

import asyncio
import re
from collections.abc import Sequence
from typing import Any

from polysight.model.content import WholeText
from polysight.model.deadline import Deadline
from polysight.model.detections import MASK
from polysight.model.limits import MAX_DEPTH
from polysight.platforms.linux.atspi import spec
from polysight.platforms.linux.atspi.app import BULK_PATIENCE, BusApp
from polysight.platforms.linux.atspi.content import virtual
from polysight.platforms.linux.atspi.nodes import Node, as_box, as_flags, as_name, as_path
from polysight.platforms.linux.atspi.roles import KINDS, Role
from polysight.platforms.linux.atspi.spec import Flag
from polysight.platforms.linux.atspi.wire import Method, target

WHOLE_TEXT = spec.text_until(-1)
OUT_OF_TIME = "the time ran out"
STILL_LOADING = "the page is still loading"
_LOADING_SECONDS = 60.0
_BUSY = 1 << 3
_EMBEDDED = "\ufffc"
# Stand-ins for where a block or a cell ends, and for a check box's state.
_LINE, _TAB, _TICKED, _UNTICKED = "\ufdd0\ufdd1\ufdd2\ufdd3"
_INLINE_KINDS = frozenset({"Hyperlink", "Image", "Button", "Edit", "ComboBox", "Spinner"})
# With subscripts, superscripts, deletions, insertions and marks; and with the headers.
_INLINE_ROLES = frozenset({Role.STATIC, Role.LABEL, 119, 120, 125, 126, 127})
_CELLS = frozenset({Role.TABLE_CELL, 10, 47, 57, 58})
_TOGGLES = ("CheckBox", "RadioButton")


async def ask_each(app: BusApp, paths: Sequence[str], method: Method) -> list[Any]:
    return await app.ask([(target(app.peer, path), method) for path in paths], BULK_PATIENCE)


async def has_loaded(node: Node, deadline: Deadline) -> bool:
    """Wait for its page. Firefox lists the start of one before it has a place on the screen."""
    page = next((each for each in (node, *node.ancestors()) if each.kind == "Document"), None)
    patience = deadline.at_most(_LOADING_SECONDS)
    while page is not None and not page.unshown:
        state, box = await page.ask(spec.STATE, spec.EXTENTS[node.app.quirks.space])
        if as_box(box) and not as_flags(state) & _BUSY:
            break
        if patience.expired:
            return False
        await asyncio.sleep(0.1)
    return True


async def cell_words(app: BusApp, paths: Sequence[str], deadline: Deadline) -> list[str]:
    """What each cell shows. One with nothing but a check box reads `true` or `false`."""
    if app.quirks.web:
        found = await _hypertext(app, paths, deadline, {})
        return [_tidy(words).strip() or _tick(words) for words in found]
    words = [as_name(name) for name in await ask_each(app, paths, spec.NAME)]
    blank = [index for index, name in enumerate(words) if not name]
    parts = await _part_words(app, [paths[index] for index in blank], deadline)
    for index, part in zip(blank, parts, strict=True):
        words[index] = part
    return words


async def drawn_cell_words(app: BusApp, paths: Sequence[str], deadline: Deadline) -> list[str]:
    """Of GTK 3's table cells, whose name is their text. That tells the empty ones in one call."""
    texts = await ask_each(app, paths, WHOLE_TEXT)
    others = [path for path, text in zip(paths, texts, strict=True) if text is None]
    words = iter(await cell_words(app, others, deadline))
    return [next(words) if text is None else as_name(text) for text in texts]


async def _part_words(app: BusApp, paths: Sequence[str], deadline: Deadline) -> list[str]:
    """A cell with an icon beside its text, or a row made of widgets, has no name of its own."""
    if not paths or deadline.expired:
        return [""] * len(paths)
    if app.quirks.parents_clip:
        # Qt's cells have no parts, and tell of a check box only while it is ticked.
        states = await ask_each(app, paths, spec.STATE)
        return ["true" if as_flags(state) & Flag.CHECKED else "" for state in states]
    texts = await ask_each(app, paths, WHOLE_TEXT)
    found = [as_name(text) for text in texts]
    # Only what has no text at all can be a check box, or be made of parts.
    rest = [index for index, text in enumerate(texts) if text is None]
    others = [paths[index] for index in rest]
    families = [paths_in(listing) for listing in await ask_each(app, others, spec.CHILDREN)]
    shown = iter(await _shown_words(app, [path for each in families for path in each], deadline))
    states = await ask_each(app, others, spec.STATE)
    actions = await ask_each(app, others, spec.method("Action", "GetName", "i", 0))
    for index, family, state, action in zip(rest, families, states, actions, strict=True):
        parts = list(dict.fromkeys(filter(None, [next(shown) for _ in family])))
        found[index] = " ".join([each for each in parts if each not in ("true", "false")] or parts)
        if not family and action == "toggle":
            found[index] = "true" if as_flags(state) & Flag.CHECKED else "false"
    return found


async def _shown_words(app: BusApp, paths: Sequence[str], deadline: Deadline) -> list[str]:
    kinds = await ask_each(app, paths, spec.ROLE)
    states = map(as_flags, await ask_each(app, paths, spec.STATE))
    open_ = [
        path
        for path, role, flags in zip(paths, kinds, states, strict=True)
        if role != Role.PASSWORD_TEXT and KINDS.get(role) != "Image"
        if flags & Flag.VISIBLE or role == Role.TABLE_CELL
    ]
    words = dict(zip(open_, await cell_words(app, open_, deadline), strict=True)) if open_ else {}
    return [words.get(path, "") for path in paths]


async def read_text(node: Node, deadline: Deadline) -> WholeText | None:
    if node.is_password or node.role == Role.PASSWORD_TEXT:
        return None
    if node.kind == "Edit" or node.role == Role.TERMINAL:
        # GTK 4 does not take -1 for the end of the text.
        (length,) = await node.ask(spec.CHARACTER_COUNT)
        (text,) = await ask_each(node.app, [node.path], spec.text_until(length or 0))
        if not node.app.quirks.web or _EMBEDDED not in (text or ""):
            return None if text is None else WholeText(text.replace(_EMBEDDED, ""))
    if node.app.quirks.web:
        if not await has_loaded(node, deadline):
            return WholeText("", STILL_LOADING)
        boxes: dict[str, virtual.Box] = {}
        (words,) = await _hypertext(node.app, [node.path], deadline, boxes)
        lists = await virtual.lists_among(node, boxes)
        unmade = [(area, _tidy(box.words)) for area, box in lists]
        return WholeText(_tidy(words), OUT_OF_TIME if deadline.expired else "", unmade)
    return None


async def _hypertext(
    app: BusApp,
    paths: Sequence[str],
    deadline: Deadline,
    boxes: dict[str, virtual.Box],
    depth: int = 0,
) -> list[str]:
    """A page's text has U+FFFC in the place of each child that is more than words.

    What has such children is noted in `boxes`.
    """
    if not paths or depth > MAX_DEPTH or deadline.expired:
        return [""] * len(paths)
    texts = await ask_each(app, paths, WHOLE_TEXT)
    parents = [index for index, text in enumerate(texts) if text is None or _EMBEDDED in text]
    listings = await ask_each(app, [paths[index] for index in parents], spec.CHILDREN)
    families = [paths_in(listing) for listing in listings]
    everyone = [path for family in families for path in family]
    role_of = dict(zip(everyone, await ask_each(app, everyone, spec.ROLE), strict=True))
    for index, family in zip(parents, families, strict=True):
        if texts[index] is None:
            texts[index] = _EMBEDDED * len(family)
        elif texts[index].count(_EMBEDDED) != len(family):
            # Chromium lists the runs of plain words as children too.
            family[:] = [path for path in family if role_of[path] != Role.STATIC]
    embedded = {path: role_of[path] for family in families for path in family}
    words = await _embedded_words(app, embedded, deadline, boxes, depth + 1)
    for index, family in zip(parents, families, strict=True):
        first, *pieces = texts[index].split(_EMBEDDED)
        inner = [words[path] for path in family] + [""] * len(pieces)
        texts[index] = first + "".join(a + b for a, b in zip(inner, pieces, strict=False))
        boxes[paths[index]] = virtual.Box(family, texts[index])
    return texts


async def _embedded_words(
    app: BusApp,
    role_of: dict[str, int],
    deadline: Deadline,
    boxes: dict[str, virtual.Box],
    depth: int,
) -> dict[str, str]:
    toggles = [path for path, role in role_of.items() if KINDS.get(role) in _TOGGLES]
    states = map(as_flags, await ask_each(app, toggles, spec.STATE))
    words = {
        path: _TICKED if flags & Flag.CHECKED else _UNTICKED
        for path, flags in zip(toggles, states, strict=True)
    }
    for path in [path for path, role in role_of.items() if role == Role.COMBO_BOX]:
        if (chosen := await _chosen(app, path)) is not None:
            words[path] = f" {chosen} "
    rest = [path for path in role_of if path not in words]
    for path, text in zip(rest, await _hypertext(app, rest, deadline, boxes, depth), strict=True):
        role = role_of[path]
        if role == Role.PASSWORD_TEXT:
            text = text and MASK
        if role in _CELLS:
            words[path] = text.replace(_LINE, " ").strip(" ") + _TAB
        else:
            inline = role in _INLINE_ROLES or KINDS.get(role) in _INLINE_KINDS
            words[path] = text if inline else f"{_LINE}{text}{_LINE}"
    return words


async def _chosen(app: BusApp, combo: str) -> str | None:
    (menu,) = await ask_each(app, [combo], spec.child_at(0))
    for holder in filter(None, (as_path(menu), combo)):
        if option := as_path((await ask_each(app, [holder], spec.SELECTED_CHILD))[0]):
            return as_name((await ask_each(app, [option], spec.NAME))[0])
    return None


def paths_in(listing: Sequence[Any] | None) -> list[str]:
    return [path for reference in listing or () if (path := as_path(reference))]


def _tick(words: str) -> str:
    return {_TICKED: "true", _UNTICKED: "false"}.get(words.strip(f" {_LINE}"), "")


def _tidy(words: str) -> str:
    if words.isascii():
        return words
    words = re.sub(f"[{_TICKED}{_UNTICKED}]|{_TAB}(?={_LINE}|$)", "", words)
    words = re.sub(f"\n? *{_LINE}(?: *{_LINE})*", "\n", words.strip(f" {_LINE}"))
    return words.replace(_TAB, "\t").replace("\xa0", " ")
