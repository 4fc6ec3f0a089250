"""Where the toolkits depart from the protocol, or from each other."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import Literal

from polysight.platforms.linux.atspi.roles import Role
from polysight.platforms.linux.atspi.spec import SCREEN, WINDOW, Flag


@dataclass(frozen=True, slots=True)
class Quirks:
    toolkit: str
    space: int = SCREEN
    """The coordinates to ask for. Either way, only offsets from the top-level are used."""
    whole_scales: bool = False
    shown: int = Flag.SHOWING
    """The state that a node must have to be on screen."""
    bulk: bool = True
    """Cache.GetItems describes most nodes in one call."""
    hidden_in_bulk: bool = False
    """Bulk lists a hidden widget as visible, in the place of the sibling that follows it."""
    direct: bool = False
    """Takes direct connections, and a blocking action stalls the connection that it came on."""
    gets_all: bool = False
    """Properties.GetAll is known to be safe. Qt's bridge has not always implemented it."""
    blank_ids: bool = False
    """AccessibleId exists, and is always empty."""
    fixed_roles: bool = False
    """A path is never reused and keeps its role, so that roles can be remembered."""
    geometric_scrolling: bool = False
    """What is scrolled away still claims to be shown; only its extents tell."""
    places_unshown: bool = False
    """What is scrolled away has its true extents."""
    parents_clip: bool = False
    """Scroll areas have no role of their own, but no widget ever paints outside its parent."""
    stale_pages: bool = False
    """What is not mapped, as on a stack's other pages, keeps its states and its last extents."""
    inherits_disabled: bool = False
    class_names: bool = False
    """A widget without a name gives its class instead."""
    menus_are_items: bool = False
    """An item with a submenu has the role `menu`, and the submenu's items are its children."""
    combo_named_by_value: bool = False
    bare_passwords: bool = False
    """An entry that hides its text has the plain role, and gives the text away."""
    web: bool = False
    """Ids and classes are attributes, scrollers have no role, and text is in leaves."""
    virtual_tables: bool = True
    """Tables make a cell whenever one is asked for, so only those in view are."""
    remade_cells: bool = False
    """A header or a tree's cell is a new object each time it is asked for. The old ones live on."""
    painters: frozenset[int] = frozenset({Role.UNKNOWN})
    """Roles whose empty leaves may paint something."""
    focusable_painters: bool = False
    """A box never takes the focus, so an empty one that does is a widget that draws itself."""
    rowless_views: bool = False
    """A tree view or an icon view has no role, and no children but its column headers."""
    press_delay: float = 0.0
    """A button is pressed this long after its action, and further actions until then are lost."""
    focuses: bool = True
    """GrabFocus is implemented."""
    selects_by: Literal["container", "action", "nothing"] = "container"
    """How an item is selected. GTK 4 numbers a list's rows unlike its children, once scrolled."""
    numberless_spinners: bool = False
    """A spin box for dates or times claims the number 0 in a range of 0 to 0, and ignores any."""
    drawn_ticks: bool = False
    """A check box in a cell is a cell too, and only its action tells what it is."""
    unmarked_ticks: bool = False
    """A cell's check box, at its start, is not mentioned while it is unchecked."""
    deaf_fields: bool = False
    """Text, a spin box's number and a choice are accepted, and the page never hears of them."""
    loose_popups: bool = False
    """A popup's extents start at the widget that it hangs from, wherever it was really put."""
    shy_viewports: bool = False
    """A viewport takes itself to be off screen once it has scrolled by more than its height."""
    double_indents: bool = False
    """A tree's cell is said to begin further right than its text does."""
    switches: bool = False
    """A toggle button without the Image interface is a switch."""
    expander_role: int | None = None
    """An expander is a button of this role. Its press opens it, and its content is its children."""
    lingering_menus: bool = False
    """A menu item's action leaves the menu open."""
    tabs_by_focus: bool = False
    """The current tab claims the focus instead of being selected, and lends its bar its name."""
    lax_tabs: bool = False
    """A disabled tab claims to be enabled, and its action opens it. Only its page is disabled."""
    stateless_tables: bool = False
    """A table never says that it takes or has the focus, so its loss does not betray an editor."""
    stray_popups: bool = False
    """A context menu is nobody's child, and is only known from the events that it sends."""
    root_panes: bool = False
    """A top-level has no extents, or counts its origin twice. Its root pane is placed rightly."""
    inner_popups: bool = False
    """A menu or a list that fits is drawn inside its owner, with no window of its own."""
    items_are_labels: bool = False
    """The items of a list have the role of the labels that draw them."""
    costly_cells: bool = False
    """Each cell that is asked for slows the app for good, so tables are left to pixels."""


