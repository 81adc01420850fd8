import os
import subprocess
import sys

import pytest
from helpers import ROOT

PROBE = """
import skill2real_ros
from skill2real_ros.action import RunTask
from skill2real_ros.memory.store import load_memory, memory_path
RunTask.__class__.__import_type_support__()
print(skill2real_ros.__file__, skill2real_ros.__version__, memory_path("default"), sep="\\n")
load_memory("default")
"""


@pytest.mark.colcon
def test_colcon_builds_a_package_that_works_without_the_checkout(tmp_path):
    cmake = [
        f"-DCMAKE_PROJECT_INCLUDE={ROOT}/cmake/ros_wheels.cmake",
        f"-DPython3_EXECUTABLE={sys.executable}",
        "-GNinja",
    ]
    environment = os.environ | {
        "AMENT_PREFIX_PATH": sys.prefix,
        "CMAKE_PREFIX_PATH": sys.prefix,
        "PATH": f"{sys.prefix}/bin:{os.environ['PATH']}",
    }
    build = ["colcon", "build", "--paths", ROOT, "--cmake-args", *cmake]
    subprocess.run(build, cwd=tmp_path, env=environment, check=True, timeout=1500)

    prefix = tmp_path / "install" / "skill2real_ros"
    script = '. install/setup.sh && python -c "$0" && "$1" memory verify default'
    done = subprocess.run(
        ["sh", "-c", script, PROBE, prefix / "bin" / "skill2real"],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 0, done.stderr
    module, version, memory, verdict = done.stdout.splitlines()
    assert module.startswith(str(prefix)) and memory.startswith(str(prefix))
    assert f"<version>{version}</version>" in (ROOT / "package.xml").read_text()
    assert verdict.startswith("ok")
    assert os.access(prefix / "lib" / "skill2real_ros" / "sim_driver", os.X_OK)
    assert (prefix / "share" / "skill2real_ros" / "launch" / "sim.launch.py").is_file()
