"""What toolbars picture, drawn afresh each time. The shaded sets have only a few of each."""

from random import choice, randint, uniform

import numpy as np
from training.icons.sheet import Sheet, Tone, arc, curve, maybe, tone
from training.icons.signs import ARROWS, girth, plus


def page(sheet: Sheet, lines: float = 0.5) -> None:
    left, fold = uniform(5, 10), choice((0, uniform(8, 15), uniform(8, 15), uniform(8, 15)))
    right, side = 48 - left, choice([sheet] * 5 + [sheet.upturned(), sheet.mirrored()])
    paper = tone("white " * 8 + "glass yellow blue")
    side.part(paper).shape((left, 2), (right - fold, 2), (right, 2 + fold), (right, 46), (left, 46))
    if maybe(lines):
        writing(sheet, left + 6, uniform(11, 18), right - 6, 40)
    if fold and maybe(0.8):
        side.part(paper * 0.93).shape(
            (right - fold, 2), (right, 2 + fold), (right - fold, 2 + fold)
        )


def writing(sheet: Sheet, left: float, top: float, right: float, bottom: float) -> None:
    step, is_ragged = uniform(4.5, 9), maybe()
    sheet.mark()
    for row in np.arange(top, bottom, step):
        sheet.line([(left, row), (right - is_ragged * uniform(0, 8), row)], step * 0.36)


def badge(sheet: Sheet) -> None:
    """The star or the plus that stands for something new."""
    x, y = choice(((36, 11), (36, 11), (36, 37), (36, 37), (12, 11), (12, 37)))
    sheet, manner = sheet.at(x, y, uniform(0.38, 0.65)), choice(("star", "star", "plus", "disc"))
    if manner == "star":
        points, inner = choice((4, 5, 5, 8, 12)), uniform(8, 14)
        turns = np.linspace(0, 2 * np.pi, 2 * points, endpoint=False)
        reach = np.tile((25, inner), points)
        corners = np.column_stack((24 + reach * np.sin(turns), 24 - reach * np.cos(turns)))
        sheet.part("yellow yellow yellow red").shape(*corners)
    elif manner == "plus":
        plus(sheet.part("green green blue yellow dark"), uniform(8, 16))
    else:
        plus(sheet.part("green blue yellow").oval(24, 24, 23).mark("white").at(zoom=0.65), 11)


def new(sheet: Sheet) -> None:
    page(sheet.stretched(uniform(0.95, 1.12)), lines=0.15)
    if maybe(0.12):
        plus(sheet.mark("dark green blue").at(24, 27, 0.42), 9)
    elif maybe(0.65):
        badge(sheet)


def copy(sheet: Sheet) -> None:
    x, y, zoom = uniform(3, 11) * choice((1, 1, -1)), uniform(2, 9), uniform(0.6, 0.85)
    sheet = sheet.stretched(uniform(0.95, 1.2))
    lines, y = choice((0, 1, 1, 0.5)), y * choice((1, 1, 1, -1))
    page(sheet.at(24 - x, 24 - y, zoom), lines)
    page(sheet.at(24 + x, 24 + y, zoom), lines)
    if maybe(0.08):
        sheet.part(ARROWS).arrow(curve((10, 16), (10, 32), (34, 32)), *girth(0.45))


def paste(sheet: Sheet) -> None:
    is_aside = maybe(0.6)
    board = sheet.at(19, 22, 0.92) if is_aside else sheet
    left, half = uniform(5, 9), uniform(6, 11)
    board.part("brown brown brown yellow blue grey dark").box(left, 6, 48 - left, 47, uniform(0, 4))
    if not is_aside or maybe(0.2):
        rim = left + uniform(3, 6)
        board.part("white").box(rim, 11, 48 - rim, 42)
        if maybe():
            writing(board, rim + 4, 19, 44 - rim, 38)
    board.part("grey grey dark yellow").box(24 - half, 4, 24 + half, uniform(9, 13), 2)
    board.oval(24, 4, choice((0.1, 3, 4)))
    if is_aside:
        page(sheet.at(uniform(30, 35), uniform(29, 33), uniform(0.6, 0.75)))
    if maybe(0.1):
        sheet.part(ARROWS).arrow(curve((12, 16), (12, 30), (34, 30)), *girth(0.45))


