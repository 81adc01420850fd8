"""The schedule, its budgets and its plug-ins, in the toy world."""

import math
import shutil
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from helpers import refused
from toy import BOX, CAN, CARTON, MEMORY, ToyBench, events, toy_plan, two_flaws, values

from skill2real_ros.core.cancellation import cancellable
from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.learning.loop import Progress, setup_sha256, share_done, train
from skill2real_ros.learning.roles import Diagnosis, Proposal, Verdict
from skill2real_ros.learning.run_folder import Position, RunFolder
from skill2real_ros.learning.sampler import Sampler
from skill2real_ros.learning.training_config import Plan, load_plan
from skill2real_ros.memory.store import load_memory
from skill2real_ros.suites.registry import load_task

pytestmark = pytest.mark.slow

LEARNED = values(MEMORY) | {"DEPTH": 0.04, "CAMERA": "overhead"}
DEEPER = Proposal("mine", "deeper", "slips", MEMORY.tuned("pick", {"DEPTH": 0.05}), [CARTON])


@pytest.fixture
def bench():
    bench = ToyBench()
    with closing(bench.stage):
        yield bench


@pytest.fixture
def run(bench, cell, tmp_path):
    def start(out="run", resume=False, on_progress=lambda _: None, cell=cell, **changes):
        plan = toy_plan(tmp_path, **changes)
        return train(bench, cell, plan, tmp_path / out, resume, on_progress)

    return start


def test_the_share_done_rises_and_heeds_whichever_budget_ends_first():
    plan = Plan(
        scenes=[CAN], rollouts=4, proposals=1, max_pairs=6, cerebellum_rounds=2, brain_rounds=2
    )
    first = Progress("", 1, 4, 0)
    moments = [Progress("", number, 4, n) for number, n in ((1, 5), (2, 15), (4, 35))]
    assert [share_done(plan, first, now, 1.0) for now in moments] == [0.125, 0.375, 0.875]
    for budget in ({"episodes": 10}, {"minutes": 2}):
        limited = Plan.model_validate(plan.model_dump() | {"budget": budget})
        assert share_done(limited, first, moments[0], 60.0) == 0.5


def test_the_time_of_a_search_is_not_taken_for_that_of_an_episode():
    plan, first = Plan(scenes=[CAN]), Progress("", 1, 7, 0, 20)

    def seconds_left(episodes, sought, is_seeking):
        now, seconds = Progress("", 1, 7, episodes, 20, sought, is_seeking), sought + 2 * episodes
        return seconds / share_done(plan, first, now, seconds) - seconds

    assert seconds_left(1, 80, True) == pytest.approx(80 + 2 * 19)
    assert seconds_left(10, 80, False) == pytest.approx(2 * 10)
    assert seconds_left(24, 80, False) == pytest.approx(2 * 7 * plan.rollouts)


def test_the_schedule_trains_and_freezes_one_layer_and_then_the_other(run, bench, tmp_path):
    said = []
    result = run(cerebellum_rounds=2, brain_rounds=2, on_progress=said.append)
    memory, folder = load_memory(result.memory), RunFolder(tmp_path / "run")
    assert values(memory) == LEARNED and memory.frozen == {"cerebellum", "brain"}
    assert events(memory) == ["fork", "admit", "freeze", "admit", "freeze"]
    assert (result.admitted, result.rejected, result.stopped) == (2, 0, "")
    assert [now.event.split(":")[0] for now in said if now.event.startswith(("round", "fro"))] == [
        "round 1 of 4, cerebellum",
        "round 2 of 4, cerebellum",
        "froze the cerebellum",
        "round 3 of 4, brain",
        "round 4 of 4, brain",
        f"froze the result after {result.episodes} episodes",
    ]
    assert folder.positions() == [Position(rounds) for rounds in range(5)]
    assert [len(folder.load(position).frozen) for position in folder.positions()] == [0, 0, 1, 1, 1]
    curve = [sum(r.success for r in point.results) for point in folder.curve.read()]
    assert curve == [1, 2, 2, 3, 3]
    assert [pair.scene for pair in memory.records[3].regression] == [CAN, CAN, CARTON, CARTON]
    assert len(set(bench.played)) == len(bench.played)


