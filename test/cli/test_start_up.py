"""Commands that must answer at once import little."""

import subprocess
import sys

import pytest
from typer.testing import CliRunner

from skill2real_ros.cli.app import commands, summaries

PROBE = """
import atexit, sys
from skill2real_ros.cli.app import main
atexit.register(lambda: print(*sys.modules))
main()
"""
HEAVY = {"scipy", "cv2", "onnxruntime", "pinocchio", "mujoco", "pydantic_monty", "jinja2"}


@pytest.mark.parametrize(
    ("line", "needed", "also"),
    [
        ("--help", "typer", {"numpy", "pydantic", "rclpy", "psutil"}),
        (
            "memory show",
            "skill2real_ros.memory.store",
            {"rclpy", "numpy", "skill2real_ros.config.cell"},
        ),
        # The namespace is refused only after all that a stop needs has been imported.
        (
            "robot stop --namespace 1",
            "skill2real_ros.ros.interfaces.operator",
            {"skill2real_ros.config", "psutil", "pydantic"},
        ),
    ],
)
def test_a_quick_command_imports_no_heavy_library(line, needed, also):
    command = [sys.executable, "-c", PROBE, *line.split()]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    imported = set(done.stdout.splitlines()[-1].split())
    assert needed in imported and "Traceback" not in done.stderr
    assert sorted(imported & (HEAVY | also)) == []


def test_the_help_that_imports_no_command_is_the_same():
    quick, whole = (CliRunner().invoke(app, ["--help"]).output for app in (summaries(), commands()))
    assert quick == whole and "Check the install" in quick