def folder(sheet: Sheet) -> None:
    colour = tone("yellow yellow yellow yellow blue blue brown grey green dark")
    if maybe(0.1):
        _folder_on_end(sheet, colour)
        return
    front = colour + (255 - colour) * uniform(0, 0.4)
    lean, tab, top = (
        choice((0, 0, 3, uniform(5, 11), uniform(5, 11))),
        uniform(15, 24),
        uniform(4, 9),
    )
    right, shoulder = 46 - lean * (lean > 3), top + uniform(3, 6)
    sheet.part(colour * 0.88).box(2, shoulder, right, 42, 2)
    sheet.shape((2, 20), (choice((2, 4)), top), (tab, top), (tab + 4, shoulder))
    if has_page := maybe(0.4):
        page(sheet.at(uniform(19, 27), uniform(17, 22), uniform(0.65, 0.8), uniform(-15, 15)))
    flap = uniform(19, 27) if has_page or lean > 3 else shoulder + uniform(2, 9)
    near = -1 if lean == 3 else 2 + lean
    sheet.part(front).shape((near, flap), (right + lean, flap), (right, 42), (2, 42))


def _folder_on_end(sheet: Sheet, colour: Tone) -> None:
    cover = uniform(20, 28)
    sheet.part(colour * 0.9).box(9, 3, 37, 41, 1).box(30, uniform(20, 28), 41, 41, 2)
    if maybe(0.6):
        sheet.part("white").shape((10, 4), (cover + 7, 7), (cover + 7, 43), (10, 41))
    sheet.part(colour).shape((8, 3), (cover, 9), (cover, 47), (8, 41))


def opened(sheet: Sheet) -> None:
    folder(sheet)
    if maybe(0.2):
        paths = arc(33, 10, 9, 8, 190, 380), curve((18, 26), (20, 10), (42, 8))
        sheet.part("green blue dark").arrow(choice(paths), *girth(0.4))
    elif maybe(0.2):
        page(sheet.at(uniform(24, 35), uniform(29, 33), uniform(0.5, 0.66)))


def new_folder(sheet: Sheet) -> None:
    folder(sheet)
    badge(sheet)


def floppy(sheet: Sheet) -> None:
    sheet = sheet.upturned() if maybe() else sheet
    cut, left, low = choice((0, 4, 6, 9)), uniform(8, 13), uniform(14, 19)
    sheet.part("blue blue blue dark dark purple grey yellow")
    sheet.shape((3, 3), (45 - cut, 3), (45, 3 + cut), (45, 45), (3, 45))
    sheet.part("white").box(left, label := uniform(21, 27), 48 - left, uniform(41, 45), 1)
    if maybe():
        writing(sheet, left + 3, label + 5, 45 - left, 41)
    if maybe(0.3):
        sheet.mark("red yellow blue").box(left, 40, 48 - left, 44)
    sheet.part("grey white").box(uniform(11, 16), 3, right := uniform(32, 37), low)
    slot = choice((right - 8, 18))
    sheet.mark("dark blue").box(slot, 6, slot + uniform(3, 5), low - 3)


def drive(sheet: Sheet) -> None:
    inset, top, edge = uniform(2, 8), uniform(6, 20), uniform(31, 36)
    sheet.part(colour := tone("grey")).shape(
        (2 + inset, top), (46 - inset, top), (46, edge), (2, edge)
    )
    if maybe():
        sheet.mark(colour * 0.8).oval(24, (top + edge) / 2, 14, (edge - top) / 3)
    sheet.part(colour * uniform(0.5, 0.95)).box(2, edge, 46, 44, 2)
    sheet.mark("green dark blue").box(uniform(28, 38), 38, 42, 41)


def save_to_drive(sheet: Sheet) -> None:
    """As Tango and its heirs have it. In one ink, the same picture is Download."""
    if maybe():
        drive(sheet)
        path = [(24, -1), (24, 30)] if maybe(0.7) else curve((6, 6), (26, -6), (26, 30))
    else:  # A filing cabinet.
        body, left, top = tone("grey blue blue"), uniform(5, 9), uniform(1, 10)
        sheet.part(body).box(left, top, 48 - left, 47, 3)
        sheet.part(body + (255 - body) * uniform(0, 0.6)).box(left + 3, 30, 45 - left, 43)
        sheet.mark("dark white").box(19, 35, 29, 38)
        path = [(24, uniform(-1, 6)), (24, uniform(27, 32))]
    sheet.part("green green blue red white white").arrow(path, uniform(3.5, 12), uniform(10, 15))


