"""`attempt` and `propose` on a scripted bench. test_mcp.py runs the same code in MuJoCo."""

import json
import re
import shutil
from contextlib import nullcontext
from pathlib import Path

import cv2
import numpy as np
import pytest
from helpers import BASKET, CARD, memory_of, refused
from hypothesis import given
from hypothesis import strategies as st

from skill2real_ros.cli import attempt as attempt_command
from skill2real_ros.cli import meter
from skill2real_ros.cli import propose as propose_command
from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.core.images import to_jpeg
from skill2real_ros.core.outputs import owning
from skill2real_ros.evaluation.diagnosis import HINTS, Diagnosis
from skill2real_ros.evaluation.episode import Episode, EpisodeRecord, Rollout
from skill2real_ros.evaluation.evaluate import Rig
from skill2real_ros.executor.trace import Outcome, Step
from skill2real_ros.learning.agents.workbench import training_episodes
from skill2real_ros.learning.baseline import unguarded
from skill2real_ros.learning.verifier import RuleVerifier
from skill2real_ros.memory.store import load_memory, save_memory, update_memory
from skill2real_ros.sim.evidence import Evidence, KeyFrame

pytestmark = pytest.mark.slow

HIDDEN = "secret_body_1"
RUN_TASK = "def run_task(instruction: str) -> None:\n    robot.home()\n"
SPARE = "def spare() -> None:\n    robot.home()\n"


class ScriptedBench:
    """Task N succeeds if the memory says "mends N", or if it is 50; unless it says "breaks N"."""

    def __init__(self):
        self.episodes = []

    def run(self, jobs, actor=None):
        for memory, episode in jobs:
            self.episodes.append(episode)
            code, task = "".join(memory.files.values()), episode.scene.partition(":")[2]
            success = (f"mends {task}" in code or task == "50") and f"breaks {task}" not in code
            steps = [Step(8000.0 + n, "pick", call, "", "arrived") for n, call in enumerate("ab")]
            error = ErrorCode.NONE if success else ErrorCode.SKILL_FAILED
            picture = to_jpeg(np.full((48, 64, 3), 200, np.uint8))
            frames = [KeyFrame(time=8000.0, caption="start", jpeg=picture)] * 2
            facts = {"instruction": f"task {task}\x1b[2J", "success": success}
            record = EpisodeRecord(
                **facts,
                **{name: getattr(episode, name) for name in ("scene", "state", "placement")},
                **dict.fromkeys(("sim_seconds", "cpu_seconds", "wall_seconds"), 1.0),
                claimed=success,
                error=error.label,
                message="",
                steps=steps,
            )
            evidence = Evidence(
                **facts,
                **dict.fromkeys(("seconds", "peak_force", "peak_time"), 1.0),
                goals=[],
                moments=[],
                movable=[HIDDEN],
                names=[HIDDEN],
                frames=frames if episode.frames and not success else [],
            )
            outcome = Outcome(error, "", steps, functions=list(memory.entries))
            yield Rollout(episode, record, outcome, evidence, b"")


@pytest.fixture
def bench(monkeypatch):
    def diagnose(self, outcome, evidence):
        cause = "toppled" if "task 46" in evidence.instruction else "slipped"
        return None if evidence.success else Diagnosis(cause, HINTS[cause], 1, "pick", "b")

    scripted = ScriptedBench()
    monkeypatch.setattr(Rig, "bench", lambda _: nullcontext(scripted))
    monkeypatch.setattr(RuleVerifier, "diagnose", diagnose)
    return scripted


@pytest.fixture
def call(bench, capsys):
    def run(command, *arguments, **options):
        with pytest.raises(SystemExit) as ended:
            command(*map(str, arguments), as_json=True, **options)
        printed = capsys.readouterr()
        return ended.value.code, json.loads(printed.out), printed.err

    return run


@pytest.fixture
def propose(call, mine):
    def run(draft, tasks="46", summary="a change", **options):
        return call(propose_command.propose, mine, draft, summary=summary, tasks=tasks, **options)

    return run


@pytest.fixture
def mine(tmp_path):
    save_memory(memory_of(brain_run_task=RUN_TASK, spare=SPARE).fork("test"), tmp_path / "mine")
    return tmp_path / "mine"


def draft_of(mine, name, comment="", path="brain/run_task.py"):
    draft = Path(shutil.copytree(mine, mine.with_name(name)))
    if comment:
        remark(draft / path, comment)
    return draft


def remark(file, comment):
    file.write_text(f"{file.read_text()}    str({comment!r})\n")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("[!.]*") if path.is_file()}


