"""The search Proposer and its edits, with the real Governor, in the toy world."""

from contextlib import closing

import errands
import pytest
from toy import CAN, CARTON, MEMORY, PICK, ToyBench, Verifier, toy_plan, values

from skill2real_ros.evaluation.diagnosis import Diagnosis
from skill2real_ros.evaluation.episode import Episode
from skill2real_ros.executor.executor import Executor
from skill2real_ros.learning.loop import train
from skill2real_ros.learning.proposers.edits import Tuning, find_split, renumberings, tunings
from skill2real_ros.learning.trials import Trials
from skill2real_ros.memory.store import load_memory, save_memory


@pytest.fixture
def learn(cell, tmp_path):
    def run(rule, **changes):
        bench = ToyBench(rule)
        plan = toy_plan(tmp_path, scenes=[CAN, CARTON], curve_states=[], **changes)
        with closing(bench.stage):
            memory = load_memory(train(bench, cell, plan, tmp_path / "run").memory)
        return memory, [(r.event, r.summary) for r in memory.records if r.author == "search"]

    return run


def test_the_smallest_tuning_that_mends_is_chosen(learn):
    _, decisions = learn(lambda a: "slipped" * (a.depth < 0.03))
    assert decisions == [("admit", "pick: DEPTH 0.02 -> 0.04")]


def test_a_number_that_no_card_declares_is_tuned_in_the_code(cell, tmp_path):
    code = "REACH = 0.02\n\n\n" + PICK.replace("DEPTH", "len('µ') * REACH")
    save_memory(MEMORY.with_files({"cerebellum/pick.py": code}), tmp_path / "start")
    bench = ToyBench(lambda a: "slipped" * (a.depth < 0.029))
    plan = toy_plan(tmp_path, scenes=[CAN], curve_states=[])
    with closing(bench.stage):
        memory = load_memory(train(bench, cell, plan, tmp_path / "run").memory)
    assert memory.entry("pick").code == code.replace("0.02", "0.03")


def test_whole_numbers_are_tuned_as_whole_unless_they_index_or_stand_in_a_formula():
    code = "def pick() -> None:\n    print(range(4), [0, 1][1], 'abc'[2], 7 / 2, -0.5)\n"
    found = renumberings(MEMORY.with_files({"cerebellum/pick.py": code}), "cerebellum", ["pick"])
    assert [repr(new.after) for own in found for new in own] == ["2", "6", "0.3", "0.75"]


def test_a_choice_is_switched_in_the_brain(learn):
    _, decisions = learn(lambda a: "not_found" * (a.camera != "overhead"))
    assert decisions == [("admit", "look: CAMERA scene -> overhead")]


def test_two_changes_are_chained_when_the_first_only_gets_further(learn):
    _, decisions = learn(lambda a: "slipped" if a.depth < 0.03 else "hit_rim" * (a.speed > 0.3))
    assert decisions == [("admit", "pick: DEPTH 0.02 -> 0.04; pick: SPEED 0.5 -> 0.25")]


class Errands(ToyBench):
    """The memory that states goals. `rule` reads the widths to which the jaws were sent."""

    def reset(self, *_):
        self.attempt = errands.table()
        self.attempt.force = 1.0
        return "wedge the ketchup"


TAP = 'Operator("tap", relations, tap, attempts=1, cost=2.0)'
TWO_OPERATORS = errands.HAND.replace("[squeeze]", f"[squeeze, {TAP}]") + (
    "\n\ndef tap(goal: Goal, attempt: int) -> None:\n    robot.grip(0.05)\n"
)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rule", "summary"),
    [
        (lambda widths: "slipped" * (widths[0] == 0), "hand: SQUEEZE_COST 1.0 -> 2.5"),
        (lambda widths: "missed" * (widths.count(0) < 3), "hand: SQUEEZES 1 -> 3"),
    ],
    ids=["chosen", "tuned"],
)
def test_operators_are_chosen_by_their_cost_and_given_more_attempts(
    cell, tmp_path, monkeypatch, rule, summary
):
    errands.use_reader(monkeypatch)
    save_memory(errands.MEMORY.with_files({"brain/hand.py": TWO_OPERATORS}), tmp_path / "start")
    bench = Errands(lambda robot: rule([call["width"] for call in robot.called("grip")]))
    plan = toy_plan(tmp_path, scenes=[CAN], curve_states=[], cerebellum_rounds=0)
    with closing(bench.stage):
        memory = load_memory(train(bench, cell, plan, tmp_path / "run").memory)
    assert [r.summary for r in memory.records if r.event == "admit"] == [summary]


