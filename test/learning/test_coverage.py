"""Which changes to a memory can have altered an episode."""

import pytest
from helpers import memory_of

from skill2real_ros.learning.coverage import footprint

MAIN = """import math
SCALE = doubled(2)
def main(flag: bool, size: int = usual()) -> float:
    return rare() if flag else math.sqrt(SCALE + size)
"""
HELPERS = {
    "doubled": "FACTOR = 2\ndef doubled(n: int) -> int:\n    return inner(n) * FACTOR\n",
    "inner": "def inner(n: int) -> int:\n    return n + 0\n",
    "usual": "def usual() -> int:\n    return 3\n",
    "rare": "LIMIT = 4\ndef rare() -> float:\n    return LIMIT + 5\n",
}


@pytest.mark.parametrize(
    ("entry", "old", "new", "matters"),
    [
        ("rare", "5", "6", False),
        ("rare", "4", "6", False),
        ("main", "    return", "    # A comment.\n    return", False),
        ("main", "sqrt", "exp", True),
        ("doubled", "= 2", "= 3", True),  # these three ran while loading, untraced
        ("inner", "0", "1", True),
        ("usual", "3", "4", True),
        ("main", "import math", "import re as math", True),
    ],
)
def test_only_code_that_an_episode_met_is_in_its_footprint(entry, old, new, matters):
    code = HELPERS | {"main": MAIN}
    changed = code | {entry: code[entry].replace(old, new)}
    assert changed != code
    before, after = (footprint(memory_of(**entries), ["main"]) for entries in (code, changed))
    assert (before != after) == matters


def test_helpers_of_one_name_are_told_apart():
    def of(mine, other):
        code = "def {}() -> int:\n    return cost()\ndef cost() -> int:\n    return {}\n"
        memory = memory_of(main=code.format("main", mine), rare=code.format("rare", other))
        return footprint(memory, ["main", "main.cost"])

    assert of(1, 2) == of(1, 3) != of(3, 2)
