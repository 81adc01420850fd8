import re
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import ROOT, in_process

from skill2real_ros.memory.store import load_memory, save_memory


@pytest.fixture
def mine(tmp_path):
    save_memory(load_memory("starter").fork("test"), tmp_path / "mine")
    return tmp_path / "mine"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("[!.]*") if path.is_file()}


def test_a_new_skill_passes_every_check_as_it_is_written(mine):
    files = in_process("memory", "new-skill", mine, "hover")[1]["files"]
    files += in_process("memory", "new-skill", mine, "a" * 32, "--layer", "brain")[1]["files"]
    assert len(files) == 6 and in_process("memory", "verify", mine)[1]["ok"]
    code, config = [file for file in files if file.endswith(".py")], ROOT / "pyproject.toml"
    for command in (
        ["ruff", "check", "--no-cache", "--config", config, *code],
        ["ruff", "format", "--no-cache", "--check", "--config", config, *code],
        [
            "mypy",
            "--strict",
            "--follow-imports",
            "silent",
            "--cache-dir",
            ".mypy_cache/skill",
            *code,
        ],
        ["pytest", "-c", "/dev/null", "--rootdir", mine, mine],
    ):
        done = subprocess.run(
            [sys.executable, "-m", *command], cwd=ROOT, capture_output=True, text=True, timeout=300
        )
        assert done.returncode == 0, done.stdout + done.stderr
    assert "4 passed" in done.stdout


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("moving", "already has brain/moving.py"),
        ("mine", "test_mine.py already exists"),
        ("Pick Up", "lower-case"),
        ("../up", "lower-case"),
        ("class", "means something else"),
        ("fail", "means something else"),
    ],
)
def test_a_name_that_cannot_be_used_is_refused_and_nothing_is_written(mine, name, cause):
    (mine / "tests").mkdir()
    (mine / "tests" / "test_mine.py").write_text("# my work\n")
    before = contents(mine)
    status, result, _ = in_process("memory", "new-skill", mine, name)
    assert status == 2 and cause in result["message"] and contents(mine) == before


def test_a_frozen_layer_or_a_folder_that_python_cannot_import_gets_no_skill(mine):
    in_process("memory", "freeze", mine, "--layer", "cerebellum")
    assert in_process("memory", "new-skill", mine, "hover")[1]["error"] == "memory_frozen"
    renamed = mine.rename(mine.with_name("my memory"))
    assert "rename it" in in_process("memory", "new-skill", renamed, "hover")[1]["message"]
    assert not (renamed / "tests").exists()


def test_the_manuals_skill_and_its_test_work_as_they_are_shown(tmp_path, monkeypatch):
    page = (ROOT / "docs" / "how-to" / "write-a-skill.md").read_text()
    fork, new, *rest = re.findall("(?m)^skill2real (memory .*)", page)
    monkeypatch.chdir(tmp_path)
    assert in_process(*fork.split())[0] == 0
    code, card, test = in_process(*new.split())[1]["files"]
    blocks = re.findall("(?s)```(?:python|yaml)\n(.*?)```", page)
    for file, text in zip((code, card, test), blocks[:3], strict=True):
        Path(file).write_text(text)
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "mine"], capture_output=True, timeout=120
    )
    assert b"2 passed" in done.stdout, done.stdout
    assert [in_process(*line.split())[0] for line in rest] == [0, 0]
    assert load_memory("mine").frozen == {"cerebellum", "brain"}
