import shutil

import pytest
from helpers import CARD, refused
from hypothesis import given
from hypothesis import strategies as st
from toy import MEMORY

from skill2real_ros.errors import ErrorCode, Skill2RealError
from skill2real_ros.memory.store import load_memory, memory_path, save_memory


@pytest.fixture(scope="module")
def frozen(tmp_path_factory):
    return shutil.copytree(memory_path("default"), tmp_path_factory.mktemp("memory") / "default")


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
        (CARD + "parameters: {X: {value: .nan, range: [0, 1], meaning: m}}", "X.value"),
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


def test_the_default_memory_is_the_starter_plus_its_admitted_changes():
    default, starter = load_memory("default"), load_memory("starter")
    admitted = [record for record in default.records if record.event == "admit"]
    forks = [record.parent_sha256 for record in default.records if record.event == "fork"]
    assert admitted and (forks[0], forks[-1]) == (starter.sha256, default.parent)
    assert default.frozen == {"cerebellum", "brain"}
    memory = default.fork("test")
    for record in reversed(admitted):
        assert memory.sha256 == record.result_sha256
        memory = memory.rollback("test")
    assert memory.sha256 == starter.sha256
    assert memory.ledger.startswith(default.ledger)
    with refused(ErrorCode.INVALID_ARGUMENT, "no admitted change"):
        memory.rollback("test")
