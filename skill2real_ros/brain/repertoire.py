"""All that a memory knows, as the machinery asks for it."""

from collections.abc import Iterable, Sequence

from skill2real_ros.brain.knowledge import Knowledge
from skill2real_ros.brain.terms import Check, Finding, Goal, Operator
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.names import plain
from skill2real_ros.core.types import ArmInfo

_FITTINGS = {"jaws": "a gripper", "gripper": "a gripper", "pad": "a wiping pad"}
_BESIDE_A_CUP = {"jaws": "jaws, and this robot has a suction cup"}


class Repertoire:
    def __init__(self, knowledge: Iterable[Knowledge], arms: Sequence[ArmInfo]) -> None:
        known = list(knowledge)
        words = [word for own in known for word in own.words or []]
        self.words = [word for word in words if word.kind != "control"]
        self.controls: dict[str, list[str]] = {}  # words for signals and machines, by meaning
        for word in (word for word in words if word.kind == "control"):
            forms = filter(None, map(plain, word.forms.split(",")))
            self.controls.setdefault(word.meaning, []).extend(forms)
        self.selectors = [selector for own in known for selector in own.selectors or []]
        self.methods = {method.meaning: method for own in known for method in own.methods or []}
        self._checks = {r: c for own in known for c in own.checks or [] for r in c.relations}
        self._operators = sorted(
            (operator for own in known for operator in own.operators or []), key=lambda o: o.cost
        )
        self._fitted = {""} | {tool for arm in arms for tool in _tools(arm)}
        self._lacks = _FITTINGS | (_BESIDE_A_CUP if "suction" in self._fitted else {})
        self._fitted |= {"two arms"} if sum(arm.has_jaws for arm in arms) > 1 else set()

    @property
    def relations(self) -> list[str]:
        return list(self._checks)

    def can_check(self, relation: str) -> bool:
        return relation in self._checks

    def aim(self, goal: Goal) -> Goal:
        """With what the words left open filled in. Raises NOT_UNDERSTOOD if it makes no sense."""
        aim = self._check(goal).aim
        return aim(goal) if aim else goal

    def test(self, goal: Goal) -> Finding:
        return self._check(goal).test(goal)

    def says(self, goal: Goal) -> str:
        return self._check(goal).says(goal)

    def operators(self, goal: Goal) -> list[Operator]:
        """Those that this cell can use for a goal, the cheapest first."""
        own = [o for o in self._operators if goal.relation in o.effects]
        return [o for o in own if o.requires in self._fitted and (not o.applies or o.applies(goal))]

    def lack(self, goal: Goal) -> str:
        """Why there is no operator for a goal."""
        for operator in self._operators:
            serves = goal.relation in operator.effects and operator.requires not in self._fitted
            if serves and (not operator.applies or operator.applies(goal)):
                return f"that takes {self._lacks.get(operator.requires, operator.requires)}"
        return "it has no skill for that"

    def _check(self, goal: Goal) -> Check:
        if goal.relation not in self._checks:
            why = f"it could not tell whether {goal.relation!r} had been brought about"
            raise Skill2RealError(ErrorCode.NOT_UNDERSTOOD, why)
        return self._checks[goal.relation]


def _tools(arm: ArmInfo) -> set[str]:
    if arm.has_jaws or arm.has_suction:
        return {"gripper", "jaws" if arm.has_jaws else "suction"}
    return {"pad"}