def save_as(sheet: Sheet) -> None:
    floppy(sheet.at(22, 22, 0.92))
    pencil(sheet.at(33, 30, 0.75))


def printer(sheet: Sheet) -> None:
    body, lean = tone("grey grey grey white dark dark blue"), choice((0, 0, 0, 0.3))
    top, foot, left = uniform(14, 23), uniform(34, 42), uniform(9, 14)
    feeds = choice(("behind", "behind", "above", "above", "above", "within"))
    is_fed_behind = feeds == "behind"
    top -= 10 * (feeds == "within")

    def feed() -> None:
        paper = sheet.leaning(lean).part("white white white glass")
        paper.box(left, high := uniform(1, top - 8), 48 - left, top + 5 * (not is_fed_behind))
        if maybe(0.35):
            writing(paper, left + 4, high + 4, 44 - left, top)

    if is_fed_behind:
        feed()
    sheet.part(body).box(1, top, 47, foot, uniform(0, 6))
    if maybe():
        inset, edge = uniform(2, 7), top + uniform(5, 10)
        sheet.part(tone("dark") if maybe(0.3) else body + (255 - body) * 0.4)
        sheet.shape((1 + inset, top - 1), (47 - inset, top - 1), (47, edge), (1, edge))
    if feeds == "within":
        sheet.mark("dark").box(left, top + 2, uniform(28, 38), top + 6)
    elif feeds == "above":
        if maybe():
            sheet.mark("dark").box(left - 3, top, 51 - left, top + 7, 2)
        feed()
    slot = foot - uniform(4, 15 if feeds == "within" else 9)
    if maybe(0.7):
        sheet.mark("dark").box(left - 3, slot - 1, 51 - left, slot + uniform(2, 4))
    if maybe(0.75) or feeds == "within":
        flare, low = choice((0, 0, 2, 4)), uniform(foot, 48)
        sheet.part("white white white glass grey")
        sheet.shape(
            (left, slot + 1), (48 - left, slot + 1), (48 - left + flare, low), (left - flare, low)
        )
        if maybe(0.4):
            writing(sheet, left + 4, slot + 5, 44 - left, low - 2)
        elif maybe(0.25):
            sheet.mark("blue green red").box(left + 3, slot + 2, 45 - left, low - 3)
    if maybe(0.7):
        sheet.mark("green blue red white").oval(choice((7, 41, 41)), top + uniform(4, 8), 2, 1.5)


def printer_from_a_corner(sheet: Sheet) -> None:
    body, back, rise = tone("grey grey white dark blue"), uniform(6, 13), uniform(6, 12)
    top, foot, right = uniform(25, 30), uniform(39, 45), 47 - back
    sheet.part(body * 0.7).shape((right, top), (47, top - rise), (47, foot - rise), (right, foot))
    sheet.part(body + (255 - body) * 0.4)
    sheet.shape((1, top), (1 + back, top - rise), (47, top - rise), (right, top))
    sheet.part(body).box(1, top, right, foot, 1)
    paper, low = sheet.leaning(uniform(0, 0.45)), top - rise * uniform(0.2, 0.8)
    paper.part("white").box(left := back / 2 + 6, high := uniform(1, 7), right - 2, low)
    if maybe():
        writing(paper, left + 4, high + 4, right - 6, low - 2)
    sheet.mark("dark").box(6, slot := foot - uniform(4, 8), right - 5, slot + 3)
    if maybe():
        sheet.part("white").shape((8, slot + 1), (right - 7, slot + 1), (right - 12, 49), (2, 49))
    sheet.mark("green yellow red").box(right - 9, top + 2, right - 4, top + 5)


def scissors(sheet: Sheet) -> None:
    sheet = sheet.at(turn=choice((0, 0, 0, 0, 90, -90, 180, 40, -40)))
    spread, ring, blade = uniform(12, 32), uniform(5.5, 8), uniform(2, 4.5)
    steel, grip, rim = tone("grey grey dark"), tone("red blue dark yellow"), uniform(2.5, 4)
    for side in (sheet, sheet.mirrored()):
        half = side.at(turn=spread)
        half.part(steel).shape((24, -2), (24 + blade, 12), (26, 36), (22, 36), (22, 8))
        half.part(grip).oval(21, 41, ring, ring + 1).without().oval(
            21, 41, ring - rim, ring + 1 - rim
        )


