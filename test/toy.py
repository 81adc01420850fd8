"""A world with no physics, in which a rule decides each episode. The sandbox is the real one."""

from dataclasses import dataclass, field

from helpers import CARD

from skill2real_ros.core.types import ArmInfo, Box, Detection, Vec3
from skill2real_ros.evaluation.diagnosis import HINTS, Diagnosis
from skill2real_ros.evaluation.episode import act_directly
from skill2real_ros.evaluation.stage import Stage
from skill2real_ros.learning.training_config import Plan
from skill2real_ros.memory.memory import Memory
from skill2real_ros.memory.store import save_memory
from skill2real_ros.sim.evidence import Evidence, Goal, Moment

CAN, CARTON, BOX = (f"libero_90:{task}" for task in (46, 47, 48))  # only the names are used
PICK = '''def pick(thing: Detection) -> None:
    """Come down on it."""
    # The deeper, the firmer.
    robot.move_until(Vec3(0, 0, -1), DEPTH, speed=SPEED)
'''
RUN_TASK = """def run_task(instruction: str) -> None:
    look(robot.locate(instruction))
    pick(robot.locate(instruction))
"""
LOOK = "def look(thing: Detection) -> None:\n    robot.observe([CAMERA])\n"
MEMORY = Memory(
    {
        "cerebellum/pick.py": PICK,
        "cerebellum/pick.yaml": f"""{CARD}parameters:
  DEPTH: {{value: 0.02, range: [0.0, 0.06], meaning: Metres., helps: [slipped]}}
  SPEED: {{value: 0.5, range: [0.0, 1.0], meaning: Share., helps: [hit_rim]}}
""",
        "brain/look.py": LOOK,
        "brain/look.yaml": f"""{CARD}parameters:
  CAMERA: {{value: scene, choices: [scene, wrist, overhead], meaning: Which., helps: [not_found]}}
""",
        "brain/run_task.py": RUN_TASK,
        "brain/run_task.yaml": CARD,
    }
)


@dataclass
class Attempt:
    """One episode, and the robot on which the skill leaves its settings."""

    scene: str
    state: int
    placement: int
    depth: float = 0.0
    speed: float = 0.0
    camera: str = ""
    force: float = 1.0

    def arms(self):
        return [ArmInfo("", Vec3(0, 0, 0), True, True)]

    def locate(self, name):
        top = 0.14 if self.scene == CARTON else 0.05
        return Detection(name, 1.0, 0, Box(Vec3(0.5, 0.0, top / 2), 0.06, 0.05, 0.0, 0.0, top))

    def observe(self, cameras):
        self.camera = cameras[0]

    def move_until(self, direction, distance, speed):
        self.depth, self.speed = distance, speed


def two_flaws(attempt):
    """The carton needs a deeper grasp, and the box another camera."""
    if attempt.scene == CARTON and attempt.depth < 0.03:
        return "slipped"
    return "not_found" if attempt.scene == BOX and attempt.camera != "overhead" else ""


@dataclass
class ToyBench:
    """`rule(attempt)` is the cause of failure, or empty. It may set the attempt's force."""

    rule: object = two_flaws
    played: list = field(default_factory=list)

    def __post_init__(self):
        self.stage = Stage(self, self)

    def __getattr__(self, call):
        return getattr(self.attempt, call)

    def run(self, jobs, actor=act_directly):
        for job in jobs:
            self.played.append((job.memory.sha256, job.episode))
            yield self.stage.play(job, actor)

    def reset(self, scene, state, placement, time_limit, conditions):
        self.attempt = Attempt(scene, state, placement)
        return f"task {scene[-2:]}"

    def finish(self, video, frames):
        cause = self.rule(self.attempt)
        evidence = Evidence(
            instruction="",
            success=not cause,
            seconds=1.0,
            goals=[Goal(predicate=cause, subject="thing", holds=not cause)],
            moments=[Moment(time=0.0, jaw_command=0.0, bodies={}, met=[False])],
            movable=[],
            names=[],
            peak_force=self.attempt.force,
            peak_time=0.0,
        )
        return evidence, b"film" * video


class Verifier:
    def __init__(self, context=None):
        pass

    def diagnose(self, outcome, evidence):
        cause = evidence.goals[0].predicate
        return Diagnosis(cause, HINTS[cause]) if cause else None


def toy_plan(folder, **changes):
    """One round of each layer, from the toy memory, which is saved in `folder`."""
    if not (folder / "start").exists():
        save_memory(MEMORY, folder / "start")
    settings = {
        "scenes": [CAN, CARTON, BOX],
        "keep": [],
        "memory": str(folder / "start"),
        "cerebellum_rounds": 1,
        "brain_rounds": 1,
        "rollouts": 2,
        "regression_pairs": 0,
        "verifier": "toy:Verifier",
        "curve_states": [20],
    }
    return Plan.model_validate(settings | changes)


def values(memory):
    cards = [entry.card for entry in memory.entries.values()]
    return {name: parameter.value for card in cards for name, parameter in card.parameters.items()}


def events(memory):
    return [record.event for record in memory.records]
