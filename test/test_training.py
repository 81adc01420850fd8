"""The learning loop in process, on real episodes."""

import signal

from helpers import COMMAND, all_gone, background, skill2real, wait_until

from skill2real_ros.memory.store import load_memory


def test_search_learns_to_hold_a_carton_across_an_interruption(tmp_path):
    out, log = tmp_path / "run", tmp_path / "log"
    options = ["train", "--tasks", "52", "--rollouts", "1", "--rounds", "2", "--out", str(out)]
    with background([*COMMAND, *options, "--workers", "2"], log) as trainer:
        wait_until(lambda: "training episodes" in log.read_text())
        status, result, _ = skill2real(*options, "--resume")
        assert (status, result["error"]) == (1, "busy")

        wait_until(lambda: (out / "checkpoints" / "1").exists(), 600)
        family = trainer.children(recursive=True)
        trainer.send_signal(signal.SIGKILL)
        wait_until(lambda: all_gone(family), 30)

    assert skill2real(*options)[0] == 2  # without --resume
    status, result, said = skill2real(*options, "--resume", "--workers", "1")
    assert (status, result["admitted"]) == (0, 1)
    assert "round 1 of" not in said

    memory, starter = load_memory(out / "memory"), load_memory("starter")
    [record] = [record for record in memory.records if record.event == "admit"]
    assert memory.frozen == {"cerebellum", "brain"} and memory.sha256 == result["memory_sha256"]
    assert record.author == "search" and "slipped" in record.diagnosis
    assert all(20 <= pair.state < 30 and pair.placement for pair in record.validation)
    assert all(path.startswith("cerebellum/") for path in starter.changes_to(memory))
