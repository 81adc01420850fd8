"""The grammar of what follows a noun, and tells which is meant."""

from skill2real_ros.brain.language.meaning import Link, Phrase
from skill2real_ros.brain.language.phrases import POSED, THAT_IS, THERE, add, rule

_POSES = "sits|lies|stands|rests|sit|lie|stand|rest|you_see|you_can_see|you_find|you_will_find"

add("tail", f"[,] [{THAT_IS}] [{POSED}] [right|directly|over] <link>", lambda link: _at(link))
add("tail", f"[that|which] {_POSES} <link>", lambda link: link)
add("tail", "[that|which] you_see|you_can_see|you_find|you_will_find", lambda: Link("seen"))
add("tail", ", <side> [,]", Link, 1)
add(
    "tail",
    f"[{THAT_IS}|with_a_value|with_a_number|whose_number_is|whose_value_is|numbered]"
    " <comparison> <count>",
    lambda way, n: Link(way, words=(str(n),)),
    -1,
)
add(
    "comparison",
    "greater_than|higher_than|bigger_than|larger_than|more_than|above|over",
    lambda: "high",
)
add("comparison", "less_than|lower_than|smaller_than|below|under", lambda: "low")
add("tail", f"{POSED}|over|right there|here", lambda: Link("seen"))
add("tail", "in_front_of_you|in_view|in_sight|left_over|available", lambda: Link("seen"), -0.5)
add("tail", "[that] you_are_holding|you_have|you_hold|you_picked_up", lambda: Link("held"), -1)
add("tail", f"[{THAT_IS}] in_your_hand|in_your_gripper", lambda: Link("held"), -1)
add("tail", f"{THAT_IS} not <link>", lambda link: link._replace(negated=True))
add("tail", "from|off|off_of|from_on <np>", lambda np: _from(np), 0.3)
add("tail", "out_of|from_inside|from_in <np>", lambda np: Link("in", (np,)), 0.3)
add("tail", "of [the] <side> [side]", Link, 0.5)
add("tail", "of <adjectives> color|colour", lambda words: Link("is", words=words))
add("tail", "in <adjectives>", lambda words: Link("is", words=words), 1.5)
add("tail", "[counting] from up|above", lambda: Link("top"))
add("tail", "[counting] from below|down", lambda: Link("bottom"))
add("tail", "down", lambda: Link("top"), 1.5)
add(
    "tail",
    "you_just_opened|you_opened|you_just_moved|you_moved|you_just_placed",
    lambda: Link("seen"),
    -1,
)
add("tail", "[counting|starting] from [the] <side>", lambda side: Link(side))
add(
    "tail",
    f"[{THAT_IS}] furthest|farthest|further|farther|most|more [to|toward|towards|on] [the] <side>",
    Link,
    -1,
)
add(
    "tail",
    f"[{THAT_IS}] closest|nearest|closer|nearer|near [to] me|us|the_camera|the_viewer",
    lambda: Link("front"),
)
add(
    "tail",
    f"[{THAT_IS}] furthest|farthest|further|farther [away] from me|us|the_camera",
    lambda: Link("back"),
)
add(
    "tail",
    f"[{THAT_IS}] furthest|farthest|further|farther [away] from you|the_robot",
    lambda: Link("outward"),
    -1.5,
)
add("tail", f"[{THAT_IS}] furthest|farthest away", lambda: Link("back"))
add("tail", f"[{THAT_IS}] [{POSED}] on_top|at_the_very_top|up_top", lambda: Link("top"))
add(
    "tail",
    "[,] with|containing|holding|that_has|which_has <np> [in_it|on_it|inside|inside_it"
    "|inside_of_it|on_top|on_top_of_it|in_them|on_them]",
    lambda np: Link("with", (np,)),
    0.3,
)
add(
    "tail",
    "[that_is] marked|labelled|labeled|numbered|showing|that_says|that_shows|with [the|a"
    "|an] [number|digit] <label> [printed|written|painted] [on_it]",
    lambda word: Link("is", words=(word,)),
)
add(
    "tail",
    "[that_is] made_of|made_from|colored|coloured|painted <adjectives>",
    lambda words: Link("is", words=words),
)
add("tail", "inside|in_there|in_it", lambda: Link("in", (THERE,)), 1.5)
add("tail", f"[,] {THAT_IS} <state>", lambda state: Link("is", words=(state,)), -0.1)
add("tail", ",|: <piece>", lambda part: Link("in", (part,)), 0.8)
add(
    "tail",
    "with|bearing|showing|that_has the <adjectives>",
    lambda words: Link("is", words=words),
    0.5,
)
add(
    "tail",
    "with [some|the|a_bit_of] <adjectives> on_it|in_it",
    lambda words: Link("is", words=words),
    -0.5,
)
add(
    "tail",
    "with a|an|the <adjectives> cover|body|finish",
    lambda words: Link("is", words=words),
    -0.5,
)
add(
    "tail",
    "what_has|that_has|which_has|with [a|the] <adjectives> color|colour",
    lambda words: Link("is", words=words),
)
add(
    "tail",
    "that|which does_not_contain|does_not_hold|does_not_have <np>",
    lambda np: Link("same", (np,), negated=True),
)
add(
    "tail",
    f"[{THAT_IS}] <done> <link>",
    lambda verb, link: (
        link
        if verb in ("perch", "park", "stow", "stash", "nest", "balance", "stack", "tuck")
        and not link.is_motion
        else None
    ),
    0.3,
)
add(
    "tail",
    "with no <adjectives> [on_it|in_it]",
    lambda words: Link("is", words=words, negated=True),
    -0.5,
)
add(
    "tail",
    "[typically|usually|normally|commonly|generally] <use>",
    lambda words: Link("use", words=words),
    1.5,
)


@rule("tail", f"[,] {THAT_IS} =[not] [the] <adjectives>")
def _being(negation: str | None, words: tuple[str, ...]) -> Link:
    return Link("is", words=words, negated=bool(negation))


add("tail", f"{THAT_IS} not <np>", lambda np: Link("same", (np,), negated=True), 0.5)


def _at(link: Link) -> Link | None:
    """ "To the left" may say where a thing is, but "into the bin" does not."""
    return None if link.is_motion else link


def _from(source: Phrase) -> Link:
    return Link("from", (source,))
