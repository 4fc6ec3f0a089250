"""Things of no common meaning, drawn as `things` are, so that the manner alone names nothing."""

from random import choice, randint, uniform

from training.icons.sheet import Sheet, arc, curve, maybe, tone
from training.icons.signs import ARROWS, girth, plus, window
from training.icons.things import floppy, grid, lens, page, pencil, printer, writing


def calculator(sheet: Sheet) -> None:
    left = uniform(3, 10)
    sheet.part(body := tone("grey dark dark blue")).box(left, 1, 48 - left, 47, 3)
    sheet.part("green glass white").box(left + 4, 5, 44 - left, uniform(12, 17))
    keys = sheet.mark("dark blue" if body.mean() > 150 else "white grey")
    grid(keys, 20, left + 4, randint(3, 4), randint(3, 4), uniform(2, 3))


def keyboard(sheet: Sheet) -> None:
    sheet.part(body := tone("grey white dark")).box(0, 19, 48, 47, 3)
    keys = sheet.mark("dark grey" if body.mean() > 150 else "white grey")
    grid(keys.at(24, 18), 29, 4, randint(5, 8), randint(2, 3), 2)
    sheet.box(12, 40, 36, 43)


def table(sheet: Sheet) -> None:
    window(sheet)
    grid(sheet.mark("grey glass blue"), 12, 4, randint(2, 4), randint(3, 5), 2)
    if maybe():
        row = uniform(12, 34)
        choice((sheet, sheet.at(turn=90))).mark("red green yellow blue").box(2, row, 46, row + 8)


def battery(sheet: Sheet) -> None:
    sheet, half = sheet.at(turn=choice((0, 0, 90))), uniform(10, 16)
    sheet.part("grey dark").box(19, 1, 29, 8, 1)
    sheet.part("grey dark white").box(24 - half, 6, 24 + half, 47, uniform(1, 5))
    sheet.mark("green green yellow blue").box(27 - half, uniform(9, 28), 21 + half, 43)
    if maybe(0.4):
        sheet.mark("white dark").shape((27, 14), (17, 28), (23, 28), (21, 39), (31, 24), (25, 24))


def disc(sheet: Sheet) -> None:
    sheet.part("grey glass white yellow").oval(24, 24, 22).without().oval(24, 24, 3)
    for side in (0, 180):
        sheet.mark("white glass green").shape((24, 24), *arc(24, 24, 21, 21, side + 30, side + 60))
    sheet.part("grey white").oval(24, 24, uniform(6, 8)).without().oval(24, 24, 3)


def mouse(sheet: Sheet) -> None:
    sheet, half = sheet.at(turn=choice((0, 0, 30, -30))), uniform(11, 15)
    sheet.part("white grey dark").box(24 - half, 3, 24 + half, 46, uniform(9, 14))
    sheet.mark("grey dark").box(22.5, 8, 25.5, 16, 2)
    if maybe():
        sheet.line([(24 - half, 20), (24 + half, 20)], 2)


def monitor(sheet: Sheet) -> None:
    frame, rim = tone("grey dark"), uniform(2, 5)
    if has_foot := maybe(0.6):
        sheet.part(frame).box(20, 34, 28, 44).box(12, 42, 36, 46, 2)
    sheet.part(frame).box(1, 4, 47, foot := 37 if has_foot else 44, 2)
    sheet.part("dark blue" if has_foot else "dark").box(1 + rim, 4 + rim, 47 - rim, foot - rim)
    if not has_foot:
        sheet.mark("white green").line([(10, 13), (17, 19), (10, 25)], 3).box(20, 25, 30, 28)


def chart(sheet: Sheet) -> None:
    if maybe(0.35):
        cuts = sorted(uniform(0, 360) for _ in range(3))
        for start, end in zip(cuts, [*cuts[1:], cuts[0] + 360], strict=True):
            sheet.part().shape((24, 24), *arc(24, 24, 21, 21, start, end))
        return
    for left in (5, 19, 33):
        sheet.part().box(left, uniform(3, 32), left + 10, 44)


def book(sheet: Sheet) -> None:
    if maybe():
        sheet.part().box(7, 2, 41, 46, 3).part("white").box(11, 38, 41, 43)
        sheet.mark("white yellow").box(16, 10, 35, uniform(13, 20))
        return
    for side in (sheet, sheet.mirrored()):
        top, foot = curve((2, 8), (14, 3), (24, 10)), curve((24, 43), (14, 36), (2, 40))
        side.part("white").shape(*top, *foot)
        writing(side, 6, 14, 20, 35)


