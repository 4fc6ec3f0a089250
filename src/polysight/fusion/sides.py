"""On which side of their controls the labels of one line or column stand."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from polysight.model.controls import Control

_SAME_GAP = 4
"""Boxes hug the ink, so equal margins measure a little differently from word to word."""


class Side(Enum):
    BEFORE = auto()
    AFTER = auto()
    UNDECIDED = auto()


class Nearby(NamedTuple):
    gap: int
    label: Control


def decide_sides(
    before: Mapping[Control, Nearby], after: Mapping[Control, Nearby]
) -> Iterator[tuple[list[Control], Side]]:
    """Each series of controls with one label between every two, and where its labels stand."""
    follower = {near.label: control for control, near in before.items()}
    following = {c: follower[near.label] for c, near in after.items() if near.label in follower}
    followers = set(following.values())
    for first in following:
        if first not in followers:
            series = [first]
            while series[-1] in following and following[series[-1]] not in series:
                series.append(following[series[-1]])
            between = [(after[one], before[other]) for one, other in pairwise(series)]
            yield series, _side(before.get(first), between, after.get(series[-1]))


def trailing(before: Mapping[Control, Nearby], after: Mapping[Control, Nearby]) -> list[Control]:
    """The fields whose labels follow them. That is rare, so every sign must say so."""
    lines = [
        line
        for line, side in decide_sides(before, after)
        if side is Side.AFTER and line[0] not in before
        if all(
            _is_much_nearer(after[one], before[other]) and not any(_style(after[one].label.name))
            for one, other in pairwise(line)
        )
    ]
    # An address's second line has no label, and the one beside it starts the next column.
    turned = {field for line in lines for field in line}
    columns = [_start(near) for field, near in before.items() if field not in turned]
    return [
        field
        for line in lines
        if all(abs(_start(after[one]) - x) > _SAME_GAP for one in line[:-1] for x in columns)
        for field in line
    ]


def _start(near: Nearby) -> int:
    assert near.label.bounds is not None
    return near.label.bounds.x


def _side(
    head: Nearby | None, between: Sequence[tuple[Nearby, Nearby]], tail: Nearby | None
) -> Side:
    as_after, as_before = zip(*between, strict=True)
    by_spacing = _verdict(
        before=all(_is_much_nearer(ahead, behind) for behind, ahead in between),
        after=all(_is_much_nearer(behind, ahead) for behind, ahead in between),
    )
    if head and tail:
        # One end is a heading or a hint: the one that is unlike the labels in between.
        styles = {_style(near.label.name) for near in as_before}
        by_style = _verdict(_style(head.label.name) in styles, _style(tail.label.name) in styles)
        by_gap = _verdict(_has_like_gap(head, as_before), _has_like_gap(tail, as_after))
        if by_spacing is Side.UNDECIDED:
            return _agreed(by_style, by_gap)
        # In a grid, a short label is far from its own control and near the one before it.
        return by_spacing if by_style is not Side.BEFORE else _agreed(by_spacing, by_style)
    return _agreed(by_spacing, _verdict(before=bool(head), after=bool(tail)))


def _verdict(before: bool, after: bool) -> Side:
    if before == after:
        return Side.UNDECIDED
    return Side.BEFORE if before else Side.AFTER


def _agreed(*verdicts: Side) -> Side:
    return _verdict(Side.BEFORE in verdicts, Side.AFTER in verdicts)


def _is_much_nearer(one: Nearby, other: Nearby) -> bool:
    return 1.5 * max(one.gap, 0) + _SAME_GAP < other.gap


def _has_like_gap(end: Nearby, others: Sequence[Nearby]) -> bool:
    return any(abs(end.gap - other.gap) <= _SAME_GAP for other in others)


def _style(text: str) -> tuple[bool, bool, bool]:
    text = text.strip("* ")
    return text.endswith((":", "：")), text.endswith((".", "!", "?", "。")), text.startswith("(")
