"""The model's roles, with real HTTP and the real sandbox, in a world with no physics."""

import pickle
from dataclasses import replace
from itertools import count

import pytest
from helpers import BASKET, CABINET, CARD, memory_of, refused
from scripted_model import DONE, REFUSAL, Raw, act, edit, scripted

from skill2real_ros.config.models import Models
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.types import (
    ArmInfo,
    Box,
    Detection,
    Motion,
    Pose,
    Quaternion,
    RobotState,
    Vec3,
)
from skill2real_ros.evaluation.stage import Stage
from skill2real_ros.executor import staged
from skill2real_ros.executor.briefing import recall
from skill2real_ros.executor.executor import Executor
from skill2real_ros.learning.exploration import Explorer
from skill2real_ros.learning.loop import train
from skill2real_ros.learning.roles import Context
from skill2real_ros.learning.training_config import Budget, Plan
from skill2real_ros.llm.calls import CallLog
from skill2real_ros.memory.store import load_memory, save_memory
from skill2real_ros.sim.evidence import BodyState, Evidence, Goal, KeyFrame, Moment

pytestmark = pytest.mark.slow

SQUEEZE = (
    "def squeeze() -> None:\n    robot.measure(robot.locate('can').region)\n    robot.grip({})\n"
)
RUN_TASK = """def run_task(instruction: str) -> None:
    if "jump" in instruction:
        robot.grip(0.08)
    if "squeeze" not in instruction:
        not_understood(f"cannot read {instruction}")
    squeeze()
"""
MEMORY = memory_of(squeeze=SQUEEZE.format(0.05), brain_run_task=RUN_TASK)
PATH = "cerebellum/squeeze.py"
MEND = edit({PATH: SQUEEZE.format(0.0)}, "shut the jaws", tasks=[1])
HANDLES = count(1)  # as in a real process, they and the clock depend on what ran before
BOX = Box(Vec3(0.5, 0.0, 0.05), 0.1, 0.1, 0.0, 0.0, 0.1)


class Toy:
    """A bench, a world and a robot. An episode succeeds if it ends with the jaws shut."""

    def __init__(self, instruction="squeeze the can"):
        self.instruction, self.jaws, self.stopped = instruction, 0.08, False
        self.stage = Stage(self, self)

    def run(self, jobs, actor):
        return (self.stage.play(job, actor) for job in jobs)

    def arms(self):
        return [ArmInfo("", Vec3(0, 0, 0), True, True)]

    def reset(self, scene, state, placement, time_limit, conditions):
        self.jaws = 0.08
        return self.instruction

    def finish(self, video, frames):
        done = self.jaws == 0
        body = BodyState(position=(0.0, 0.0, 0.0), tilt=0, gripped=False, touching=[])
        evidence = Evidence(
            instruction=self.instruction,
            success=done,
            seconds=1.0,
            goals=[Goal(predicate="in", subject="tin_1", holds=done)],
            moments=[Moment(time=0.0, jaw_command=0.0, bodies={"tin_1": body}, met=[done])],
            movable=["tin_1"],
            names=["tin_1"],
            peak_force=1.0,
            peak_time=0.0,
            frames=[KeyFrame(time=0, caption="the end", jpeg=b"frame")] * (frames and not done),
        )
        return evidence, b""

    def views(self):
        return {"scene": f"jaws {self.jaws}".encode()}

    def locate(self, name):
        return Detection(name, 1.0, next(HANDLES), BOX)

    def objects(self):
        return [self.locate("can")]

    def measure(self, region):
        return BOX

    def state(self):
        tool, none = Pose(BOX.center, Quaternion(1, 0, 0, 0)), Vec3(0, 0, 0)
        return RobotState(float(next(HANDLES)), tool, [], self.jaws, 0.08, none, none)

    def grip(self, width):
        if self.stopped:
            raise Skill2RealError(ErrorCode.STOPPED, "stopped")
        self.jaws = width
        return Motion("arrived", self.state())


def drive(model, folder, instruction="shut it", execution="model", what="all", robot=None):
    actor = staged.model_actor(execution, what, model.models(), CallLog.of_run(folder), 10**6)
    with Executor(MEMORY) as executor:
        actor = pickle.loads(pickle.dumps(actor))  # as it reaches a worker
        return actor(executor, robot or Toy(), instruction, lambda _: None)


