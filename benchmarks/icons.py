"""How many icons get the right name, in themes and programs that were not trained on."""

import io
import re
import subprocess
from collections import Counter
from functools import partial
from pathlib import Path

import _toolbars
import numpy as np
import resvg_py
from _sight_reader import controls_in, scene_of
from harness import figure
from PIL import Image

from polysight.model.detections import PixelRole
from polysight.model.geometry import Rect
from polysight.sources.pixels.icons import name_icons
from polysight.sources.pixels.ocr import OcrReader

CACHE = Path(__file__).parents[1] / ".cache/held-out-icons"
ROW = 40
NAMED = "adwaita breeze oxygen gnome elementary-xfce faenza mate lxde numix deepin faba obsidian"
PACKAGES = [f"{name}-icon-theme" for name in f"{NAMED} paper papirus suru".split()]
OTHER_PACKAGES = """
mint-y-icons yaru-theme-icon labelme qtbase5-examples prusa-slicer calibre treeline jets3t jxplorer
lmms-common mcu8051ide nixnote2 qstopmotion scribus-data spyder-common tkgate-data tupi-data
xfe-themes
"""
PACKAGES += OTHER_PACKAGES.split()
THEMES = {
    "Adwaita, symbolic": "Adwaita/scalable/*/{name}-symbolic.svg",
    "Breeze": "breeze/*/{size}/{name}.svg",
    "Oxygen": "oxygen/base/{size}x{size}/*/{name}.png",
    "GNOME 2": "gnome/{size}x{size}/*/{name}.png",
    "elementary": "elementary-xfce/*/{size}/{name}.png",
}
FURTHER = {
    "Faenza": "Faenza/*/{size}/{name}.png",
    "MATE": "mate/{size}x{size}/*/{name}.png",
    "nuoveXT 2": "nuoveXT2/{size}x{size}/*/{name}.png",
    "Numix": "Numix/{size}/*/{name}.svg",
    "Deepin": "bloom/*/{size}/{name}.svg",
    "Faba": "Faba/{size}x{size}/*/{name}.svg",
    "Mint-Y": "Mint-Y/*/{size}/{name}.svg",
    "Obsidian": "Obsidian/*/{size}/{name}.png",
    "Paper": "Paper/{size}x{size}/*/{name}.png",
    "Papirus": "Papirus/{size}x{size}/*/{name}.svg",
    "Yaru": "Yaru/{size}x{size}/*/{name}.png",
    "Suru": "suru/*/scalable/{name}.svg",
}
# These played no part in making the network. Programs that ship one of the themes above, or a set
# of the training, are left out.
PROGRAMS = {
    "Labelme": "lib/python3/dist-packages/labelme/icons",
    "Qt's editor for macOS": "lib/*/qt5/examples/widgets/richtext/textedit/images/mac",
    "Qt's editor for Windows": "lib/*/qt5/examples/widgets/richtext/textedit/images/win",
    "PrusaSlicer": "share/PrusaSlicer/icons",
    "calibre": "share/calibre/images",
    "TreeLine": "share/icons/treeline/toolbar/32x32",
    "JetS3t": "share/jets3t/resources/images/nuvola/16x16/actions",
    "JXplorer": "share/jxplorer/images",
    "LMMS": "share/lmms/themes/classic",
    "MCU 8051 IDE": "share/mcu8051ide/icons/22x22",
    "NixNote": "share/nixnote2/images",
    "qStopMotion": "share/qstopmotion/graphics/icons",
    "Scribus": "share/scribus/icons/1_5_1/22",
    "Spyder": "share/spyder/images/actions",
    "TkGate": "share/tkgate/images",
    "TupiTube": "share/tupi/themes/default/icons",
    "Xfe": "share/xfe/icons/default-theme",
    "Xfe for KDE": "share/xfe/icons/kde-theme",
}
# What a program's file is called, less a first word such as "edit".
OWN = """
save=Save open=Open new=New print=Print cut=Cut copy=Copy paste=Paste undo=Undo redo=Redo
find=Search search=Search zoomin=Zoom_In zoomout=Zoom_Out refresh=Refresh reload=Refresh home=Home
bold=Bold italic=Italic underline=Underline delete=Delete help=Help back=Back forward=Forward
play=Play pause=Pause add=Add close=Close filter=Filter edit=Edit
"""
# What the tree calls a toolbar's button.
BUTTONS = """
New=New Open=Open Save=Save Print=Print Cut=Cut Copy=Copy Paste=Paste Undo=Undo Redo=Redo
Find=Search Search_for_Files=Search Close=Close Close_Tab=Close Home=Home Open_Parent=Up Back=Back
Forward=Forward Sort_Ascending=Sort Sort_Descending=Sort Bold=Bold Italic=Italic Underline=Underline
Left=Align_Left Left_Align=Align_Left Center=Center Right=Align_Right Right_Align=Align_Right
Fullscreen=Full_Screen
"""
# Themes draw these as one common meaning or another, so only another button's name is wrong.
VAGUE = "Menu|Revert|Execute|Save As|Find and Replace|Go to|Hyperlink|List|Print Preview"
# The freedesktop.org names of what toolbars most often hold, with the names that would be right.
COMMON = """
document-save=Save document-open=Open document-new=New document-print=Print folder-new=New_Folder
edit-cut=Cut edit-copy=Copy edit-paste=Paste edit-undo=Undo edit-redo=Redo edit-find=Search
edit-delete=Delete user-trash=Delete zoom-in=Zoom_In zoom-out=Zoom_Out window-close=Close
list-add=Add list-remove=Remove document-edit=Edit view-refresh=Refresh go-home=Home
go-previous=Back go-next=Forward go-up=Up go-down=Down go-first=First go-last=Last open-menu=Menu
dialog-warning=Warning dialog-question=Help emblem-system=Settings configure=Settings
mail-attachment=Attach mail-unread=Mail view-filter=Filter view-sort-ascending=Sort
media-playback-start=Play media-playback-pause=Pause media-playback-stop=Stop
format-text-bold=Bold format-text-italic=Italic format-text-underline=Underline
format-justify-left=Align_Left format-justify-center=Center format-justify-right=Align_Right
view-fullscreen=Full_Screen
"""
UNCOMMON = """
applications-games applications-science applications-graphics input-keyboard input-mouse
input-gaming drive-harddisk media-optical weather-snow weather-storm weather-clear battery
network-wireless accessories-calculator utilities-terminal face-smile audio-input-microphone
edit-clear object-flip-horizontal media-eject audio-x-generic security-high computer
"""