def trash(sheet: Sheet) -> None:
    colour = tone("grey grey grey white glass blue green dark")
    wide, top = uniform(13, 19), uniform(8, 13)
    sheet = sheet.stretched(uniform(0.9, 1.25))
    narrow, depth = wide - choice((0, 2, 3, 5)), choice((0, 0, 3, 4, 6))
    sheet.part(colour).shape(
        (24 - wide, top), (24 + wide, top), *arc(24, 43, narrow, depth * 0.7, 0, 180)
    )
    face = choice(("ribs", "ribs", "mesh", "ring", "ring", "plain"))
    if face == "ring":
        ring = sheet.mark("green green blue dark white").at(24, 30, uniform(0.35, 0.48))
        for turn in (0, 120, 240):
            ring.at(turn=turn).arrow(arc(24, 24, 17, 17, 0, 110), 8, 9)
    elif face != "plain":
        sheet.mark(colour * uniform(0.4, 0.8))
        for share in np.linspace(-0.55, 0.55, randint(2, 4) + 2 * (face == "mesh")):
            sheet.line([(24 + wide * share, top + 8), (24 + narrow * share, 40)], uniform(2, 2.6))
        for row in range(20, 42, 5) if face == "mesh" else ():
            sheet.line([(24 - narrow, row), (24 + narrow, row)], 1.5)
    if depth and maybe(0.65):
        sheet.part(colour).oval(24, top, wide + 1, depth + 1)
        sheet.mark(colour * uniform(0.15, 0.7)).oval(24, top, wide - 2, depth - 1)
        if maybe(0.25):
            sheet.part("white").oval(20, top - 3, 6, 5).oval(29, top - 2, 5, 4)
        return
    lid = sheet.at(24, 22, turn=uniform(-22, 22)) if maybe(0.15) else sheet
    lid.part(colour).box(22 - wide, top - uniform(2, 5), 26 + wide, top + 2, depth + 1)
    if maybe(0.75):
        lid.box(uniform(17, 20), top - 8, uniform(28, 31), top, 2)


def shredder(sheet: Sheet) -> None:
    left, top, foot = uniform(9, 13), uniform(14, 20), uniform(26, 33)
    sheet.part("white").box(left, 1, 48 - left, top + 2).mark("grey dark")
    for strip in np.linspace(left, 45 - left, randint(4, 6)):
        sheet.box(strip, foot, strip + 3, uniform(41, 48))
    sheet.part("grey blue dark").box(2, top, 46, foot, 3)


def lifebuoy(sheet: Sheet) -> None:
    sheet, hole, half = sheet.at(turn=choice((45, 45, 0))), uniform(8, 13), uniform(14, 23)
    if maybe(0.3):
        sheet.mark("grey brown").line([(24, -3), (51, 24), (24, 51), (-3, 24), (24, -3)], 2)
    sheet.part("white").oval(24, 24, 22).without().oval(24, 24, hole)
    sheet.mark("red red red yellow blue")
    for turn in (0, 90, 180, 270):
        ends = turn - half, turn + half
        sheet.shape(*arc(24, 24, 22, 22, *ends), *arc(24, 24, hole, hole, *ends[::-1]))


