"""Real input is recorded by the command, and the script is replayed on another desktop."""

import signal
import subprocess
import sys
from contextlib import closing, contextmanager

import pytest

from polysight import Desktop, SourceUnavailableError
from polysight.codegen.script import Script
from polysight.platforms.linux.x11 import tap as x11
from polysight.platforms.linux.x11.connection import Display
from polysight.platforms.linux.x11.devices import KEY
from polysight.recorder.recording import Recording
from support import APPS, SYSTEM_PYTHON, AppLog, eventually
from support.command_line import POLYSIGHT, run

GERMAN_DEAD_ACUTE = 21
PASSWORDS = {"gtk3": "gtk-S3cret!", "tk": "tk-Hunter22", "page": "web-Pa55word"}


def start(desktop, folder, toolkit, env=None):
    folder.mkdir(exist_ok=True)
    log, title = AppLog(folder / f"{toolkit}.jsonl"), f"{toolkit} form"
    argv = [SYSTEM_PYTHON, APPS / f"controls_{toolkit}.py", log.path, "--title", title]
    desktop.launch(argv, env)
    log.wait(control="ready")
    return desktop.window(title).wait(timeout=30), log


def outcome(log):
    return {entry["control"]: entry.get("value") for entry in log.entries()}


class Person:
    """Uses only the raw pointer and keyboard. Locators stand in for the eyes."""

    def __init__(self, desktop):
        self.mouse, self.keyboard = desktop.mouse, desktop.keyboard

    @staticmethod
    def see(window, selector):
        return window.locator(selector).bounds(timeout=30).center

    def click(self, window, selector, **options):
        self.mouse.click(*self.see(window, selector), **options)


@contextmanager
def recording(desktop, script, *arguments):
    command = [*POLYSIGHT, "record", "-o", script, *arguments]
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=desktop.env, **streams) as process:
        try:
            assert process.stdout.readline().startswith("Recording")
            yield Person(desktop)
        finally:
            process.send_signal(signal.SIGINT)
            said = process.communicate(timeout=120)[0]
    assert process.returncode == 0
    assert "Wrote" in said
    print(script.read_text("utf-8"))


def replay(desktop, script, *secrets):
    variables = {f"POLYSIGHT_SECRET_{n}": secret for n, secret in enumerate(secrets, start=1)}
    run(script, program=[sys.executable], env={**desktop.env, **variables})


@pytest.mark.polysight(size=(2700, 1000))
@pytest.mark.tasks
def test_a_task_across_gtk_tk_and_chromium_replays_elsewhere(desktop, tmp_path):
    script = tmp_path / "flow.py"
    forms = {toolkit: start(desktop, tmp_path / "first", toolkit) for toolkit in PASSWORDS}
    for place, (window, _) in enumerate(forms.values()):
        window.move(10 + 900 * place, 40)
    with recording(desktop, script) as person:
        for toolkit, (window, log) in forms.items():
            person.click(window, "Edit|Name")
            person.keyboard.type("Grace Hoppr")
            person.keyboard.press("Backspace")
            person.keyboard.type("er")
            person.click(window, "Edit|Password")
            person.keyboard.type(PASSWORDS[toolkit])
            person.click(window, "CheckBox|Subscribe")
            person.click(window, "Button|Apply")
            log.wait(control="Apply")

    written = script.read_text("utf-8")
    assert not any(password[:8] in written for password in PASSWORDS.values())
    assert written.count('.fill("Grace Hopper")') == 3
    assert "mouse" not in written, written
    assert len(written.splitlines()) < 32

    with Desktop.virtual((2000, 1200)) as other:
        dark = {"GTK_THEME": "Adwaita:dark"}
        again = {toolkit: start(other, tmp_path / "second", toolkit, dark) for toolkit in PASSWORDS}
        for place, (window, _) in enumerate(again.values()):
            window.move(1000 - 450 * place, 100 + 120 * place)
        replay(other, script, *PASSWORDS.values())
        for toolkit, (_, log) in again.items():
            log.wait(control="Apply")
            assert outcome(log) == outcome(forms[toolkit][1])
            assert outcome(log)["Password"] == PASSWORDS[toolkit]


