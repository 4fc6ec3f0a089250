"""Joining a browser's DOM to the nodes that its accessibility tree has for the same page."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence

from polysight.fusion.names import add_name, squeezed
from polysight.fusion.spatial import BoxIndex, overlap, share_inside
from polysight.fusion.structure import PLAIN_CONTAINERS, controls_of
from polysight.model.controls import Control
from polysight.model.detections import MASK, State
from polysight.model.roles import COLLECTIONS, INTERACTIVE

# Not MODAL: the tree believes any `aria-modal`, which banners claim without blocking anything.
_EITHER_SOURCE_DECIDES = frozenset({State.PASSWORD, State.DISABLED})


def join_pages(tree: list[Control], dom: list[Control]) -> list[Control]:
    """One window's controls. Inside a page the DOM's nesting holds, with or without a tree."""
    _conceal_revealed_passwords(tree, dom)
    documents = _by_document(tree)
    replaced: dict[Control, Control] = {}
    in_place_of: dict[Control, list[Control]] = {}
    unplaced: list[Control] = []
    dropped: set[Control] = set()
    for page in _by_root(dom):
        root = page[0]
        document = _document_of(root, documents)
        if document is None:
            unplaced += page
            continue
        nodes = documents.pop(document)
        root.parent = document.parent
        in_place_of[document] = page
        veiled = controls_of(root.detections[0].veiled)
        found, unseen = _pair_with_veiled(nodes, page[1:], veiled)
        dropped |= unseen
        nodes = [node for node in nodes if node not in unseen]
        pairs = {document: root} | found
        for node, element in pairs.items():
            _absorb(element, node)
        replaced |= pairs
        round_pairs = _ancestors(pairs)
        replaced |= _fold_repeated_text([node for node in nodes if node not in pairs], page)
        for node in nodes:
            # A frame's own document: the DOM lists its content with the page's.
            if node.role == "Document" and node not in replaced and node in round_pairs:
                root.detections += node.detections
                replaced[node] = replaced.get(node.parent or document, node.parent or root)
    joined: list[Control] = []
    for control in tree:
        if control in dropped:
            continue
        while control.parent in dropped:
            control.parent = control.parent.parent
        if control not in replaced:
            if control.parent in replaced:
                control.parent = replaced[control.parent]
            joined.append(control)
        elif control in in_place_of:
            joined += in_place_of[control]
    return joined + unplaced


def _conceal_revealed_passwords(tree: Sequence[Control], dom: Sequence[Control]) -> None:
    """After "show password" only the DOM knows what the field is, and the tree holds its text."""
    for secret in (c.bounds for c in dom if State.PASSWORD in c.states and c.bounds and c.visible):
        for node in tree:
            if node.role == "Edit" and node.bounds and overlap(node.bounds, secret) > 0.3:
                _conceal(node)


def _conceal(field: Control) -> None:
    field.states |= {State.PASSWORD}
    field.value = field.value and MASK
    field.text = field.value or ""
    for found in field.detections:
        found.value = found.value and MASK
        if found.kind == "Edit":
            found.states |= {State.PASSWORD}
        elif found.name:
            found.name = MASK


def _ancestors(controls: Iterable[Control]) -> set[Control]:
    ancestors: set[Control] = set()
    for control in controls:
        while control.parent and control.parent not in ancestors:
            control = control.parent
            ancestors.add(control)
    return ancestors


def _by_root(controls: Sequence[Control]) -> list[list[Control]]:
    pages: list[list[Control]] = []
    page_of: dict[Control, list[Control]] = {}
    for control in controls:
        if control.parent is None:
            pages.append([])
        page = page_of[control] = page_of[control.parent] if control.parent else pages[-1]
        page.append(control)
    return pages


def _by_document(tree: Sequence[Control]) -> dict[Control, list[Control]]:
    """The outermost documents, each with its descendants."""
    documents: dict[Control, list[Control]] = {}
    members_of: dict[Control | None, list[Control]] = {}
    for control in tree:
        if control.parent in members_of:
            members_of[control] = members_of[control.parent]
            members_of[control].append(control)
        elif control.role == "Document":
            documents[control] = members_of[control] = []
    return documents


def _document_of(root: Control, documents: dict[Control, list[Control]]) -> Control | None:
    if root.role != "Document":
        return None

    def fit(document: Control) -> float:
        shared = overlap(root.bounds, document.bounds) if root.bounds and document.bounds else 0
        return shared + (root.name == document.name) / 2 if document.visible else 0

    best = max(documents, key=fit, default=None)
    return best if best and fit(best) >= 0.3 else None


def _pair_with_veiled(
    nodes: Sequence[Control], elements: Sequence[Control], veiled: Sequence[Control]
) -> tuple[dict[Control, Control], set[Control]]:
    """The pairs, and the other tree nodes that the DOM knows to be faded out or clipped away."""
    if not veiled:
        return _pair(nodes, elements), set()
    # A reading that includes hidden elements lists these too, though without their places.
    by_handle = {element.detections[0].handle: element for element in elements}
    listed = {each: by_handle.get(each.detections[0].handle) for each in veiled}
    twice = set(listed.values())
    pairs = _pair(nodes, [*(e for e in elements if e not in twice), *veiled])
    # The tree cuts or drops the bounds of what is clipped, so there only the count can tell.
    taken = set(pairs.values())
    left_nodes = _by_role_and_name([node for node in nodes if node not in pairs])
    for key, left in _by_role_and_name([each for each in veiled if each not in taken]).items():
        if len(left_nodes[key]) <= len(left):
            pairs |= zip(left_nodes[key], left, strict=False)
    hidden: set[Control] = set()
    holds_shown = _ancestors(node for node, element in pairs.items() if element not in listed)
    for node in nodes:
        follows_parent = node not in pairs and node.parent in hidden and node not in holds_shown
        if follows_parent or pairs.get(node) in listed:
            hidden.add(node)
            for found in node.detections:
                found.states |= {State.HIDDEN}
    unsure = _stacked_on(hidden, [node for node in pairs if node not in hidden])
    doubted = unsure | _stacked_on(unsure, hidden)
    kept = {
        node: twin
        for node, each in pairs.items()
        if node not in doubted and (twin := listed.get(each, each))
    }
    return kept, (hidden | unsure) - kept.keys()


def _stacked_on(others: Iterable[Control], nodes: Iterable[Control]) -> set[Control]:
    """The nodes with a look-alike in the same place. Which of the two shows cannot be told."""
    places = {(other.role, other.name, other.bounds) for other in others if other.bounds}
    return {node for node in nodes if (node.role, node.name, node.bounds) in places}


def _pair(nodes: Sequence[Control], elements: Sequence[Control]) -> dict[Control, Control]:
    """Each tree node's DOM element, one to one, the best fits first."""
    index = BoxIndex((node.bounds, node) for node in nodes if node.bounds)
    candidates = [
        (fit, node, element)
        for element in elements
        if element.bounds
        for box, node in index.touching(element.bounds)
        if (shared := overlap(box, element.bounds)) > 0.02 or element.role in COLLECTIONS
        if (fit := _fit(node, element, shared))
    ]
    candidates.sort(key=lambda candidate: -candidate[0])
    pairs: dict[Control, Control] = {}
    taken: set[Control] = set()
    for _, node, element in candidates:
        if node not in pairs and element not in taken:
            pairs[node] = element
            taken.add(element)
    # The tree's bounds lag behind a scroll, and are missing for what is out of view.
    left_nodes = _by_role_and_name([node for node in nodes if node not in pairs])
    for key, left in _by_role_and_name([e for e in elements if e not in taken]).items():
        if len(left) == len(left_nodes[key]) == 1:
            pairs[left_nodes[key][0]] = left[0]
    return pairs