_ATK = Quirks("atk", direct=True, menus_are_items=True, combo_named_by_value=True)
_GTK3 = replace(
    _ATK,
    toolkit="gtk3",
    gets_all=True,
    whole_scales=True,
    shy_viewports=True,
    switches=True,
    expander_role=Role.TOGGLE_BUTTON,
    double_indents=True,
    focusable_painters=True,
    drawn_ticks=True,
)
_GTK4 = Quirks(
    "gtk4",
    space=WINDOW,
    whole_scales=True,
    shown=Flag.VISIBLE,
    geometric_scrolling=True,
    gets_all=True,
    hidden_in_bulk=True,
    stale_pages=True,
    loose_popups=True,
    inherits_disabled=True,
    class_names=True,
    bare_passwords=True,
    virtual_tables=False,
    painters=frozenset({Role.FILLER, Role.UNKNOWN}),
    rowless_views=True,
    expander_role=Role.PUSH_BUTTON,
    press_delay=0.25,
    focuses=False,
    selects_by="nothing",
)
_QT = Quirks(
    "qt",
    bulk=False,
    fixed_roles=True,
    geometric_scrolling=True,
    parents_clip=True,
    places_unshown=True,
    remade_cells=True,
    combo_named_by_value=True,
    painters=frozenset({Role.FILLER, Role.UNKNOWN}),
    press_delay=0.1,
    selects_by="action",
    numberless_spinners=True,
    unmarked_ticks=True,
    lingering_menus=True,
    tabs_by_focus=True,
    lax_tabs=True,
    stray_popups=True,
)
_SWING = replace(
    _ATK,
    toolkit="swing",
    combo_named_by_value=False,
    root_panes=True,
    inner_popups=True,
    items_are_labels=True,
    virtual_tables=False,
    costly_cells=True,
)
_WEB = Quirks(
    "web",
    direct=True,
    web=True,
    places_unshown=True,
    virtual_tables=False,
    painters=frozenset(),
    selects_by="action",
)


def quirks_of(toolkit: str, version: str, program: str = "") -> Quirks:
    name = toolkit.casefold()
    major, minor, *_ = (*map(int, re.findall(r"\d{1,4}", version)), 0, 0)
    if name in ("gtk", "gail") and program == "soffice" and major < 4:
        # Most of its widgets are its own, and only speak through GTK.
        return replace(_GTK3, toolkit="libreoffice", drawn_ticks=False)
    if name in ("gtk", "gail"):
        return _GTK3 if major < 4 else replace(_GTK4, blank_ids=(major, minor) < (4, 10))
    if name == "qt":
        return replace(_QT, toolkit=f"qt{major}", stateless_tables=major < 6)
    if name in ("chromium", "gecko"):
        return replace(_WEB, toolkit=name, deaf_fields=name == "gecko")
    if name == "j2se-access-bridge":
        return _SWING
    return replace(_ATK, toolkit=name or "unknown")


PRESS_ACTIONS = ("click", "press", "toggle", "check", "uncheck", "jump", "select", "open")
"""Action names, in lower case, that do what a click does; the best first."""
LAST_RESORT_ACTIONS = ("showmenu", "activate", "dodefault", "clickancestor")
EXPAND_ACTIONS = ("expand or contract", "listitem.toggle-expand")

# Gtk and Adw classes, classes defined in Python, and an app's own: two words or more, the last of
# which names a kind of widget. Products such as "LibreOffice" and "YouTube" do not pass.
_CLASS_NAME = re.compile(
    r"(?:Gtk|Adw|Gjs_)[A-Z]\w+|[\w.]+\+\w+"
    r"|(?:[A-Z][a-z0-9]+)+(?:Button|Buttons|View|Row|Box|Bar|Page|Widget|Entry|Display|Popover)"
)
_ANY_CLASS_NAME = re.compile(r"(?:[A-Z]+[a-z0-9]+){2,}")
_POPOVER = re.compile(r"Popover|Popup")
_LIST_MARKER = re.compile(r"[•◦■▪▸▾]|(?:\d{1,6}|[a-zA-Z]|[ivxlcIVXLC]{1,7})\.")
ROWLESS_CLASSES = frozenset({"GtkTreeView", "GtkIconView"})
BULLETS = frozenset("•●∙*✱")


def split_class_name(name: str, role: int) -> tuple[str, str]:
    """GTK 4's name for a widget, as its real name and its class; one of them is empty."""
    if role == Role.LABEL:
        return ("", name) if name == "GtkLabel" else (name, "")
    is_container = role in (Role.FILLER, Role.PANEL)
    if _CLASS_NAME.fullmatch(name) or (is_container and _ANY_CLASS_NAME.fullmatch(name)):
        return "", name
    return name, ""


def undoubled(name: str, shown: str) -> str:
    """GTK 4 joins a widget's name to that of the label inside it, which gives "7 7"."""
    return shown if name == f"{shown} {shown}" else name


def is_false_promise(kind: str, action: str, offered: list[str]) -> bool:
    """Qt's tool buttons: ShowMenu does nothing on an instant one, and is no click on a split one.

    Only a push button, on which it works, offers it once and beside SetFocus.
    """
    return kind == "Button" and action == "showmenu" and offered != ["showmenu", "setfocus"]


def is_list_marker(text: str) -> bool:
    """A browser gives an item's bullet or number as its first words."""
    return bool(_LIST_MARKER.fullmatch(text))


def is_popover(class_name: str) -> bool:
    return bool(_POPOVER.search(class_name)) and not class_name.endswith(("Bar", "Content", "Item"))
