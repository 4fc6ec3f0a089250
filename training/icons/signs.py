"""Arrows, letters and lines of text, drawn afresh each time in proportions of their own.

The sets draw these much alike, with thin strokes, whereas desktop programs also have fat arrows.
"""

from random import choice, randint, uniform

import numpy as np
from training.icons.sheet import Sheet, arc, curve, maybe, tone

ARROWS = "blue blue green green yellow dark grey white red"


def girth(scale: float = 1) -> tuple[float, float]:
    """An arrow's shaft and wing."""
    wing = uniform(11, 21) * scale
    return max(wing * uniform(0.2, 1.1), 2.5), wing


def plate(sheet: Sheet, colours: str, odds: float = 0.4) -> Sheet:
    """Starts a sign's part, which may lie on a disc or a key, and gives the room for it."""
    if not maybe(odds):
        return sheet.part(colours)
    face = tone(f"{colours} {colours} grey white dark")
    if maybe(0.25):
        sheet.part("grey white dark").box(-2, -2, 50, 50, bend := choice((4, 8, 26, 26)))
    else:
        bend = choice((2, 5, 9, 26, 26, 26))
    sheet.part(face).box(2, 2, 46, 46, bend)
    ink = "dark dark blue red green" if face.mean() > 165 else "white"
    return sheet.part(ink, is_mark=maybe(0.8)).at(zoom=uniform(0.45, 0.75))


def forward(sheet: Sheet) -> None:
    plate(sheet, ARROWS, 0.3).arrow([(uniform(2, 13), 24), (44, 24)], *girth())


def last(sheet: Sheet) -> None:
    sheet, bar, half = plate(sheet, ARROWS, 0.25), uniform(3, 9), uniform(14, 21)
    tip, tail, manner = 45 - bar - uniform(-2, 4), uniform(3, 14), uniform(0, 1)
    if manner < 0.5:
        sheet.arrow([(tail / 2, 24), (tip, 24)], *girth(0.9))
    elif manner < 0.65:
        sheet.line([(tip - half, 24 - half), (tip - 2, 24), (tip - half, 24 + half)], bar * 0.8)
    else:
        for start, end in [(tail, tip)] if manner < 0.85 else [(2, tip / 2 + 3), (tip / 2, tip)]:
            sheet.shape((start, 24 - half), (end, 24), (start, 24 + half))
    sheet.box(45 - bar, 24 - half, 45, 24 + half)


def redo(sheet: Sheet) -> None:
    """It bends to the right, in one of the ways that are usual."""
    (shaft, wing), low = girth(0.7), uniform(36, 46)
    high, middle = wing + 2, uniform(16, 24)
    half = (low - high) / 2
    hook = arc(middle, high + half, middle - 4, half, uniform(85, 150), 270)
    path = choice(
        [
            [*hook, (46, high + uniform(0, 4))],
            [
                (uniform(middle, 36), low),
                *arc(middle - 1, high + half, 14, half, 90, 270),
                (46, high),
            ],
            curve((uniform(2, 10), low), (uniform(0, 12), high), (28, high), (47, high)),
            curve((uniform(8, 22), 46), (-8, uniform(18, 30)), (14, high - 3), (47, high + 2)),
            arc(22, 32, 19, uniform(14, 22), uniform(140, 200), uniform(335, 380)),
            arc(22, 26, 17, 17, uniform(90, 150), uniform(330, 350)),
            arc(22, 16, 19, uniform(12, 20), uniform(150, 185), uniform(-10, 30)),
        ]
    )
    # Upside down, a hook that ends on the right means the same.
    sheet = sheet.upturned() if path[-1][0] >= 46 and maybe(0.2) else sheet
    plate(sheet, ARROWS, 0.15).arrow(path, shaft, wing, choice((1, 1, 0.6, 0.1)))


def refresh(sheet: Sheet) -> None:
    sheet, (shaft, wing) = plate(sheet, "blue green green dark", 0.25), girth(0.55)
    tail = choice((1, 1, 0.3))
    if maybe(0.4):
        end = uniform(300, 350)
        sheet.arrow(arc(24, 24, 17, 17, end - uniform(295, 335), end), shaft, wing, tail)
        return
    half, turn = arc(24, 24, 17, uniform(14, 18), uniform(180, 215), 355), choice((0, 0, 45, 90))
    for side in (0, 180):
        sheet.at(turn=turn + side).arrow(half, shaft, wing, tail)


