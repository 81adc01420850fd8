"""The stored results, and the stamp that says what each was measured on."""

import json
import os
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import skill2real_ros
from skill2real_ros.core.files import sha256, sha256_of_files, share_dir
from skill2real_ros.core.outputs import write_whole
from skill2real_ros.memory.store import load_memory

ROOT = Path(__file__).resolve().parents[1]
RESULTS = ROOT / "benchmarks/results"
RUNS = ROOT / "runs/benchmarks"
MEMORIES = ("default", "robosuite", "starter")
# A smoke run tries a script on an episode or so of the training data, and stores nothing here.
SMOKE_VARIABLE = "SKILL2REAL_SMOKE"
NAME_VARIABLE = "SKILL2REAL_BENCHMARK"  # set by run.py, for the scripts that it starts
_GENERATED = {"action", "msg", "srv", "__pycache__"}

Result = dict[str, Any]


def is_smoke() -> bool:
    return os.environ.get(SMOKE_VARIABLE) == "1"


@cache
def memories() -> dict[str, str]:
    return {name: load_memory(name).sha256 for name in MEMORIES}


@cache
def setup() -> dict[str, Any]:
    """All that a result depends on. The version alone would not tell two commits apart."""
    package = Path(skill2real_ros.__file__).parent
    files = {
        f"{folder.name}/{path.relative_to(folder)}": path.read_bytes()
        for folder in (package, share_dir() / "config", share_dir() / "catalogues")
        for path in folder.rglob("*.py" if folder == package else "*")
        if path.is_file() and path.relative_to(folder).parts[0] not in _GENERATED
    }
    host = f"{skill2real_ros.__version__}+{sha256_of_files(files)[:8]}"
    return {"host": host, "mujoco": version("mujoco"), "memories": memories()}


def workplace(smoke: bool) -> Path:
    """Has a folder of unfinished work for each benchmark. Another set-up has another."""
    return RUNS / ("smoke-" * smoke + sha256(json.dumps(setup()))[:12])


def load(name: str) -> Result | None:
    path = RESULTS / f"{name}.json"
    return json.loads(path.read_text()) if path.exists() else None


def write(name: str, result: Result) -> None:
    path = (workplace(True) if is_smoke() else RESULTS) / f"{name}.json"
    text = json.dumps(result, indent=2).replace(f"{ROOT}/", "")
    write_whole(path, f"{text}\n".encode())


def is_current(result: Result | None) -> bool:
    stamp = (result or {}).get("measured", {})
    return all(stamp.get(key) == own for key, own in setup().items())