def _by_role_and_name(controls: Sequence[Control]) -> dict[tuple[str, str], list[Control]]:
    groups: dict[tuple[str, str], list[Control]] = defaultdict(list)
    for control in controls:
        if control.name:
            groups[control.role, squeezed(control.name)].append(control)
    return groups


def _fit(node: Control, element: Control, shared: float) -> float:
    """How well the two agree; 0 where role, name or place rule it out."""
    same_role = node.role == element.role
    named = bool(node.name and element.name)
    same_name = named and not set(map(squeezed, node.names)).isdisjoint(
        map(squeezed, element.names)
    )
    if same_role and same_name:
        nested = node.bounds and element.bounds and _nested(node, element)
        return 2 + shared if shared >= 0.3 or nested else 0
    if same_role:
        if not named:
            # The DOM gives as much of a table as its scroller shows, and the tree all of it.
            is_clipped = node.role in COLLECTIONS and _is_cut_from(element, node)
            return 1 + shared if shared >= 0.6 or is_clipped else 0
        # Sources word a field's name differently. A button with another name is another button.
        is_field = node.role in ("Edit", "ComboBox", "Spinner", "Slider")
        return 0.5 + shared if shared >= 0.8 and (is_field or _one_in_other(node, element)) else 0
    if shared < 0.8 or (named and not same_name):
        return 0
    roles = {node.role, element.role}
    alike = roles <= INTERACTIVE or roles.isdisjoint(INTERACTIVE)
    return shared + same_name / 2 if alike or (same_name and roles & PLAIN_CONTAINERS) else 0


def _nested(a: Control, b: Control) -> bool:
    assert a.bounds and b.bounds
    return max(share_inside(a.bounds, b.bounds), share_inside(b.bounds, a.bounds)) >= 0.8


def _is_cut_from(part: Control, whole: Control) -> bool:
    assert part.bounds and whole.bounds
    return share_inside(part.bounds, whole.bounds) >= 0.9


def _one_in_other(a: Control, b: Control) -> bool:
    shorter, longer = sorted((squeezed(a.name), squeezed(b.name)), key=len)
    return shorter in longer


def _absorb(element: Control, node: Control) -> None:
    own_node, *node_parts = node.detections
    own_element, *element_parts = element.detections
    element.detections = [own_node, own_element, *node_parts, *element_parts]
    element.states |= node.states & _EITHER_SOURCE_DECIDES
    if element.role in PLAIN_CONTAINERS and node.role in INTERACTIVE:
        element.role = node.role
    if element.value is None:
        element.value = node.value
    element.text = element.text or node.text
    if State.PASSWORD in element.states:
        _conceal(element)
    for name in node.names:
        add_name(element, name)


def _fold_repeated_text(
    nodes: Sequence[Control], page: Sequence[Control]
) -> dict[Control, Control]:
    """The two sources cut a paragraph into different pieces. Keep the DOM's."""
    texts = [node for node in nodes if node.role == "Text" and node.bounds and node.name]
    if not texts:
        return {}
    index = BoxIndex((e.bounds, e) for e in page if e.bounds and (e.text or e.name))
    folded: dict[Control, Control] = {}
    for node in texts:
        assert node.bounds
        piece = squeezed(node.name)
        for _, element in index.holding(node.bounds):
            if element.role != "Document" and piece in squeezed(element.text or element.name):
                element.detections += node.detections
                folded[node] = element
                break
    return folded