@pytest.mark.parametrize(
    ("left_alone", "learned"),
    [("brain_rounds", {"DEPTH": 0.04}), ("cerebellum_rounds", {"CAMERA": "overhead"})],
)
def test_one_layer_only(run, tmp_path, left_alone, learned):
    assert values(load_memory(run(**{left_alone: 0}).memory)) == values(MEMORY) | learned
    [video] = RunFolder(tmp_path / "run").videos.read()
    assert (tmp_path / "run" / video.file).read_bytes() == b"film" and not video.result.success


def test_with_no_verifier_search_tries_every_parameter(run):
    guided, blind = run("guided"), run("blind", verifier="none")
    assert blind.memory_sha256 == guided.memory_sha256 and blind.episodes > guided.episodes
    assert load_memory(blind.memory).standing[0].diagnosis == "4 episodes: failed"


def test_with_no_governor_a_fluke_is_admitted(run, bench):
    bench.rule = lambda attempt: "slipped" * (attempt.depth < 0.03 or attempt.placement > 0)
    assert run("judged").admitted == 0
    [record] = load_memory(run("unjudged", governor="none").memory).standing
    assert "no Governor" in record.reason and not record.validation


def test_tasks_outside_the_run_are_guarded_from_the_first_change(run, bench):
    def rule(attempt):
        fragile = attempt.scene == "libero_90:7" and attempt.depth < 0.03
        return two_flaws(attempt) if attempt.scene == CARTON else "missed" * (not fragile)

    bench.rule = rule
    small = {"scenes": [CARTON], "brain_rounds": 0, "proposals": 1, "curve_states": []}
    assert run("unguarded", **small).admitted == 1
    result = run(keep=None, budget={"episodes": 60}, **small)
    assert load_memory(result.memory).records[1].reason.startswith("regression")


@pytest.mark.parametrize("resume", [False, True])
@pytest.mark.parametrize(
    "name",
    "checkpoints/100+5/weights checkpoints memory/notes plan.yaml inputs.yaml trials.jsonl "
    "curve.jsonl videos".split(),
)
def test_a_users_files_are_never_taken_for_a_runs(run, bench, tmp_path, name, resume):
    (file := tmp_path / "run" / name).parent.mkdir(parents=True)
    file.write_text("rollouts: 2")
    before = sorted(tmp_path.glob("run/**/*"))
    with refused(ErrorCode.INVALID_ARGUMENT, name.split("/")[0]):
        run(resume=resume)
    assert file.read_text() == "rollouts: 2" and sorted(tmp_path.glob("run/**/*")) == before
    assert not bench.played


def test_resuming_keeps_what_the_user_has_added(run, tmp_path):
    run(brain_rounds=0, budget={"episodes": 20})
    folder = tmp_path / "run"
    plan = f"# my notes\n{(folder / 'plan.yaml').read_text()}"
    (folder / "plan.yaml").write_text(plan)
    (notes := shutil.copytree(folder / "checkpoints/0", folder / "checkpoints/0+9") / "a").touch()
    (folder / "checkpoints/7+1").mkdir()
    with refused(ErrorCode.INVALID_ARGUMENT, r"7\+1 already exists"):
        run(brain_rounds=0, resume=True)
    (folder / "checkpoints/7+1").rmdir()
    run(brain_rounds=0, budget={"episodes": 200}, resume=True)
    assert notes.exists()
    assert (folder / "plan.yaml").read_text() == plan.replace("episodes: 20", "episodes: 200")


def test_a_spent_budget_can_be_raised(run, bench):
    whole = run("whole", brain_rounds=0)
    cut = run(brain_rounds=0, budget={"episodes": 20})
    assert "episodes" in cut.stopped and 0 < cut.episodes <= 20 and cut.admitted == 0
    assert load_memory(cut.memory).frozen == {"cerebellum", "brain"}
    raised = run(brain_rounds=0, budget={"episodes": 200}, resume=True)
    assert replace(raised, memory="") == replace(whole, memory="")
    assert load_memory(raised.memory) == load_memory(whole.memory)