def lens(sheet: Sheet, bars: int = 0) -> None:
    """With a minus or a plus, for one or two bars."""
    radius, rim = uniform(12, 20), uniform(2, 5)
    if maybe(0.1):
        page(sheet.at(21, 23, 0.95))
        sheet = sheet.at(uniform(26, 30), uniform(26, 30), uniform(0.7, 0.85))
    handle, half = sheet.at(19, 19, turn=uniform(35, 55)), uniform(2.2, 4.5)
    handle.part("dark dark brown yellow grey blue").box(23 + radius, 22, 50, 26)
    handle.box(24 + radius + uniform(0, 4), 24 - half, uniform(54, 62), 24 + half, 3)
    if maybe(0.8):
        sheet.part("glass").oval(19, 19, radius - 0.5)
    sheet.part("grey dark blue yellow").oval(19, 19, radius)
    sheet.without().oval(19, 19, radius - rim)
    if bars and maybe(0.15):
        plus(sheet.part("green red blue dark").at(39, 9, 0.4), 11, bars)
    elif bars:
        plus(
            sheet.mark("dark dark blue red green").at(19, 19, (radius - rim) / 30),
            uniform(7, 12),
            bars,
        )
    elif maybe(0.1):
        sheet.mark("dark").letter(choice("Aa"), (19, 19 + radius / 2), 1.4 * radius, "")
    elif maybe(0.08):
        writing(sheet, 13, 13, 26, 27)
    elif maybe(0.3):  # A gleam is no minus.
        sheet.mark("white").shape(*arc(19, 19, radius - rim - 1, radius - rim - 1, 180, 360))


def binoculars(sheet: Sheet) -> None:
    colour, inner, waist = tone("dark dark blue grey"), uniform(18, 21), uniform(18, 26)
    sheet.part(colour).box(16, 15, 32, uniform(22, 28))
    has_lenses = maybe(0.4)
    for side in (sheet, sheet.mirrored()):
        side.part(colour).box(11, 4, inner, 14, 1)
        side.shape((8, 11), (inner + 1, 11), (inner, 42), (2, 42), (3, waist + 4))
        if has_lenses:
            side.part("glass").oval(11, 38, 8, 6)


def pencil(sheet: Sheet) -> None:
    sheet, half, neck = sheet.at(turn=uniform(-55, -38)), uniform(3.5, 7), uniform(6, 10)
    sheet.part("yellow white").shape((-4, 24), (neck, 24 - half), (neck, 24 + half))
    sheet.mark("dark").shape((-4, 24), (1, 22), (1, 26))
    sheet.part(colour := tone("yellow yellow yellow blue red green dark"))
    sheet.box(neck, 24 - half, 44, 24 + half)
    if maybe():
        sheet.mark(colour * 0.7).line([(neck, 25), (44, 25)], 2)
    sheet.part("red grey dark").box(43, 24 - half, 51, 24 + half, 2)


def edit(sheet: Sheet) -> None:
    ground = choice(("none", "page", "page", "lines"))
    if ground == "page":
        page(sheet.at(21, 24), lines=0.7)
    elif ground == "lines":
        writing(sheet, 2, uniform(6, 28), uniform(28, 44), 44)
    pencil(
        sheet if ground == "none" else sheet.at(uniform(28, 33), uniform(18, 28), uniform(0.7, 0.9))
    )


def gear(sheet: Sheet) -> None:
    teeth, root, hole = choice((6, 6, 7, 8, 8, 8, 9, 10, 12, 14)), uniform(15, 19), uniform(4, 12)
    half, taper, colour = (
        55 / teeth * uniform(0.5, 0.7),
        uniform(0.5, 1),
        tone("grey grey dark blue yellow"),
    )
    sheet.part(colour).oval(24, 24, root)
    for turn in np.arange(teeth) * 360 / teeth + choice((0, 180 / teeth)):
        tooth = (24 - half, 11), (24 - half * taper, 1), (24 + half * taper, 1), (24 + half, 11)
        sheet.at(turn=turn).shape(*tooth)
    sheet.without().oval(24, 24, hole)
    if hole > 8 and maybe(0.4):
        sheet.part(colour).oval(24, 24, hole - uniform(3, 5))


def wrench(sheet: Sheet) -> None:
    half, head = uniform(2.5, 4.5), uniform(8, 11)
    sheet.part("grey grey blue dark").box(-3, 24 - half, 42, 24 + half, 4).oval(42, 24, head)
    sheet.without().box(41, 24 - head / 2.6, 56, 24 + head / 2.6, 2)


def settings(sheet: Sheet) -> None:
    manner = choice(("gear", "gear", "gear", "key", "gears", "wrench", "tools"))
    if manner == "gear":
        gear(sheet)
    elif manner == "key":
        sheet.part().box(2, 2, 46, 46, choice((4, 22)))
        gear(sheet.at(zoom=uniform(0.55, 0.8)))
    elif manner == "gears":
        gear(sheet.at(17, 18, 0.72))
        gear(sheet.at(35, 35, uniform(0.45, 0.65)))
    else:
        if manner == "tools":
            driver = sheet.at(turn=45).part("grey").box(-3, 22.5, 30, 25.5)
            driver.part("red yellow blue").box(29, 19, 52, 29, 4)
        wrench(sheet.at(turn=-45))


