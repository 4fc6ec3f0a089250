"""A field that shows only the start of its text, and one that shows a placeholder."""

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk  # noqa: E402

window = Gtk.Window(title="Fields")
grid = Gtk.Grid(row_spacing=8, column_spacing=10, margin=24)
fields = {"Account": {"text": "2345678923456789"}, "Town": {"placeholder_text": "Berne"}}
for row, (name, content) in enumerate({"Buyer": {"text": "Ann"}, **fields}.items()):
    grid.attach(Gtk.Label(label=f"{name}:", xalign=0), 0, row, 1, 1)
    grid.attach(Gtk.Entry(width_chars=8, **content), 1, row, 1, 1)
window.add(grid)
window.show_all()
Gtk.main()