def test_attempt_sorts_many_failures_briefly_and_changes_nothing(call, mine, tmp_path):
    before, out = contents(mine), tmp_path / "out"
    draft = draft_of(mine, "draft", "mends 47")
    status, found, said = call(
        attempt_command.attempt, mine, draft, tasks="30-59", states="0-9", out=out
    )

    assert (status, found["episodes"], found["successes"]) == (0, 300, 20)
    assert [(c["cause"], c["count"]) for c in found["causes"]] == [
        ("slipped", 270),
        ("toppled", 10),
    ]
    assert len(said.splitlines()) < 30 and "16 more tasks" in said and "\x1b" not in said
    assert found == json.loads((out / "attempt.json").read_text())
    assert HIDDEN not in json.dumps(found) and contents(mine) == before
    first = found["failures"][0]
    assert ">  1    1.0 s  pick: b()" in Path(first["folder"], "trace.txt").read_text()
    assert cv2.imread(first["frames"][1]["file"]).shape == (48, 64, 3)
    assert cv2.imread(first["sheet"]).shape[1] >= 2 * 64
    assert len(list(out.glob("succeeded/*/trace.txt"))) == 20
    assert "not empty" in call(attempt_command.attempt, mine, tasks="46", out=out)[1]["message"]


def test_a_proposal_meets_each_of_its_suites_in_turn_and_tells_its_progress(
    propose, mine, monkeypatch
):
    monkeypatch.setattr(meter, "_LOG_PERIOD", 0.0)
    draft = draft_of(mine, "draft", "mends 46 mends 47 mends 48 mends cube_lift mends cube_stack")
    status, decision, said = propose(draft, "46-48,robosuite:0-1", keep="50")
    suites = [row["scene"].partition(":")[0] for row in decision["validation"]]
    assert status == 0 and suites == ["libero_90", "robosuite"] * 2 + ["libero_90"]
    assert re.search(r"validation, won 4 .* episode 9 of up to 122; .* gone, up to .* left", said)
    assert "regression; episode 18 of up to 18" in said


def test_attempt_keeps_what_has_ended_and_an_interrupted_one_blocks_nothing(
    call, bench, mine, tmp_path, monkeypatch
):
    def cut_short(jobs, actor):
        yield from ScriptedBench().run(jobs[:2])
        raise KeyboardInterrupt

    out = tmp_path / "out"
    with monkeypatch.context() as patch:
        patch.setattr(bench, "run", cut_short)
        assert call(attempt_command.attempt, mine, tasks="46", out=out)[0] == 130
    first = {path.relative_to(out): content for path, content in contents(out).items()}
    assert first[Path("attempt.jsonl")].count(b"\n") == len(list(out.glob("*/*/trace.txt"))) == 2
    assert call(attempt_command.attempt, mine, tasks="46", out=out)[1]["episodes"] == 5
    assert all((out / "interrupted-1" / path).read_bytes() == first[path] for path in first)


def test_attempt_refuses_validation_states(call, bench, mine):
    status, result, _ = call(attempt_command.attempt, mine, tasks="46", states="19-20")
    assert status == 2 and "0-19, not 20" in result["message"] and not bench.episodes
    with refused(ErrorCode.INVALID_ARGUMENT, "10,000"):
        training_episodes([BASKET], [0], placements=10**12)


@given(st.sets(st.integers(0, 19), min_size=1, max_size=3), st.integers(1, 3), st.integers(0, 9))
def test_new_placements_are_never_those_of_validation(states, placements, seed):
    episodes = training_episodes([BASKET], list(states), placements, seed)
    assert len(episodes) == len(states) * placements and {e.state for e in episodes} == states
    assert all(e.placement > 0 and e.placement % 2 == 0 for e in episodes)


def test_both_verdicts_reach_the_ledger_and_one_draft_serves_again(propose, mine):
    draft, start = draft_of(mine, "draft", "idle"), load_memory(mine).sha256
    status, result, _ = propose(draft)
    assert status == 1 and "no supported gain" in result["reason"]
    assert load_memory(mine).sha256 == start

    remark(draft / "brain/run_task.py", "mends 46")
    assert propose(draft, author="me", diagnosis="it toppled")[0] == 0
    remark(draft / "brain/run_task.py", "mends 47")
    assert propose(draft, "47")[0] == 0
    memory = load_memory(mine)
    assert memory.files == load_memory(draft).files
    assert [(r.event, r.author, r.diagnosis) for r in memory.records[1:]] == [
        ("reject", "outside", ""),
        ("admit", "me", "it toppled"),
        ("admit", "outside", ""),
    ]
    assert "no edit" in propose(draft)[1]["message"]


def test_regression_covers_the_ledger_and_named_tasks(propose, mine):
    assert propose(draft_of(mine, "first", "mends 46"))[0] == 0
    for name, lost, options in [("a", 46, {}), ("b", 50, {"keep": "50"})]:
        status, result, _ = propose(
            draft_of(mine, name, f"mends 47 breaks {lost}"), "47", **options
        )
        assert status == 1 and f"task {lost}" in result["reason"]


