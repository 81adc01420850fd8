"""The pip build: generates the ROS interfaces with CMake and lays them out as colcon would.

colcon does not read this file; it runs CMakeLists.txt directly.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.build_ext import build_ext

ROOT = Path(__file__).resolve().parent
PACKAGE = "skill2real_ros"
PROJECTS = (ROOT, *(file.parent for file in sorted(ROOT.glob("cmake/wire/*/package.xml"))))
DATA_FOLDERS = ("catalogues", "config", "launch", "memories")


def ros_wheels_prefix() -> Path:
    """Where the ros-* wheels unpacked. In pip's isolated build this is not `sys.prefix`."""
    ament = metadata.distribution("ros-ament-cmake")
    manifest = next(file for file in ament.files or () if file.name == "package.xml")
    return Path(str(ament.locate_file(manifest))).resolve().parents[2]


def cmake_install(project: Path, build: Path, prefix: Path) -> None:
    ros = ros_wheels_prefix()
    options = {
        "CMAKE_BUILD_TYPE": "None",  # generated glue gains little from optimising
        "CMAKE_INSTALL_PREFIX": prefix,
        "CMAKE_PREFIX_PATH": ros,
        "CMAKE_PROJECT_INCLUDE": ROOT / "cmake/ros_wheels.cmake",
        "INTERFACES_ONLY": "ON",
        "PYTHON_INSTALL_DIR": "site",
        "Python3_EXECUTABLE": sys.executable,
    }
    defines = [f"-D{name}={value}" for name, value in options.items()]
    for arguments in (
        ["-S", project, "-B", build, "-G", "Ninja", "-Wno-dev", "--log-level=WARNING", *defines],
        ["--build", build],
        ["--install", build, "--strip"],
    ):
        subprocess.run(
            ["cmake", *map(str, arguments)],
            env=os.environ | {"AMENT_PREFIX_PATH": str(ros)},
            check=True,
        )


def data_files(base: Path, folders: tuple[str, ...], target: str) -> list[tuple[str, list[str]]]:
    return [
        (str(target / file.parent.relative_to(base)), [os.path.relpath(file, ROOT)])
        for folder in folders
        for file in sorted((base / folder).rglob("*"))
        if file.is_file() and "__pycache__" not in file.parts
    ]


class BuildInterfaces(build_ext):
    """Puts generated Python beside ours, and libraries and `share/` in the environment's root."""

    def run(self) -> None:
        prefix = Path(self.build_temp).resolve() / "prefix"
        # Much of a project's build is one step after another, so several are built at once.
        with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(lambda p: cmake_install(p, Path(scratch, p.name), prefix), PROJECTS))
        (prefix / "site" / PACKAGE / "__init__.py").unlink()
        skip = shutil.ignore_patterns("*.c", "*.egg-info", "__pycache__")
        target = ROOT if self.editable_mode else Path(self.build_lib)
        shutil.copytree(prefix / "site", target, ignore=skip, dirs_exist_ok=True)

        files = data_files(prefix, ("include", "lib", "share"), "")
        if not self.editable_mode:
            files += data_files(ROOT, DATA_FOLDERS, f"share/{PACKAGE}")
        self.distribution.data_files[:] = files


class NativeDistribution(Distribution):
    def has_ext_modules(self) -> bool:
        return True

    def has_data_files(self) -> bool:
        return True

    has_data = has_data_files  # the name that setuptools' editable install asks for


setup(cmdclass={"build_ext": BuildInterfaces}, distclass=NativeDistribution, data_files=[])
