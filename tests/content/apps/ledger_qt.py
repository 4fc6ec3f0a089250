"""As `ledger_gtk3.py`, with a hidden row too. With `lazy`, rows load as the end comes into view.

With `hints`, a cell's editor offers completions.

With `late`, the view has its rows, and so its scroll bar, only after many other widgets were shown.
"""

import json
import sys
from pathlib import Path

from PyQt6.QtCore import QAbstractTableModel, QModelIndex, Qt, QTimer
from PyQt6.QtWidgets import (
    QApplication,
    QCompleter,
    QLabel,
    QMainWindow,
    QStyledItemDelegate,
    QTableView,
)

columns, *rows = json.loads(Path(sys.argv[1]).read_text())
columns.insert(1, "Hidden")
rows = [[row[0], "hidden", *row[1:]] for row in rows]
rows.insert(2, ["hidden"] * len(columns))


def record(**entry):
    with Path(sys.argv[2]).open("a") as log:
        print(json.dumps(entry), file=log)


class Ledger(QAbstractTableModel):
    loaded = 37 if "lazy" in sys.argv else len(rows)

    def rowCount(self, _=None):
        return self.loaded

    def columnCount(self, _=None):
        return len(columns)

    def canFetchMore(self, _):
        return self.loaded < len(rows)

    def fetchMore(self, _):
        end = min(len(rows), self.loaded + 37)
        self.beginInsertRows(QModelIndex(), self.loaded, end - 1)
        self.loaded = end
        self.endInsertRows()

    def data(self, index, role):
        return rows[index.row()][index.column()] if role in (0, 2) else None

    def headerData(self, section, orientation, role):
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        return columns[section] if orientation == Qt.Orientation.Horizontal else section + 1

    def flags(self, index):
        editable = Qt.ItemFlag.ItemIsEditable if columns[index.column()] == "Amount" else None
        return super().flags(index) | (editable or Qt.ItemFlag.NoItemFlags)

    def setData(self, index, text, _):
        rows[index.row()][index.column()] = text
        record(row=index.row() - (index.row() > 2), column=index.column() - 1, text=text)
        return True


class Hinting(QStyledItemDelegate):
    def createEditor(self, *arguments):
        editor = super().createEditor(*arguments)
        editor.setCompleter(QCompleter(["120", "125"], editor))
        return editor


app = QApplication([])
view, model = QTableView(), Ledger()
if "hints" in sys.argv:
    view.setItemDelegate(Hinting(view))
view.setAccessibleName("Ledger")


def fill():
    for _ in range(60 if "late" in sys.argv else 0):
        QLabel(window).show()
    view.setModel(model)
    view.hideColumn(1)
    view.hideRow(2)
    record(scrolled=0)


view.doubleClicked.connect(lambda index: record(opened=index.row() - (index.row() > 2)))
view.verticalScrollBar().valueChanged.connect(lambda value: record(scrolled=value))
window = QMainWindow(windowTitle="Ledger")
window.setCentralWidget(view)
window.resize(700, 500)
QTimer.singleShot(500, fill) if "late" in sys.argv else fill()
window.show()
app.exec()