def sort(sheet: Sheet) -> None:
    shaft_at, start = choice(((11, 25), (37, 2), (33, 2)))
    ends = [(shaft_at, choice((3, 3, 12))), (shaft_at, choice((45, 45, 38)))]
    sheet.part(ARROWS).arrow(ends[:: choice((1, 1, -1))], *girth(0.55 if shaft_at != 33 else 0.7))
    if maybe():
        for mark, foot in zip(choice(("AZ", "AZ", "ZA", "az", "19", "91")), (22, 45), strict=True):
            sheet.mark("dark blue red").letter(mark, (start + 10, foot), 27, choice(("", ":bold")))
        return
    count, are_dots = randint(3, 6), maybe(0.35)
    thick = 40 / count * uniform(0.3, 0.7)
    widths = np.linspace(uniform(4, 10), 21, count)[:: choice((1, -1))]
    sheet.part("dark grey blue", is_mark=maybe())
    for top, width in zip(np.linspace(4, 44 - thick, count), widths, strict=True):
        if are_dots:
            sheet.oval(start + 8, top + 2, 1.5 + (width / 7 if count % 2 else thick / 3))
        else:
            sheet.box(start, top, start + width, top + thick)


def full_screen(sheet: Sheet) -> None:
    """One corner, four times. Arrows to the sides mean Move, unless a screen is between them."""
    manner = choice(("arrows", "arrows", "wedges", "brackets", "sides"))
    if manner != "sides" and maybe(0.35):
        window(sheet)
        sheet = sheet.at(24, 26, 0.7)
    elif manner == "sides" or maybe(0.3):
        sheet.part("white glass blue").box(14, 16, 34, 32, 1)
    inner, reach, stroke, sizes = uniform(14, 20), uniform(11, 19), uniform(3, 7), girth(0.42)
    sheet.part(ARROWS)
    for corner in (sheet.at(turn=turn) for turn in (0, 90, 180, 270)):
        if manner == "arrows":
            corner.arrow([(inner, inner), (3, 3)], *sizes, tail=0.99)
        elif manner == "wedges":
            corner.shape((3, 3), (reach, 3), (3, reach))
        elif manner == "brackets":
            corner.line([(5, reach), (5, 5), (reach, 5)], stroke)
        else:
            corner.shape((24, 0), (24 + reach / 2, 9), (24 - reach / 2, 9))


def window(sheet: Sheet) -> None:
    sheet.part("white white glass").box(1, 3, 47, 45, uniform(0, 3))
    sheet.mark("blue grey dark").box(1, 3, 47, uniform(6, 10))


def paragraph(lean: float | None, sheet: Sheet) -> None:
    """`lean` is where its short lines stand, from 0 at the left to 1. None where it has none."""
    count, margin, foot = randint(3 + (lean is None), 7), uniform(2, 6), 43
    ink = "dark dark grey blue"
    sheet = plate(sheet, ink, 0.6) if maybe(0.35) else sheet.mark(ink)
    if lean in (0, 1) and maybe(0.12):
        count, foot = min(count, 4), 29
        (sheet if lean else sheet.mirrored()).arrow([(20, 39), (45, 39)], *girth(0.4))
    elif lean == 0.5 and maybe(0.12):
        count, foot, sizes = min(count, 4), 29, girth(0.35)
        for side in (sheet, sheet.mirrored()):
            side.arrow([(4, 39), (22, 39)], *sizes, tail=0.99)
    thick, full = (foot - 3) / count * uniform(0.25, 0.6), 48 - 2 * margin
    is_ragged = maybe(0.25)
    for row, top in enumerate(np.linspace(5, foot - thick, count)):
        share = uniform(0.4, 0.82) if row % 2 else uniform(1 - 0.3 * is_ragged, 1)
        width = full if lean is None else full * share
        left = margin + (full - width) * (lean or 0)
        sheet.box(left, top, left + width, top + thick)


def letter(meaning: str, sheet: Sheet) -> None:
    """Its initial, or the a that themes use for every language. An upright A is Font."""
    text = choice(meaning[0] * 3 + "aaa" + "A" * (meaning == "Italic"))
    style = ":bold" * (meaning == "Bold" or (text == "a" and maybe(0.6)))
    sheet.part("dark dark dark blue grey")
    if meaning == "Italic":  # Not every typeface has italics, so all are slanted here.
        has_own = maybe(0.4)
        style += ":italic" * has_own
        sheet = sheet.leaning(0.14 if has_own else uniform(0.2, 0.35))
    sheet = sheet.stretched(uniform(1, 1.25))
    sheet.letter(text, (24, 36), 52 if text == "a" else 42, style)
    if meaning == "Underline":
        top, half = uniform(39, 42), uniform(13, 19)
        sheet.box(24 - half, top, 24 + half, top + uniform(2, 5))


