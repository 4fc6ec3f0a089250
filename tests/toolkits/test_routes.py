"""Proves the route table: each default leaves the app as real input does, signal for signal."""

from contextlib import ExitStack
from functools import lru_cache

import pytest

from polysight.engine.act import proven
from support import ROOT
from support.signal_cases import CASES, run
from support.signals import Form

# The column of docs/toolkits.md, and the engine's name for what the form is built with.
TOOLKITS = {
    "GTK 3": "gtk3",
    "GTK 4": "gtk4",
    "Qt 5": "qt5",
    "Qt 6": "qt6",
    "wx": "gtk3",
    "Tk": "",
    "Swing": "swing",
    "Swing, pixels": "",
    "LibreOffice": "libreoffice",
    "Firefox": "gecko",
    "Electron": "chromium",
    "Chromium": "chromium",
    "Chromium, DOM": proven.PAGE,
}
EVERY_RUN = {"GTK 3"}
WORDS = {"accessibility": "tree", "dom": "DOM", "pointer": "pointer", "keyboard": "keys"}
# A page's driver gives these a key, so that is what they are compared with.
BY_KEY = {"Choose in a combo box": "Up", "Set a slider": "Up", "Fill a date": "Up"}


def documented():
    text = (ROOT / "docs" / "toolkits.md").read_text("utf-8")
    lines = text[text.index("| Action |") :].split("\n\n")[0].splitlines()
    head, _, *rows = ([cell.strip() for cell in line.strip("|").split("|")] for line in lines)
    return {row[0]: dict(zip(head[1:], row[1:], strict=True)) for row in rows}


DOCUMENTED = documented()
CELLS = [
    pytest.param(toolkit, title, marks=[] if toolkit in EVERY_RUN else [pytest.mark.toolkits])
    for toolkit in TOOLKITS
    for title, row in DOCUMENTED.items()
    if row[toolkit]
]


@pytest.fixture(scope="module")
def form_of(shared_desktop, tmp_path_factory):
    """Gives a toolkit's form, which stays up until that of another is asked for."""
    with ExitStack() as running:

        @lru_cache(maxsize=1)
        def form_of(toolkit):
            running.close()
            folder = tmp_path_factory.mktemp("form")
            form = running.enter_context(Form(shared_desktop, toolkit, folder))
            run(form, "Press a button")  # From here on, each case starts with the focus on Save.
            return form

        yield form_of


def difference(form, title):
    """The default's route, and how its signals differ from those of real input."""
    result, signals = run(form, title)
    if result.route in ("pointer", "keyboard"):
        return result.route, set()
    if result.route == "dom" and title in BY_KEY:
        _, real = run(form, title, keys=BY_KEY[title])
    else:
        if "{}" in CASES[title].selector:
            run(form, title)  # Its targets take turns, and this brings the same one up again.
        _, real = run(form, title, CASES[title].real)
    # Text is pasted after the keys that select the old one, and set before the key that ends it.
    ordered = [[each for each in order if each[1] != "key"] for order in (signals, real)]
    return result.route, set(signals) ^ set(real) or (
        {"order"} if ordered[0] != ordered[1] else set()
    )


def test_the_docs_give_the_engines_table():
    assert list(DOCUMENTED) == list(CASES)
    for title, row in DOCUMENTED.items():
        assert list(row) == list(TOOLKITS)
        for toolkit, route in row.items():
            is_proven = TOOLKITS[toolkit] in proven.PROVEN[CASES[title].work]
            assert not route or (route in ("tree", "DOM")) == is_proven, (title, toolkit)


def test_every_entry_of_the_table_has_a_case():
    covered = {
        (CASES[title].work, TOOLKITS[toolkit])
        for title, row in DOCUMENTED.items()
        for toolkit, route in row.items()
        if route
    }
    # A page's driver sends the same mouse events for these as for a click: see tests/browser.
    covered |= {
        (work, proven.PAGE) for work in ("hover", "scroll", "uncheck", "expand", "collapse")
    }
    assert {(work, each) for work, kits in proven.PROVEN.items() for each in kits} <= covered


@pytest.mark.parametrize(("toolkit", "title"), CELLS)
def test_the_default_route_leaves_the_app_as_real_input_does(form_of, toolkit, title):
    route, differing = difference(form_of(toolkit), title)
    assert (WORDS[route], differing) == (DOCUMENTED[title][toolkit], set())


@pytest.mark.parametrize("title", ["Press a button", "Switch tabs"])
def test_an_unproven_default_would_be_caught(form_of, title, monkeypatch):
    form = form_of("GTK 3")
    monkeypatch.setitem(proven.PROVEN, "click", {"gtk3"})
    route, differing = difference(form, title)
    assert route == "accessibility"
    assert {signal for _, signal in differing} >= {"pressed", "focus"}
