"""Format 1. Release 0.1 wrote the stored memory, and its outcomes with the robot here."""

import importlib
import json
import shutil
import sys
from dataclasses import replace

import pytest
from helpers import CARD, ROOT, in_process, memory_of, refused

from skill2real_ros.api import ArmInfo, Box, Detection, ErrorCode, Skill2RealError, Vec3
from skill2real_ros.executor.executor import Executor
from skill2real_ros.learning.agents.drafts import Draft, require_current
from skill2real_ros.learning.governor.inspection import never_ran
from skill2real_ros.memory.memory import Memory
from skill2real_ros.memory.store import load_memory, save_memory
from skill2real_ros.skill import FakeRobot

STORED = ROOT / "test" / "formats" / "memory_0.1"
RECORDED = json.loads(STORED.with_name("memory_0.1.json").read_text())


class Robot:
    def locate(self, name):
        if name in ("unknown_object", "not_found", "no_path", "not_fitted"):
            raise Skill2RealError(ErrorCode[name.upper()], f"no {name}: none")
        return Detection(name, 1.0, 1, Box(Vec3(0.5, 0.1, 0.04), 0.06, 0.05, 0.0, 0.0, 0.08))

    def arms(self):
        return [ArmInfo("", Vec3(0, 0, 0), True, True)]

    def grip(self, width):
        return None


def bare(step):
    """Release 0.1 recorded an error's code, and not its reason."""
    return str(replace(step, reason=""))


def outcomes(memory):
    with Executor(memory) as executor:
        runs = {text: executor.run_task(Robot(), text) for text in RECORDED["outcomes"]}
    return {
        text: [run.error.label, run.message, run.value, run.functions, list(map(bare, run.steps))]
        for text, run in runs.items()
    }


@pytest.fixture(scope="module")
def old():
    return load_memory(STORED)


@pytest.fixture(scope="module")
def new(old):
    return old.fork("test").migrate("test")


def test_a_stored_memory_opens_whole_and_runs_as_it_did(tmp_path):
    folder = shutil.copytree(STORED, tmp_path / "old")
    before = {path: path.read_bytes() for path in folder.rglob("*.*")}
    memory = load_memory(folder)
    assert (memory.sha256, memory.unvalidated) == (RECORDED["sha256"], "")
    assert memory.ledger == (STORED / "ledger.jsonl").read_text() and len(memory.standing) == 2
    assert outcomes(memory) == RECORDED["outcomes"]
    assert in_process("memory", "migrate", folder)[1]["error"] == "memory_frozen"
    assert {path: path.read_bytes() for path in folder.rglob("[!.]*.*")} == before
    (folder / "brain" / "find.py").write_text("")
    with refused(ErrorCode.MEMORY_TAMPERED, "find.py"):
        load_memory(folder)


def test_the_migrated_memory_runs_the_same_and_keeps_its_comments_and_ledger(old, new, tmp_path):
    save_memory(old.fork("outside"), tmp_path / "mine")
    status, result, _ = in_process("memory", "migrate", tmp_path / "mine")
    assert (status, result["memory_sha256"], result["unvalidated"]) == (0, new.sha256, False)
    assert load_memory(tmp_path / "mine").ledger.startswith(old.ledger)
    assert new.records[-1].event == "migrate" and new.migrate("test") is new

    expected, found = dict(RECORDED["outcomes"]), outcomes(new)
    line = new.entry("run_task").code.split("\n").index("        return [][0]") + 1
    assert found.pop("crash")[1].startswith(f"brain/run_task.py:{line}: IndexError")
    assert expected.pop("crash") and found == expected
    code = "".join(new.files.values())
    comments = [row.partition("# ")[2] for text in old.files.values() for row in text.split("\n")]
    assert any(comments) and all(comment in code for comment in comments)
    assert "isinstance(error, (NotUnderstood, UnknownName))" in code and "error.message" in code
    assert "RuntimeError" not in code


