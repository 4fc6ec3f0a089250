"""Screenshots of apps and themes that the detector was not trained on, labelled by tree or DOM."""

import json
import subprocess
import tempfile
import time
from pathlib import Path

from harness import ROOT

from polysight import Desktop, PolysightError

FOLDER = ROOT / ".cache" / "sight"
ROLES = {
    **dict.fromkeys(("Button", "SplitButton"), "buttons"),
    **dict.fromkeys(("Edit", "ComboBox", "Spinner"), "fields"),
    **dict.fromkeys(("CheckBox", "RadioButton"), "marks"),
    **dict.fromkeys(("TabItem", "MenuItem", "Hyperlink", "HeaderItem", "Slider"), "others"),
}
_GREYBIRD, _PLASTIQUE = {"GTK_THEME": "Greybird"}, {"QT_STYLE_OVERRIDE": "plastique"}
_CALC = ["soffice", "--calc", "--norestore", "--nologo"]
# A name, a command, its environment, and the keys that each open a dialog.
_APPS = [
    ("kcalc", ["kcalc"], {}, ["Ctrl+Shift+,"]),
    ("kcalc-plastique", ["kcalc"], _PLASTIQUE, ["Ctrl+Shift+,"]),
    ("calculator", ["gnome-calculator", "--mode=advanced"], {}, []),
    ("mousepad", ["mousepad"], {}, ["Ctrl+R", "Ctrl+Shift+S"]),
    ("mousepad-greybird", ["mousepad"], _GREYBIRD, ["Ctrl+R", "Ctrl+I"]),
    ("factory-greybird", ["gtk3-widget-factory"], _GREYBIRD, []),
    ("calc", _CALC, {"SAL_USE_VCLPLUGIN": "gtk3"}, ["Ctrl+H", "Ctrl+1", "Ctrl+K", "Ctrl+P"]),
]
_SHEETS = {
    "7.css@0.21.1": "dist/7.css",
    "xp.css@0.3.0": "dist/XP.css",
    "98.css@0.1.21": "dist/98.css",
    "bootstrap@5.3.9": "dist/css/bootstrap.css",
    "bulma@1.0.4": "css/bulma.css",
}


def _page(sheet):
    modern = "bootstrap" in str(sheet) or "bulma" in str(sheet)
    text, push = ("input form-control", "button btn btn-secondary") if modern else ("", "")

    def line(name, control):
        return f'<p><label for="{name}">{name}</label>{control.replace("ID", f"id={name!r}")}</p>'

    def marks(kind, *names):
        return "".join(
            f'<div class=field-row><input class=form-check-input type={kind} id="{name}"'
            f' name={kind}{" checked" * (at == 1)}> <label for="{name}">{name}</label></div>'
            for at, name in enumerate(names)
        )

    fields = {"Supplier": "Nordwind AG", "Invoice no": "", "Due date": "2031-04-12", "Memo": ""}
    keys = ("Post", "Hold", "Simulate", "Cancel")
    return f"""<!doctype html><title>Invoice</title><link rel=stylesheet href="{sheet.as_uri()}">
<style>p {{ display: flex; margin: 8px 0; align-items: center }} p label {{ flex: 0 0 110px }}
p > :last-child {{ width: 230px }} fieldset {{ margin: 8px 0 }}</style>
<div class=window
  style="margin: 20px; padding: 14px; width: 760px; background: {"white" if modern else "#eee"}">
{"".join(line(n, f'<input ID type=text class="{text}" value="{v}">') for n, v in fields.items())}
{line("Currency", "<select ID class=form-select><option>Euro<option>Yen</select>")}
{line("Remarks", f'<textarea ID rows=3 class="textarea {text}"></textarea>')}
<fieldset><legend>Payment</legend>{marks("radio", "Transfer", "Cheque", "Cash")}</fieldset>
{marks("checkbox", "Calculate tax", "Send a copy", "Urgent")}
<div style="margin: 8px 0">Read the <a href=#>terms of payment</a> before you post.</div>
{" ".join(f'<button class="{push}">{key}</button>' for key in keys)}</div>"""


def at_rest(window, sources):
    last = None
    for _ in range(30):
        controls = window.snapshot(sources).controls
        if (now := [(c.name, c.bounds) for c in controls]) == last and len(now) > 3:
            break
        last = now
        time.sleep(1)
    return controls


def _save(name, window, sources="u"):
    controls, area = at_rest(window, sources), window.bounds
    window.screenshot(FOLDER / f"{name}.png")
    truth = [
        {"role": c.role, "name": c.name, "box": c.bounds.moved(-area.x, -area.y)}
        | {"checked": "mixed" if "mixed" in c.states else "checked" in c.states}
        | {"scored": _is_scored(c, area, sources)}
        for c in controls
        if c.window.id == controls[0].window.id and c.visible and c.bounds and c.role in ROLES
    ]
    (FOLDER / f"{name}.json").write_text(json.dumps(truth))


def _is_scored(control, area, sources):
    """Not the parts of a field, a document that fills its window, or the browser round a page."""
    is_part = any(ROLES.get(above.role) in ("fields", "buttons") for above in control.ancestors())
    in_page = any(above.role == "Document" for above in control.ancestors())
    box = control.bounds
    fits = area.holds(box.center) and min(box[2:]) > 5 and box.area < area.area / 3
    return fits and not is_part and (in_page or sources == "u")


def _capture_app(desktop, name, command, env, keys):
    with desktop.launch(command, env) as app:
        main = app.window().wait()
        time.sleep(8 if command is _CALC else 1)
        if len(app.windows()) > 1:
            app.press("Escape")
        main = app.window().wait()
        _save(name, main)
        for number, key in enumerate(keys):
            main.press(key)
            for _ in range(60):
                if dialogs := [w for w in app.windows() if w.title != main.title]:
                    _save(f"{name}-{number}", dialogs[0])
                    dialogs[0].press("Escape")
                    break
                time.sleep(0.5)
            time.sleep(1)


def capture():
    """Takes the screenshots that are not there yet, and returns the paths of all."""
    FOLDER.mkdir(parents=True, exist_ok=True)
    with Desktop.virtual((1400, 900), timeout=90) as desktop, tempfile.TemporaryDirectory() as home:
        for name, command, env, keys in _APPS:
            if not (FOLDER / f"{name}.json").exists():
                try:
                    _capture_app(desktop, name, command, env | {"XDG_CONFIG_HOME": home}, keys)
                except PolysightError as error:
                    print(f"{name} was not captured whole: {error}")
        for package, path in _SHEETS.items():
            name = package.partition("@")[0]
            if not (FOLDER / f"web-{name}.json").exists():
                install = ["npm", "install", "--silent", "--ignore-scripts", "--prefix", FOLDER]
                subprocess.run([*install, package], check=True)
                page = Path(home, "page.html")
                page.write_text(_page(FOLDER / "node_modules" / name / path))
                with desktop.launch_browser(page.as_uri(), ["--window-size=900,880"]) as browser:
                    _save(f"web-{name}", browser.window(), "ud")
    return sorted(path.with_suffix(".png") for path in FOLDER.glob("*.png"))


if __name__ == "__main__":
    capture()
