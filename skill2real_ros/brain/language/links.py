"""The grammar of relations to landmarks, and of sides."""

from skill2real_ros.brain.language.chart import Costly
from skill2real_ros.brain.language.meaning import Link, Phrase
from skill2real_ros.brain.language.phrases import IT, add, rule

_SIDE = "[side|hand_side|hand|end|most]"
_VERY = "[far|very|extreme|immediate]"

add(
    "link",
    "<relation> <np> [,] [no|sorry|wait] [,] i_mean|no_wait|or_rather|wait_no [,] <np>",
    lambda relation, _, np: Link(relation, (np,)),
)
add(
    "link",
    "<relation> [of] <np>",
    lambda relation, np: None if np.text == "top" else Link(relation, (np,)),  # no thing's top
)
add("link", "<motion> <np>", lambda relation, np: Link(relation, (np,), is_motion=True))
add("link", "[in|halfway|midway] between <np> and <np>", lambda a, b: Link("between", (a, b)))
add("link", "[in|halfway|midway] between <np>", lambda np: Link("between", (np,)), 0.5)
add("link", "in_the_middle_of <np> and <np>", lambda a, b: Link("between", (a, b)), 0.5)


@rule("link", f"=[to|on|at|in|towards|toward] [the] {_VERY} <side> {_SIDE} of|from <np>")
def _beside(preposition: str | None, side: str, np: Phrase) -> Costly | None:
    if side in ("top", "bottom", "middle"):
        return None
    return Costly(Link(side, (np,)), 0.6 if preposition == "in" and side != "front" else -0.5)


add("link", f"to|on|at its <side> {_SIDE}", lambda side: Link(side, (IT,)), -1)
add("link", f"to|on|at <core> 's <side> {_SIDE}", lambda np, side: Link(side, (np,)), -1)


@rule("link", f"to|on|at|in|towards|toward|near [the|your|my] {_VERY} <side> {_SIDE}")
def _sideways(side: str) -> Costly:
    return Costly(Link(side), -0.5)
