import json
import os
import shutil
import sys
import sysconfig
from pathlib import Path

import pytest
from PIL import Image

from support import ROOT
from support.command_line import HEADLESS, run


@pytest.mark.tasks
def test_the_editor_demo_runs_from_a_wheel_outside_the_checkout(tmp_path):
    run(
        "wheel",
        "--directory",
        tmp_path,
        program=[sys.executable, "-m", "hatchling", "build", "-t"],
        cwd=ROOT,
    )
    (wheel,) = tmp_path.glob("*.whl")
    shutil.unpack_archive(wheel, tmp_path / "site", "zip")
    assert (tmp_path / "site" / "pytest_polysight" / "__init__.py").exists()
    # Without `site`, the link to the checkout is not followed, but the dependencies are found.
    path = os.pathsep.join([str(tmp_path / "site"), sysconfig.get_path("purelib")])
    installed = {"program": [sys.executable, "-S"], "env": {**HEADLESS, "PYTHONPATH": path}}
    where = run("-c", "import polysight; print(polysight.__file__)", cwd=tmp_path, **installed)
    assert Path(where.stdout.strip()).is_relative_to(tmp_path)

    told = run("-m", "polysight", "demo", "--task", "editor", cwd=tmp_path, **installed).stdout
    for line in ('- Button "Express" [op]', "pointer", "accessibility confirmed", "Checked: "):
        assert line in told
    assert Image.open(tmp_path / "polysight-demo.png").size == (1100, 485)


def test_with_a_chromium_the_demo_leaves_the_tab_and_clicks_on_a_canvas(tmp_path):
    told = json.loads(run("demo", "--json", "--output", tmp_path / "a.png").stdout)
    assert told["task"] == "browser"
    clicks = [step["route"] for step in told["steps"] if step["action"] == "click"]
    assert clicks == ["dom", "pointer", "pointer"]
    assert "Approve: Taxi" in told["outcome"]
    assert Image.open(tmp_path / "a.png").width > 600


def test_the_painted_app_alone(tmp_path):
    assert "Express parcel" in run("demo", "--task", "painted", cwd=tmp_path).stdout


def test_a_missing_app_is_named_with_its_package(tmp_path):
    done = run("demo", "--task", "editor", env={**HEADLESS, "PATH": str(tmp_path)}, code=6)
    assert "apt install mousepad" in done.stderr
