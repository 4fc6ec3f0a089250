"""The set of icons that is drawn here: which drawing has which meaning."""

import random
from collections.abc import Callable, Iterator
from functools import partial

from training.icons import lookalikes, signs, things
from training.icons.labels import DRAWN, OTHER
from training.icons.sets import Icon
from training.icons.sheet import Sheet

Drawing = Callable[[Sheet], None]
_EACH = 500
_IN_INK = 0.3

# Up and Down come from turning these, in `samples`.
_SIGNS: dict[str, Drawing] = {
    "Forward": signs.forward,
    "Back": lambda sheet: signs.forward(sheet.mirrored()),
    "Last": signs.last,
    "First": lambda sheet: signs.last(sheet.mirrored()),
    "Redo": signs.redo,
    "Undo": lambda sheet: signs.redo(sheet.mirrored()),
    "Refresh": signs.refresh,
    "Sort": signs.sort,
    "Full Screen": signs.full_screen,
    "Align Left": partial(signs.paragraph, 0),
    "Center": partial(signs.paragraph, 0.5),
    "Align Right": partial(signs.paragraph, 1),
    "Justify": partial(signs.paragraph, None),
    **{meaning: partial(signs.letter, meaning) for meaning in ("Bold", "Italic", "Underline")},
}
_PLAIN: dict[str, Drawing] = {
    "Add": signs.add,
    "Remove": signs.remove,
    "Close": signs.close,
    "OK": signs.tick,
    "Play": signs.play,
    "Pause": signs.pause,
    "Stop": signs.stop,
    "Help": signs.question,
    "Information": signs.information,
    "Warning": signs.warning,
    "New Folder": things.new_folder,
    "Save As": things.save_as,
    "Mail": things.envelope,
    "Attach": things.paper_clip,
    "Filter": things.funnel,
    "Calendar": things.calendar,
    "Search": things.binoculars,
    "Print": things.printer_from_a_corner,
    "Menu": signs.menu,
    "Delete": things.shredder,
}
_VARIED: dict[str, Drawing] = {
    "New": things.new,
    "Open": things.opened,
    "Save": things.floppy,
    "Print": things.printer,
    "Cut": things.scissors,
    "Copy": things.copy,
    "Paste": things.paste,
    "Delete": things.trash,
    "Search": things.lens,
    "Zoom In": partial(things.lens, bars=2),
    "Zoom Out": partial(things.lens, bars=1),
    "Edit": things.edit,
    "Settings": things.settings,
    "Home": things.house,
}
_OTHERS: list[Drawing] = [
    *(lookalikes.calculator, lookalikes.keyboard, lookalikes.table, lookalikes.battery),
    *(lookalikes.disc, lookalikes.mouse, lookalikes.monitor, lookalikes.chart, lookalikes.book),
    *(lookalikes.shield, lookalikes.brush, lookalikes.cylinder, things.drive, signs.both_ways),
    *(lookalikes.document, lookalikes.shapes, lookalikes.variant, lookalikes.variant) * 2,
    *(lookalikes.symbol, lookalikes.symbol, lookalikes.control),
]


def icons() -> Iterator[Icon]:
    random.seed(0)
    for drawings, count in ((_VARIED, 3 * _EACH), (_SIGNS, 2 * _EACH), (_PLAIN, _EACH)):
        for meaning, drawing in drawings.items():
            yield from _many(meaning, drawing, count)
    for drawing in _OTHERS:
        yield from _many(OTHER, drawing, _EACH)
    yield from _many("Help", things.lifebuoy, _EACH)
    yield from _many("Save", things.save_to_drive, 2 * _EACH, in_ink=0)


def _many(meaning: str, drawing: Drawing, count: int, in_ink: float = _IN_INK) -> Iterator[Icon]:
    subject = drawing.__name__ if meaning == OTHER else ""
    for _ in range(count):
        drawing(sheet := Sheet())
        is_coloured = random.random() >= in_ink
        rgba = sheet.in_colour() if is_coloured else sheet.in_ink()
        yield Icon(DRAWN, meaning, rgba, is_coloured, False, subject)
