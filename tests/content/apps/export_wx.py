"""`export_wx.py FILE`: File > Export > PDF, whose submenu is its menu's first item, writes FILE."""

import sys
from pathlib import Path

import wx

app = wx.App()
frame = wx.Frame(None, title="Export", size=(500, 300))
bar, file, export = wx.MenuBar(), wx.Menu(), wx.Menu()
frame.Bind(wx.EVT_MENU, lambda _: Path(sys.argv[1]).write_text("PDF"), export.Append(-1, "PDF"))
export.Append(-1, "Archive").Enable(False)
file.AppendSubMenu(export, "&Export")
bar.Append(file, "&File")
frame.SetMenuBar(bar)
frame.Show()
app.MainLoop()
