"""Entries as modules, in the real sandbox."""

import pytest
from helpers import CARD, memory_of, refused

from skill2real_ros import skill
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.executor.executor import Executor
from skill2real_ros.executor.host import FATAL
from skill2real_ros.executor.program import assemble
from skill2real_ros.skill.errors import CODES

API = "from skill2real_ros.skill import "
SPEED = CARD + "parameters: {SPEED: {value: 0.5, range: [0.0, 1.0], meaning: m}}"
HELPER = f"""{API}parameter

SPEED: float = parameter("SPEED")
LIMIT = 1


def helper() -> float:
    return cost() + SPEED


def cost() -> int:
    return LIMIT
"""


def with_helper(code, card=CARD):
    memory = memory_of(act=code, helper=HELPER, brain_plan="def plan() -> None: ...")
    return memory.with_files({"cerebellum/helper.yaml": SPEED, "cerebellum/act.yaml": card})


def run(memory):
    with Executor(memory) as executor:
        return executor.run_skill(None, "act")


def test_names_are_private_and_every_kind_of_use_finds_its_own():
    code = f'''import json as math
from dataclasses import dataclass
{API}parameter

from .helper import (
    cost as their_cost,
    helper,
)

SPEED: float = parameter("SPEED")
LIMIT = 10 * their_cost()  # so `helper` loads first


@dataclass
class Vec3:
    LIMIT: int = 7


def cost(of: "Vec3") -> int:
    global LIMIT
    LIMIT += of.LIMIT
    return LIMIT


def max(LIMIT: int) -> str:
    return math.dumps([LIMIT for LIMIT in range(LIMIT)])


def act() -> list[object]:
    return [helper(), SPEED, cost(Vec3()), max(LIMIT=2), f"""é{{LIMIT=}}
{{LIMIT:>{{their_cost() + 2}}}}""", Vec3()]
'''
    outcome = run(with_helper(code, SPEED.replace("0.5", "0.25")))
    assert outcome.value == [1.5, 0.25, 17, "[0, 1]", "éLIMIT=17\n 17", {"LIMIT": 7}], outcome
    assert outcome.functions == ["act", "act.cost", "helper", "helper.cost", "max"]


def test_a_stored_memory_keeps_names_that_the_api_took_later():
    code = (
        "from dataclasses import dataclass\n\n@dataclass\nclass Purchase:\n    cost: int\n\n"
        "def report_fate() -> int:\n    return Purchase(3).cost\n"
    )
    act = "def act() -> int:\n    return report_fate() + Purchase(1).cost\n"
    assert run(memory_of(report_fate=code, act=act)).value == 4


@pytest.mark.parametrize(
    ("header", "line", "cause"),
    [
        (f"{API}robot", "cost()", "3: cost is neither.*add `from .helper import cost`"),
        ("from .helper import cost", "robot.home()", f"3: robot is neither.*{API}robot"),
        ("from .helper import speed", "pass", "1: cerebellum.helper defines no speed"),
        ("from .helper import parameter", "pass", "1: cerebellum.helper defines no parameter"),
        ("from .helper import cost as _call", "pass", "1: _call may not start"),
        ("from .helper import cost as act", "pass", "1: act is imported, and also"),
        ("from .helper import *", "pass", "1: skills may import only"),
        ("from . import helper", "pass", "1: skills may import only"),
        ("from .os import system", "pass", "1: there is no entry cerebellum.os"),
        ("from .math import pi", "pass", "1: there is no entry cerebellum.math"),
        ("from ..math import pi", "pass", "1: there is no entry math"),
        ("from ..brain.plan import plan", "pass", "1: the cerebellum may not use plan"),
        ("import skill2real_ros.skill", "pass", "1: skills may import only"),
        ("from skill2real_ros.api import Vec3", "pass", "1: skills may import only"),
        (f"{API}FakeRobot", "pass", "1: skill2real_ros.skill defines no FakeRobot"),
        (f"{API}NoPath", "raise NoPath('no')", "3: NoPath stands only in `except`"),
        (f"{API}parameter", "parameter('SPEED')", "3: a parameter is declared as"),
        (f"{API}parameter; X: int = parameter('X')", "pass", "1: the card has no parameter X"),
        ("if TYPE_CHECKING: X = 1", "pass", "1: only definitions"),
        ("from .helper import cost as theirs", "theirs(1)", "3: .* function `cost`"),
    ],
    ids=lambda text: text[-24:],
)
def test_a_bad_import_is_refused_at_its_line(header, line, cause):
    with refused(ErrorCode.INVALID_MEMORY, f"act.py:{cause}"):
        Executor(with_helper(f"{header}\ndef act() -> None:\n    {line}\n"))


