"""Real programs in several themes, with their dialogs and pages, labelled by their trees.

Polysight itself drives them, in a private desktop and with a home folder that is thrown away.
"""

import re
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from pathlib import Path

import cv2

from detector.corpus import CORPUS, picture_path, save_labels
from detector.tree_labels import labels_of
from polysight import App, Control, Desktop, PolysightError, Window

# The benchmark's apps and themes must stay out of these lists.
_GTK = ["gnumeric", "abiword", "geany", "thunar", "homebank"]
_QT = ["sqlitebrowser", "featherpad", "keepassxc", "qpdfview"]
_LOOKS = [("Adwaita", "Fusion"), ("Arc", "Windows"), ("Materia-dark", "cleanlooks")]
_SETTINGS = (
    "[Settings]\ngtk-icon-theme-name={icons}\ngtk-font-name={font}\ngtk-enable-animations=0\n"
)
_GTK_LOOKS = [("Tango", "DejaVu Sans 10"), ("Tango", "Open Sans 9"), ("Adwaita", "Cantarell 11")]
_OPENS_A_DIALOG = re.compile(r"(\.\.\.|…)$|^(Preferences|Settings|Properties)$")
_LEFT_ALONE = re.compile(r"(?i)open|save|print|import|export|help|web|online|update|run|build|send")
"""These lead to file dialogs, or may reach outside the private desktop."""
_MOST_DIALOGS, _MOST_PAGES, _PER_RUN = 9, 6, 100


def _at_rest(window: Window) -> list[Control]:
    last = None
    for _ in range(12):
        controls = window.snapshot("u", fresh=True).controls
        if (now := [(c.name, c.bounds) for c in controls]) == last and len(now) > 3:
            break
        last = now
        time.sleep(0.4)
    return [c for c in controls if c.window.id == controls[0].window.id]


def _commands(app: App, main: Window) -> list[list[str]]:
    found = []
    for top in [c for c in _at_rest(main) if c.role == "MenuItem" and c.visible]:
        with suppress(PolysightError):
            main.get_by_role("menuitem", name=top.name, exact=True).click(timeout=3)
            time.sleep(0.3)
            found += [
                [top.name, c.name]
                for c in app.snapshot("u").controls
                if c.role == "MenuItem" and c.visible and "disabled" not in c.states
                if _OPENS_A_DIALOG.search(c.name) and not _LEFT_ALONE.search(top.name + c.name)
            ]
        app.press("Escape")
    return found


def _screens(app: App, look: int) -> Iterator[Window]:
    """Each window when it shows something new."""
    time.sleep(3)
    yield from app.windows()
    if len(app.windows()) > 1:
        app.press("Escape")
    main = app.window().wait()
    commands = _commands(app, main)
    for command in commands[look :: max(1, len(commands) // _MOST_DIALOGS)]:
        with suppress(PolysightError):
            main.menu(command, timeout=4)
            time.sleep(1)
            for dialog in [one for one in app.windows() if one.title != main.title]:
                yield dialog
                tabs = [c for c in _at_rest(dialog) if c.role == "TabItem" and c.visible]
                for tab in tabs[1:_MOST_PAGES]:
                    with suppress(PolysightError):
                        dialog.get_by_role("tab", name=tab.name, exact=True).click(timeout=2)
                        yield dialog
                dialog.close()
    yield main


def _harvest(program: str, look: int, first: int) -> None:
    with Desktop.virtual((1280, 900), timeout=30) as desktop, tempfile.TemporaryDirectory() as home:
        icons, font = _GTK_LOOKS[look]
        (settings := Path(home, ".config/gtk-3.0")).mkdir(parents=True)
        (settings / "settings.ini").write_text(_SETTINGS.format(icons=icons, font=font))
        env = dict(zip(("GTK_THEME", "QT_STYLE_OVERRIDE"), _LOOKS[look], strict=True))
        env |= {"HOME": home, "XDG_CONFIG_HOME": f"{home}/.config"}
        app = desktop.launch([program], env)
        for number, window in enumerate(_screens(app, look), first):
            with suppress(PolysightError):
                controls, path = _at_rest(window), picture_path("apps", number)
                if any(c.name == "Other Locations" for c in controls):
                    continue  # GTK's file dialog is among the benchmark's screens.
                window.screenshot(path)
                gray = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
                if labels := labels_of(controls, window.bounds, gray):
                    save_labels(path, labels)
        app.close(force=True)


def main() -> None:
    for run, (program, look) in enumerate(product([*_GTK, *_QT], range(len(_LOOKS)))):
        if not any(CORPUS.glob(f"apps/{run:03}??.json")):
            try:
                _harvest(program, look, run * _PER_RUN)
            except PolysightError as error:
                print(f"{program} was not harvested whole: {error}")


if __name__ == "__main__":
    main()