def test_a_false_claim_leads_to_the_parameters_of_the_mishap_beneath_it(learn, monkeypatch):
    claim = Diagnosis("false_claim", "", beneath="slipped")
    monkeypatch.setattr(Verifier, "diagnose", lambda _, __, facts: None if facts.success else claim)
    _, decisions = learn(lambda a: "slipped" * (a.depth < 0.03))
    assert decisions == [("admit", "pick: DEPTH 0.02 -> 0.04")]


def test_search_ends_when_nothing_helps(learn):
    memory, decisions = learn(lambda _: "slipped")
    assert decisions == [] and memory.files == MEMORY.files


def test_a_rejected_change_is_not_proposed_again(learn):
    _, decisions = learn(lambda a: "slipped" * (a.depth < 0.03 or a.placement % 2), rollouts=3)
    assert decisions == [("reject", "pick: DEPTH 0.02 -> 0.04")]


def depth_by_height(attempt):
    return "slipped" * ((attempt.depth > 0.03) != (attempt.scene == CARTON))


def test_the_cerebellum_is_split_on_a_measured_size(learn):
    memory, decisions = learn(depth_by_height)
    assert decisions == [("admit", "pick: DEPTH 0.02 -> 0.04 when the thing is tall")]
    assert values(memory) == values(MEMORY) | {"DEPTH_IF_TALL": 0.04, "DEPTH_TALL_LIMIT": 0.095}
    assert memory.entry("pick").code.splitlines()[2:] == [
        "    is_tall = thing.box.top - thing.box.bottom > DEPTH_TALL_LIMIT",
        "    depth = DEPTH_IF_TALL if is_tall else DEPTH",
        "    # The deeper, the firmer.",
        "    robot.move_until(Vec3(0, 0, -1), depth, speed=SPEED)",
    ]


def test_the_brain_is_split_on_a_measured_size(learn):
    memory, decisions = learn(lambda a: "not_found" * ((a.camera == "wrist") != (a.scene == CAN)))
    assert decisions == [("admit", "look: CAMERA scene -> wrist when the thing is short")]
    assert values(memory)["CAMERA_IF_SHORT"] == "wrist"


def split_of(code):
    memory = MEMORY.with_files({"cerebellum/pick.py": code})
    bench = ToyBench()
    with closing(bench.stage):
        can, carton = Trials(bench, Verifier(), 100).run(
            memory, [Episode(CAN, 0), Episode(CARTON, 0)]
        )
    return memory, find_split(memory, Tuning("pick", "DEPTH", 0.02, 0.04, 0.3), [carton], [can])


@pytest.mark.parametrize(
    "code",
    [
        PICK.replace("    ", "\t"),
        PICK + "    print('µ', DEPTH, f'{DEPTH:.2f} of {DEPTH}', [DEPTH for _ in 'ab'])\n",
        PICK + "    depth = 'taken'\n    is_tall = 'too'\n    print(depth + is_tall, DEPTH + 1)\n",
        MEMORY.migrate("test").entry("pick").code,
    ],
    ids=["tabs", "many uses", "names in use", "a module"],
)
def test_a_split_entry_still_runs_however_it_was_written(code):
    memory, split = split_of(code)
    memory = split.applied(memory)
    Executor(memory).close()
    bench = ToyBench(depth_by_height)
    with closing(bench.stage):
        trials = Trials(bench, Verifier(), 100).run(memory, [Episode(CAN, 0), Episode(CARTON, 0)])
    assert [(trial.error, trial.good) for trial in trials] == [("none", True)] * 2


@pytest.mark.parametrize(
    "code",
    [
        PICK.replace("Detection", "Detection | None"),
        "def pick(thing: Detection) -> None: robot.move_until(Vec3(0, 0, -1), DEPTH, speed=1)\n",
        PICK + "def reach() -> float:\n    return DEPTH\n",
    ],
    ids=["optional", "one line", "also used elsewhere"],
)
def test_no_split_is_offered_that_would_be_wrong(code):
    assert split_of(code)[1] is None


def test_a_real_range_with_whole_ends_is_searched_as_real():
    assert [t.after for t in tunings(MEMORY, "cerebellum", "hit_rim")] == [0.0, 0.25, 0.75, 1.0]