def test_a_module_is_told_how_to_declare_a_parameter():
    with refused(ErrorCode.INVALID_MEMORY, r'`SPEED: float = parameter\("SPEED"\)`'):
        assemble(with_helper(f"{API}robot\ndef act() -> None: ...\n", SPEED))


def test_an_entry_with_no_imports_cannot_use_a_name_that_two_modules_define():
    twin = f"{API}robot\ndef twin() -> None: ...\ndef cost() -> int:\n    return 2\n"
    memory = with_helper("def act() -> int:\n    return cost()\n")
    assert run(memory).value == 1
    with refused(ErrorCode.INVALID_MEMORY, "act.py:2: cost is neither"):
        assemble(memory.with_files(memory_of(twin=twin).files))


CATCHES = "".join(
    f"        except {name} as error:\n            seen.append(f'{name} {{why(error)}}')\n"
    for name in sorted(CODES, reverse=True)  # UnknownObject before UnknownName
)
SORTING = f"""{API}(
    SkillError,
    robot,
    {", ".join(CODES)},
)

def why(error: SkillError) -> str:
    return f"{{error.code}}/{{error.message}}/{{isinstance(error, (NoPath, Unreachable))}}"

def act(count: int) -> list[str]:
    seen = []
    for _ in range(count):
        try:
            try:
                robot.home()
            except (
                KeyError,
                SkillError,
            ):
                try:
                    robot.state()
                except NoDepth:  # another error in between
                    pass
                raise
{CATCHES}        except SkillError as error:
            seen.append(error.code)
    return seen
"""


class Refusing:
    def __init__(self, codes):
        self.codes = iter(codes)

    def home(self):
        raise Skill2RealError(next(self.codes), "one: two")

    def state(self):
        raise Skill2RealError(ErrorCode.NO_DEPTH, "")


def test_the_sandbox_tells_errors_apart_as_python_does():
    codes = [code for code in ErrorCode if code and code not in FATAL]
    with Executor(memory_of(act=SORTING)) as executor:
        outcome = executor.run_skill(Refusing(codes), "act", f'{{"count": {len(codes)}}}')
    narrowest = sorted(CODES, key=lambda name: len(CODES[name]))
    namespace = {}
    exec(SORTING, namespace)
    with skill.FakeRobot() as fake:
        for label in (code.label for code in codes):
            kind = next((name for name in narrowest if label in CODES[name]), "SkillError")
            fake.answer("home", getattr(skill, kind)("one: two", label))
            fake.answer("state", skill.NoDepth(""))
        assert outcome.value == namespace["act"](len(codes))
    assert "NoPath no_path/one: two/True" in outcome.value


def test_an_error_of_another_type_passes_and_keeps_its_code():
    code = f"{API}NoPath, robot\ndef act() -> None:\n try: robot.home()\n except NoPath: pass\n"
    with Executor(memory_of(act=code)) as executor:
        for given in (ErrorCode.INVALID_ARGUMENT, ErrorCode.STOPPED):
            outcome = executor.run_skill(Refusing([given]), "act")
            assert (outcome.error, outcome.message) == (given, "one: two")
        assert not executor.run_skill(Refusing([ErrorCode.NO_PATH]), "act").error


def test_a_crash_has_its_own_line_after_code_that_the_loader_rewrote():
    code = SORTING.replace("count: int", "").replace("range(count)", "[]")
    code = code.replace("return seen", "return [\n        '',\n        seen[1],\n    ]")
    line = code.split("\n").index("        seen[1],") + 1
    assert run(memory_of(act=code)).message.startswith(f"cerebellum/act.py:{line}: IndexError")
