"""What text that only pixels show may and may not prove."""

import subprocess
from contextlib import contextmanager

import pytest

import polysight
from polysight import expect
from support import SYSTEM_PYTHON, eventually
from support.shifting import ENGINE_APPS


@pytest.fixture
def app(desktop, log):
    app = desktop.launch([SYSTEM_PYTHON, ENGINE_APPS / "toolbar.py", log.path])
    app.locator("text:Order", sources="u").wait()
    return app


def test_a_field_is_copied_where_look_alikes_decide(desktop, app, log):
    desktop.clipboard.set("mine")
    order, buyer = app.locator("Edit|Order", "op"), app.locator("Edit|Buyer", "op")
    expect(order).to_have_value("PO-10O1")
    with pytest.raises(polysight.ExpectationError, match='copied from it, its value is "PO-10O1"'):
        expect(order).to_have_value("PO-1001", timeout=0)
    expect(buyer).to_have_value("Ian Illing")
    assert log.entries() == []
    assert app.locator("Edit|Part", "op").fill("XO-0Il").outcome == "confirmed"
    assert log.entries()[-1] == {"field": "Part", "text": "XO-0Il"}
    assert desktop.clipboard.get() == "mine"


@contextmanager
def a_picture_on_the_clipboard(desktop):
    """Which could not be put back, so no field is copied."""
    picture = ["xclip", "-quiet", "-selection", "clipboard", "-t", "image/png"]
    with subprocess.Popen(picture, stdin=subprocess.PIPE, env=desktop.env) as owner:
        try:
            owner.stdin.write(b"a picture")
            owner.stdin.close()
            eventually(lambda: not desktop._engine.platform.clipboard.is_plain())
            yield
            assert owner.poll() is None, "the picture on the clipboard was replaced"
        finally:
            owner.kill()


def test_a_doubt_that_cannot_be_settled_passes_nothing(desktop, app):
    with a_picture_on_the_clipboard(desktop):
        for value in ("PO-1001", "PO-10O1"):
            with pytest.raises(polysight.ExpectationError):
                expect(app.locator("Edit|Order", "op")).to_have_value(value, timeout=0)
    label = app.locator("text:Shipped", "op")
    expect(label).to_contain_text("Shipped as")
    for code in ("AB-007", "AB-O07"):
        with pytest.raises(polysight.ExpectationError):
            expect(label).to_contain_text(code, timeout=0)
        with pytest.raises(polysight.ExpectationError, match="pixels do not tell these apart"):
            expect(app.locator(f"text:{code}", "op")).to_be_visible(timeout=0)


@pytest.mark.heavy
def test_a_placeholder_or_the_part_in_sight_is_not_a_fields_value(desktop):
    app = desktop.launch([SYSTEM_PYTHON, ENGINE_APPS / "narrow_fields.py"])
    account, town = app.locator("Edit|Account", "op"), app.locator("Edit|Town", "op")
    app.locator("text:Berne", "op").wait()
    with pytest.raises(polysight.ExpectationError, match="may be a placeholder"):
        expect(town).to_have_value("Berne", timeout=0)
    with pytest.raises(polysight.ExpectationError, match="copied from it"):
        expect(account).to_have_value(account.text(), timeout=0)
    expect(account).to_have_value("2345678923456789")


def test_without_a_copy_they_are_a_fields_text_but_not_its_value(desktop):
    app = desktop.launch([SYSTEM_PYTHON, ENGINE_APPS / "narrow_fields.py"])
    account, town = app.locator("Edit|Account", "op"), app.locator("Edit|Town", "op")
    app.locator("text:Berne", "op").wait()
    in_sight = account.text()
    with a_picture_on_the_clipboard(desktop):
        for claim, value, doubt in [
            (expect(town).to_have_value, "Berne", "may be a placeholder"),
            (expect(town).not_to_have_value, "", "may be a placeholder"),
            (expect(account).to_have_value, in_sight, "out of sight"),
            (expect(account).not_to_have_value, "2345678923456789", "out of sight"),
            (expect(account).not_to_have_value, 2345678923456789, "out of sight"),
        ]:
            with pytest.raises(polysight.ExpectationError, match=doubt):
                claim(value, timeout=0)
        expect(town).to_have_text("Berne")
        expect(town).not_to_have_value("Basel")
        expect(account).to_have_text(in_sight)
        expect(account).not_to_have_value("5555")


def test_words_inside_a_paragraph_are_clicked(app, log):
    app.locator("text:terms", "op").click()
    app.locator('role:Hyperlink && name:"privacy notice"', "op").click()
    with pytest.raises(polysight.AmbiguousSelectorError):
        app.locator("text:call", "op").click(timeout=0)
    assert log.wait(2) == [{"link": "terms"}, {"link": "privacy"}]
