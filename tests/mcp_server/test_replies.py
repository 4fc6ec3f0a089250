"""Replies tell the whole truth: about late dialogs, frozen apps, long tables and secrets."""

import re
import shlex
import sys
import time
from pathlib import Path

import pytest

from polysight import ExpectationError, expect
from support import SYSTEM_PYTHON, eventually
from support.command_line import HEADLESS, run
from support.mcp_clients import in_process, ref, steps


def slow_app(log):
    return shlex.join([SYSTEM_PYTHON, str(Path(__file__).with_name("slow_app.py")), str(log.path)])


@pytest.fixture
def view(mcp, log):
    yield mcp("open_application", command=slow_app(log))
    for app in mcp.toolbox.host.apps:
        app.close(force=True)


def click(name, **more):
    return "click_element", {"selector": f"Button|{name}", **more}


def test_the_dialog_that_follows_enter_comes_first_and_a_sequence_tells_all(mcp, view):
    reply = mcp("type_into_element", ref=ref(view, "Edit", "Order"), text="A7", submit=True)
    assert reply.splitlines()[1] == "Opened:" and 'Window "Checked"' in reply
    fill = "type_into_element", {"selector": "Edit|Order", "text": "B8", "clear": True}
    reply = mcp("execute_sequence", steps=steps(click("Go on"), fill, click("Ask")))
    assert 'closed Dialog "Checked"' in reply.splitlines()[1]
    assert reply.index('Window "Sure"') < reply.index('value="B8"')


def test_the_tree_of_a_loading_app_is_awaited(mcp, log):
    view = mcp("open_application", command=f"{slow_app(log)} --late")
    mcp("manage_window", action="quit", force=True)
    assert ref(view, "Button", "Plain") and "pixels" not in view


def test_a_wait_ends_when_a_dialog_asks_something(mcp, view):
    mcp("click_element", ref=ref(view, "Button", "Later"))
    began = time.monotonic()
    for awaited in ({"selector": "text:Done"}, {"title": "Result"}):
        blocked = mcp.error("wait_for", **awaited, timeout=100)
        assert blocked.startswith("ElementObscuredError") and ref(blocked, "Button", "Go on")
    assert time.monotonic() - began < 100
    mcp.error("wait_for", selector="Button|Plain", state="hidden", timeout=0)
    mcp("wait_for", selector="Button|Go on")


def test_an_app_that_is_still_at_work_is_said_to_be(mcp, view):
    assert "still busy" in mcp("click_element", ref=ref(view, "Button", "Toil"))


@pytest.mark.parametrize("after", [[], [("press_key", {"key": "Tab"})]])
def test_a_freeze_is_the_error_of_the_step_that_caused_it(mcp, view, after):
    mcp.toolbox.client.engine.timeout = 0
    reply = mcp.error("execute_sequence", steps=steps(click("Hang", timeout=10), *after))
    assert reply.startswith("Stopped at step 1") and "AppNotRespondingError" in reply


@pytest.mark.parametrize("aimed", [True, False])
def test_a_password_stays_masked_when_the_app_reveals_it(mcp, view, aimed):
    pin = ref(view, "Edit", "Pin")
    mcp("click_element", ref=pin)
    mcp("type_into_element", text='k7"gr€ed', **{"ref": pin} if aimed else {})
    mcp("click_element", ref=ref(view, "Button", "Reveal"))
    assert '"Your pin is ********"' in mcp("wait_for", selector="text:Your")
    for format in ("fused", "clustered", "tree", "json"):
        mcp("get_window_tree", format=format)
    mcp("find_elements", selector="role:Text")
    mcp.error("wait_for", selector="text:Your", text="something else", timeout=0)
    assert not re.search(r"k7\\*.gr", "".join(mcp.replies))


def test_python_keeps_a_revealed_password_masked_too(shared_desktop, log):
    with shared_desktop.launch(slow_app(log)) as app:
        app.locator("Edit|Pin").fill("k7-greed")
        app.locator("Button|Reveal").click()
        with pytest.raises(ExpectationError, match=r"Your pin is \*{8}"):
            expect(app.locator("text:Your").wait()).to_have_text("Ready", timeout=0)
        assert app.locator("Edit|Pin").value() == "********" and "greed" not in str(app.snapshot())


