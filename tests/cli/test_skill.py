"""The skill is installed by a command, and its examples do what it says."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from PIL import Image

from support import eventually
from support.command_line import HEADLESS, run
from support.mcp_clients import SEALED


def test_the_skill_is_installed_in_its_format_and_replaces_no_edits(tmp_path):
    run("skill", cwd=tmp_path)
    file = tmp_path / ".claude/skills/polysight/SKILL.md"
    _, head, body = file.read_text().split("---\n", 2)
    fields = dict(line.split(": ", 1) for line in head.splitlines())
    assert fields["name"] == file.parent.name and 0 < len(fields["description"]) <= 1024
    assert ": " not in fields["description"] and len(body.splitlines()) < 80
    file.write_text("mine")
    assert "--force" in run("skill", cwd=tmp_path, code=2).stderr and file.read_text() == "mine"


@pytest.mark.tasks
def test_its_examples_run(tmp_path):
    blocks = re.findall(r"```console\n(.*?)```", run("skill", "--print").stdout, re.DOTALL)
    examples = [part.splitlines() for part in re.split(r"(?m)^\$ ", "".join(blocks))[1:]]
    refs = {}
    with tempfile.TemporaryDirectory() as sessions:
        path = f"{Path(sys.executable).parent}:{HEADLESS['PATH']}"
        env = HEADLESS | SEALED | {"XDG_RUNTIME_DIR": sessions, "PATH": path}
        try:
            for command, *shown in examples:
                line = re.sub(r"\bc\d+\b", lambda found: refs[found[0]], command)
                line += " --timeout 30" * line.startswith("polysight start")
                done = subprocess.run(
                    line, shell=True, env=env, cwd=tmp_path, capture_output=True, text=True
                )
                assert done.returncode == 0, line + done.stdout + done.stderr
                for wanted in shown:
                    found = re.search(re.sub(r"c\d+", r"(c\\d+)", re.escape(wanted)), done.stdout)
                    assert found, f"no {wanted} in:\n{done.stdout}"
                    refs.update(zip(re.findall(r"c\d+", wanted), found.groups(), strict=True))
        finally:
            run("stop", env=env)
    assert eventually((tmp_path / "note.txt").read_text) == "Order 17 is late."
    assert Image.open(tmp_path / "page.png").width > 300
