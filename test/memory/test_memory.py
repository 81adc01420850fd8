import shutil
from dataclasses import replace
from unittest.mock import Mock

import pytest
from helpers import CARD, ROOT, refused
from hypothesis import given
from hypothesis import strategies as st
from toy import MEMORY
from typer.testing import CliRunner

from skill2real_ros.cli import doctor
from skill2real_ros.cli.memory import app as memory_commands
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.memory.ledger import Pair, Record
from skill2real_ros.memory.store import load_memory, memory_path, save_memory
from skill2real_ros.nodes import skill_executor
from skill2real_ros.ros.bringup.preflight import admitted_memory
from skill2real_ros.ros.bringup.settings import ARGUMENTS, Settings


@pytest.fixture(scope="module")
def frozen(tmp_path_factory):
    copy = tmp_path_factory.mktemp("memory") / "default"
    return shutil.copytree(memory_path("default"), copy, ignore=shutil.ignore_patterns("__py*"))


@pytest.fixture
def fork(tmp_path):
    save_memory(MEMORY.fork("test"), tmp_path / "fork")
    return tmp_path / "fork"


@given(st.data())
def test_any_changed_byte_of_a_frozen_memory_is_refused(frozen, data):
    path = data.draw(st.sampled_from(sorted(frozen.rglob("*.*"))))
    original = path.read_bytes()
    changed = bytearray(original)
    changed[data.draw(st.integers(0, len(original) - 1))] ^= data.draw(st.integers(1, 255))
    path.write_bytes(changed)
    try:
        with pytest.raises(Skill2RealError, match=path.name) as caught:
            load_memory(frozen)
    finally:
        path.write_bytes(original)
    assert caught.value.code == ErrorCode.MEMORY_TAMPERED or path.name == "manifest.json"


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("brain/extra.py", "", "added"),
        ("cerebellum/pick.py", None, "removed"),
        ("manifest.json", ('"cerebellum",', ""), "changed"),
        ("manifest.json", ("  ", "\t"), "changed"),
    ],
)
def test_other_tampering_is_refused(tmp_path, name, text, cause):
    path = shutil.copytree(memory_path("default"), tmp_path / "copy") / name
    if text is None:
        path.unlink()
    else:
        path.write_text(path.read_text().replace(*text, 1) if text else "")
    with refused(ErrorCode.MEMORY_TAMPERED, cause):
        load_memory(tmp_path / "copy")


def test_a_memory_survives_saving(tmp_path):
    memory = load_memory("default")
    save_memory(memory, tmp_path / "copy")
    assert load_memory(tmp_path / "copy") == memory
    with refused(ErrorCode.INVALID_ARGUMENT, "already exists"):
        save_memory(memory, tmp_path / "copy")


def test_entries_saved_on_windows_are_the_same_memory(fork):
    before = load_memory(fork).sha256
    for path in fork.glob("*/*"):
        path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")
    (fork / "brain" / ".DS_Store").write_bytes(b"\xff")
    assert load_memory(fork).sha256 == before


@pytest.mark.parametrize(
    ("card", "cause"),
    [
        (CARD + "paramters: {}", "paramters"),
        (CARD + "parameters: {X: {value: 3, range: [0, 1], meaning: m}}", "not a number in"),
        (
            CARD + "parameters: {X: {value: .nan, range: [0, 1], meaning: m}}",
            "X.*nan",
        ),
        (CARD + "parameters: {X: {value: 0.5, range: [0, 1], meaning: m}}", "as .0.0, 1.0"),
        ("rule: [", "not valid YAML"),
        ("#" * 200_000, "larger than"),
    ],
    ids=range(6),
)
def test_a_bad_card_names_its_file_and_the_cause(fork, card, cause):
    (fork / "cerebellum" / "pick.yaml").write_text(card)
    with refused(ErrorCode.INVALID_FILE, f"(?s)pick.yaml.*{cause}"):
        load_memory(fork)


def test_a_frozen_layer_refuses_changes_and_the_other_does_not(fork):
    memory = load_memory(fork).freeze("test", ["cerebellum"])
    with refused(ErrorCode.MEMORY_FROZEN):
        memory.with_files(memory.tuned("pick", {"DEPTH": 0.03}))
    assert memory.with_files({"brain/look.yaml": CARD}).sha256 != memory.sha256