def test_a_model_acts_in_stages_and_looks_again_after_each(tmp_path):
    stages = act("squeeze()"), act("robot.grip(0.0)", "robot.grip(1 / len([]))"), DONE
    with scripted(*stages) as model:
        outcome = drive(model, tmp_path)
    assert (outcome.error, outcome.functions) == (ErrorCode.NONE, ["squeeze"])
    assert [r.images for r in model.requests] == [[b"jaws 0.08"], [b"jaws 0.05"], [b"jaws 0.0"]]
    assert "ZeroDivisionError" in model.requests[-1].facts
    assert [step.arguments for step in outcome.steps if step.call == "grip"] == ["0.05", "0"]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("robot.views()", "no attribute `views`"),
        ("robot.grip('shut')", "invalid-argument-type"),
        ("open('notes')", "may not use open"),
        ("x = " + "-" * 9000 + "1", "nested too deeply"),
    ],
    ids=["views", "type", "file", "depth"],
)
def test_a_faulty_stage_is_sent_back_and_moves_nothing(line, reason, tmp_path):
    robot = Toy()
    with scripted(act("robot.grip(0.0)", line), DONE) as model:
        drive(model, tmp_path, robot=robot)
    assert robot.jaws == 0.08 and reason in model.requests[1].turns[-1]


def test_the_model_steps_in_only_for_a_refusal_before_any_motion(tmp_path):
    with scripted(DONE | {"status": "give_up", "reasoning": "No wings."}) as model:
        assert drive(model, tmp_path, "squeeze", "auto").error == ErrorCode.NONE
        assert drive(model, tmp_path, "jump", "auto").message == "cannot read jump"
        assert drive(model, tmp_path, "x" * 1001).error == ErrorCode.INVALID_ARGUMENT
        assert not model.requests
        outcome = drive(model, tmp_path, "fly", "auto")
    assert (outcome.error, outcome.functions) == (ErrorCode.NOT_UNDERSTOOD, ["run_task"])
    assert "No wings." in outcome.message and "cannot read fly" in model.requests[0].facts
    assert staged.model_actor("direct", "all", model.models(), CallLog(tmp_path), 1) is None
    assert staged.model_actor("auto", "all", Models(), CallLog(tmp_path), 1) is None


def test_stages_are_bounded_and_a_stop_ends_them(tmp_path, monkeypatch):
    monkeypatch.setattr(staged, "MAX_STAGES", 2)
    robot = Toy()
    with scripted(act("robot.grip(0.0)")) as model:
        assert drive(model, tmp_path, robot=robot).message == "not done in 2 stages"
        robot.stopped = True
        assert drive(model, tmp_path, "again", robot=robot).error == ErrorCode.STOPPED
    assert len(model.requests) == 3 + 1


@pytest.mark.parametrize(
    ("what", "read", "usable"),
    [
        ("all", ["squeeze", "run_task"], ["squeeze", "run_task"]),
        ("cerebellum", ["squeeze"], ["squeeze"]),
        ("brain", ["run_task"], []),
        ("text", [], []),
    ],
)
def test_what_an_ablation_hides_can_be_neither_read_nor_called(what, read, usable, tmp_path):
    with scripted(act("run_task('squeeze')"), act("squeeze()"), DONE) as model:
        outcome = drive(model, tmp_path, what=what)
    facts = model.requests[0].facts
    assert [name for name in MEMORY.entries if f"def {name}(" in facts] == read
    assert set(outcome.functions) == set(usable) and "refuted_by: f" in facts


def test_an_entry_with_the_stages_own_name_does_not_get_in_its_way():
    memory = MEMORY.with_files(memory_of(next_stage=act()["code"]).files)
    assert recall(memory, "squeeze").usable.files == MEMORY.files


