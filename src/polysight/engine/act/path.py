"""The one path that every action takes: resolve, route, check, send, verify."""

from __future__ import annotations

from dataclasses import fields, replace

from polysight.engine.act import menus, routes
from polysight.engine.act.attempt import REAL_INPUT, Attempt
from polysight.engine.act.checks import check
from polysight.engine.act.pointer import History
from polysight.engine.act.spec import ActionSpec, Options
from polysight.engine.act.verify import verify
from polysight.engine.resolve.not_yet import Missed
from polysight.engine.resolve.query import Query, Target
from polysight.engine.resolve.search import Search
from polysight.engine.steps import ActionResult, Route, Step, announced


def perform(action: ActionSpec, query: Query, options: Options) -> ActionResult:
    """Try until the timeout, but only as long as certainly nothing has been sent."""
    engine = query.scope.engine
    deadline = engine.deadline(engine.seconds(options.timeout))
    search = Search(query, deadline, needs_tree=options.route == "accessibility")
    step, history = _step_for(action, query, options), History()

    def try_once() -> ActionResult:
        with engine.turn(search.deadline):
            target = _resolve(action, search, step, options)
            routed = replace(options, route=options.route or _desktops_route(action, target))
            found = Attempt(target, step, routed, search.deadline, history)
            found.quiet = engine.quiet and options.route is None
            with menus.opened(action.working_part(found)) as attempt, attempt.at_most_once():
                order = routes.choose(action, attempt)
                effect = check(action, attempt)
                attempt.announce()
                effect = effect or routes.send(action, order, attempt)
                return verify(attempt, effect)

    with announced(step, engine.listeners):
        step.result = search.persist(try_once)
    return step.result


def _desktops_route(action: ActionSpec, target: Target) -> Route | None:
    """A connected page takes events without the desktop's pointer, so that is quiet too."""
    engine, chosen = target.engine, target.chosen
    if engine.quiet and target.control.in_page and chosen in (None, target.control.in_page):
        return "dom"
    return engine.route if engine.quiet or action.input else None


def _resolve(action: ActionSpec, search: Search, step: Step, options: Options) -> Target:
    try:
        target = search.one(acting=True)
    except Missed:
        if (options.route or search.engine.route) in (None, *REAL_INPUT):
            action.after_miss(search)
        raise
    finally:
        step.snapshot = search.snapshot
    step.control = target.control
    return target


def _step_for(action: ActionSpec, query: Query, options: Options) -> Step:
    step = Step(action.name, str(query), str(query.scope))
    for each in fields(action):
        value = getattr(action, each.name)
        if each.metadata["entered"]:
            step.text = str(value)
        elif value != each.default:
            step.arguments[each.name] = str(value) if isinstance(value, Query) else value
    insisted = {"route": options.route, "force": options.force}
    step.arguments |= {name: value for name, value in insisted.items() if value}
    return step