def plus(sheet: Sheet, stroke: float = 0, bars: int = 2) -> None:
    """In the current part. With one bar it is a minus."""
    stroke = stroke or uniform(5, 15)
    for turn in (0, 90)[:bars]:
        sheet.at(turn=turn).box(3, 24 - stroke / 2, 45, 24 + stroke / 2, stroke // 6)


def add(sheet: Sheet) -> None:
    plus(plate(sheet, "green green blue dark"))


def remove(sheet: Sheet) -> None:
    plus(plate(sheet, "red red blue green dark"), bars=1)


def close(sheet: Sheet) -> None:
    plus(plate(sheet, "red red dark grey", 0.6).at(zoom=1.15, turn=45), uniform(4, 12))


def tick(sheet: Sheet) -> None:
    corners = [(4, uniform(20, 30)), (uniform(15, 20), 40), (44, uniform(5, 14))]
    if maybe(0.3):  # On a square, it would be a check box.
        sheet = sheet.part("green green blue dark").oval(24, 24, 22).mark("white").at(zoom=0.6)
    else:
        sheet.part("green green blue dark")
    sheet.line(corners, uniform(4, 11))


def play(sheet: Sheet) -> None:
    left = uniform(8, 14)
    plate(sheet, "green blue dark grey", 0.6).shape((left, 4), (46, 24), (left, 44))


def pause(sheet: Sheet) -> None:
    outer, inner = uniform(6, 11), uniform(18, 21)
    sheet = plate(sheet, "blue dark grey yellow", 0.6)
    sheet.box(outer, 5, inner, 43).mirrored().box(outer, 5, inner, 43)


def stop(sheet: Sheet) -> None:
    sheet.part(face := tone("grey white dark blue")).oval(24, 24, 22)
    ink = "dark red blue" if face.mean() > 165 else "white"
    sheet.mark(ink).at(zoom=uniform(0.3, 0.5)).box(2, 2, 46, 46, uniform(0, 4))


def question(sheet: Sheet) -> None:
    if maybe(0.2):  # On a book.
        sheet = sheet.at(turn=choice((0, 20, -20))).leaning(choice((0, 0.2)))
        sheet.part("blue purple red dark").box(7, 2, 41, 46, 3).part("white").box(11, 38, 41, 43)
        sheet.mark("white yellow").letter("?", (25, 32), 34)
    else:
        plate(sheet, "blue blue yellow purple green", 0.85).letter("?", (24, 45), 58)


def information(sheet: Sheet) -> None:
    half = uniform(4, 7)
    sheet = plate(sheet, "blue", 1).oval(24, 5, half + 1).box(24 - half, 16, 24 + half, 47)
    if maybe():
        sheet.box(12, 16, 24, 21).box(11, 42, 37, 47)


def warning(sheet: Sheet) -> None:
    sheet.part(face := tone("yellow yellow red")).shape((24, 3), (47, 44), (1, 44))
    if is_hollow := maybe(0.3):
        sheet.mark("white").shape((24, 13), (39, 39), (9, 39))
    half = uniform(1.5, 3)
    sheet.mark("dark" if is_hollow or face.mean() > 130 else "white")
    sheet.box(24 - half, 17, 24 + half, 31).oval(24, 36.5, half + 0.4)


def menu(sheet: Sheet) -> None:
    sheet, step, half = plate(sheet, "dark grey", 0.15), uniform(11, 16), uniform(1.5, 4)
    for middle in (24 - step, 24, 24 + step):
        sheet.box(4, middle - half, 44, middle + half, half * (step > 13))


def both_ways(sheet: Sheet) -> None:
    """Such arrows mean Move, Resize or Flip."""
    sheet, sizes = plate(sheet, ARROWS, 0.2), girth(0.45)
    for turn in choice(((0, 180), (0, 180), (90, 270), (0, 90, 180, 270))):
        sheet.at(turn=turn).arrow([(24, 24), (47, 24)], *sizes, tail=0.99)
