"""What an icon means, and whether a small picture is an icon at all. See docs/icons.md."""

import polysight.sources.pixels.imaging  # noqa: F401  It must be the first to load OpenCV.
from polysight.sources.pixels.icons.naming import give_names, name_icons, text_odds

__all__ = ["give_names", "name_icons", "text_odds"]
