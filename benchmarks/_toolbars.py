"""Real programs' toolbars in an icon theme, with the tree's name for each button."""

import json
import tempfile
from pathlib import Path

from _sight_screens import at_rest
from harness import ROOT

from polysight import Desktop

FOLDER = ROOT / ".cache" / "toolbars"
PROGRAMS = ("geany", "gnumeric", "abiword", "thunar", "mousepad")


def _settle_in(home, theme):
    files = {
        "gtk-3.0/settings.ini": f"[Settings]\ngtk-icon-theme-name={theme}\n",
        "glib-2.0/settings/keyfile": "[org/xfce/mousepad/preferences/window]\n"
        "toolbar-visible=true\n",
    }
    for name, text in files.items():
        (file := Path(home, name)).parent.mkdir(parents=True)
        file.write_text(text)


def capture(theme, share):
    """For each program, the screenshot, and the name and box of each button that can be pressed."""
    FOLDER.mkdir(parents=True, exist_ok=True)
    paths = [FOLDER / f"{program}-{theme}.json" for program in PROGRAMS]
    if not all(map(Path.exists, paths)):
        with Desktop.virtual((1400, 900), timeout=90) as desktop:
            for program, path in zip(PROGRAMS, paths, strict=True):
                with tempfile.TemporaryDirectory() as home:
                    _settle_in(home, theme)
                    env = {"HOME": home, "XDG_CONFIG_HOME": home, "GSETTINGS_BACKEND": "keyfile"}
                    app = desktop.launch([program], env | {"XDG_DATA_DIRS": f"{share}:/usr/share"})
                    _save(app.window().wait(), path)
                    app.close(force=True)
    return [(path.with_suffix(".png"), json.loads(path.read_text())) for path in paths]


def _save(window, path):
    controls, area = at_rest(window, "u"), window.bounds
    window.screenshot(path.with_suffix(".png"))
    buttons = [
        (c.name, c.bounds.moved(-area.x, -area.y))
        for c in controls
        if c.role == "Button" and c.visible and c.name and "disabled" not in c.states
        if any(above.role == "ToolBar" for above in c.ancestors())
    ]
    path.write_text(json.dumps(buttons))
