"""Starting the apps of `apps/signals`, and reading which signals an action caused."""

import json
import os
from contextlib import ExitStack

from apps.controls_page import serve
from support import APPS, SYSTEM_PYTHON, AppLog, eventually

FOLDER = APPS / "signals"
PATIENCE = 90
ATK_WRAPPER = [
    "-Xbootclasspath/a:/usr/share/java/java-atk-wrapper.jar",
    "-Djavax.accessibility.assistive_technologies=org.GNOME.Accessibility.AtkWrapper",
]
_SCRIPTS = {
    "GTK 3": "gtk3",
    "GTK 4": "gtk4",
    "Qt 5": "qt",
    "Qt 6": "qt",
    "GTK 3 traps": "traps_gtk3",
    "Qt 6 traps": "traps_qt",
    "wx": "wxwidgets",
    "Tk": "tk",
    "LibreOffice": "office",
}
_CHROMIUM = """--force-renderer-accessibility --no-first-run --disable-gpu --test-type
--disable-background-networking --disable-component-update --password-store=basic
--window-size=800,740""".split()  # noqa: SIM905
_OFFLINE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
_AS_ROOT = ["--no-sandbox"] if os.geteuid() == 0 else []
_FIREFOX = {
    "browser.aboutwelcome.enabled": False,
    "browser.preonboarding.enabled": False,
    "browser.shell.checkDefaultBrowser": False,
    "browser.startup.homepage_override.mstone": "ignore",
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "signon.rememberSignons": False,
    "security.insecure_field_warning.contextual.enabled": False,
    "termsofuse.bypassNotification": True,
}


def launch_firefox(desktop, url, profile, env=None):
    """With a fresh profile that asks no questions and looks up no host."""
    profile.mkdir()
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in _FIREFOX.items())
    (profile / "user.js").write_text("".join(lines))
    return desktop.launch(["firefox-esr", "--no-remote", "--profile", profile, url], env)


def launch_chromium(desktop, url, profile):
    """As any other app, with no connection to its DOM."""
    flags = [*_CHROMIUM, *_AS_ROOT, _OFFLINE, f"--user-data-dir={profile}"]
    return desktop.launch(["chromium", *flags, url])


def launch_electron(desktop, url, profile, switches=("--force-renderer-accessibility",)):
    flags = [*switches, "--disable-gpu", *_AS_ROOT, _OFFLINE, f"--user-data-dir={profile}"]
    return desktop.launch(["electron", FOLDER / "electron.js", *flags, url])


class Form:
    """One running copy of the form."""

    def __init__(self, desktop, toolkit, folder, restless=False):
        self.desktop, self.toolkit = desktop, toolkit
        self.log = AppLog(folder / f"{toolkit.replace(' ', '').replace(',', '')}.jsonl")
        self.turns, self._read = {}, 0
        with ExitStack() as self._exits:
            self.app = self._launch(restless)
            self._exits.callback(self.app.close, force=True)
            eventually(lambda: self.log.entries(signal="ready"), PATIENCE)
            self("role:Button && name=Apply").wait(timeout=PATIENCE)
            self._exits = self._exits.pop_all()

    def __call__(self, selector):
        return self.app.locator(selector)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self._exits.close()

    def news(self):
        """The whole lines that were logged since the last call."""
        with self.log.path.open("rb") as file:
            file.seek(self._read)
            written = file.read().rpartition(b"\n")[0]
        self._read += len(written) + bool(written)
        return [json.loads(line) for line in written.splitlines()]

    def until(self, control, signal):
        """The news, once they hold this signal."""
        heard = []

        def has_come():
            heard.extend(self.news())
            return any((e["control"], e["signal"]) == (control, signal) for e in heard)

        try:
            eventually(has_come)
        except AssertionError:
            raise AssertionError(f"no {control} {signal} in {heard[-20:]}") from None
        return heard

    def saved(self, *names):
        """Click Save, and give what the app then wrote for these."""
        self.news()
        self("role:Button && name=Save").click()
        heard = self.until("Save", "clicked")
        kept = next(e["value"] for e in heard if (e["control"], e["signal"]) == ("Save", "clicked"))
        return [kept.get(name) for name in names]

    def _launch(self, restless):
        toolkit, log, desktop = self.toolkit, self.log.path, self.desktop
        if toolkit in _SCRIPTS:
            command = [SYSTEM_PYTHON, FOLDER / f"{_SCRIPTS[toolkit]}.py", log]
            env = {"QT_BINDING": f"PyQt{toolkit[-1]}"}
            return desktop.launch(command + ["--restless"] * restless, env)
        if toolkit.startswith("Swing"):
            options = [] if "pixels" in toolkit else ATK_WRAPPER
            command = ["java", *options, "-XX:TieredStopAtLevel=1", FOLDER / "Signals.java", log]
            return desktop.launch(command)
        url = self._exits.enter_context(serve(log, "signals/form.html")) + "?restless" * restless
        if toolkit == "Chromium, DOM":
            return desktop.launch_browser(url)
        launch = {"Firefox": launch_firefox, "Electron": launch_electron}
        return launch.get(toolkit, launch_chromium)(desktop, url, log.with_suffix(".profile"))
