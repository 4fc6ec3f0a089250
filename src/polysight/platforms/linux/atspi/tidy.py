"""Deciding which nodes are worth listing, and what each is called. No I/O."""

from __future__ import annotations

from polysight.model.detections import State
from polysight.model.roles import BUTTON_LIKE, ITEMS
from polysight.platforms.linux.atspi import roles
from polysight.platforms.linux.atspi.nodes import Node
from polysight.platforms.linux.atspi.quirks import ROWLESS_CLASSES, is_list_marker, undoubled
from polysight.platforms.linux.atspi.roles import Role
from polysight.platforms.linux.atspi.spec import Flag

_PASSIVE = frozenset({"Text", "Image", "Group", "Custom", "Pane"})
_NAMED_BY_CONTENT = BUTTON_LIKE | ITEMS


def tidy(root: Node) -> None:
    quirks = root.app.quirks
    for node in root.subtree():
        if not node.listed or node.parent is None:
            continue
        if quirks.tabs_by_focus:
            _mend_tabs(node)
        if quirks.class_names:
            _mend_gtk4(node)
        if quirks.parents_clip and node.kind == "CheckBox" and node.child_count:
            # A group box with a check box in its title.
            node.kind = "Group"
        if quirks.web and node.kind == "Button" and node.parent.kind == "MenuBar":
            _mend_menu_title(node)
        kind = node.kind
        if kind == "MenuItem" and node.child_count and not quirks.class_names and not quirks.web:
            is_open = any(not child.unshown for child in node.children)
            node.flags |= Flag.EXPANDED if is_open else Flag.COLLAPSED
        if node.hides_combo and any(part.role == Role.TOGGLE_BUTTON for part in node.children):
            _mend_office_combo(node)
        elif quirks.costly_cells and node.role == Role.TABLE:
            _leave_to_pixels(node)
        elif kind == "ComboBox":
            _fold_combo(node)
        elif kind == "DataItem" and quirks.toolkit == "libreoffice" and _is_of_paragraphs(node):
            node.labels, node.name = (node.name,), ""  # Writer names it by its place, as in B7.
        elif kind in _NAMED_BY_CONTENT and node.children:
            _fold_content(node)
        elif node.role in roles.LAYOUT and _draws_its_content(node):
            node.paints = True
        elif node.role in roles.LAYOUT and not node.name and not node.floats:
            is_wrapper = node.child_count == 1 and not node.flags & (Flag.FOCUSED | Flag.MODAL)
            is_blank = not node.child_count and node.role not in quirks.painters
            node.listed = not (is_wrapper or is_blank) or node.truncated
        elif kind in ("Pane", "Group") and node.name and node.child_count == 0 and not quirks.web:
            # A named leaf with no role to speak of is a read-out, such as a calculator's display.
            node.kind = "Text"
        elif kind in ITEMS and node.cell is not None and not node.name and not node.in_sheet:
            node.value = "" if node.interfaces and node.offers("Text") else None
        elif quirks.web and kind == "Text" and node.children:
            # Its words are in the leaves below.
            node.listed = bool(node.name)
            _drop_echoes(node)


def _leave_to_pixels(table: Node) -> None:
    """Its scroll pane stands for it, since that holds its header too."""
    whole, viewport = table, table.parent
    if viewport and viewport.role == Role.VIEWPORT and viewport.parent:
        whole = viewport.parent
        for part in whole.subtree():
            part.listed = part is whole or part.kind == "ScrollBar"
    whole.kind, whole.name, whole.paints = "Table", table.name, True


def _is_of_paragraphs(cell: Node) -> bool:
    return any(part.role == Role.PARAGRAPH for part in cell.children)


def _draws_its_content(box: Node) -> bool:
    quirks = box.app.quirks
    if quirks.focusable_painters:
        is_bare = box.child_count == 0 and not box.name and not box.guest
        return is_bare and bool(box.flags & Flag.FOCUSABLE)
    if not quirks.rowless_views or (not box.child_count and box.role in quirks.painters):
        return False
    if box.class_name in ROWLESS_CLASSES:
        return True
    # A subclass is known by its shape: it scrolls without a viewport, and holds only buttons.
    scrolls = box.parent is not None and box.parent.role == Role.SCROLL_PANE
    if not scrolls or box.role != Role.FILLER or box.class_name == "GtkViewport":
        return False
    return {child.role for child in box.children} == {Role.PUSH_BUTTON}


def _parts(node: Node) -> list[Node]:
    """What is drawn as part of it: not its popups, nor the inside of other controls."""
    found, pending = [], node.children[::-1]
    while pending:
        part = pending.pop()
        if not part.floats and part.unshown != State.HIDDEN:
            found.append(part)
            if part.kind in _PASSIVE:
                pending += part.children[::-1]
    return found


def _title_parts(expander: Node) -> list[Node]:
    """GTK 4 puts the title first in a box with the content. GTK 3 lists only the content."""
    titles = expander.children[0].children[:1] if expander.app.quirks.class_names else []
    return [part for title in titles for part in (title, *_parts(title)) if part.kind in _PASSIVE]


def _drop_echoes(node: Node) -> None:
    for child in node.children:
        if child.kind == "Text" and not child.children and child.name == node.name:
            child.listed = False


