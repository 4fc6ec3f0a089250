"""Whole tables and whole text, asked for in bulk and without scrolling."""

from polysight.model.content import WholeText
from polysight.model.deadline import Deadline
from polysight.platforms.linux.atspi.content import paragraphs, words
from polysight.platforms.linux.atspi.content.grids import find_cell, read_table
from polysight.platforms.linux.atspi.nodes import Node

__all__ = ["find_cell", "read_table", "read_text"]


async def read_text(node: Node, deadline: Deadline) -> WholeText | None:
    if node.kind == "Document" and not node.app.quirks.web:
        return await paragraphs.read_document(node, deadline)
    return await words.read_text(node, deadline)