def test_menus_dialogs_drags_and_window_changes(desktop, tmp_path):
    script = tmp_path / "flow.py"
    window, log = start(desktop, tmp_path / "first", "gtk3")
    person, lines = Person(desktop), Script()
    recorder = Recording(desktop._engine, lines)

    def choose(name):
        """A click in a menu cannot be held. A person is slower than the recorder; we wait."""
        point = person.see(window, f"name:{name} && visible:true")
        eventually(lambda: getattr(recorder._watcher.latest.control_at(point), "name", "") == name)
        person.mouse.click(*point)

    try:
        x, y, _, _ = window.bounds
        person.mouse.drag((x + 100, y - 10), (x - 100, y + 40))
        eventually(lambda: window.bounds.x == x - 200)
        moved = window.bounds
        person.click(window, "MenuItem|File")
        choose("Export")
        log.wait(control="Export")
        person.click(window, "ComboBox|Colour")
        choose("Blue")
        log.wait(control="Colour")
        person.click(window, "Button|Ask")
        person.click(desktop.window("Question"), "Button|No")
        log.wait(control="Question")
        person.mouse.drag(person.see(window, "name:Parcel"), person.see(window, "name:Inbox"))
        log.wait(control="Inbox")
        person.click(window, "Slider|Volume")
        person.click(window, 'name="Item 2"', count=2)
        log.wait(control="Opened")
    finally:
        recorder.finish()
    recorder.check()
    script.write_text(lines.text("Test."), "utf-8")

    written = script.read_text("utf-8")
    assert "mouse" not in written, written
    assert '.select_option("Blue")' in written
    with Desktop.virtual() as other:
        second, again = start(other, tmp_path / "second", "gtk3")
        replay(other, script)
        again.wait(control="Opened")
        assert outcome(again) == outcome(log)
        assert second.bounds == moved


def test_a_key_follows_a_click_of_which_the_tree_hears_late(desktop, tmp_path):
    script = tmp_path / "flow.py"
    window, log = start(desktop, tmp_path / "first", "page")
    with recording(desktop, script) as person:
        person.click(window, "Edit|Name")
        person.keyboard.type("Ada")
        person.click(window, "CheckBox|Subscribe")
        log.wait(control="Subscribe")
        person.keyboard.press("Space")
        log.wait(2, control="Subscribe")

    with Desktop.virtual() as other:
        _, again = start(other, tmp_path / "second", "page")
        replay(other, script)
        again.wait(2, control="Subscribe")
        assert outcome(again) == outcome(log)


def test_typing_faster_than_any_look_still_reaches_the_right_fields(desktop, tmp_path):
    script = tmp_path / "flow.py"
    window, log = start(desktop, tmp_path, "gtk3")
    window.locator("Edit|Name").focus()
    run(program=["setxkbmap", "de"], env=desktop.env)
    with recording(desktop, script) as person:
        person.keyboard.type("Zoë y")
        with closing(Display(desktop.env)) as display, display.use() as link:
            for event in (KEY, KEY + 1):
                link.extension("XTEST").FakeInput(event, GERMAN_DEAD_ACUTE, 0, 0, 0, 0, 0)
            link.sync()
        person.keyboard.type("e\tswordfish\n")
        log.wait(control="Password", value="swordfish")

    fills = [line for line in script.read_text("utf-8").splitlines() if ".fill(" in line]
    assert [line.partition("name=")[2] for line in fills] == [
        """"Name").fill("Zoë yé")""",
        """"Password").fill(secret_1)""",
    ]