def test_what_a_memory_can_do_is_guarded_before_any_change_is_admitted(propose, bench, mine):
    assert propose(draft_of(mine, "idle", "idle"), "47")[0] == 1
    assert {episode.scene for episode in bench.episodes} == {"libero_90:47"}  # no survey yet
    harmful = draft_of(mine, "harmful")
    (harmful / "brain/run_task.py").write_text(f"{RUN_TASK}    str('mends 47 breaks 50')\n")
    status, result, _ = propose(harmful, "47")
    assert status == 1 and result["reason"].startswith("regression") and "50" in result["reason"]
    assert propose(draft_of(mine, "good", "mends 47"), "47")[0] == 0
    bench.episodes.clear()
    assert propose(draft_of(mine, "next", "mends 48"), "48")[0] == 0
    assert {episode.scene[-2:] for episode in bench.episodes} == {"47", "48", "50"}


def test_a_survey_keeps_to_the_cell_and_to_training_tasks():
    default = [Episode("drill:3", 0), Episode("tabletop_drills:row", 0)]
    assert unguarded(default, [BASKET, "practice:3", "tabletop:sort"]) == []
    assert unguarded([], ["drill:3", "mine.bddl"]) == [f"libero_90:{n}" for n in range(90)]
    assert unguarded([], [BASKET], among=["libero_90:7"]) == ["libero_90:7"]
    cubes = unguarded(default, ["robosuite:cube_lift"])
    assert "robosuite:cube_stack" in cubes and "robosuite:handover" not in cubes


def test_an_edit_made_while_the_governor_works_is_not_lost(propose, bench, mine, monkeypatch):
    def meanwhile(jobs, actor):
        (mine / "cerebellum/spare.py").write_text(f"{SPARE}# my work\n")
        return ScriptedBench().run(jobs)

    draft = draft_of(mine, "draft", "mends 46")
    monkeypatch.setattr(bench, "run", meanwhile)
    status, result, _ = propose(draft, keep="50")
    assert status == 2 and "edited while" in result["message"]
    assert "my work" in (mine / "cerebellum/spare.py").read_text()


def test_a_stale_draft_undoes_nothing(propose, mine):
    rival = draft_of(mine, "rival", "mends 47")
    apart = draft_of(mine, "apart", "mends 48", "cerebellum/spare.py")
    first = draft_of(mine, "first", "mends 46")
    (first / "cerebellum/added.py").write_text(SPARE.replace("spare", "added"))
    (first / "cerebellum/added.yaml").write_text(CARD)
    assert propose(first, summary="the first")[0] == 0

    status, result, _ = propose(rival, "47")
    assert status == 2 and 'run_task.py would overwrite "the first"' in result["message"]
    status, result, said = propose(apart, "48")
    assert status == 0 and result["changed"] == ["cerebellum/spare.py"]
    assert "brain/run_task.py has changed in the memory" in said
    memory = load_memory(mine)
    assert "mends 46" in memory.entry("run_task").code and "added" in memory.entries


def test_a_draft_does_not_bring_back_what_was_rolled_back(propose, mine):
    draft = draft_of(mine, "draft", "mends 46")
    propose(draft)
    update_memory(load_memory(mine).rollback("test"), mine)
    remark(draft / "cerebellum/spare.py", "mends 47")
    assert propose(draft, "47")[1]["changed"] == ["cerebellum/spare.py"]


def test_deleting_files_retires_an_entry(propose, mine):
    draft = mine.with_name("draft")
    save_memory(load_memory(mine).fork("test"), draft)
    shutil.rmtree(draft / "cerebellum")
    (draft / "brain/run_task.py").write_text("\ufeff" + RUN_TASK, newline="\r\n")
    assert "wrong layer" in propose(draft, "50", kind="refactor", layer="brain")[1]["reason"]
    status, result, _ = propose(draft, "50", kind="refactor")
    assert status == 0 and result["changed"] == ["cerebellum/spare.py", "cerebellum/spare.yaml"]
    assert not (mine / "cerebellum/spare.py").exists()


def test_refusals_run_no_episode_and_write_no_record(call, propose, bench, mine):
    draft, ledger = draft_of(mine, "draft", "mends 46"), load_memory(mine).ledger
    status, result, _ = call(propose_command.propose, "default", draft, summary="s", tasks="46")
    assert status == 2 and "memory fork default" in result["message"]
    assert "--tasks" in propose(draft, None)[1]["message"]
    assert "summary" in propose(draft, summary=" ")[1]["message"]
    with owning(mine, "nobody"):
        assert propose(draft)[1]["error"] == "busy"
    remark(mine / "cerebellum/spare.py", "by hand")
    status, result, _ = propose(draft)
    assert status == 2 and "edited by hand" in result["message"]
    assert not bench.episodes and load_memory(mine).ledger == ledger
