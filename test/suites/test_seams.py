"""A suite and a kind of goal are each one class, and one line in a registry."""

from contextlib import closing
from pathlib import Path
from xml.etree.ElementTree import fromstring

import pytest
from helpers import refused
from own_cell import job_copy

from skill2real_ros.cli.options import choose_scenes
from skill2real_ros.config import load_cell
from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.evaluation.causes import diagnose
from skill2real_ros.executor.trace import Outcome
from skill2real_ros.sim.robots.model import BASE_HEIGHT, Setting
from skill2real_ros.sim.robots.stock import table_arena
from skill2real_ros.sim.scene import SimScene, Task
from skill2real_ros.suites import registry
from skill2real_ros.suites.jobs import schema
from skill2real_ros.suites.jobs.goals.goal import JobGoal, Judgement
from skill2real_ros.suites.registry import load_task, training_scenes
from skill2real_ros.suites.simulator import SuiteSimulator
from skill2real_ros.suites.suite import Suite

BALL = '<body name="ball" pos="0 0 0.93"><freejoint/><geom size="0.02"/></body>'


class BallScene(SimScene):
    def __init__(self, robot):
        setting = Setting(table_arena(table_offset=(0, 0, BASE_HEIGHT)), base=(-0.56, 0))
        setting.world.append(fromstring(BALL))
        super().__init__(robot.compile(setting))
        self.things, self.movable = {"ball": self.model.body("ball").id}, ["ball"]

    def goals(self):
        return [(["lifted", "ball"], bool(self.data.body("ball").xpos[2] > 1.0))]


class BallTask(Task):
    def build(self, robots, state, placement):
        return BallScene(robots[0])


class Balls(Suite):
    names = ("balls",)

    def task_names(self):
        return ["lift"]

    def load(self, task):
        scene = f"balls:{self.task_name(task)}"
        return BallTask(scene, Path(scene), BALL, "lift the ball", layout=BALL)


class UpsideDown(JobGoal):
    """Kinds of part that must end upside down."""

    key = "upside_down"
    schema = list[str]

    def parts(self):
        return self.value

    def judge(self, state):
        for part in (part for part, kind in state.kinds.items() if kind in self.value):
            holds = state.rotation(part)[2, 2] < -0.9
            yield Judgement("flipped", part, holds, cause="not_flipped", hint="Its top is up.")


@pytest.fixture
def added(monkeypatch):
    monkeypatch.setattr(registry, "SUITES", [*registry.SUITES, Balls])
    monkeypatch.setattr(schema, "GOALS", [*schema.GOALS, UpsideDown])


def flipping(folder, **changes):
    task = {"instruction": "flip it", "draw": {"a": ["clip"]}, "parts": {"$a": 1, "spacer": 1}}
    return f"{job_copy(folder, tasks={'own': task | {'upside_down': ['$a']} | changes})}:own"


def test_a_new_suite_is_chosen_surveyed_and_simulated(added, cell):
    assert choose_scenes("Balls", None, None) == training_scenes("balls:0") == ["balls:lift"]
    with closing(SuiteSimulator.of(cell, "balls:0")) as world:
        assert world.reset("balls:lift", 3) == "lift the ball"
        evidence, _ = world.finish()
    assert not evidence.success and [goal.subject for goal in evidence.goals] == ["ball"]


def test_a_new_kind_of_goal_is_judged_and_explained(added, tmp_path):
    with closing(SuiteSimulator.of(load_cell("tabletop"), flipping(tmp_path))) as world:
        said = diagnose(Outcome(ErrorCode.NONE, "", []), world.finish()[0], 120)
        assert (said.cause, said.hint) == ("not_flipped", "Its top is up.")
        [clip] = (n for n, name in enumerate(world.scene.movable) if name.startswith("clip"))
        pose = world.scene.data.joint(f"piece{clip}").qpos
        pose[2:] = pose[2] + 0.017, 0, 1, 0, 0
        evidence, _ = world.finish()
    assert evidence.success and {goal.predicate for goal in evidence.goals} == {"flipped", "stays"}


def test_a_new_kind_of_goal_is_checked_as_the_others_are(added, tmp_path):
    with refused(ErrorCode.INVALID_FILE, "nut has a goal, but too few"):
        load_task(flipping(tmp_path, upside_down=["nut"]))
    with refused(ErrorCode.INVALID_FILE, "Did you mean 'upside_down'"):
        load_task(flipping(tmp_path, upsidedown=["nut"]))


def test_a_new_kind_of_goal_changes_the_hash_only_of_jobs_that_use_it(request, tmp_path):
    before = load_task("tabletop:sort").sha256
    request.getfixturevalue("added")
    assert load_task("tabletop:sort").sha256 == before
    one, other = (load_task(flipping(tmp_path, upside_down=[k])).sha256 for k in ("$a", "spacer"))
    assert one != other