def format_1_default():
    memory = load_memory("default").fork("test")
    while any("skill2real_ros.skill" in text for text in memory.files.values()):
        memory = memory.rollback("test")
    return memory


@pytest.mark.slow
@pytest.mark.parametrize("make", [lambda: load_memory(STORED).fork("test"), format_1_default])
def test_python_imports_a_migrated_memory_despite_its_cycles(make, tmp_path, monkeypatch):
    memory = make().migrate("test")
    assert any("\n    from ." in text for text in memory.files.values())
    save_memory(memory, tmp_path / "migrated")
    monkeypatch.syspath_prepend(tmp_path)
    for entry in memory.entries.values():  # whichever comes first
        module = importlib.import_module(f"migrated.{entry.layer}.{entry.name}")
        if entry.name == "find":
            with FakeRobot() as fake:
                can = fake.add("can")
                assert module.find("can") == can
        for name in [name for name in sys.modules if name.partition(".")[0] == "migrated"]:
            del sys.modules[name]


def test_text_is_left_alone_where_a_type_might_mean_something_else():
    code = """def act() -> bool:
    try:
        robot.home()
    except RuntimeError as error:
        return str(error).startswith("{}")
    return True
"""

    def migrated(prefix, **others):
        return memory_of(act=code.format(prefix), **others).migrate("test").entry("act").code

    assert "isinstance(error, NoPath)" in migrated("no_path")
    raises = "def other() -> None:\n    raise RuntimeError('no_path, say I')\n"
    assert "except RuntimeError" in migrated("no_path", other=raises)
    for prefix in ("no_path: the line", "unknown_arm", "maximum", ""):
        assert "startswith" in migrated(prefix)


def test_a_rollback_undoes_a_change_from_before_the_migration(old, new):
    earlier = new.rollback("test")
    assert earlier.sha256 == old.standing[-1].parent_sha256 and not earlier.unvalidated
    assert not earlier.migrate("test").rollback("test").files

    [changed] = old.standing[-1].changes
    mine = {"brain/find.py": new.files["brain/find.py"] + "# mine\n"}
    kept = new.with_files(mine).rollback("test")
    assert kept.files == {**earlier.files, **mine} and outcomes(kept) == outcomes(earlier)
    with refused(ErrorCode.INVALID_MEMORY, "would lose the edit"):
        new.with_files({changed: new.files[changed] + "# mine\n"}).rollback("test")


def test_migrating_does_not_validate_an_edit_by_hand(old):
    edited = old.fork("test").with_files({"brain/find.yaml": CARD + "# mine\n"})
    assert "by hand" in edited.migrate("test").unvalidated


def test_a_draft_from_before_the_migration_proposes_only_its_own_edit(old, new, tmp_path):
    edit = {"brain/find.py": old.files["brain/find.py"].replace("0.25", "0.3")}
    save_memory(replace(old, frozen=frozenset()).with_files(edit), tmp_path / "draft")
    edits = Draft(tmp_path / "draft").edits_to(new)
    assert (edits.files, edits.outdated) == (edit, [])
    require_current(new, edit, old.sha256)
    assert never_ran(new, new.with_files(edit), ["find"]) == ""
    assert "untested: find changed" in never_ran(new, new.with_files(edit), [])


def test_an_entry_with_no_imports_joins_a_memory_of_modules():
    code = "def twice() -> float:\n    return height_of(Box(UP, 1, 1, 0, 0, LIFT_HEIGHT)) * TIMES\n"
    card = CARD + "parameters: {TIMES: {value: 2, range: [1, 3], meaning: m}}"
    default = load_memory("default")
    memory = Memory({**default.files, "brain/twice.py": code, "brain/twice.yaml": card})
    with Executor(memory) as executor:
        lift = default.entry("take").card.parameters["LIFT_HEIGHT"].value
        assert executor.run_skill(None, "twice").value == 2 * lift