def _fold_content(node: Node) -> None:
    """Name a button or an item by the labels inside it."""
    quirks = node.app.quirks
    if node.kind == "TabItem" and not (quirks.class_names or quirks.web):
        # ATK's tab holds its page.
        return
    parts = _title_parts(node) if node.is_expander else _parts(node)
    if quirks.web and node.kind == "ListItem" and parts and is_list_marker(parts[0].name):
        parts.pop(0).listed = False
    if quirks.web and node.kind in ("TabItem", "MenuItem"):
        # One that only wraps a link does nothing itself.
        links = [part for part in parts if part.kind == "Hyperlink" and part.name == node.name]
        node.delegate = links[0] if links else None
    if node.kind == "Button":
        inner = [part for part in parts if part.kind == "Button"]
        if len(inner) == 1 and quirks.class_names:
            # A menu button wraps the toggle that does its work.
            node.delegate = inner[0]
            inner[0].listed = False
            node.name = node.name or inner[0].name
            parts += _parts(inner[0])
    words = [part.name for part in parts if part.kind == "Text" and part.name]
    if node.cell is not None:
        # A GTK 3 cell with several renderers has a child for each.
        words = list(dict.fromkeys(part.name for part in parts if part.name))
        node.cell_parts = parts
        for part in parts:
            part.listed = False
            node.flags |= part.flags & Flag.CHECKED
    shown = " ".join(words)
    if node.kind == "TabItem" and quirks.class_names and node.name == "Tab":
        node.name = ""
    if quirks.class_names and words:
        node.name = undoubled(node.name, words[0])
    if not node.name:
        # A menu item's second label is its shortcut.
        node.name = words[0] if words and node.kind == "MenuItem" else shown
    elif shown and shown != node.name and node.kind in BUTTON_LIKE:
        node.labels = (shown,)
    # In a row with controls of its own, selectors find those by the label.
    only_a_label = len(words) == 1 and all(part.kind in _PASSIVE for part in parts)
    if node.kind in BUTTON_LIKE or only_a_label:
        for part in parts:
            is_picture = part.kind in ("Image", "Custom") and node.kind not in BUTTON_LIKE
            if part.kind in _PASSIVE and not is_picture:
                part.listed = False


def _fold_combo(node: Node) -> None:
    quirks = node.app.quirks
    if quirks.combo_named_by_value:
        # GTK 3 gives its model's first string, which may be the name of an icon.
        node.value = None if node.name.endswith("-symbolic") else node.name
        node.name = ""
    for part in _parts(node):
        if part.kind == "Button" and quirks.class_names:
            node.delegate = part
            for inner in (part, *_parts(part)):
                inner.listed = False
        elif part.kind in _PASSIVE:
            part.listed = False
        elif part.kind == "Edit" and part.role != Role.PASSWORD_TEXT and not quirks.web:
            node.entry = part


def _mend_office_combo(box: Node) -> None:
    parts = {part.role: part for part in box.children if part.unshown != State.HIDDEN}
    if not parts.keys() <= {Role.TEXT, Role.TOGGLE_BUTTON} or Role.TOGGLE_BUTTON not in parts:
        return
    box.kind, box.delegate, box.entry = "ComboBox", parts[Role.TOGGLE_BUTTON], parts.get(Role.TEXT)
    # Without a field, only the pixels show what is chosen.
    box.paints, box.name = box.entry is None, box.name or box.delegate.name
    for part in box.subtree()[1:]:
        part.listed = part is box.entry
    # In a tool bar, its name is that of a box several levels up.
    for above in box.ancestors():
        if box.name or above.child_count != 1 or above.role not in roles.LAYOUT:
            break
        box.name, above.listed = above.name, above.listed and not above.name


def _mend_menu_title(button: Node) -> None:
    """Electron's menu bar is made of buttons, which are checked while their menus are open."""
    if all(above.kind != "Document" for above in button.ancestors()):
        state = Flag.EXPANDED if button.flags & Flag.CHECKED else Flag.COLLAPSED
        button.kind = "MenuItem"
        button.flags = button.flags & ~(Flag.CHECKED | Flag.CHECKABLE) | state


def _mend_tabs(node: Node) -> None:
    if node.kind == "TabItem" and node.flags & Flag.FOCUSED:
        node.flags = node.flags & ~Flag.FOCUSED | Flag.SELECTED
    elif node.kind == "Tab":
        node.name = ""


def _mend_gtk4(node: Node) -> None:
    """GTK 4 leaves several of its own widgets without a role, or with the wrong one."""
    if node.class_name == "GtkColumnViewTitle":
        node.kind = "HeaderItem"
    elif node.kind == "Tree" and node.class_name in ("", "GtkColumnView"):
        expands = any(inner.flags & Flag.EXPANDABLE for inner in node.subtree())
        node.kind = "Tree" if expands or node.role != Role.TREE_TABLE else "Table"
    elif node.kind == "List" and any(inner.flags & Flag.EXPANDABLE for inner in node.subtree()):
        node.kind = "Tree"
    elif node.kind == "ScrollBar" and node.children:
        node.delegate = node.children[0]
        node.delegate.listed = False
    elif node.kind in ITEMS:
        expander = next((part for part in _parts(node) if part.flags & Flag.EXPANDABLE), None)
        if expander is not None:
            node.kind, node.delegate = "TreeItem", expander
            node.flags |= expander.flags & (Flag.EXPANDABLE | Flag.EXPANDED)
            node.name, expander.listed = node.name or expander.name, False
            for part in expander.children:
                part.listed = part.kind != "Button" or part is not expander.children[0]
