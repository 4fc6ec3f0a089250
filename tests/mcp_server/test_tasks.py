"""Whole tasks through the SDK's client and a server process, with only what the replies hold."""

import json
import os
import re
import shutil
import subprocess
import zlib
from pathlib import Path

import httpx
import psutil
import pytest

from polysight.cli.demo.browser_task import _served as upload_page
from support import ROOT, eventually
from support.command_line import POLYSIGHT
from support.mcp_clients import controls_command, http_server, over_http, over_stdio, ref, steps

pytestmark = pytest.mark.tasks

TYPESCRIPT = Path(__file__).with_name("typescript")


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    errors = tmp_path_factory.mktemp("http") / "errors"
    with http_server(errors, "--virtual", "--timeout", 20, "--size", "1280x800") as address:
        yield address
    assert "Traceback" not in errors.read_text()


@pytest.fixture(scope="module", params=["stdio", "http"])
def mcp(request, tmp_path_factory):
    errors = tmp_path_factory.mktemp("stdio") / "errors"
    if request.param == "stdio":
        connection = over_stdio(errors, "--virtual", "--timeout", 20, "--size", "1280x800")
    else:
        connection = over_http(*request.getfixturevalue("address"))
    with connection as session:
        yield session


def shown(mcp, reply, sign, **awaited):
    """The reply if it has `sign`. On a busy machine a model would have to wait once."""
    return reply if sign in reply else mcp("wait_for", **awaited)


def test_the_calculator(mcp):
    view = mcp("open_application", command="gnome-calculator")
    presses = [("click_element", {"ref": ref(view, "Button", key)}) for key in "12×34="]
    reply = mcp("execute_sequence", steps=steps(*presses))
    assert reply.startswith("All 6 steps done.")
    assert 'value="408"' in shown(mcp, reply, '"408"', ref=ref(view, "Edit"), value="408")
    assert 'Closed: Window "Calculator"' in mcp("manage_window", action="quit")


def test_saving_in_mousepad_takes_at_most_five_calls(mcp, tmp_path):
    file = tmp_path / "greeting.txt"
    view = mcp("open_application", command="mousepad")
    calls_before = len(mcp.replies)
    mcp("type_into_element", ref=ref(view, "Edit"), text="Grüße 🙂", clear=True)
    dialog = shown(mcp, mcp("press_key", key="Ctrl+S"), 'Button "Save"', title="Save As")
    mcp("type_into_element", ref=ref(dialog, "Edit", "Name:"), text=str(file), clear=True)
    mcp("click_element", ref=ref(dialog, "Button", "Save"))
    assert len(mcp.replies) - calls_before <= 5
    eventually(lambda: file.exists() and file.read_text() == "Grüße 🙂")
    mcp("manage_window", action="quit")


def test_uploading_through_the_browsers_file_chooser(mcp, tmp_path):
    file = tmp_path / "receipt.txt"
    file.write_text("Taxi 41")
    received = []
    with upload_page(received) as url:
        page = mcp("browser", url=url)
        reply = mcp("click_element", ref=ref(page, "Button", "Receipt"))
        awaited = {"title": "Open File", "selector": 'role:Button && name="Open"'}
        chooser = shown(mcp, reply, 'Button "Open"', **awaited)
        entering = steps(
            ("press_key", {"key": "Ctrl+L"}), ("type_into_element", {"text": str(file)})
        )
        mcp("execute_sequence", steps=entering)
        reply = mcp("click_element", ref=ref(chooser, "Button", "Open"))
        shown(mcp, reply, '"receipt.txt"', ref=ref(page, "Button", "Receipt"), value=file.name)
        mcp("click_element", ref=ref(page, "Button", "Approve"))
        assert eventually(lambda: received) == ["Approve: Taxi 41"]
    mcp("manage_window", action="quit")


def test_http_wants_the_token_and_its_own_origin(address):
    url, token = address
    hello = {
        "jsonrpc": "2.0",
        "id": 1,
        "method": "initialize",
        "params": {
            "protocolVersion": "2025-06-18",
            "capabilities": {},
            "clientInfo": {"name": "test", "version": "1"},
        },
    }

    def status(method="POST", **headers):
        headers["accept"] = "application/json, text/event-stream"
        reply = httpx.request(method, url, json=hello, headers=headers, trust_env=False, timeout=60)
        return reply.status_code

    bearer = f"Bearer {token}"
    assert url.startswith("http://127.0.0.1:")
    assert status(authorization=bearer) == 200
    assert [status(method) for method in ("POST", "GET", "DELETE")] == [401] * 3
    for wrong in ("Bearer", bearer[:-1], bearer + "x", token, f"Basic {token}"):
        assert status(authorization=wrong) == 401
    for origin in ("https://pages.example", "http://127.0.0.1:1", "null"):
        assert status(authorization=bearer, origin=origin) == 403
    assert status(authorization=bearer, host="rebound.example") == 421