def test_of_many_entries_the_relevant_are_read_and_the_rest_are_named():
    codes = {f"a{n}": f"def a{n}() -> None:\n    pass\n" for n in range(12)}
    card = CARD.replace("rule: r", "rule: Pulling drawers open.")
    memory = memory_of(**codes).with_files({"cerebellum/a9.yaml": card})
    text = recall(memory, "pull the drawer").text
    assert text.startswith("## cerebellum/a9") and text.count("def ") == 8
    assert all(f"{name}() -> None" in text for name in codes)


@pytest.fixture
def learn(cell, tmp_path):
    save_memory(MEMORY, tmp_path / "start")

    def learn(models, out="run", resume=False, on_progress=lambda _: None, **changes):
        roles = dict.fromkeys(("proposer", "verifier", "governor"), "model")
        small = {"cerebellum_rounds": 1, "brain_rounds": 0, "rollouts": 1, "max_pairs": 6}
        start = {"scenes": [BASKET], "memory": str(tmp_path / "start"), "videos": 0}
        start |= {"keep": [CABINET]}  # in place of the suite's 89 others
        plan = Plan(**roles | small | start | {"curve_states": [20], "models": models} | changes)
        result = train(Toy(), cell, plan, tmp_path / out, resume, on_progress)
        records = load_memory(result.memory).records
        return result, [record for record in records if record.event in ("admit", "reject")]

    return learn


def roles(*proposals, **others):
    """A script in which the Proposer gives these replies, and then has no more ideas."""
    replies = {"Wording": {"hint": "The jaws stayed apart."}, "Review": {"review": "Reject it!"}}
    queue = list(proposals)

    def script(request):
        if request.wants == "Change":
            return queue.pop(0) if queue else edit({}, tasks=[])
        return (replies | others)[request.wants]

    return script


def test_the_proposer_repairs_its_code_and_learns_from_rejections(learn):
    invented = edit({PATH: "def squeeze() -> None:\n    robot.weld()\n"}, "weld it", tasks=[1])
    misplaced = edit({"brain/run_task.py": RUN_TASK + "\n"}, tasks=[1])
    useless = edit({PATH: SQUEEZE.format(0.04)}, "a bit tighter", tasks=[1])
    script = roles(misplaced, MEND | {"tasks": [2]}, invented, useless, MEND)
    with scripted(script) as model:
        _, (first, second, third) = learn(model.models())
    asked = model.asked("Change")
    assert "wrong layer" in asked[1].turns[-1] and "numbers 1 to 1" in asked[2].turns[-1]
    assert (first.event, first.validation) == ("reject", []) and "weld" in first.reason
    assert second.event == "reject" and second.reason in asked[-1].facts
    assert (third.event, third.author, third.review) == ("admit", "scripted", "Reject it!")
    for fact in ("def move_to(", RUN_TASK, "The jaws stayed apart.", "squeeze: grip(0.05)"):
        assert fact in asked[0].facts
    assert asked[0].images == [b"frame"]
    assert not any(
        "libero" in request.text or "tin_1" in request.text for request in model.requests
    )
    assert len(model.asked("Wording")) == 1  # none for the curve, or for validation


def test_a_proposal_may_retire_an_entry_and_plant_a_fault(learn, tmp_path):
    spare = memory_of(spare="def spare() -> None:\n    pass\n").files
    save_memory(MEMORY.with_files(spare), tmp_path / "spare")
    retire = edit(dict.fromkeys(spare), tasks=[1], kind="refactor", fault="drop")
    with scripted(roles(retire)) as model:
        _, [record] = learn(model.models(), memory=str(tmp_path / "spare"), max_pairs=2)
    assert record.kind == "refactor" and record.changes["cerebellum/spare.py"].after is None
    assert [pair.fault for pair in record.validation] == ["drop", ""]


@pytest.mark.parametrize("trouble", ["{]", REFUSAL, Raw(429), Raw(200, None)], ids=list("abcd"))
def test_no_kind_of_bad_reply_ends_or_corrupts_a_run(trouble, learn, monkeypatch):
    with scripted(trouble) as bad, scripted(roles(MEND)) as good:
        if trouble == Raw(200, None):
            bad.outlast_every_request(monkeypatch)
        models = bad.models(timeout=60, repairs=0)
        result, decisions = learn(models, "all", executor="model")
        assert (result.memory_sha256, result.stopped, decisions) == (MEMORY.sha256, "", [])
        assert {request.wants for request in bad.requests} == {"NextStage", "Wording", "Change"}

        models = models.model_copy(update={"proposer": good.models().default})
        _, [decision] = learn(models, "some", proposals=1)
    assert (decision.event, decision.review) == ("admit", "") and bad.asked("Review")


