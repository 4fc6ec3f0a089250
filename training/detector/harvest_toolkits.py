"""Random forms, drawn by real toolkits and labelled from their widgets' own geometry.

Each program in `toolkits/` reads the forms from its input, one JSON object to a line, and answers
each with a line of labels. They run on the system's Python and Java, which have the toolkits.
"""

import json
import os
import random
import subprocess
import sys
from itertools import groupby
from pathlib import Path
from typing import Any

from detector.assets import ASSETS
from detector.corpus import WORK, missing, picture_path, save_labels

_HERE = Path(__file__).with_name("toolkits")
_JARS = ":".join(f"/usr/share/java/{n}.jar" for n in ("gson", "jgoodies-looks", "jgoodies-common"))
_FORMS = WORK / "forms.jsonl"
"""Wine passes no input on."""
_X = ["xvfb-run", "-a", "-s", "-screen 0 1600x1200x24"]
_COMMANDS = {
    "qt": ["/usr/bin/python3", _HERE / "qt.py", "-platform", "offscreen"],
    "gtk": [*_X, "/usr/bin/python3", _HERE / "gtk.py"],
    "tk": [*_X, "/usr/bin/python3", _HERE / "tk.py"],
    "desktop": [*_X, "/usr/bin/python3", _HERE / "desktop.py"],
    "swing": [*_X, "java", "-XX:TieredStopAtLevel=1", "-cp", _JARS, _HERE / "Swing.java"],
    "win32": [*_X, WORK.parents[1] / "scripts" / "wine", _HERE / "win32.py", f"Z:{_FORMS}"],
}
# The benchmark's themes must stay out of these lists.
_THEMES = {
    "desktop": ["Clearlooks", "Clearlooks", "Onyx", "Mikachu", "Bear2", "Breeze-ob", "Natura"],
    "win32": ["classic", "themed"],
    "qt": ["Fusion", "Fusion", "Fusion", "Windows", "Windows", "cleanlooks", "motif", "Adwaita"],
    "gtk": [
        *("Adwaita", "Adwaita", "Adwaita", "Adwaita:dark", "HighContrast"),
        *("Arc", "Arc-Dark", "Materia", "Materia-dark", "Numix"),
    ],
    "tk": [
        *("plain", "plain", "plain", "plain", "default", "default", "clam", "alt", "classic"),
        *("winxpblue", "aquativo", "breeze", "yaru", "clearlooks", "scidblue"),
    ],
    "swing": [
        *("javax.swing.plaf.metal.MetalLookAndFeel",) * 3,
        "com.sun.java.swing.plaf.motif.MotifLookAndFeel",
        "com.jgoodies.looks.plastic.Plastic3DLookAndFeel",
        "javax.swing.plaf.nimbus.NimbusLookAndFeel",
    ],
}
_FONTS = ["DejaVu Sans"] * 3 + ["Liberation Sans", "Open Sans", "Cantarell", "Carlito", "Roboto"]
_PER_PROCESS = 100


def _form(toolkit: str, number: int, assets: dict[str, Any]) -> dict[str, Any]:
    rng = random.Random(f"{toolkit}{number}")
    icons = assets["icons"][rng.choice(["silk", "fugue", "tango", "colibre"])]

    def words(most: int = 2) -> str:
        chosen = (
            rng.choice(assets[rng.choice(["words", "common"])]) for _ in range(rng.randint(1, most))
        )
        return " ".join(chosen).capitalize()

    def value() -> str:
        return rng.choice([words(), words(3), str(rng.randint(0, 10 ** rng.randint(1, 7)))])

    def widget(kind: str, text: str | None = None) -> dict[str, Any]:
        columns = rng.randint(2, 4) if kind == "table" else 1
        return {
            "kind": kind,
            "text": words() if text is None else text,
            "on": rng.random() < 0.45,
            "off": rng.random() < 0.08,
            "width": rng.randint(60, 260),
            "icon": rng.choice(icons) if kind == "tool" or rng.random() < 0.15 else "",
            "items": [
                words(rng.choice([1, 2]))
                for _ in range(columns if columns > 1 else rng.randint(2, 5))
            ],
            "rows": [
                [value() if rng.random() < 0.85 else "" for _ in range(columns)]
                for _ in range(rng.randint(2, 9) * (kind == "table"))
            ],
        }

    def line() -> list[dict[str, Any]]:
        name = widget("label", words() + rng.choice(["", ":"]))
        some = range(rng.randint(1, 3))
        return rng.choice(
            [
                *[[name, widget("field", rng.choice(["", "", value(), value(), "•••••"]))]] * 4,
                [name, widget("field", value()), widget("button")],
                *[[name, widget("dropdown", value())]] * 2,
                [name, widget("spinner")],
                *[[name, widget("slider")]] * 2,
                *[
                    [
                        widget("button", rng.choice([words(), rng.choice(assets["verbs"]).title()]))
                        for _ in some
                    ]
                ]
                * 2,
                [widget("button", key) for key in rng.sample("0123456789+-×÷=C%", 4)],
                *(
                    [widget(kind) for _ in some]
                    for kind in ("checkbox", "checkbox", "radio", "radio")
                ),
                [widget("label", words(7))],
                [widget("area", rng.choice(["", words(20)]))],
                *([widget(kind)] for kind in ("list", "table", "tabs", "progress", "menu")),
            ]
        )

    return {
        "path": str(picture_path(toolkit, number)),
        "theme": rng.choice(_THEMES[toolkit]),
        "pictures": [
            str(picture_path(rng.choice(["qt", "gtk", "tk", "swing"]), rng.randrange(100)))
            for _ in range(rng.randint(2, 4) * (toolkit == "desktop"))
        ],
        "font": rng.choice(_FONTS),
        "size": rng.choice([11, 12, 12, 13, 13, 14, 15, 16]),
        "gap": rng.randint(1, 9),
        "dark": rng.random() < 0.15,
        "stretch": rng.random() < 0.6,
        "menus": [words(1) for _ in range(rng.randint(2, 8))],
        "tools": [
            widget("tool", rng.choice(["", "", "", words(1)])) for _ in range(rng.randint(0, 14))
        ],
        "columns": [
            {
                "title": rng.choice(["", words()]),
                "lines": [line() for _ in range(rng.randint(7, 11))],
            }
            for _ in range(2)
        ],
    }


def main(toolkit: str, count: int) -> None:
    assets = json.loads(ASSETS.read_text())
    for _, batch in groupby(missing(toolkit, range(count)), lambda n: n // _PER_PROCESS):
        forms = sorted((_form(toolkit, n, assets) for n in batch), key=lambda form: form["theme"])
        _FORMS.write_text("".join(json.dumps(form) + "\n" for form in forms))
        answers = subprocess.run(
            _COMMANDS[toolkit],
            input=_FORMS.read_text(),
            stdout=subprocess.PIPE,
            env=os.environ | {"NO_AT_BRIDGE": "1", "QT_LOGGING_RULES": "*.warning=false"},
            text=True,
            check=True,
            timeout=900,
        ).stdout.splitlines()
        for form, answer in zip(forms, (a for a in answers if a.startswith("[")), strict=True):
            save_labels(Path(form["path"]), json.loads(answer))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
