import gc
import weakref

import pytest

import polysight
from polysight.engine.observe.snapshot import circumstances
from support import SYSTEM_PYTHON
from support.shifting import ENGINE_APPS


@pytest.fixture
def app(desktop, log):
    return desktop.launch([SYSTEM_PYTHON, ENGINE_APPS / "tk_form.py", log.path])


def test_a_drawn_field_is_filled_and_read_back_or_fails(app, log):
    with pytest.raises(polysight.UnsupportedActionError, match="one-line"):
        app.locator("Edit|City").fill("Oslo\tX\n")
    with pytest.raises(polysight.ActionFailedError, match=r"shows no caret|does not hold"):
        app.locator("Edit|Order").fill("999")
    assert log.entries() == []

    app.locator("Edit|City").fill("Bergen")
    assert app.locator("Edit|City").fill("Madrid").outcome == "confirmed"
    assert log.entries()[-1] == {"field": "City", "text": "Madrid"}


def test_a_snapshots_picture_goes_with_it(app):
    gc.disable()
    try:
        snapshot = app.snapshot("o")
        (picture,) = (weakref.ref(v.frame.pixels) for v in circumstances(snapshot).views.values())
        control = snapshot.controls[-1]
        del snapshot
        app.snapshot("o")
        assert picture() is None and control.selector
    finally:
        gc.enable()


def test_text_that_is_cut_or_has_no_field_is_an_error(app, log):
    with pytest.raises(polysight.ActionFailedError, match="ABCDEFGHKM"):
        app.locator("Edit|Code").fill("ABCDEFGHKMN")
    typed = log.entries()
    with pytest.raises(polysight.PolysightError, match=r"no caret|not a text field"):
        app.locator("rightof:name=Panel").first().fill("astray")
    assert log.entries() == typed


def test_nothing_behind_a_message_box_is_clicked(desktop, app, log):
    app.locator("Button|Ask").click()
    dialog = desktop.window(title="Sure?")
    dialog.move(50, 50)
    with pytest.raises(polysight.ElementObscuredError, match=r"Sure\?"):
        app.locator("Button|Send").click(timeout=0)
    dialog.locator("Button|Yes").click()
    assert log.wait() == [{"answer": True}]


def test_the_field_on_its_line_is_part_of_a_look_alike_s_identity(app, log):
    first, second = app.locator("Button|Remove").all()
    app.locator("value:alice").fill("carol")
    with pytest.raises(polysight.StaleRefError):
        first.click()
    second.click()
    assert log.wait() == [{"removed": "bob"}]