def test_the_cerebellum_leaves_the_brain_a_share_and_says_if_that_cut_it_short(run):
    cut = run(budget={"episodes": 28})
    assert cut.episodes <= 28
    assert "episodes is spent" in load_memory(cut.memory).records[1].reason
    said = []
    raised = run(budget={"episodes": 200}, resume=True, on_progress=said.append)
    assert values(load_memory(raised.memory)) == values(MEMORY) | {"CAMERA": "overhead"}
    assert raised.stopped and "frozen early" in said[0].event


def test_the_budget_of_time_counts_earlier_sittings(run, bench, monkeypatch):
    monkeypatch.setattr(
        "skill2real_ros.learning.trials.time",
        type("Clock", (), {"monotonic": lambda: time.monotonic() + 60 * len(bench.played)}),
    )
    options = {"brain_rounds": 0, "curve_states": []}
    cut = run(budget={"minutes": 4.9}, **options)
    assert "time" in cut.stopped and cut.episodes == 5
    assert run(budget={"minutes": 4.9}, resume=True, **options).episodes == 5
    assert run(budget={"minutes": 7.9}, resume=True, **options).episodes == 8


def test_a_cancelled_run_resumes(run, bench):
    with cancellable(lambda: len(bench.played) > 12), refused(ErrorCode.CANCELLED):
        run()
    assert values(load_memory(run(resume=True).memory)) == LEARNED


def test_only_the_budget_may_change_on_resuming(run, cell):
    run()
    with refused(ErrorCode.INVALID_ARGUMENT, "holds an earlier run"):
        run()
    with refused(ErrorCode.INVALID_ARGUMENT, "not rollouts"):
        run(resume=True, rollouts=3)
    with refused(ErrorCode.INVALID_ARGUMENT, "the cell has changed"):
        run(resume=True, cell=cell.model_copy(update={"max_force": 1.0}))


def test_runs_of_the_first_release_find_the_shipped_cell_unchanged(cell):
    assert setup_sha256(cell) == "d04005e49236f90b6349e57faad523b923963bdadc819810b1165e8da1e9eeeb"


def plug_in(monkeypatch, role, act):
    method = {"proposer": "propose", "verifier": "diagnose", "governor": "judge"}[role]
    kind = type("Mine", (), {"__init__": lambda *_: None, method: staticmethod(act)})
    monkeypatch.setattr("toy.Mine", kind, raising=False)
    return {role: "toy:Mine"}


def test_a_users_own_governor_and_verifier(run, monkeypatch):
    mine = plug_in(monkeypatch, "governor", lambda *_: Verdict(False, "not today"))
    assert load_memory(run("a", **mine).memory).records[1].reason == "not today"
    seen = []
    mine = plug_in(monkeypatch, "verifier", lambda *_: Diagnosis("wobbled", "It wobbled."))
    run("b", on_progress=lambda now: seen.append(now.event), **mine)
    assert "2 succeeded, 6 wobbled" in seen


def test_the_brain_stage_cannot_alter_the_cerebellum_under_any_governor(run, monkeypatch):
    def propose(memory, layer, results, trials):
        memory.files.update(DEEPER.files)
        return DEEPER if layer == "brain" else None

    result = run(governor="none", **plug_in(monkeypatch, "proposer", propose))
    memory = load_memory(result.memory)
    assert memory.files == MEMORY.files and result.rejected == 3
    assert "the cerebellum is frozen" in memory.records[-2].reason


@pytest.mark.parametrize(
    ("proposal", "reason"),
    [(DEEPER, "supported"), (replace(DEEPER, scenes=["libero_90:0"]), "not a task of this run")],
)
def test_a_users_own_proposer(run, monkeypatch, proposal, reason):
    mine = plug_in(monkeypatch, "proposer", lambda *_: proposal)
    record = load_memory(run(proposals=1, **mine).memory).records[1]
    assert record.author == "mine" and reason in record.reason