def house(sheet: Sheet) -> None:
    eaves, left, roof = uniform(20, 27), uniform(6, 11), tone("red red blue brown dark grey")
    wall = tone("white white yellow grey blue")
    if has_side := maybe(0.25):
        sheet.part(wall * 0.8).shape((30, eaves), (47, eaves - 4), (47, 39), (30, 44))
        sheet.part(roof).shape((17, 7), (35, 4), (50, eaves - 2), (33, eaves + 3))
    elif maybe():
        sheet.part(choice((roof, wall))).box(32, 5, 38, 20)
    sheet = sheet.at(18, 26, 0.85) if has_side else sheet
    sheet.part(wall).shape((24, 5), (48 - left, eaves), (48 - left, 45), (left, 45), (left, eaves))
    gable = [(1, eaves + 2), (24, 4), (47, eaves + 2)]
    if maybe(0.3):
        sheet.part(roof).shape(*gable)
    else:
        sheet.part(roof).line(gable, uniform(3, 7))
    door = choice((19, 19, 13, 26))
    sheet.mark("brown dark red blue").box(door, uniform(28, 33), door + 9.5, 45)
    if door != 19:
        sheet.mark("blue glass dark").box(40 - door, 28, 47 - door, 35)


def envelope(sheet: Sheet) -> None:
    top, point, colour = uniform(6, 11), uniform(24, 32), tone("white white white yellow glass")
    sheet.part(colour).box(1, top, 47, 48 - top, uniform(0, 3))
    sheet.mark(colour * uniform(0.3, 0.75)).line([(2, top + 1), (24, point), (46, top + 1)], 2.4)
    for side in (sheet, sheet.mirrored()) if maybe(0.6) else ():
        side.line([(2, 47 - top), (18, point - 4)], 2)
    if maybe(0.3):
        badge(sheet)


def paper_clip(sheet: Sheet) -> None:
    outer, inner = uniform(8, 11), uniform(2.5, 4.5)
    middle, across = 24 - (outer - inner) / 2, (outer + inner) / 2
    wire = [(24 + outer, uniform(8, 20)), *arc(24, 38, outer, outer, 0, 180)]
    wire += [*arc(middle, 7, across, across, 180, 360), *arc(24, 33, inner, inner, 0, 180)]
    sheet = sheet.at(turn=choice((0, 180, 45, 45, 45, 225, 35, 90)))
    sheet.mark("grey dark dark blue").line([*wire, (24 - inner, uniform(10, 18))], uniform(2, 4))


def funnel(sheet: Sheet) -> None:
    top, waist, half = uniform(4, 9), uniform(22, 30), uniform(2.5, 6)
    colour, rim = tone("grey grey blue glass yellow dark"), choice((0, 0, 5))
    side = [(3, top), (3, top + rim), (24 - half, waist)]
    foot = (24 - half, 46 - choice((0, 5))), (24 + half, 46 - choice((0, 5)))
    sheet.part(colour).shape(*side, *foot, *((48 - x, y) for x, y in side[::-1]))
    if maybe(0.4):
        sheet.part(colour * uniform(0.6, 1)).oval(24, top, 21, uniform(3, 5))


def grid(sheet: Sheet, top: float, left: float, columns: int, rows: int, gap: float) -> None:
    """In the current part."""
    width, height = (48 - 2 * left + gap) / columns, (43 - top + gap) / rows
    for column, row in np.ndindex(columns, rows):
        x, y = left + column * width, top + row * height
        sheet.box(x, y, x + width - gap, y + height - gap)


def calendar(sheet: Sheet) -> None:
    sheet.part("white").box(3, 6, 45, 46, 2).part("red red blue green").box(3, 6, 45, 16, 2)
    if maybe(0.6):
        sheet.mark("dark dark red").letter(str(randint(1, 31)), (24, 40), 25)
    else:
        grid(sheet.mark(), 20, 8, randint(3, 5), 3, 3)
    sheet.part("grey dark").box(11, 1, 15, 10, 2).box(33, 1, 37, 10, 2)
