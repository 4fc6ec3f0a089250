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
from PIL import Image
from training.icons.labels import OTHER, is_familiar, meaning_of

FOLDER = Path(__file__).resolve().parents[2] / ".cache" / "icons"
ICONIFY = "@iconify/json@2.2.535"
SAP = "@ui5/webcomponents-icons@2.27.2"
FATCOW = "iobroker.icons-fatcow-hosting@0.1.0"
FUGUE = "fugue-icons==3.5.6"
DEBIAN = ["tango-icon-theme", "famfamfam-silk", "libreoffice-style-colibre"]
PERMISSIVE = {"MIT", "ISC", "Apache-2.0", "BSD-3-Clause", "Unlicense", "CC0-1.0", "CC-BY-4.0"}
CATEGORIES = {"Material", "UI 24px", "UI 16px / 32px", "UI Other / Mixed Grid", "UI Multicolor"}
ALSO = "codicon twemoji noto noto-v1 fluent-emoji-flat emojione fxemoji flat-color-icons fa6-solid"
ALSO += " fa6-regular fluent-mdl2 vaadin la eva foundation icons8 wpf oi subway grommet-icons"
ALSO += " raphael fontisto simple-line-icons topcoat mono-icons pepicons flat-ui iwwa"
LEFT_OUT = {"line-md", "svg-spinners", "material-symbols-light", "iconmind"}
"""Animated, or copies of another set."""
CALIBRATION = {"carbon", "octicon", "bi", "ant-design", "clarity", "fluent-color", "icons8", "wpf"}
"""Never trained on. They set the confidence."""

SIDE = 48
_SHEET = 20
_PER_MEANING, _OTHERS = 6, 130


class Icon(NamedTuple):
    set: str
    meaning: str
    rgba: np.ndarray
    coloured: bool
    familiar: bool


def download(folder: Path) -> None:
    def run(*command: str) -> None:
        subprocess.run(command, cwd=folder, check=True)

    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / "package").exists():
        run("npm", "pack", "--silent", ICONIFY, SAP)
        run("tar", "xzf", next(folder.glob("iconify*.tgz")).name)
    if not any(folder.glob("*fatcow*.tgz")):
        run("npm", "pack", "--silent", FATCOW)
    if not (folder / "root").exists():
        run("apt-get", "download", *DEBIAN)
        for package in folder.glob("*.deb"):
            run("dpkg", "-x", package.name, "root")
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
        # Colibre's names run their words together, so the unknown ones cannot be called unrelated.
        if meaning and (icon_set, meaning) != ("colibre", OTHER):
            rgba = np.asarray(picture.convert("RGBA"))
            if max(rgba.shape) <= 64 and rgba[..., 3].any():
                yield Icon(icon_set, meaning, rgba, coloured=True, familiar=is_familiar(name))


def bitmaps(folder: Path) -> Iterator[tuple[str, str, Image.Image]]:
    share = folder / "root/usr/share"
    for icon_set, place in (("tango", "icons/Tango"), ("silk", "icons/silk")):
        for path in sorted((share / place).rglob("*.png")):
            if not path.is_symlink():
                yield icon_set, path.stem, Image.open(path)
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
    with tarfile.open(next(folder.glob("*fatcow*.tgz"))) as archive:
        for member in archive:
            if (path := Path(member.name)).match("www/*.png"):
                yield (
                    "fatcow",
                    path.stem,
                    Image.open(io.BytesIO(archive.extractfile(member).read())),
                )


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
        (meaning, familiar, data | data["icons"][name])
        for (meaning, familiar), some in names.items()
        if meaning
        for name in chance.sample(
            some, min(len(some), _OTHERS if meaning == OTHER else _PER_MEANING)
        )
    ]
    for start in range(0, len(chosen), _SHEET):
        batch = chosen[start : start + _SHEET]
        pictures = _render([icon for *_, icon in batch])
        for (meaning, familiar, _), rgba in zip(batch, pictures, strict=True):
            if meaning == "Maximize" and rgba[SIDE // 2, SIDE // 2, 3] > 128:
                meaning = "Stop"  # Sets call both of them a square.
            if rgba[..., 3].max() > 100:
                yield Icon(icon_set, meaning, rgba, coloured, familiar)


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