def test_the_ledger_admits_to_edits_by_hand(fork):
    (fork / "brain" / "look.yaml").write_text(CARD)
    assert "no Governor" in load_memory(fork).freeze("test").records[-1].summary
    assert "no Governor" in load_memory(fork).fork("test").records[-1].summary


def admitted(memory, files, validated=True):
    candidate = memory.with_files(files)
    pair = Pair(scene="s", state=20, placement=1, parent=False, candidate=True)
    hashes = {"parent_sha256": memory.sha256, "result_sha256": candidate.sha256}
    facts = {"changes": memory.changes_to(candidate), "validation": [pair] * validated}
    return candidate.with_record(Record(event="admit", author="a", summary="s", **hashes, **facts))


@pytest.mark.parametrize("name", [path.name for path in (ROOT / "memories").iterdir()])
def test_hardware_takes_the_shipped_memories(name):
    assert not admitted_memory(Settings(target="hardware", memory=name)).unvalidated


def test_unvalidated_changes_mark_every_descendant_until_they_are_undone():
    fork = load_memory("starter").fork("test")
    one, other = ({path: f"{fork.files[path]}# more\n"} for path in list(fork.files)[:2])
    assert not admitted(fork, one).freeze("test").unvalidated
    later = admitted(fork.with_files(one).fork("test"), other).freeze("test").fork("test")
    assert "by hand" in later.unvalidated and later.unvalidated in later.records[-1].summary
    assert later.rollback("test").unvalidated and replace(later, ledger="").unvalidated
    assert admitted(fork, other).with_files(one).rollback("test").freeze("test").unvalidated
    assert not fork.with_files(one).fork("test").with_files(fork.files).unvalidated
    ungoverned = admitted(fork, one, validated=False)
    assert "admitted change" in ungoverned.unvalidated and not ungoverned.rollback("t").unvalidated
    # The first release said it on one line only.
    quiet = replace(later, ledger=later.ledger.replace(f"; it {later.unvalidated}", ""))
    assert quiet.ledger != later.ledger and quiet.unvalidated


def test_hardware_takes_edits_by_hand_only_if_told_to(tmp_path, monkeypatch):
    def memory(*words):
        done = CliRunner().invoke(memory_commands, [*map(str, words)])
        assert done.exit_code == 0, done.output
        return done.stderr

    edited, folder = tmp_path / "edited", tmp_path / "mine"
    assert not memory("fork", "starter", edited)
    with (edited / "cerebellum/pick.py").open("a") as file:
        file.write("# by hand\n")
    for said in (memory("fork", edited, folder), memory("freeze", folder), memory("show", folder)):
        assert "no Governor validated" in said
    settings = Settings(target="hardware", memory=str(folder))
    with refused(ErrorCode.INVALID_MEMORY, "by hand.*--allow-unvalidated"):
        admitted_memory(settings)
    for changes in ({"allow_unvalidated": True}, {"target": "twin"}):
        assert admitted_memory(replace(settings, **changes)).unvalidated
    told = Settings.parse({"target": "hardware", "cell": "example", "allow_unvalidated": "true"})
    assert told.nodes()["skill_executor"]["allow_unvalidated"] is True
    assert "allow_unvalidated" in ARGUMENTS["hardware"]

    assert "no Governor validated" in doctor._memory(str(folder))
    node = Mock()
    monkeypatch.setattr(skill_executor, "Executor", Mock(side_effect=KeyboardInterrupt))
    with pytest.raises(KeyboardInterrupt), skill_executor.serve(node, Settings(memory=str(folder))):
        pass
    assert "no Governor validated" in node.get_logger().warning.call_args.args[0]


@pytest.mark.parametrize("name", ["starter", "default"])
def test_a_shipped_memory_is_the_released_starter_plus_its_admitted_changes(name):
    shipped = load_memory(name)
    admitted = [record for record in shipped.records if record.event == "admit"]
    assert admitted and shipped.frozen == {"cerebellum", "brain"} and not shipped.unvalidated
    memory = shipped.fork("test")
    for record in reversed(admitted):
        memory = memory.rollback("test")
        assert memory.sha256 == record.parent_sha256
    forks = [r for r in load_memory("starter").records if r.event in ("fork", "migrate")]
    assert memory.sha256 in (forks[0].parent_sha256, forks[1].result_sha256)
    assert memory.ledger.startswith(shipped.ledger)
    with refused(ErrorCode.INVALID_ARGUMENT, "no admitted change"):
        memory.rollback("test")
