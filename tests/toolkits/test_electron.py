"""An Electron app: by its tree, by its pixels while that is off, and by its debugging port."""

import pytest

from content import pages
from support import eventually
from support.ledger import COLUMNS, ledger
from support.signals import launch_electron

pytestmark = pytest.mark.toolkits
ROWS = ledger(1000)
TOWN = """<title>Towns</title><p><label>Town <input></label>
<p><button onclick="document.title = document.querySelector('input').value">Rename</button>"""


@pytest.fixture
def start(shared_desktop, tmp_path):
    def start(html, *switches):
        (page := tmp_path / "page.html").write_text(html)
        return launch_electron(shared_desktop, page.as_uri(), tmp_path / "profile", switches)

    return start


def rename_and_export(app, file):
    app.get_by_role("textbox", name="Town").fill("Oslo")
    app.get_by_role("button", name="Rename").click()
    app.window("Oslo").wait()
    app.menu("File > Export > Title")
    app.choose_file(file)
    assert eventually(lambda: file.exists() and file.read_text()) == "Oslo"


def test_by_its_tree(start, tmp_path):
    with start(TOWN, "--force-renderer-accessibility") as app:
        rename_and_export(app, tmp_path / "title.txt")
        app.menu("File > Quit")  # The tree calls it "Quit Ctrl+Q".
        eventually(lambda: not app.running)


def test_with_its_tree_off_it_gives_the_hint_and_is_read_by_pixels(start, tmp_path):
    with start(TOWN, "--disable-renderer-accessibility") as app:
        app.locator("name:Rename").wait()
        assert "--force-renderer-accessibility" in app.snapshot("u").status["u"].reason
        rename_and_export(app, tmp_path / "title.txt")


def test_by_its_debugging_port(start, shared_desktop, tmp_path):
    with start(TOWN, "--remote-debugging-port=0") as app:
        app.window("Towns").wait()
        with shared_desktop.connect_browser(tmp_path / "profile"):
            assert app.get_by_role("textbox", name="Town").fill("Bergen").route == "dom"
            rename_and_export(app, tmp_path / "title.txt")


def test_a_table(start):
    with start(pages.plain(ROWS), "--force-renderer-accessibility") as app:
        table = app.get_by_role("table", name="Ledger").table(timeout=120)
    assert (table.columns, table.rows, table.complete) == (COLUMNS, ROWS, True)