def test_a_launched_editor_saves_by_shortcut(desktop, tmp_path):
    script, note = tmp_path / "flow.py", tmp_path / "note.txt"
    with recording(desktop, script, "--", "mousepad") as person:
        person.click(desktop, "role:Edit")
        person.keyboard.type('Grüße "世界"\nsecond line')
        person.keyboard.press("Ctrl+S")
        person.click(desktop.window("Save As"), "Edit|Name")
        person.keyboard.press("Ctrl+A")
        person.keyboard.type(str(note))
        person.click(desktop.window("Save As"), "Button|Save")
        eventually(lambda: note.exists() and note.read_bytes())

    note.unlink()
    assert script.read_text("utf-8").count(".fill(") == 2
    with Desktop.virtual() as other:
        replay(other, script)
    assert note.read_text("utf-8") == 'Grüße "世界"\nsecond line'


def test_a_target_is_resolved_as_it_was_before_the_click(desktop, tmp_path):
    script, log = tmp_path / "flow.py", AppLog(tmp_path / "log.jsonl")
    wizard = desktop.launch([SYSTEM_PYTHON, APPS / "wizard_tk.py", log.path])
    point = Person.see(wizard, "Button|Next")
    with recording(desktop, script) as person:
        person.mouse.click(*point, count=3)
        log.wait(3)
        corner = wizard.window().bounds
        person.mouse.click(corner.x + 5, corner.y + 7)

    lines = [line.strip() for line in script.read_text("utf-8").splitlines()]
    assert [line.split('name="')[1].split('"')[0] for line in lines if 'name="' in line] == [
        "Next",
        "Review",
        "Pay",
    ]
    assert lines[-1] == "desktop.mouse.click(x + 5, y + 7)"
    assert any(line.startswith("#") and "last resort" in line for line in lines)


def test_what_a_terminal_does_not_echo_is_secret(desktop, tmp_path):
    script, saved = tmp_path / "flow.py", tmp_path / "saved"
    prompts = f'read -p "user: " a; read -s -p "key: " b; echo "$a $b" > {saved}; sleep 100'
    terminal = desktop.launch(["xterm", "-fa", "DejaVu Sans Mono", "-e", "bash", "-c", prompts])
    terminal.locator("text:user").wait(timeout=30)
    with recording(desktop, script) as person:
        person.keyboard.type("margaret")
        terminal.locator("text:margaret").wait(timeout=30)
        person.keyboard.press("Enter")
        terminal.locator("text:key").wait(timeout=30)
        person.keyboard.type("opensesame\n")
        eventually(saved.exists)

    written = script.read_text("utf-8")
    assert '"margaret"' in written
    assert "sesame" not in written
    assert "POLYSIGHT_SECRET_1" in written


def test_what_was_recorded_survives_the_loss_of_the_display(tmp_path):
    script, log = tmp_path / "flow.py", AppLog(tmp_path / "log.jsonl")
    with Desktop.virtual((800, 600)) as desktop:
        wizard = desktop.launch([SYSTEM_PYTHON, APPS / "wizard_tk.py", log.path])
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        process = subprocess.Popen([*POLYSIGHT, "record", "-o", script], env=desktop.env, **streams)
        assert process.stdout.readline().startswith("Recording")
        Person(desktop).click(wizard, "Button|Next")
        log.wait()
    complaint = process.communicate(timeout=120)[1]
    assert (process.returncode, complaint.split(":")[0]) == (6, "SourceUnavailableError")
    assert 'name="Next"' in script.read_text("utf-8")


def test_a_server_that_ends_its_reports_unasked_ends_the_recording(desktop, monkeypatch):
    # A real server does this as it shuts down, but only if it wins a race with its own exit.
    reports = [(x11._START_OF_DATA, b""), (x11._END_OF_DATA, b"")]
    monkeypatch.setattr(x11._Session, "_replies", lambda _: iter(reports))
    tap = x11.X11Tap(desktop.env)
    with pytest.raises(SourceUnavailableError, match="went away"):
        tap.start(print)
        eventually(tap.check)
