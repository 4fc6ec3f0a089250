"""Resolving a query: looking until what was read is enough to say "one", "all" or "none"."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

from polysight import fusion, selectors
from polysight.engine import windowing
from polysight.engine.diagnosis import listing, sources_line
from polysight.engine.observe.look import Look
from polysight.engine.observe.snapshot import Snapshot, circumstances
from polysight.engine.observe.views import windows_over
from polysight.engine.refs import following
from polysight.engine.resolve import claims, narrowing, seeking
from polysight.engine.resolve.not_yet import WORTH_WAITING_OUT, Final, Missed, NotYet, Unsettled
from polysight.engine.resolve.probes import Probes
from polysight.engine.resolve.query import Query, Target
from polysight.engine.waiting import SETTLE_SECONDS, attempts, raise_if_cancelled
from polysight.model.controls import Control
from polysight.model.coverage import UNMADE_ROWS, Gap
from polysight.model.deadline import Deadline
from polysight.model.detections import State
from polysight.model.errors import (
    AmbiguousSelectorError,
    ElementNotFoundError,
    ElementObscuredError,
    PolysightError,
    SourceUnavailableError,
    StaleRefError,
)
from polysight.model.quoting import escape
from polysight.model.windows import WindowInfo
from polysight.selectors import reach
from polysight.sources.spec import STRUCTURED_SOURCES, Source

T = TypeVar("T")
_LEAST_SEEK_SECONDS = 4.0
LOOKS_IN_A_TRY = 10


class Search:
    """One call's pursuit of a query, over as many looks as its deadline allows."""

    def __init__(
        self, query: Query, deadline: Deadline, *, may_raise: bool = True, needs_tree: bool = False
    ) -> None:
        self.query, self.deadline = query, deadline
        self.engine = query.scope.engine
        self.snapshot: Snapshot | None = None
        if query.ref is not None:
            self.engine.refs.lookup(query.ref)  # An unknown ref is refused at once.
        self._selector = selectors.parse(query.selector) if query.selector else None
        self._hidden = bool(self._selector and self._selector.wants_hidden)
        self._may_narrow = not query.is_anchored and not self._hidden
        self._needs_tree = needs_tree
        self._may_raise = may_raise and not self.engine.quiet
        self._probes = Probes(self.engine, self._selector, deadline)
        self._also = self._sources_named()
        self._progress: dict[Hashable, Any] = {}
        self._searched_to_the_end = False
        self._sought_out = ""
        self.notes: dict[int, Any] = {}
        """What the query's base keeps from one look to the next."""

    def one(self, acting: bool) -> Target:
        """The one control meant, as of now."""
        if self._selector is None:
            target = self._follow_ref(acting)
            claims.require_no_weak_guess([target.control])
            return target
        match = self._best(acting)
        if match.controls and not _is_sure(match) and (acting or len(match.controls) > 1):
            # "Save" must not hit "Don't Save" in a dialog that is still being built.
            for count in self.attempts(self.engine.deadline(SETTLE_SECONDS)):
                if count and _is_sure(match := self._best(acting)):
                    break
        if not match.whole and self._seek(strict=True):
            match = self._best(acting)
        if not match.controls:
            raise Missed
        assert self.snapshot is not None
        if len(match.controls) > 1:
            raise self._several(match.controls)
        claims.require_no_weak_guess(match.controls)
        if acting and not match.whole:
            claims.require_one_place(match.controls[0], self._selector)
        if gaps := claims.against_one(self._selector, self._gaps(), match):
            raise claims.refusal(
                f"whether {self.subject()} has only one match", gaps, self.snapshot
            )
        return Target(self.engine, match.controls[0], self.snapshot, sought=self._selector.sought)

    def all(self) -> list[Control]:
        """Every visible match, as of now."""
        found = self._listed(any_will_do=False)
        self._require_whole("how many match")
        return found

    def some(self, *, anywhere: bool = False, first: bool = False) -> list[Control]:
        """Some visible matches, or with `anywhere` any. Empty only if there is none.

        With `first`, the look may end at the first of them.
        """
        self._hidden |= anywhere
        denies = self._selector is not None and reach.rests_on_absence(self._selector)
        found = self._listed(not denies, anywhere, first)
        if anywhere and not found and self._seek(strict=False):
            found = self._listed(not denies, anywhere)
        if not found:
            self._require_whole("whether anything matches")
        elif denies and self.snapshot and (gaps := claims.against_absence(self._gaps(), found)):
            raise claims.refusal(f"whether anything matches {self.subject()}", gaps, self.snapshot)
        return found

    def attempts(self, deadline: Deadline | None = None) -> Iterator[int]:
        return attempts(deadline or self.deadline, self._await_change)

    def persist(self, work: Callable[[], T]) -> T:
        """Repeat `work` until nothing is in its way. At the deadline, raise what still is."""
        for _ in self.attempts():
            self.engine.run_handlers()
            # Clearing the way is part of one try, even of a last one.
            for _ in range(LOOKS_IN_A_TRY):
                try:
                    return work()
                except Final as final:
                    raise self.public(final.obstacle) from None
                except WORTH_WAITING_OUT as error:
                    obstacle = error
                if not isinstance(obstacle, Unsettled):
                    break
            scope = self.query.scope
            if scope.ended() and self.snapshot is None and not scope.select(self.engine.stack()):
                break
        raise self.public(obstacle) from None

    def public(self, obstacle: NotYet | PolysightError) -> PolysightError:
        """The caller's error for what was last in the way."""
        if isinstance(obstacle, Missed):
            return (obstacle.explain or self._explain_miss)()
        error = ElementObscuredError(str(obstacle)) if isinstance(obstacle, NotYet) else obstacle
        seconds = self.deadline.seconds
        if seconds > SETTLE_SECONDS and self.deadline.expired and " within " not in error.summary:
            return type(error)(f"{error.summary} (waited {seconds:g} s)", *error.details)
        return error

    def subject(self) -> str:
        shown = escape(str(self.query)[:300]).replace('\\"', '"')
        return f"'{shown}' in {self.query.scope}"

    def _best(self, acting: bool) -> selectors.Match:
        """Look further and further, until more could not change the answer."""
        assert self._selector is not None
        # Twins are twins wherever a list is scrolled.
        offscreen = not reach.goes_by_position(self._selector)
        while True:
            controls = self._candidates(acting, offscreen, narrowing.to_whole_names)
            assert self.snapshot is not None
            match = selectors.find_best(self._selector, controls)
            if narrowing.left_out_any(self.snapshot):
                if _is_sure(match) and narrowing.suffices(self.snapshot, match.controls[0]):
                    return match
                self._may_narrow = False
                continue
            if len(match.controls) > 1 and match.whole:
                return match
            gaps = self._gaps()
            rivals = claims.against_one(self._selector, gaps, match) if _is_sure(match) else gaps
            if self._goes_on(rivals):
                continue
            if not match.whole and (self._widen() or self._uncover()):
                continue
            if not match.controls and not any(gap.cause == "unsearched" for gap in gaps):
                # The row may yet be added, anywhere.
                self._searched_to_the_end = True
                self._progress.clear()
            return match

    def _listed(
        self, any_will_do: bool, anywhere: bool = False, first: bool = False
    ) -> list[Control]:
        self._progress.clear()
        try:
            if self._selector is None:
                control = self._follow_ref(acting=False).control
                shown = control.visible and not control.window.minimized
                return [control] if shown or anywhere else []
            while True:
                controls = self._candidates(False, narrow=narrowing.to_the_first if first else None)
                if anywhere:
                    found = selectors.find_best(self._selector, controls).controls
                else:
                    found = selectors.find_all(self._selector, controls)
                if not self._hidden:
                    found = [control for control in found if not control.window.minimized]
                assert self.snapshot is not None
                if self.snapshot.coverage.passed_over and all(c.weak for c in found):
                    first = False
                    continue
                if found and any_will_do:
                    return found
                if not (self._goes_on(self._gaps()) or (not found and self._uncover())):
                    return found
        except (StaleRefError, Missed) as lost:
            why = lost.explain() if isinstance(lost, Missed) and lost.explain else None
            if isinstance(why, claims.REFUSALS):
                raise why from None
            self.snapshot = None  # What would hold the matches is gone.
            return []
        except Unsettled as unsettled:
            raise self.public(unsettled) from None

    def _gaps(self) -> list[Gap]:
        """Those parts of the last look's scope that were not read, and could hold a match."""
        if self.snapshot is None or self._selector is None:
            return []
        gaps = [
            gap
            for gap in self.snapshot.coverage.gaps
            if gap.reason != UNMADE_ROWS or self._sought_out != "absent"
        ]
        if not self.query.scope.is_desktop:
            described = {f.window.id for f in self.snapshot.detections if not f.source.drawn}
            for window, cover in self._covers():
                if window.id not in described or self._probes.images:
                    reason = f"only pixels show it, and {self.engine.describe(cover)} covers some"
                    gaps.append(Gap(reason, "covered", window, drawn=True))
        return claims.against_all(self._selector, self.snapshot, gaps)

    def _seek(self, strict: bool) -> bool:
        """Once, read the page's virtual lists through. True if one was scrolled to a likely row."""
        if self._sought_out or self._selector is None or not self._selector.sought:
            return False
        if self.snapshot is None or all(gap.reason != UNMADE_ROWS for gap in self._gaps()):
            return False
        patience = self.engine.deadline(max(self.deadline.remaining, _LEAST_SEEK_SECONDS))
        self._sought_out = seeking.seek(
            self.engine, self.snapshot, self._selector, patience, strict
        )
        return self._sought_out == "shown"

    @property
    def has_read_the_lists(self) -> bool:
        return self._sought_out == "absent"

    def _goes_on(self, gaps: Sequence[Gap]) -> bool:
        raise_if_cancelled()
        return any(gap.cause == "unsearched" for gap in gaps) and not self.deadline.expired

    def _require_whole(self, claim: str) -> None:
        if self.snapshot is None:
            return
        gaps = self._gaps()
        if not self._hidden:
            gaps = [gap for gap in gaps if gap.cause != "unlisted"]
        elif any(c.role == "ScrollBar" and c.drawn for c in self.snapshot.controls):
            gaps.append(Gap("pixels do not show what is scrolled away", "unlisted"))
        if gaps:
            raise claims.refusal(f"{claim} {self.subject()}", gaps, self.snapshot)

    def _several(self, controls: list[Control]) -> PolysightError:
        summary = f"{len(controls)} controls match {self.subject()}"
        if all(State.HIDDEN in control.states for control in controls):
            # One of them may yet be shown, which would settle it.
            return ElementNotFoundError(f"{summary}, but all are hidden", *listing("", controls))
        advice = "use one of these selectors, or .nth()"
        return AmbiguousSelectorError(summary, *listing("", controls), advice)

    def _explain_miss(self) -> PolysightError:
        if self.snapshot is None or self._selector is None:
            return self.query.scope.absence(self.deadline.seconds)
        passed_over = ("unlisted", "unsearched") if self._searched_to_the_end else ("unlisted",)
        if gaps := [gap for gap in self._gaps() if gap.cause not in passed_over]:
            return claims.refusal(f"whether anything matches {self.subject()}", gaps, self.snapshot)
        near = selectors.near_misses(self._selector, self.snapshot.controls)
        unread = self.query.sources is None and not self.query.is_anchored
        return ElementNotFoundError(
            f"nothing matched {self.subject()} within {self.deadline.seconds:g} s",
            *listing("closest: ", near),
            *(f"covered by {self.engine.describe(cover)}" for _, cover in self._covers()[:2]),
            sources_line(self.snapshot),
            "see what is there with snapshot(), or `polysight tree`",
            'if it is on screen and not listed, pass sources="uop"' if unread else "",
        )

    def _sources_named(self) -> frozenset[Source]:
        named = self._selector.sources if self._selector else frozenset()
        if self.query.sources is not None and named and not named & self.query.sources:
            titles = " or ".join(f"{source.spec.title} ({source})" for source in sorted(named))
            raise SourceUnavailableError(
                f"{self.subject()} needs {titles}, which its sources leave out"
            )
        return named

    def _widen(self) -> bool:
        """From now on also read what is hidden, if a source can."""
        if self._hidden or self.snapshot is None:
            return False
        self._hidden = any(not found.source.drawn for found in self.snapshot.detections)
        self._may_narrow = False
        return self._hidden

    def _uncover(self) -> bool:
        """Bring forward, once, a window whose pixels were needed and could not be seen."""
        if not self._may_raise or (self.query.scope.is_desktop and self.query.ref is None):
            return False
        covered = self._covers()
        if not covered or self.snapshot is None:
            return False
        self._may_raise = False
        if fusion.modal_over(covered[0][0], circumstances(self.snapshot).stack):
            return False
        with self.engine.turn():
            windowing.bring_forward(self.engine, covered[0][0])
        return True

    def _covers(self) -> list[tuple[WindowInfo, WindowInfo]]:
        """Each window whose pixels were wanted, with a window from outside the scope over it."""
        if self.snapshot is None:
            return []
        if not (self._probes.images or any(source.drawn for source in self.snapshot.status)):
            return []
        seen = circumstances(self.snapshot)
        return [
            (window, cover)
            for window in seen.windows
            for cover in windows_over(window, seen.stack)
            if cover not in seen.windows and cover.kind != "shell"
        ]

    def _candidates(
        self,
        acting: bool,
        offscreen: bool = False,
        narrow: Callable[[Look, selectors.Selector], Look] | None = None,
    ) -> Sequence[Control]:
        if self.query.is_anchored:
            anchor = self._follow_ref(acting, offscreen).control
            itself = self._selector is not None and self._selector.begins_with_filter
            return [*[anchor][:itself], *anchor.descendants()]
        stack = self.engine.stack()
        windows = self.query.scope.select(stack)
        if not windows and not self.query.scope.is_desktop:
            self.snapshot = None
            raise Missed
        look = self._look(self.query.sources, offscreen)
        if narrow and self._may_narrow and self._selector is not None:
            look = narrow(look, self._selector)
            look = replace(look, page_may_suffice=False) if self._needs_tree else look
        self.snapshot = self._probes.observe(windows, stack, look, acting)
        return self.query.scope.narrow(self.snapshot.controls)

    def _look(self, sources: frozenset[Source] | None, offscreen: bool) -> Look:
        look = Look(
            sources,
            self.deadline.remaining,
            self._also,
            hidden=self._hidden or offscreen,
            offscreen_only=not self._hidden,
            progress=self._progress,
        )
        if (selector := self._selector) is None:
            return look
        return replace(
            look,
            roles=None if self.query.is_anchored else reach.roles_meant(selector),
            sought=reach.names_at_stake(selector),
            css=selector.css,
            descriptions=selector.descriptions,
        )

    def _follow_ref(self, acting: bool, offscreen: bool = False) -> Target:
        if self.query.base is not None:
            target = self.query.base.resolve(self, acting)
            self.snapshot = target.snapshot
            return target
        entry = self.engine.refs.lookup(self.query.ref or "")
        while True:
            stack = self.engine.stack()
            window = following.window_of(self.engine, entry, stack)
            sources = self.query.sources if self._selector else following.sources_for(entry)
            if self._selector and sources is not None:
                sources |= {imprint.source for imprint in entry.imprints}
            look = self._look(sources, offscreen)
            if entry.role in ("DataItem", "TreeItem"):
                look = replace(look, sought=[*look.sought, entry.name])
            self.snapshot = self._probes.observe([window], stack, look, acting)
            try:
                return following.follow(self.engine, entry, self.snapshot, acting)
            except ElementObscuredError:
                if not self._uncover():
                    raise
            except StaleRefError:
                gaps = [gap for gap in self.snapshot.coverage.gaps if gap.cause == "unsearched"]
                if self._widen() or self._goes_on(gaps):
                    continue
                if gaps:
                    claim = f"whether {entry.ref} is still there"
                    raise claims.refusal(claim, gaps, self.snapshot) from None
                raise

    def _await_change(self, seconds: float) -> bool:
        status = self.snapshot.status if self.snapshot else {}
        for source in reversed(STRUCTURED_SOURCES):
            if source in status and status[source].count:
                with suppress(PolysightError):
                    self.engine.readers.driver(source).wait_for_change(seconds)
                    return True
        # A screen that another machine paints knows when it changes.
        if repainted := getattr(self.engine.platform, "wait_for_change", None):
            repainted(seconds)
        return repainted is not None


def _is_sure(match: selectors.Match) -> bool:
    return len(match.controls) == 1 and match.whole and State.HIDDEN not in match.controls[0].states
