"""The robot's side on Jazzy's Python and NumPy, in the environment of `make .venv/.jazzy`."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest
from helpers import BASKET, ROOT

PYTHON = ROOT / ".venv" / "jazzy" / "bin" / "python"


@pytest.mark.skipif(not (ROOT / ".venv/.jazzy").exists(), reason="run `make .venv/.jazzy` first")
def test_it_sees_and_plans_the_same_on_python_3_12_and_numpy_1_26(simulator, tmp_path):
    simulator.reset(BASKET, 0)
    look = vars(simulator.capture("scene")) | {"joints": simulator.read().joints}
    np.savez(tmp_path / "look.npz", urdf=simulator.description(), **look)

    def first_plan(python, environment):
        command = [python, ROOT / "test/project/robot_side.py", tmp_path / "look.npz"]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    bare = {name: value for name, value in os.environ.items() if name != "LD_LIBRARY_PATH"}
    theirs = first_plan(PYTHON, bare | {"PYTHONPATH": str(ROOT)})
    ours = first_plan(sys.executable, os.environ)
    assert theirs["versions"] == ["3.12", "1.26", False]
    assert theirs["error"] == "plan_only" and "ketchup" in theirs["names"]
    assert theirs["names"] == ours["names"] and theirs["end"] == pytest.approx(
        ours["end"], abs=2e-3
    )