def test_every_click_is_checked_and_a_recording_replays_it_as_it_was(shared_desktop, log, tmp_path):
    script = tmp_path / "flow.py"
    kinds = [{"click_type": "middle"}, {"click_type": "triple"}, {"modifiers": "Ctrl+Shift"}]
    with in_process(shared_desktop, record=script) as mcp:
        mcp("open_application", command=slow_app(log))
        for kind in kinds:
            refusal = mcp.error("click_element", selector="Button|Locked", timeout=0, **kind)
            assert refusal.startswith("ElementDisabledError")
        forced = click("Plain", route="pointer", force=True)
        mcp(
            "execute_sequence",
            steps=steps(click("Plain", **kinds[0]), click("Plain", **kinds[2]), forced),
        )
        mcp("manage_window", action="quit")
    recorded = log.entries()
    assert [entry["value"] for entry in recorded][:3] == [[2, 0], [1, 5], [1, 0]]
    assert '.click(route="pointer", force=True)' in script.read_text()
    log.path.unlink()
    run(script, program=[sys.executable], env=HEADLESS)
    assert log.entries()[:3] == recorded[:3]


def test_a_long_table_says_which_rows_show_and_a_row_below_the_fold_is_found(mcp, tmp_path):
    rows = [[str(n), f"Customer {n}", "", f"{n * 7}.50"] for n in range(1, 201)]
    body = "".join("<tr>" + "".join(f"<td>{cell}" for cell in row) for row in rows)
    page = tmp_path / "orders.html"
    head = (
        "<title>Orders</title><img src=none.png><script>console.log('ready', 2); missing()</script>"
    )
    page.write_text(f"{head}<table><tr><th>Id<th>Name<th>Note<th>Sum{body}</table>")
    view = mcp("browser", url=str(page))
    view = view if "Customer" in view else mcp("get_window_tree")
    table, last = re.search(r"Table #(c\d+) rows 1 to (\d+) of 200", view).groups()
    assert view.count('"Customer ') == int(last) and f'"Customer {last}" | |' in view
    assert f"rows 1 to {last} of 200" in mcp("get_window_tree", ref=table)
    whole = mcp("read_table").splitlines()
    assert whole[0].endswith("rows 1 to 200 of 200") and whole[1] == "Id,Name,Note,Sum"
    assert whole[2:] == [",".join(row) for row in rows]
    assert len("\n".join(whole)) <= 1.3 * len("\n".join(whole[1:]))
    assert mcp("read_table", ref=table, from_row=199).splitlines()[2:] == whole[-2:]
    assert "Customer 200" in mcp("read_text")
    console = mcp("browser", action="console")
    assert '- log "ready 2"' in console and "missing is not defined" in console
    assert re.search(r'- request ".*ERR_FILE_NOT_FOUND" at ".*/none.png"', console)
    found = mcp("find_elements", selector='name="Customer 150"')
    assert "1 match off screen" in found
    moved = mcp("scroll_element", ref=ref(found, "DataItem", "Customer 150"))
    first, last = map(int, re.search(r"rows (\d+) to (\d+) of 200", moved).groups())
    assert 1 < first <= 150 <= last
    mcp("manage_window", action="quit", force=True)


def test_a_file_saved_into_a_passing_home_is_said_to_go(mcp, shared_desktop):
    file = Path(shared_desktop.env["HOME"], "letter.txt")
    assert "home folder is deleted" in mcp.client.instructions
    told = mcp("open_application", command=f"touch {file}")
    assert f'! "{file}": this desktop\'s home is deleted' in told and str(Path.cwd()) in told
    file.unlink()


def test_on_the_users_desktop_only_installed_apps_start(shared_desktop, tmp_path):
    marker = tmp_path / "marker"
    with in_process(shared_desktop, virtual=False) as mcp:
        for command in ("touch {}", "sh -c 'touch {}'", "xterm -e touch {}", "python3 {}"):
            assert "--allow-commands" in mcp.error(
                "open_application", command=command.format(marker)
            )
        assert '"Mousepad"' in mcp.error("open_application", command="mouspad")
        view = mcp("open_application", command=f"Mousepad {tmp_path / 'note.txt'}")
        mcp("type_into_element", ref=ref(view, "Edit"), text="unsaved")
        assert "stays open" in mcp("manage_window", action="quit")
        assert "Closed" in mcp("manage_window", action="quit", force=True)
    assert not marker.exists()
    with in_process(shared_desktop, virtual=False, allow_commands=True) as mcp:
        mcp("open_application", command=f"touch {marker}")
    assert eventually(marker.exists)


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("open_application", {"command": "x " * 1_000_000}),
        ("execute_sequence", {"steps": steps(("list_windows", {})) * 100_000}),
        ("scroll_element", {"x": 5, "y": 5, "direction": "down", "amount": 10**9}),
        ("get_window_tree", {"title": "x" * 5_000_000}),
        ("type_into_element", {"text": "x" * 2_000_000}),
        ("press_key", {"key": "a " * 1_000_000}),
        ("find_elements", {"selector": "a" * 2_000_000}),
        ("list_windows", {"x" * 2_000_000: 1}),
    ],
)
def test_oversized_input_gets_a_short_refusal(mcp, tool, arguments):
    refusal = mcp.toolbox.call(tool, arguments).text
    assert refusal.startswith("InvalidArgumentError") and len(refusal) < 500
