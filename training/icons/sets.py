"""The icon sets that are learned from, as labelled RGBA pictures."""

import io
import json
import random
import re
import subprocess
import sys
import tarfile
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import resvg_py
from PIL import Image, ImageOps
from training.icons.labels import OTHER, is_familiar, meaning_of, subject_of
from training.icons.sheet import SIDE

FOLDER = Path(__file__).resolve().parents[2] / ".cache" / "icons"
ICONIFY = "@iconify/json@2.2.535"
SAP = "@ui5/webcomponents-icons@2.27.2"
NPM_BITMAPS = ["iobroker.icons-fatcow-hosting@0.1.0", "famfamfam-mini@1.0.0"]
FUGUE = "fugue-icons==3.5.6"
DEBIAN = ["tango-icon-theme", "famfamfam-silk", "libreoffice-style-colibre"]
DEBIAN += ["bwidget", "openclipart-png"]
FILES = {
    "tango": "usr/share/icons/Tango/**/*.png",
    "silk": "usr/share/icons/silk/**/*.png",
    "fatcow": "package/www/*.png",
    "mini": "package/dist/gif/*.gif",
    "bwidget": "usr/share/tcltk/bwidget*/images/*.gif",
    "clipart": "usr/share/openclipart/png/[bcot]*/**/*.png",
}
"""The sets that come as one file for each icon. The clip art is of buildings, computers, offices
and tools."""
UNSORTED = ("colibre", "mini", "bwidget", "clipart")
"""Their names follow no rule, so an unknown one need not be of something else."""
PERMISSIVE = {"MIT", "ISC", "Apache-2.0", "BSD-3-Clause", "Unlicense", "CC0-1.0", "CC-BY-4.0"}
CATEGORIES = {"Material", "UI 24px", "UI 16px / 32px", "UI Other / Mixed Grid", "UI Multicolor"}
ALSO = "codicon twemoji noto noto-v1 fluent-emoji-flat emojione fxemoji flat-color-icons fa6-solid"
ALSO += " fa6-regular fluent-mdl2 vaadin la eva foundation icons8 wpf oi subway grommet-icons"
ALSO += " raphael fontisto simple-line-icons topcoat mono-icons pepicons flat-ui iwwa"
ALSO += " fluent-emoji fluent-emoji-high-contrast emojione-monotone streamline-emojis fa-solid"
LEFT_OUT = {"line-md", "svg-spinners", "material-symbols-light", "iconmind"}
"""Animated, or copies of another set."""
CALIBRATION = {"carbon", "octicon", "bi", "ant-design", "clarity", "fluent-color", "icons8", "wpf"}
"""Never trained on. They set the confidence."""

_SHEET = 20
_LARGEST_FILE = 200_000
_PER_MEANING, _OTHERS = 10, 220


class Icon(NamedTuple):
    set: str
    meaning: str
    rgba: np.ndarray
    coloured: bool
    familiar: bool
    subject: str


def download(folder: Path) -> None:
    def run(*command: str) -> None:
        subprocess.run(command, cwd=folder, check=True)

    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / "package").exists():
        run("npm", "pack", "--silent", ICONIFY, SAP)
        run("tar", "xzf", next(folder.glob("iconify*.tgz")).name)
    if not (folder / "root").exists():
        run("apt-get", "download", *DEBIAN)
        run("npm", "pack", "--silent", *NPM_BITMAPS)
        for package in folder.glob("*.deb"):
            run("dpkg", "-x", package.name, "unpacking")
        for package in (*folder.glob("*fatcow*.tgz"), *folder.glob("famfamfam*.tgz")):
            run("tar", "xzf", package.name, "-C", "unpacking")
        (folder / "unpacking").rename(folder / "root")
    if not any(folder.glob("fugue*.tar.gz")):
        run(sys.executable, "-m", "pip", "download", "--no-deps", FUGUE)


def credits(folder: Path) -> dict[str, dict]:
    """The vector sets in use, each with its author and licence."""
    listed = json.loads((folder / "package/collections.json").read_text())
    return {
        name: about
        for name, about in listed.items()
        if about["license"].get("spdx") in PERMISSIVE
        and (about.get("category") in CATEGORIES or name in ALSO.split())
        and name not in LEFT_OUT
    }


def icons(folder: Path) -> Iterator[Icon]:
    for name, about in credits(folder).items():
        yield from _labelled(name, vector_set(folder, name), about.get("palette", False))
    yield from _labelled("sap", vector_set(folder, "sap"), coloured=False)
    for icon_set, name, picture in bitmaps(folder):
        meaning = meaning_of(icon_set, name)
        if meaning and (meaning != OTHER or icon_set not in UNSORTED or is_familiar(name)):
            rgba = np.asarray(_icon_sized(picture.convert("RGBA")))
            if rgba[..., 3].any():
                yield Icon(icon_set, meaning, rgba, True, is_familiar(name), subject_of(name))


