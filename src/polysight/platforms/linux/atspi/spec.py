"""The numbers and methods of the AT-SPI protocol."""

from functools import cache
from typing import Any

from dbus_fast import Variant

from polysight.platforms.linux.atspi.wire import Method

ROOT_PATH = "/org/a11y/atspi/accessible/root"
NULL_PATH = "/org/a11y/atspi/null"
CACHE_PATH = "/org/a11y/atspi/cache"
SCREEN, WINDOW, IN_PARENT = 0, 1, 2
"""Coordinate types."""
PROPERTIES = "org.freedesktop.DBus.Properties"


class Flag:
    """States, as bits. Plain integers, because enum flags are slow to test."""

    ACTIVE = 1 << 1
    CHECKED = 1 << 4
    COLLAPSED = 1 << 5
    DEFUNCT = 1 << 6
    EDITABLE = 1 << 7
    ENABLED = 1 << 8
    EXPANDABLE = 1 << 9
    EXPANDED = 1 << 10
    FOCUSABLE = 1 << 11
    FOCUSED = 1 << 12
    HORIZONTAL = 1 << 14
    MODAL = 1 << 16
    MULTI_LINE = 1 << 17
    PRESSED = 1 << 20
    SELECTABLE = 1 << 22
    SELECTED = 1 << 23
    SENSITIVE = 1 << 24
    SHOWING = 1 << 25
    VERTICAL = 1 << 29
    VISIBLE = 1 << 30
    MANAGES_DESCENDANTS = 1 << 31
    INDETERMINATE = 1 << 32
    CHECKABLE = 1 << 41
    HAS_POPUP = 1 << 42
    READ_ONLY = 1 << 43


LABELLED_BY = 2
"""A relation type."""


def method(interface: str, member: str, signature: str = "", *arguments: Any) -> Method:
    return Method(f"org.a11y.atspi.{interface}", member, signature, *arguments)


@cache
def getter(interface: str, name: str) -> Method:
    return Method(PROPERTIES, "Get", "ss", f"org.a11y.atspi.{interface}", name)


def set_number(number: float) -> Method:
    value = Variant("d", number)
    return Method(PROPERTIES, "Set", "ssv", "org.a11y.atspi.Value", "CurrentValue", value)


def child_at(index: int) -> Method:
    return method("Accessible", "GetChildAtIndex", "i", index)


def cell_at(row: int, column: int) -> Method:
    return method("Table", "GetAccessibleAt", "ii", row, column)


def header_at(column: int) -> Method:
    return method("Table", "GetColumnHeader", "i", column)


def contains(point: tuple[int, int]) -> Method:
    """In GTK 4 this is false for any point while the widget is not mapped."""
    return method("Component", "Contains", "iiu", *point, WINDOW)


def text_until(end: int) -> Method:
    return method("Text", "GetText", "ii", 0, end)


NAME = getter("Accessible", "Name")
DESCRIPTION = getter("Accessible", "Description")
CHILD_COUNT = getter("Accessible", "ChildCount")
PARENT = getter("Accessible", "Parent")
NATIVE_ID = getter("Accessible", "AccessibleId")
ROLE = method("Accessible", "GetRole")
STATE = method("Accessible", "GetState")
CHILDREN = method("Accessible", "GetChildren")
INDEX = method("Accessible", "GetIndexInParent")
INTERFACES = method("Accessible", "GetInterfaces")
ATTRIBUTES = method("Accessible", "GetAttributes")
RELATIONS = method("Accessible", "GetRelationSet")
EXTENTS = {space: method("Component", "GetExtents", "u", space) for space in range(3)}
SCROLL_TO = method("Component", "ScrollTo", "u", 6)
"""To anywhere in view."""
CHARACTER_COUNT = getter("Text", "CharacterCount")
NUMBER = getter("Value", "CurrentValue")
MINIMUM = getter("Value", "MinimumValue")
MAXIMUM = getter("Value", "MaximumValue")
RANGE = Method(PROPERTIES, "GetAll", "s", "org.a11y.atspi.Value")
ROW_COUNT = getter("Table", "NRows")
COLUMN_COUNT = getter("Table", "NColumns")
SELECTED_CHILD = method("Selection", "GetSelectedChild", "i", 0)
ACTION_COUNT = getter("Action", "NActions")
TOOLKIT = getter("Application", "ToolkitName")
TOOLKIT_VERSION = getter("Application", "Version")
DIRECT_ADDRESS = method("Application", "GetApplicationBusAddress")
ITEMS = method("Cache", "GetItems")