def unpacked():
    if not CACHE.exists():  # Not installed, which would change how apps look.
        (part := CACHE.with_suffix(".part")).mkdir(parents=True, exist_ok=True)
        subprocess.run(["apt-get", "-qq", "download", *PACKAGES], cwd=part, check=True)
        for package in part.glob("*.deb"):
            subprocess.run(["dpkg", "-x", package, part], check=True)
        part.rename(CACHE)
    return CACHE / "usr"


def meanings(pairs):
    return dict(pair.replace("_", " ").split("=") for pair in pairs.split())


def picture(file, size):
    if file.suffix == ".svg":
        png = resvg_py.svg_to_bytes(svg_path=str(file), width=size, skip_system_fonts=True)
        file = io.BytesIO(bytes(png))
    return Image.open(file).convert("RGBA")


def of_theme(pattern):
    """At 16, 22 and 32 pixels, each with its right name, or None where it should get none."""
    for size in (16, 22, 32):
        for name, meant in (meanings(COMMON) | dict.fromkeys(UNCOMMON.split())).items():
            files = unpacked().glob("share/icons/" + pattern.format(name=name, size=size))
            if file := min(filter(Path.exists, files), default=None):
                yield picture(file, size), meant


def of_program(folder):
    """At their own size, or at 24 pixels where that is above 32."""
    plain = partial(re.sub, "^(edit|document|file|tb|go|view|text|formattext)(?=.)", "")
    files = {
        plain(re.sub("[^a-z]", "", file.stem.lower())): file
        for file in sorted(unpacked().glob(f"{folder}/*"), reverse=True)
        if file.suffix in (".png", ".gif", ".svg") and file.exists()
    }
    for name, meant in meanings(OWN).items():
        if name in files:
            icon = picture(files[name], 24)
            if max(icon.size) > 32:
                icon.thumbnail((24, 24))
            yield icon, meant