def test_refs_are_private_and_actions_never_interleave(address, log):
    url, token = address
    with over_http(url, token) as first, over_http(url, token) as second:
        view = first("open_application", command=controls_command(log))
        assert "UnknownRefError" in second.error("click_element", ref=ref(view, "Button", "Apply"))

        def presses(name):
            press = ("click_element", {"selector": f"Button|{name}", "title": "Controls"})
            return steps(press, press, press)

        calls = [
            session.start("execute_sequence", steps=presses(name))
            for session, name in ((first, "Apply"), (second, "Finish"))
        ]
        assert not any(call.result().is_error for call in calls)
        pressed = "".join(entry["control"][0] for entry in log.wait(7)[1:])
        assert pressed in ("AAAFFF", "FFFAAA")

        with over_http(url, token, mode="2026-07-28") as nameless:
            assert "?client=NAME" in nameless.error("list_windows")
        with over_http(f"{url}?client=a", token, mode="2026-07-28") as named:
            assert "UnknownRefError" in named.error("get_window_tree", ref="c1")
            assert "Apply" in named("get_window_tree", ref=ref(named("list_windows"), "Window"))
        first("manage_window", action="quit")


@pytest.fixture
def typescript_client():
    stamp = zlib.crc32((TYPESCRIPT / "package-lock.json").read_bytes())
    folder = ROOT / ".cache" / f"mcp-typescript-{stamp:08x}"
    shutil.copytree(TYPESCRIPT, folder, dirs_exist_ok=True)
    if not (folder / "installed").exists():
        install = ["npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund"]
        subprocess.run(install, cwd=folder, check=True, timeout=200)
        (folder / "installed").touch()
    return folder / "press.mjs"


def test_the_typescript_client_lists_the_tools_and_clicks(typescript_client, log):
    server = [*POLYSIGHT, "mcp", "--virtual", "--timeout", "20"]
    command = ["node", typescript_client, controls_command(log), "Apply", *server]
    done = subprocess.run(command, capture_output=True, text=True, timeout=150)
    assert done.returncode == 0, done.stderr
    told = json.loads(done.stdout)
    assert {"click_element", "execute_sequence"} <= set(told["tools"])
    assert not told["clicked"]["isError"]
    assert len(log.wait(control="Apply")) == 1


def test_with_a_bare_environment_standard_output_holds_only_the_protocol(tmp_path):
    """Raw lines, because a client's library would skip over what is not a message."""
    chatty = "sh -c 'yes chatter | head -n 20000; yes chatter | head -n 20000 >&2; exit 3'"
    hello = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "test", "version": "1"},
    }
    env = {"HOME": str(tmp_path), "PATH": os.environ["PATH"]}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "env": env}
    with (
        subprocess.Popen([*POLYSIGHT, "mcp"], **pipes) as bare,
        subprocess.Popen([*POLYSIGHT, "mcp", "--virtual"], **pipes) as private,
    ):

        def ask(server, method, **params):
            message = {"jsonrpc": "2.0", "id": method, "method": method, "params": params}
            print(json.dumps(message), file=server.stdin, flush=True)
            return json.loads(server.stdout.readline())["result"]

        for server in (bare, private):
            ask(server, "initialize", **hello)
            ready = {"jsonrpc": "2.0", "method": "notifications/initialized"}
            print(json.dumps(ready), file=server.stdin, flush=True)
            assert len(ask(server, "tools/list")["tools"]) > 10
        missing = ask(bare, "tools/call", name="list_windows")
        assert missing["isError"]
        assert re.search("DISPLAY.*--virtual", missing["content"][0]["text"], re.DOTALL)
        ended = ask(private, "tools/call", name="open_application", arguments={"command": chatty})
        assert "exited with code 3" in ended["content"][0]["text"]
        assert bare.communicate(timeout=60)[0] == "" and bare.returncode == 0
        # A signal ends it too, and its desktop, though standard input is still open.
        family = psutil.Process(private.pid).children(recursive=True)
        private.terminate()
        assert private.wait(60) == 143 and private.stdout.read() == ""
        assert family and not psutil.wait_procs(family, 20)[1]