def test_a_spent_budget_freezes_the_run_and_resuming_pays_for_nothing_twice(learn, tmp_path):
    def executor(request):
        return DONE if request.stage else act("squeeze()", "return str(robot.locate('can'))")

    def script(request):
        return executor(request) if request.wants == "NextStage" else others(request)

    others, options = roles(MEND), {"executor": "model", "proposals": 1}
    with scripted(script) as model:
        models = model.models(max_output_tokens=16)
        result, _ = learn(models, budget=Budget(tokens=1), **options)
        assert "tokens" in result.stopped and not model.requests
        assert load_memory(result.memory).frozen == {"cerebellum", "brain"}

        def interrupt(event):
            if event.event.startswith("proposed"):
                raise KeyboardInterrupt

        with pytest.raises(KeyboardInterrupt):
            learn(models, resume=True, on_progress=interrupt, **options)
        result, [decision] = learn(models, resume=True, **options)
    assert (decision.event, result.stopped) == ("admit", "")
    calls = [c.key for c in CallLog.of_run(tmp_path / "run").read() if c.state == "answered"]
    assert len(set(calls)) == len(calls) == len(model.requests) and len(model.asked("Change")) == 1

    again, [replayed] = learn(Models(replay=str(tmp_path / "run")), "replay", **options)
    assert (again.memory_sha256, replayed) == (result.memory_sha256, decision)


def test_exploring_tries_again_with_the_diagnosis_and_keeps_only_what_works_alone(cell, tmp_path):
    def brain(width):
        return edit(
            {"brain/run_task.py": f"def run_task(instruction: str) -> None:\n    {width}\n"}
        )

    first, second = (act("squeeze()"), DONE), (act("robot.grip(0.0)"), DONE)
    saved = []
    with scripted(*first, *second, brain("squeeze()"), brain("robot.grip(0.0)")) as model:
        plan = Plan(rollouts=2, max_pairs=6, models=model.models())
        context = Context(plan, tmp_path, cell.max_force)
        explorer = Explorer(Toy("shut it"), cell, context, MEMORY, saved.append)
        assert [explorer.explore(BASKET).ending for _ in range(2)] == ["learned", "known"]
    assert len(model.requests) == 6 and "Attempt 1 failed: " in model.requests[2].facts
    assert "robot.grip(0.0)" in model.requests[4].facts and "Refused" in model.requests[5].facts
    assert [memory.records[-1].event for memory in saved] == ["reject", "admit"]

    with scripted(Raw(500)) as model:
        context = replace(context, plan=Plan(rollouts=2, models=model.models()))
        explorer = Explorer(Toy("fly"), cell, context, MEMORY, saved.append)
        finding = explorer.explore(BASKET)
    assert finding.ending == "unsolved" and "HTTP 500" in finding.reason and len(saved) == 2


def test_every_roles_schema_can_be_enforced_over_anthropics_protocol(learn):
    with scripted(roles(MEND, NextStage=DONE)) as model:
        models = model.models("anthropic", name="claude-opus-5-5")
        learn(models, executor="model", max_pairs=1, proposals=1, curve_states=[])
    shapes = {r.wants: r.body["output_config"]["format"]["schema"] for r in model.requests}
    assert shapes.keys() == {"NextStage", "Wording", "Change", "Review"}
    assert all(set(shape["required"]) == set(shape["properties"]) for shape in shapes.values())


def test_a_role_with_no_model_is_refused_before_anything_is_written(learn, tmp_path):
    with refused(ErrorCode.INVALID_ARGUMENT, "the proposer needs a model"):
        learn(Models())
    with scripted(DONE) as model, refused(ErrorCode.INVALID_ARGUMENT, "needs --executor model"):
        learn(model.models(), recall="text")
    assert not (tmp_path / "run").exists()
