"""How many icons get the right name, in whole themes that the network has never seen."""

import io
import subprocess
from collections import Counter
from pathlib import Path

import numpy as np
import resvg_py
from harness import figure
from PIL import Image

from polysight.model.deadline import Deadline
from polysight.model.frames import Frame
from polysight.model.geometry import Rect
from polysight.model.reading import Scene, View
from polysight.model.windows import WindowInfo
from polysight.sources.pixels.icons import name_icons
from polysight.sources.pixels.ocr import OcrReader

CACHE = Path(__file__).parents[1] / ".cache/icon-themes"
NAMED = "adwaita breeze oxygen gnome elementary-xfce faenza mate lxde numix deepin faba obsidian"
PACKAGES = [f"{name}-icon-theme" for name in f"{NAMED} paper papirus suru".split()]
PACKAGES += ["mint-y-icons", "yaru-theme-icon"]
THEMES = {
    "Adwaita, symbolic": "Adwaita/scalable/*/{name}-symbolic.svg",
    "Breeze": "breeze/*/{size}/{name}.svg",
    "Oxygen": "oxygen/base/{size}x{size}/*/{name}.png",
    "GNOME 2": "gnome/{size}x{size}/*/{name}.png",
    "elementary": "elementary-xfce/*/{size}/{name}.png",
}
# The mistakes on those were studied. These played no part in making the network.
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


def themes():
    if not CACHE.exists():  # Unpacked, not installed, which would change how apps look.
        (partial := CACHE.with_suffix(".part")).mkdir(parents=True, exist_ok=True)
        subprocess.run(["apt-get", "-qq", "download", *PACKAGES], cwd=partial, check=True)
        for package in partial.glob("*.deb"):
            subprocess.run(["dpkg", "-x", package, partial], check=True)
        partial.rename(CACHE)
    return CACHE / "usr/share/icons"


def toolbar(pattern, names, size):
    """The icons that the theme has, side by side, and the box of each."""
    strip, boxes = Image.new("RGBA", (48 * len(names), 48), "#efefef"), {}
    for place, name in enumerate(names):
        files = [
            file for file in themes().glob(pattern.format(name=name, size=size)) if file.exists()
        ]
        if not files:
            continue
        source = file = min(files)
        if file.suffix == ".svg":
            png = resvg_py.svg_to_bytes(svg_path=str(file), width=size, skip_system_fonts=True)
            source = io.BytesIO(bytes(png))
        icon = Image.open(source).convert("RGBA")
        strip.alpha_composite(icon, (48 * place + 8, 8))
        boxes[name] = Rect(48 * place + 8, 8, *icon.size)
    return np.asarray(strip.convert("RGB")), boxes


def words_in(pixels):
    area = Rect(0, 0, *pixels.shape[1::-1])
    window = WindowInfo(1, "Icons", 1, "bench", area, area)
    scene = Scene([window], Deadline(600), views=[View(window, Frame(pixels, area), [area])])
    return OcrReader().read(scene).detections


def main():
    score(THEMES, "Icons of held-out themes")
    score(FURTHER, "Icons of further themes, which played no part in making the network")


def score(patterns, title):
    meant = dict(pair.replace("_", " ").split("=") for pair in COMMON.split())
    total, mistakes = Counter(), Counter()
    print(f"\n{title}, at 16, 22 and 32 pixels")
    for theme, pattern in patterns.items():
        tally = Counter()
        for size in (16, 22, 32):
            pixels, boxes = toolbar(pattern, [*meant, *UNCOMMON.split()], size)
            for name, got in zip(boxes, name_icons(pixels, list(boxes.values())), strict=True):
                if name not in meant:
                    tally.update(uncommon=1, invented=got is not None)
                    continue
                right = got is not None and got.name == meant[name]
                tally.update(common=1, right=right, wrong=got is not None and not right)
                if got and got.confidence >= 0.9:
                    tally.update(sure=1, sure_and_right=right)
                if got and not right:
                    mistakes[f"{meant[name]} as {got.name}"] += 1
            tally.update(read=len({word.bounds.x // 48 for word in words_in(pixels)}))
        report(theme, tally)
        total += tally
    report("all (target: 80% right)", total)
    figure("right at a confidence from 0.9", f"{total['sure_and_right'] / total['sure']:.0%}")
    figure("commonest mistakes", ", ".join(name for name, _ in mistakes.most_common(8)))


def report(title, tally):
    common, uncommon = tally["common"], tally["uncommon"]
    figure(
        title,
        f"of {common} common, {tally['right'] / common:.1%} right and "
        f"{tally['wrong'] / common:.0%} wrong; of {uncommon} others, "
        f"{tally['invented'] / uncommon:.0%} named; "
        f"{tally['read'] / (common + uncommon):.0%} read as text",
    )


if __name__ == "__main__":
    main()
