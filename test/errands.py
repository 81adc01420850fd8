"""A memory that states goals, with a reader of a few set sentences in place of the real one."""

from contextlib import closing, contextmanager, nullcontext
from functools import partial
from types import SimpleNamespace

from helpers import CARD

from skill2real_ros.brain.agenda import Agenda, Question
from skill2real_ros.brain.orders import stage
from skill2real_ros.brain.terms import Goal
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.protocol import CALLS
from skill2real_ros.memory.memory import Memory
from skill2real_ros.skill.fake import FakeRobot

HAND = """\
from skill2real_ros.skill import Check, Finding, Goal, Knowledge, Operator, parameter, robot

SQUEEZE_COST: float = parameter("SQUEEZE_COST")
SQUEEZES: int = parameter("SQUEEZES")


def hand() -> Knowledge:
    relations = ["pinched", "hidden", "stuck", "endless"]
    check = Check(relations, test, lambda goal: "{thing} " + goal.relation)
    squeeze = Operator("squeeze", relations, close, attempts=SQUEEZES, cost=SQUEEZE_COST)
    return Knowledge(checks=[check], operators=[squeeze])


def close(goal: Goal, attempt: int) -> None:
    while goal.relation == "endless":
        robot.home()
    robot.grip(0.0)


def test(goal: Goal) -> Finding:
    if goal.relation == "hidden":
        return Finding(None, "it is behind the hand")
    is_met = goal.relation == "pinched" and robot.state().jaw_width < 0.01
    return Finding(is_met, "the jaws are shut" if is_met else "the jaws say no")
"""
MEMORY = Memory(
    {
        "brain/run_task.py": "from skill2real_ros.skill import carry_out\n\n\n"
        "def run_task(instruction: str) -> None:\n    carry_out(instruction)\n",
        "brain/run_task.yaml": CARD,
        "brain/hand.py": HAND,
        "brain/hand.yaml": f"""{CARD}parameters:
  SQUEEZE_COST: {{value: 1.0, range: [0.5, 4.0], meaning: Its turn., helps: [slipped]}}
  SQUEEZES: {{value: 1, range: [1, 3], meaning: Attempts., helps: [missed]}}
""",
    }
)
VERBS = {"pinch": "pinched", "hide": "hidden", "wedge": "stuck", "stir": "endless"}
THINGS = ["ketchup", "cream cheese"]


class Reader:
    """It reads "VERB the NAME", joined by "and". It asks which thing is meant by "it"."""

    def __init__(self, order, answers, world, _repertoire):
        self._instruction, self._answers, self._world = order.text, list(answers), world

    def start(self, may_look=False):
        text, answers = self._instruction, list(self._answers)
        if text == "fly":
            raise Skill2RealError(ErrorCode.NOT_UNDERSTOOD, "it has no wings")
        while text.split()[0] not in VERBS:
            if not answers:
                raise Question("I cannot read that.", is_unread=True)
            text = answers.pop(0)
        goals = []
        for verb, *words in map(str.split, text.partition(" but not ")[0].split(" and ")):
            name = " ".join(words).removeprefix("the ")
            if name == "it" and not answers:
                raise Question("Which thing?", THINGS)
            name = answers.pop(0) if name == "it" else name
            goals.append(Goal(VERBS[verb], self._world.called(name)[0]))
        return Agenda(goals)

    def extend(self, agenda, is_idle):
        pass

    def remains(self, left, *_):
        return list(left.values())


def use_reader(monkeypatch):
    monkeypatch.setattr(stage, "Reading", Reader)


class Table(FakeRobot):
    """With the calls as its own methods, as the host expects of a robot."""

    views = dict

    def __getattr__(self, call):
        if call not in CALLS:
            raise AttributeError(call)
        return partial(self._call, call)


def table():
    robot = Table()
    for index, name in enumerate(THINGS):
        robot.add(name, (0.5, 0.2 + 0.1 * index))
    return robot


@contextmanager
def serving(namespace, executor, robot, actor=None):
    """skill_executor's real servers in this process, for a robot that needs no claim."""
    from skill2real_ros.nodes.skill_executor import SkillExecutor
    from skill2real_ros.ros.servers import Servers
    from skill2real_ros.ros.session import open_node

    claim = SimpleNamespace(epoch=str, held=lambda _: nullcontext(), renew=lambda: None)
    with open_node("skill_executor", namespace) as node, closing(Servers(node)) as servers:
        proxy = SimpleNamespace(robot=robot, claim=claim)
        SkillExecutor(node, executor, proxy, actor).offer(servers)
        yield