def shield(sheet: Sheet) -> None:
    edge = [(24, 2), (6, 8), *curve((6, 20), (6, 38), (24, 47))]
    sheet.part().shape(*edge).mirrored().shape(*edge)
    if maybe():
        sheet.mark("white yellow").at(zoom=0.7).shape(*edge)


def brush(sheet: Sheet) -> None:
    sheet, half = sheet.at(turn=choice((0, 45, 45, -45))), uniform(7, 15)
    sheet.part("brown red blue dark").box(21, -3, 27, 24, 3)
    sheet.part("yellow brown").shape(
        (24 - half, 26), (24 + half, 26), (27 + half, 48), (21 - half, 48)
    )
    sheet.part("grey red").box(24 - half, 21, 24 + half, 28, 2)


def cylinder(sheet: Sheet) -> None:
    colour, half = tone("yellow grey blue"), uniform(14, 19)
    for top in (29, 19, 9):
        sheet.part(colour).box(24 - half, top, 24 + half, top + 10).oval(24, top + 10, half, 6)
        sheet.part(colour).oval(24, top, half, 6)


def document(sheet: Sheet) -> None:
    """A page that shows what it holds, or has a picture beside it, is a command of its own."""
    page(sheet, lines=0)
    x, y = choice(((24, 27), (24, 27), (34, 35), (14, 35)))
    choice((chart, table, cylinder, shield, disc, brush, shapes))(sheet.at(x, y, uniform(0.5, 0.6)))


def variant(sheet: Sheet) -> None:
    """What stands beside a common command and must not be taken for it."""
    command = choice(("save all", "preview", "replace", "export", "discard", "indent", "font"))
    corner = sheet.at(choice((14, 34, 34)), 34, uniform(0.5, 0.7))
    if command == "save all":
        for middle in (18, 30):
            floppy(sheet.at(middle, middle, 0.72))
    elif command == "preview":
        printer(sheet)
        lens(corner)
    elif command == "replace":
        lens(sheet)
        pencil(corner.at(zoom=1.3))
    elif command == "export":
        page(sheet)
        arrow = choice((corner, sheet.at(24, 26, 0.5)))
        arrow.at(turn=choice((0, 90, 180, 270))).part(ARROWS).arrow([(2, 24), (46, 24)], *girth())
    elif command == "discard":
        page(sheet)
        plus(corner.part("red red dark").at(turn=45))
    elif command == "indent":
        writing(sheet, 22, 16, 45, 36)
        sheet.box(3, 5, 45, 8).box(3, 40, 45, 43)
        sheet.at(10, 24, 0.4, choice((0, 180))).part(ARROWS).arrow([(2, 24), (46, 24)], *girth())
    else:
        sheet.mark("dark").letter(text := choice(("A", "A", "S", "ab")), (24, 35), 40)
        top, foot = (38, uniform(44, 47)) if text == "A" else (21, 24)
        sheet.mark("red yellow blue" if text == "A" else "dark").box(5, top, 43, foot)


def symbol(sheet: Sheet) -> None:
    text = choice((*"%%$€£Σπ¶§#@&=T", "fx", "ab", "Aa", ".0", "1:1", "</>", "{}", "x²"))
    sheet.part("dark dark blue grey yellow").letter(text, (24, 38), 40, choice(("", ":bold")))


def control(sheet: Sheet) -> None:
    """As in the palette of a form designer or a drawing program."""
    top = choice((4, 4, 10, 15))
    sheet.part("white white grey glass").box(2, top, 46, 48 - top, choice((0, 0, 3)))
    if top == 4:
        sheet.mark("dark green blue").line([(11, 24), (20, 34), choice(((37, 13), (47, 3)))], 5)
    elif maybe():
        sheet.mark().box(8, 22, 26, 26).shape((32, 21), (42, 21), (37, 28))


def shapes(sheet: Sheet) -> None:
    for _ in range(randint(3, 5)):
        some = sheet.at(uniform(10, 38), uniform(10, 38), uniform(0.3, 0.6), choice((0, 0, 45, 90)))
        if maybe(0.3):
            some.part().shape((24, 2), (46, 42), (2, 42))
        else:
            some.part().box(2, uniform(2, 18), 46, 46, choice((0, 4, 22)))
