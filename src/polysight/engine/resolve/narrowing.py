"""Reading only what can bear on a plain selector such as a button's name."""

from collections.abc import Callable
from dataclasses import replace

from polysight.engine.observe.look import Look
from polysight.engine.observe.snapshot import Snapshot
from polysight.fusion.spatial import BoxIndex
from polysight.model.controls import Control
from polysight.model.detections import Detection, State
from polysight.model.roles import FIELDS, INTERACTIVE, ITEMS
from polysight.selectors import Selector
from polysight.selectors.names import gist
from polysight.selectors.reach import roles_meant
from polysight.selectors.syntax import atoms

_SELF_NAMED = frozenset({"Button", "SplitButton", "MenuItem", "TabItem", "Hyperlink"})


def to_whole_names(look: Look, selector: Selector) -> Look:
    name = selector.only_name
    return replace(look, keep=_keep_for(selector), only_name=name, page_may_suffice=bool(name))


def to_the_first(look: Look, selector: Selector) -> Look:
    """Words that were found stay found whatever else is read. A whole name may not."""
    if any(atom.exact for atom, _ in atoms(selector.root)):
        return look
    return replace(look, only_name=selector.only_name, first_will_do=True)


def left_out_any(snapshot: Snapshot) -> bool:
    return snapshot.coverage.narrowed or bool(snapshot.coverage.passed_over)


def suffices(snapshot: Snapshot, match: Control) -> bool:
    """Whether what was left out cannot matter to the only control that has the whole name."""
    return (not snapshot.coverage.narrowed or _needs_no_context(match)) and (
        not snapshot.coverage.passed_over or _is_clear_of_prose(match, snapshot)
    )


def _keep_for(selector: Selector) -> Callable[[Detection], bool] | None:
    """A scene's `keep`; None where the selector needs the whole tree."""
    if (may_match := selector.keep) is None:
        return None
    wanted = [gist(name) for name in selector.sought]
    if _SELF_NAMED.isdisjoint(roles_meant(selector) or _SELF_NAMED):
        return None  # Any match would need its context, and so a second reading.

    def is_named_otherwise(detection: Detection) -> bool:
        # Should it answer to a label after all, the miss leads to a whole reading.
        name = gist(detection.name) if detection.kind in _SELF_NAMED else ""
        return bool(name) and not all(part in name for part in wanted)

    def keep(detection: Detection) -> bool:
        return (
            (may_match(detection) and not is_named_otherwise(detection))
            or (not detection.name and detection.kind in INTERACTIVE)
            or State.OPAQUE in detection.states
            or State.MODAL in detection.states
        )

    return keep


def _needs_no_context(control: Control) -> bool:
    return control.role in _SELF_NAMED and not any(a.role in ITEMS for a in control.ancestors())


def _is_clear_of_prose(match: Control, snapshot: Snapshot) -> bool:
    """A line beside it may be more of its name, and a link within a line may be its twin."""
    lines = snapshot.coverage.passed_over
    if match.role in FIELDS or (box := match.bounds) is None:
        return False
    if any(line.grown(2 * line.height).intersection(box) for line in lines):
        return False
    index = BoxIndex((line, None) for line in lines)
    return not any(
        not control.bounds.encloses(line.grown(-2))
        for control in snapshot.controls
        if control.bounds and control.role in INTERACTIVE and not control.weak
        for line, _ in index.touching(control.bounds.grown(-2))
    )
