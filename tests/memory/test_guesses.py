"""What pixels leave in doubt is not acted on, and not reported."""

from dataclasses import replace

import pytest

from polysight import (
    ElementNotFoundError,
    IncompleteReadingError,
    Source,
    UnsupportedActionError,
    expect,
)
from polysight.engine.resolve import tooltips
from polysight.model.detections import Detection, PixelRole, State
from polysight.model.geometry import Rect
from polysight.model.reading import Reading
from polysight.selectors import parse
from support.memory import button, check_box


class Eyes:
    """Sees each widget as a shape, and may be unsure of it or of its state."""

    def __init__(self, app, confidence=0.9, is_unclear=lambda widget: False):
        self.app, self.confidence, self.is_unclear = app, confidence, is_unclear

    def read(self, scene):
        return Reading([self._shape(widget) for widget in self.app.widgets])

    def _shape(self, widget):
        box = self.app.bounds_of(widget)
        return Detection(
            Source.PARSER,
            PixelRole.FRAME if widget.role == "Button" else PixelRole.MARK,
            widget.name,
            Rect(box.x + 2, box.y + 2, 20, 20),
            self.app.info,
            states=frozenset({State.UNCLEAR} if self.is_unclear(widget) else widget.states),
            resembles=(widget.role,),
            confidence=self.confidence,
        )

    def close(self):
        pass


def seen_by(world, eyes):
    return world.connect("p", readers={Source.PARSER: eyes})


def test_a_weak_guess_is_listed_but_not_acted_on_until_it_is_sure(world):
    eyes = Eyes(world.open("Form", button("Post")), confidence=0.45)
    with seen_by(world, eyes) as desktop:
        post = desktop.locator("role:Button && name:Post")
        snapshot = desktop.snapshot()
        assert "unsure" in snapshot.render()
        for target in (post, desktop.ref(snapshot.controls[-1].ref)):
            with pytest.raises(ElementNotFoundError, match=r"weak guess.*0\.45"):
                target.click()
        with pytest.raises(AssertionError):
            expect(post).to_be_visible()
        assert world.received == []
        world.clock.after(1, lambda: setattr(eyes, "confidence", 0.9))
        post.click()
    assert [got.what for got in world.received] == ["click"]


@pytest.mark.parametrize("states", [(), ("checked",)])
def test_an_unclear_check_box_is_neither_checked_nor_unchecked(world, states):
    eyes = Eyes(world.open("Form", check_box("Paid", *states)), is_unclear=lambda widget: True)
    with seen_by(world, eyes) as desktop:
        paid = desktop.get_by_role("checkbox", name="Paid")
        assert "unclear" in desktop.snapshot().render()
        for call in (
            *(paid.check, paid.uncheck),
            *(expect(paid).to_be_checked, expect(paid).not_to_be_checked),
        ):
            with pytest.raises(UnsupportedActionError, match="whether"):
                call()
        for checked in (True, False):
            assert desktop.get_by_role("checkbox", checked=checked).count() == 0
    assert world.received == []


def test_a_state_that_is_unclear_after_the_click_confirms_nothing(world):
    app = world.open("Form", check_box("Paid", "checked"))
    with seen_by(world, Eyes(app, is_unclear=lambda widget: bool(world.received))) as desktop:
        assert desktop.locator("name:Paid").uncheck().outcome == "sent"
    assert len(world.received) == 1


def test_an_unclear_radio_button_is_clicked_since_that_does_no_harm(world):
    app = world.open("Form", check_box("Cash", role="RadioButton"))
    with seen_by(world, Eyes(app, is_unclear=lambda widget: True)) as desktop:
        assert desktop.locator("name:Cash").check().outcome == "sent"
    assert len(world.received) == 1


def test_hovering_for_tooltips_ends_with_the_timeout_and_goes_on_next_time(world):
    eyes = Eyes(world.open("Tools", *(button("") for _ in range(8))))
    with seen_by(world, eyes) as desktop:
        for left in (6, 4):
            start = world.clock.now()
            with pytest.raises(IncompleteReadingError, match="longer timeout"):
                desktop.locator("tooltip:Crop").click(timeout=3)
            assert world.clock.now() - start < 5
            assert len(tooltips._kept[desktop._engine.readers]) == 8 - left
    assert world.received == []


def test_what_is_drawn_in_a_tooltip_is_not_hovered_over(world):
    tip = world.open("Tip", button(""))
    with seen_by(world, Eyes(tip)) as desktop:
        controls = desktop.snapshot().controls
    assert tooltips._worth_hovering(parse("tooltip:Crop"), controls)
    for control in controls:
        control.window = replace(control.window, kind="tooltip")
    assert not tooltips._worth_hovering(parse("tooltip:Crop"), controls)