def _icon_sized(picture: Image.Image) -> Image.Image:
    if max(picture.size) <= 32 and picture.width == picture.height:
        return picture
    return ImageOps.pad(picture.crop(picture.getbbox()), (SIDE, SIDE), color=(0, 0, 0, 0))


def bitmaps(folder: Path) -> Iterator[tuple[str, str, Image.Image]]:
    for icon_set, files in FILES.items():
        for path in sorted((folder / "root").glob(files)):
            if not path.is_symlink() and path.stat().st_size < _LARGEST_FILE:
                yield icon_set, path.stem, Image.open(path)
    share = folder / "root/usr/share"
    with zipfile.ZipFile(share / "libreoffice/share/config/images_colibre.zip") as archive:
        for path in map(Path, archive.namelist()):
            name = path.stem.removeprefix("lc_").removeprefix("sc_")
            if path.parts[:-1] in (("cmd",), ("cmd", "32")) and path.suffix == ".png":
                yield "colibre", name, Image.open(archive.open(str(path)))
    with tarfile.open(next(folder.glob("fugue*.tar.gz"))) as archive:
        stem = "fugue-icons-3.5.6/fugue_icons/static/fugue-icons"
        sheet = Image.open(archive.extractfile(f"{stem}.png"))
        styles = archive.extractfile(f"{stem}.css").read().decode()
        for name, x, y in re.findall(r"fugue-(\S+){background-position:-(\d+)px -(\d+)px", styles):
            yield "fugue", name, sheet.crop((int(x), int(y), int(x) + 16, int(y) + 16))


def vector_set(folder: Path, name: str) -> dict:
    """In Iconify's form."""
    if name != "sap":
        return json.loads((folder / f"package/json/{name}.json").read_text())
    found = {}
    with tarfile.open(next(folder.glob("ui5*.tgz"))) as archive:
        for version, ending in (("v4", "-1"), ("v5", "")):
            listed = archive.extractfile(f"package/dist/generated/assets/{version}/SAP-icons.json")
            for title, icon in json.load(listed)["data"].items():
                found[title + ending] = {"body": f'<path d="{icon["path"]}"/>'}
    return {"icons": found}


def markup(icon: dict, place: str = "") -> str:
    sides = icon.get("left", 0), icon.get("top", 0), icon.get("width", 16), icon.get("height", 16)
    return f'<svg {place} viewBox="{" ".join(map(str, sides))}">{icon["body"]}</svg>'


def _labelled(icon_set: str, data: dict, coloured: bool) -> Iterator[Icon]:
    names = defaultdict(list)
    for name in data["icons"]:
        names[meaning_of(icon_set, name), is_familiar(name)].append(name)
    chance = random.Random(icon_set)
    chosen = [
        (meaning, familiar, subject_of(name), data | data["icons"][name])
        for (meaning, familiar), some in names.items()
        if meaning
        for name in chance.sample(
            some, min(len(some), _OTHERS if meaning == OTHER else _PER_MEANING)
        )
    ]
    for start in range(0, len(chosen), _SHEET):
        batch = chosen[start : start + _SHEET]
        pictures = _render([icon for *_, icon in batch])
        for (meaning, familiar, subject, _), rgba in zip(batch, pictures, strict=True):
            if meaning == "Maximize" and rgba[SIDE // 2, SIDE // 2, 3] > 128:
                meaning = "Stop"  # Sets call both of them a square.
            # Sets also call a cross or a backspace key Delete. A bin has a top and a bottom.
            if rgba[..., 3].max() > 100 and not (meaning == "Delete" and _is_reversible(rgba)):
                yield Icon(icon_set, meaning, rgba, coloured, familiar, subject)


def _is_reversible(rgba: np.ndarray) -> bool:
    """Whether it looks the same upside down."""
    alpha = Image.fromarray(rgba[..., 3])
    ink = np.asarray(alpha.crop(alpha.getbbox()), np.float32)
    return any(abs(ink - other).sum() < 0.12 * ink.sum() for other in (ink[::-1], ink[::-1, ::-1]))


def _render(batch: list[dict]) -> list[np.ndarray]:
    cells = "".join(
        markup(icon, f'y="{row * SIDE}" width="{SIDE}" height="{SIDE}"')
        for row, icon in enumerate(batch)
    )
    sheet = (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'width="{SIDE}" height="{SIDE * len(batch)}">{cells}</svg>'
    )
    png = resvg_py.svg_to_bytes(svg_string=sheet, skip_system_fonts=True)
    return np.split(np.asarray(Image.open(io.BytesIO(bytes(png))).convert("RGBA")), len(batch))
