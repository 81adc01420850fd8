"""Where the Governor spends its pairs on other tasks, and what a retry owes."""

from collections import Counter
from contextlib import closing
from types import SimpleNamespace

import pytest
from helpers import CARD
from toy import BOX, CAN, CARTON, MEMORY, PICK, ToyBench, Verifier, two_flaws

from skill2real_ros.config import load_cell
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.evaluation.episode import Episode
from skill2real_ros.executor.executor import Executor
from skill2real_ros.learning import shelf
from skill2real_ros.learning.governor.decision import Court
from skill2real_ros.learning.governor.paired import PairedGovernor
from skill2real_ros.learning.governor.reach import Reach
from skill2real_ros.learning.roles import Context, Proposal, Trials
from skill2real_ros.learning.sampler import Sampler
from skill2real_ros.learning.training_config import Plan
from skill2real_ros.memory.store import load_memory

SPARED = "libero_90:50"  # in which nothing is picked
RUN_TASK = """def run_task(instruction: str) -> None:
    if "50" not in instruction:
        pick(robot.locate(instruction))
"""
PARENT = MEMORY.with_files({"brain/run_task.py": RUN_TASK}).fork("test")
DEEPER = PARENT.tuned("pick", {"DEPTH": 0.04})
KNOWN = [Episode(CAN, 0), Episode(SPARED, 0)]


def decide(files=DEEPER, rule=two_flaws, parent=PARENT, scenes=(CARTON,), known=KNOWN, **plan):
    governor, bench = PairedGovernor(Context(Plan(**plan), None, 100.0)), ToyBench(rule)
    with closing(bench.stage):
        court = Court(governor, Trials(bench, Verifier(), 100.0), Sampler(), "catalogue")
        memory = court.decide(parent, Proposal("test", "s", "d", files, scenes), None, known)
    return memory, memory.records[-1], Counter(episode.scene for _, episode in bench.played)


def test_pairs_go_to_the_task_that_ran_the_change_and_not_to_the_one_that_did_not():
    _, record, played = decide()
    assert record.reason == "supported: won 8 and lost 0 of 8 pairs"
    assert played[SPARED] == 1 and played[CAN] >= 20


def test_a_task_that_fails_one_time_in_five_is_found_though_its_known_episode_still_works():
    def rule(attempt):
        is_hit = attempt.scene == CAN and attempt.depth > 0.03 and attempt.state % 5 == 3
        return "missed" if is_hit else two_flaws(attempt)

    _, record, _ = decide(rule=rule)
    assert record.event == "reject" and record.reason.startswith("regression")
    assert "task 46" in record.reason


def test_a_budget_that_leaves_a_task_undecided_shows_in_the_ledger():
    _, record, played = decide(regression_pairs=0)
    assert record.event == "admit" and played[CAN] == 2
    assert record.reason.endswith("20 points is not ruled out on 1 of the 1 tasks that it touches")


def test_the_same_change_cannot_shed_the_task_that_rejected_it():
    def rule(attempt):
        return "missed" * (attempt.depth > 0.03) if attempt.scene == BOX else two_flaws(attempt)

    rejected, record, _ = decide(rule=rule, scenes=[BOX, CARTON], known=[])
    assert record.event == "reject"
    reworded = DEEPER | {"cerebellum/pick.py": f"{PICK}# Again.\n"}
    _, record, _ = decide(reworded, rule, rejected, known=[])
    assert record.event == "reject" and f"validated again on {BOX}" in record.reason

    _, record, _ = decide(PARENT.tuned("pick", {"DEPTH": 0.041}), rule, rejected, known=[])
    assert record.reason.startswith("regression") and f"it leaves out {BOX}" in record.reason


def with_hatch(memory, only_with):
    code = """from skill2real_ros.skill import Knowledge, Word
def hatch() -> Knowledge:
    return Knowledge(words=[Word("verb", "open", "unbatten")])
"""
    return memory.with_files({"brain/hatch.py": code, "brain/hatch.yaml": CARD + only_with})


@pytest.mark.parametrize(
    ("only_with", "touches"),
    [("only_with: [hatch]", False), ("only_with: [Alphabet_Soup]", True), ("", True)],
)
def test_knowledge_for_a_name_cannot_touch_a_cell_that_lacks_it(only_with, touches):
    default = load_memory("default").fork("test")
    reach = Reach(default, with_hatch(default, only_with), ["tabletop:sort"])
    assert reach.may_touch(CAN) == touches and reach.may_touch("tabletop:equation")


@pytest.mark.parametrize(("taught", "is_used"), [("hatch", True), ("can", False)])
def test_such_knowledge_is_not_even_called_without_the_name(taught, is_used):
    def arms():
        raise Skill2RealError(ErrorCode.NOT_FOUND, "far enough")

    robot = SimpleNamespace(names=lambda: [taught], arms=arms)
    brain = {"brain/run_task.py": "def run_task(instruction: str) -> None:\n    carry_out('go')\n"}
    with Executor(with_hatch(MEMORY.with_files(brain), "only_with: [hatch]")) as executor:
        assert ("hatch" in executor.run_task(robot, "go").functions) == is_used


def test_shelved_episodes_serve_again_until_the_cell_changes(tmp_path, monkeypatch):
    monkeypatch.setattr(shelf, "cache_path", lambda name: tmp_path / name)
    bench, cell = ToyBench(), load_cell()

    def played(cell):
        kept = shelf.Shelf(tmp_path, lambda _: cell)
        [trial] = Trials(bench, Verifier(), 100.0, shelf=kept).run(PARENT, KNOWN[:1])
        assert trial.good
        return len(bench.played)

    with closing(bench.stage):
        assert [played(cell), played(cell), played(cell.with_cameras(["wrist"]))] == [1, 1, 2]
        for file in tmp_path.rglob("*.jsonl"):
            file.write_bytes(b'{"torn')
        assert played(cell) == 3