def test_a_draft_that_does_not_load_costs_a_round_and_not_the_run(run, monkeypatch):
    def propose(memory, layer, results, trials):
        trials.run(memory.with_files({"brain/look.py": "def"}), [results[0].episode])

    said = []
    run(on_progress=lambda now: said.append(now.event), **plug_in(monkeypatch, "proposer", propose))
    assert sum(event.startswith("no proposal: brain/look.py:1") for event in said) == 2


@pytest.mark.parametrize(
    ("role", "act", "message"),
    [
        ("proposer", lambda *_: 1 / 0, r"proposer raised ZeroDivisionError.*test_training.py:\d"),
        ("proposer", lambda *_: {}, "proposer returned a dict, not a Proposal"),
        ("proposer", lambda *_: replace(DEEPER, kind="trust me"), "faulty Proposal: kind"),
        ("proposer", lambda *_: replace(DEEPER, scenes=CAN), "faulty Proposal: scenes"),
        ("verifier", lambda *_: Diagnosis("slipped", None), "faulty Diagnosis: hint"),
        ("verifier", lambda *_: math.sqrt(-1), "verifier raised ValueError"),
        ("governor", lambda *_: True, "governor returned a bool, not a Verdict"),
    ],
    ids=range(7),
)
def test_a_faulty_plug_in_is_named_and_the_run_goes_on_once_it_is_mended(
    run, monkeypatch, role, act, message
):
    code = ErrorCode.INTERNAL if "raised" in message else ErrorCode.INVALID_ARGUMENT
    small = {"scenes": [CARTON], "brain_rounds": 0, "curve_states": []}
    with refused(code, message):
        run(**small, **plug_in(monkeypatch, role, act))
    mended = {"governor": lambda *_: Verdict(False, "no")}.get(role, lambda *_: None)
    result = run(resume=True, **small, **plug_in(monkeypatch, role, mended))
    assert load_memory(result.memory).frozen == {"cerebellum", "brain"}


def own_task(folder, states):
    task = load_task(CAN)
    (folder / "mine.bddl").write_text(task.bddl)
    if states:
        np.savez(folder / "mine.npz", states=task.states[:states])
    return str(folder / "mine.bddl")


@pytest.mark.parametrize("states", [0, 1, 7, 21, 30])
@pytest.mark.parametrize("seed", [0, 1])
def test_training_validation_and_the_curve_never_share_a_placement(tmp_path, states, seed):
    scene, sampler = own_task(tmp_path, states), Sampler(seed)
    training = [sampler.training(scene, number) for number in range(60)]
    validation = [sampler.validation(hash_, scene, n) for hash_ in "ab" for n in range(30)]
    episodes = [*training, *validation, *(sampler.unseen(scene, state) for state in range(30))]
    assert len(set(episodes)) == 150
    for episode in episodes:
        load_task(scene).require_state(episode.state)
    if states == 30:
        assert {episode.state for episode in training} == set(range(20))
        assert {episode.state for episode in validation} == set(range(20, 30))


def test_relative_paths_resume_from_another_directory(bench, cell, tmp_path, monkeypatch):
    task = Path(own_task(tmp_path, 0))
    bench.rule = lambda a: two_flaws(replace(a, scene=CARTON if a.scene == str(task) else BOX))
    plan = toy_plan(tmp_path, scenes=["mine.bddl"], memory="start", brain_rounds=0)
    monkeypatch.chdir(tmp_path)
    with cancellable(lambda: len(bench.played) > 4), refused(ErrorCode.CANCELLED):
        train(bench, cell, plan, Path("run"))

    monkeypatch.chdir(tmp_path / "run")
    (tmp_path / "start").rename(tmp_path / "moved")  # the run has its own copy
    result = train(bench, cell, load_plan("plan.yaml"), Path(), resume=True)
    assert result.admitted == 1 and Path(result.memory) == tmp_path / "run" / "memory"

    task.write_text(task.read_text().replace("alphabet soup", "can"))
    with refused(ErrorCode.INVALID_ARGUMENT, "mine.bddl has changed"):
        train(bench, cell, load_plan("plan.yaml"), Path(), resume=True)