def alone(icons_of, place):
    """For each icon: its right name, what it is taken for, and whether OCR reads it as text."""
    icons, meant = zip(*icons_of(place), strict=True)
    sheet = Image.new("RGBA", (48 * ROW, 48 * (len(icons) // ROW + 1)), "#efefef")
    boxes = [Rect(n % ROW * 48 + 8, n // ROW * 48 + 8, *icon.size) for n, icon in enumerate(icons)]
    for icon, box in zip(icons, boxes, strict=True):
        sheet.alpha_composite(icon, box[:2])
    pixels, words = np.asarray(sheet.convert("RGB")), OcrReader().read(scene_of(sheet)).detections
    for right, box in zip(meant, boxes, strict=True):
        (got,) = name_icons(pixels, [box])
        yield right, got and got.name, any(box.grown(4).holds(w.bounds.center) for w in words)


def in_toolbars(pattern):
    """The same, from the screenshot alone: the detector must first find each icon."""
    for path, buttons in _toolbars.capture(pattern.partition("/")[0], unpacked() / "share"):
        controls = [one for one in controls_in(Image.open(path)) if one.name and one.bounds]
        labels = [label.removesuffix("...") for label, _ in buttons]
        meant = list(map(meanings(BUTTONS).get, labels))
        for label, right, (_, box) in zip(labels, meant, buttons, strict=True):
            inside = [one for one in controls if Rect(*box).holds(one.bounds.center)]
            names = [one.name for one in inside if is_named_by_its_icon(one)]
            counted = [name for name in names if name in meant or not re.fullmatch(VAGUE, label)]
            yield right, next(iter(counted), None), len(inside) > len(names)


def is_named_by_its_icon(control):
    return any(d.role == PixelRole.ICON and d.name == control.name for d in control.detections)


def main():
    theme, program = partial(alone, of_theme), partial(alone, of_program)
    score("The main desktops' themes, whose mistakes were studied", THEMES, theme)
    score("Further themes, whose mistakes were studied too", FURTHER, theme)
    score("Programs' own icons, which played no part in making the network", PROGRAMS, program)
    score("Real toolbars, in the main desktops' themes", THEMES, in_toolbars)
    score("Real toolbars, in the further themes", FURTHER, in_toolbars)


def score(title, places, results_of):
    total, mistakes = Counter(), Counter()
    print(f"\n{title}")
    for name, place in places.items():
        tally = Counter()
        for right, got, is_read in results_of(place):
            tally.update(read=is_read)
            if not right:
                tally.update(uncommon=1, invented=bool(got))
                continue
            tally.update(common=1, right=got == right, wrong=got not in (None, right))
            if got not in (None, right):
                mistakes[f"{right} as {got}"] += 1
        report(name, tally)
        total += tally
    report("all (target: 80% right)", total)
    figure("commonest mistakes", ", ".join(name for name, _ in mistakes.most_common(8)))


def report(title, tally):
    common, uncommon = tally["common"], tally["uncommon"]
    others = f"of {uncommon} others, {tally['invented'] / uncommon:.0%} named; " if uncommon else ""
    figure(
        title,
        f"of {common} common, {tally['right'] / common:.1%} right and "
        f"{tally['wrong'] / common:.0%} wrong; {others}"
        f"{tally['read'] / (common + uncommon):.0%} read as text",
    )


if __name__ == "__main__":
    main()
