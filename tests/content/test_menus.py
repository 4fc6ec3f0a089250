"""Menus by their path, and file dialogs in one call."""

from pathlib import Path

import pytest

from polysight import (
    ActionFailedError,
    Desktop,
    ElementDisabledError,
    ElementNotFoundError,
    InvalidArgumentError,
    PolysightError,
)
from support import SYSTEM_PYTHON, eventually
from toolkits.harness import Controls

HEAVY = pytest.mark.heavy


@pytest.mark.parametrize(
    "toolkit",
    ["gtk3", *(pytest.param(each, marks=HEAVY) for each in ("gtk4", "qt6", "tk", "page"))],
)
def test_a_path_is_followed_and_a_wrong_one_does_nothing(screen, tmp_path, toolkit):
    controls = Controls(screen, toolkit, tmp_path / "log")
    with controls.app as app:
        app.menu("File > Recent > Letter")
        controls.expect(("Letter", None))
        controls.forget()
        with pytest.raises(ElementNotFoundError, match=r'(?s)no menu "File > Port".*"Export"'):
            app.menu(["File", "Port"], timeout=2)
        with pytest.raises(PolysightError):
            app.menu("File > Export > PDF", timeout=2)
        with pytest.raises(InvalidArgumentError):
            app.menu("File > ")
        controls("name:Sketch").menu("Rename")
        controls.expect(("Rename", None))


@HEAVY
def test_capitals_after_alt_are_a_menu_s_letters(screen, tmp_path):
    (file := tmp_path / "note.txt").touch()
    with screen.launch(["mousepad", str(file)]) as editor:
        editor.get_by_role("textbox").fill("kept")
        editor.press("Alt+F S")
        assert eventually(file.read_text) == "kept"


@HEAVY
def test_gtk_opens_and_saves(screen, tmp_path):
    first, second = tmp_path / "notes 2.txt", tmp_path / "notes"
    first.write_text("kept")
    with screen.launch(["mousepad"]) as editor:
        editor.menu("File > Open")
        editor.choose_file(first)
        screen.window(title=first.name).wait()
        editor.menu("File > Save As")
        editor.choose_file(second)
        assert eventually(lambda: second.exists() and second.read_text()) == "kept"


@HEAVY
def test_qt_opens_and_asks_before_it_overwrites(screen, tmp_path, log):
    file = tmp_path / "a.pdf"
    file.touch()
    script = Path(__file__).with_name("apps") / "files_qt.py"
    with screen.launch([SYSTEM_PYTHON, str(script), str(log.path)]) as app:
        app.menu("File > Open")
        app.choose_file(file)
        log.wait(opened=str(file))
        app.menu("File > Export > PDF")
        with pytest.raises(ActionFailedError, match="already exists"):
            app.choose_file(file)
        app.get_by_role("button", name="No").click()
        app.choose_file(file, overwrite=True)
        assert log.wait(saved=str(file)) == log.entries()[1:]


@HEAVY
def test_dialogs_in_german(screen, tmp_path, log):
    first, second = tmp_path / "erste.txt", tmp_path / "zweite.txt"
    first.write_text("neu")
    second.write_text("alt")
    german = {"LANGUAGE": "de", "LC_ALL": "C.UTF-8"}
    with screen.launch(["mousepad"], env=german) as editor:
        editor.menu("Datei > Öffnen")
        editor.choose_file(first)
        screen.window(title=first.name).wait()
        editor.menu("Datei > Speichern unter")
        editor.choose_file(second, overwrite=True)
        assert eventually(lambda: second.read_text() == "neu")
    script = Path(__file__).with_name("apps") / "files_qt.py"
    with screen.launch([SYSTEM_PYTHON, str(script), str(log.path), "de"], env=german) as app:
        app.menu("File > Export > PDF")
        app.choose_file(first, overwrite=True)
        log.wait(saved=str(first))


@HEAVY
def test_chromium_s_dialog_is_filled_by_its_pixels(browser, site, tmp_path):
    (tmp_path / "a").write_text("short")
    (tmp_path / "ab").write_text("long")
    upload = "files[0].text().then((text) => record({text}))"
    browser.goto(site.add(f'<input type=file id=field onchange="{upload}">'))
    browser.locator("css:#field").click()
    browser.choose_file(tmp_path / "a")
    site.wait(text="short")


def test_a_command_on_the_bar_is_not_run_on_the_way_to_an_item(browser, site):
    bar = """<div role=menubar><button role=menuitem aria-haspopup=true id=file>File</button>
    <button role=menuitem id=delete>Delete</button></div><button id=last>Last</button>"""
    browser.goto(site.add(bar))
    with pytest.raises(ElementNotFoundError):
        browser.menu("Delete > Draft", timeout=1)
    browser.get_by_text("Last").click()
    assert site.clicks() == ["last"]


@pytest.mark.toolkits
def test_a_submenu_that_the_first_click_leaves_shut(screen, tmp_path):
    script, file = Path(__file__).with_name("apps") / "export_wx.py", tmp_path / "chosen"
    with screen.launch([SYSTEM_PYTHON, script, file]) as app:
        app.menu("File > Export > PDF", timeout=10)
        eventually(file.exists)


@HEAVY
@pytest.mark.toolkits
def test_a_greyed_item_in_pixels_is_an_error_and_its_menus_are_closed(tmp_path):
    script, file = Path(__file__).with_name("apps") / "export_wx.py", tmp_path / "chosen"
    with Desktop.virtual(sources="op", timeout=20) as desktop:
        app = desktop.launch([SYSTEM_PYTHON, script, file])
        with pytest.raises(ElementDisabledError, match="greyed out"):
            app.menu("File > Export > Archive")
        app.menu("File > Export > PDF")
        eventually(file.exists)
