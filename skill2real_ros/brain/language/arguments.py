"""The grammar of what a verb takes, in any order."""

from skill2real_ros.brain.language.chart import Costly
from skill2real_ros.brain.language.english import PARTICLES
from skill2real_ros.brain.language.meaning import Clause, Link, Phrase
from skill2real_ros.brain.language.phrases import EXCEPT, THERE, add, rule

_NONE = Clause()
_ARM = "arm|hand|gripper"
_SELF = "you|yourself|the_robot|your_base|the_robot_base|the_robot_'s_base"


def merged(first: Clause, second: Clause | None) -> Clause | None:
    """None if they both fill one role."""
    if second is None:
        return first
    roles = []
    for mine, theirs in zip(first, second, strict=True):
        if mine and theirs:
            return None
        roles.append(mine or theirs)
    return Clause._make(roles)


# What a verb takes, other than its object

_JUST = (
    "[right|directly|straight|somewhere|anywhere|back|over|down|up|away|a_bit|a_little|slightly]"
)


add(
    "arg",
    "to <link>",
    lambda link: (
        Clause(to=link._replace(is_motion=True)) if link.marks and link.relation != "to" else None
    ),
    0.3,
)


@rule("arg", f"{_JUST} <link>")
def _destination(link: Link) -> Clause:
    return Clause(to=link)


add(
    "arg",
    f"{_JUST} =inside|in|within|underneath|under|beneath|on_top|there|alongside",
    lambda said: _there(said),
    0.6,
)
add("arg", "on_top", lambda: _there("on top"), 0.4)
add(
    "arg",
    "[a_bit|a_little|slightly|further] <direction> [a_bit|a_little|slightly]",
    lambda side: Clause(to=Link(side, is_motion=True)),
    0.3,
)
add(
    "arg",
    "[away|out|up|down] from|from_on|from_off|from_on_top_of|from_the_top_of|from_atop <np>",
    lambda np: _source(np),
)
add("arg", "down from|off <np>", lambda np: _source(np, "down"), -0.1)
add("arg", "[out] from inside|in|within [of] <np>", lambda np: _source(np, "out"), -0.1)
add(
    "arg",
    "anywhere|somewhere|wherever|wherever_you_like|anywhere_you_like",
    lambda: Clause(particle="down"),
    0.3,
)
add("arg", "from <link>", lambda link: Clause(source=link), 0.3)
add("arg", "out_of|out_from <np>", lambda np: _source(np, "out"))
add("arg", "off|off_of|off_from|off_the_top_of <np>", lambda np: _source(np, "off"), 0.1)
add("arg", f"={'|'.join(sorted(PARTICLES))}", lambda particle: Clause(particle=particle), 0.2)
add("arg", "straight =up|down", lambda particle: Clause(particle=particle), 0.5)
add("arg", "back =on|off|up|down|in|out", lambda particle: Clause(particle=particle), 0.2)
add(
    "arg",
    "out_of_the_way|to_one_side|to_the_side|off_to_the_side",
    lambda: Clause(particle="aside"),
    -1,
)
add(
    "arg",
    "alone|be|untouched|as_it_is|as_they_are|as_is|where_it_is|where_they_are|in_place|put"
    "|behind|undisturbed|where_it_stands",
    lambda: Clause(particle="alone"),
)
add("arg", "[back] <state> [again]", lambda state: Clause(state=state), 0.1)
add("arg", "to [the] =on|off [position]", lambda particle: Clause(particle=particle))
add(
    "arg",
    "[by] [about|around|roughly|approximately|exactly|like|say|some|approx] <length> [away|apart]",
    lambda metres: Clause(distance=metres),
)
add(
    "arg",
    "[by|through] [about|around|roughly|exactly] <angle>",
    lambda radians: Clause(angle=radians),
)
add(
    "arg", "with|using [your] both|two|your_two arms|hands|grippers", lambda: Clause(arm="both"), -2
)
add("arg", f"with|using|to|in|into [the|your] <side> {_ARM}", lambda side: Clause(arm=side), -2)
add(
    "arg",
    f"from [the|your] <side>? [one] {_ARM} to [the|your] <side> [{_ARM}|one]",
    lambda _, side: Clause(arm=side),
    -2,
)
add(
    "arg",
    f"[from_one_arm|from_one_hand] to the_other|your_other [{_ARM}]",
    lambda: Clause(arm="other"),
    -2,
)
add("arg", "by|according_to|based_on [their|the] <quality>", lambda by: Clause(by=by))
add("arg", "with|using|for <list>", lambda np: Clause(load=np), 0.6)
add("arg", "of|out_of|from <list>", lambda np: Clause(load=np), 2.5)
add("arg", f"{EXCEPT} <list>", lambda np: Clause(but=(np,)))
add(
    "arg",
    "not|and_not|but_not|rather_than|instead_of <link>",
    lambda link: Clause(but=link.marks) if link.marks else None,
)
add(
    "arg",
    "not|and_not|but_not on_top|inside|underneath|under|in_it|on_it|on_top_of_it",
    lambda: _NONE,
)
add("arg", "until|till <condition>", lambda until: Clause(until=until))
add("arg", "on_top_of|on|onto each_other|one_another", lambda: Clause(particle="together"), -1)
add(
    "arg",
    "in|into a_pile|a_stack|a_tower|one_pile|one_stack",
    lambda: Clause(particle="together"),
    -2,
)
add(
    "arg",
    "in_that_order|in_this_order|in_order|in_the_order|in_the_given_order|in_the_following_order"
    "|in_the_order_given|in_a_row|in_a_line|in_line|in_sequence|side_by_side|into_a_row"
    " [,] [from_left_to_right|left_to_right] [:]",
    lambda: Clause(in_row=True),
    -2,
)
add(
    "arg",
    "from_left_to_right|left_to_right [,] [in_that_order|in_this_order|in_order] [:]",
    lambda: Clause(in_row=True),
    -2,
)


@rule("arg", "<relation> <list>", "<motion> <list>")
def _destinations(relation: str, places: Phrase) -> Clause | None:
    is_several = places.members and not places.is_sequence and relation in ("in", "on", "to")
    return Clause(to=Link(relation, (places,))) if is_several else None


def _there(said: str) -> Clause:
    relation = {"on top": "top", "there": "to", "alongside": "beside"}.get(said, "in")
    is_under = said in ("underneath", "under", "beneath")
    return Clause(to=Link("under" if is_under else relation, (THERE,)))


def _source(np: Phrase, particle: str = "") -> Clause:
    return Clause(source=Link("in" if particle == "out" else "from", (np,)), particle=particle)


@rule("args", "[,] <arg> <args>?")
def _args(first: Clause, rest: Clause | None) -> Clause | None:
    if rest and rest.to and first.particle in ("in", "on"):  # as in "in on the table"
        return rest if {first.particle, rest.to.relation} == {"in", "on"} else None
    if rest and rest.particle and first.particle in ("up", "down", "over", "back"):
        first = first._replace(particle="")
    return merged(first, rest)


add("args", "[,] too|as_well|also|again", lambda: _NONE)
add("arg", "any_more|anymore|any_longer|accordingly|places|positions|around_places", lambda: _NONE)
add(
    "arg",
    "of|from its|their current|present|original position|location|spot|place",
    lambda: _NONE,
    -3,
)
add("arg", "of|from where_it_is|where_it_stands|where_it_sits|there|here [now]", lambda: _NONE, -1)
add(
    "arg",
    "raised|aloft|lifted|suspended|in_the_air|up_in_the_air|into_the_air|up_high"
    "|in_your_hand|in_your_gripper|steady|elevated",
    lambda: Clause(particle="up"),
    -1,
)
add("arg", "clear of <np>", lambda np: _source(np))
add(
    "arg",
    "so|such|until [that] it|they is|are|sits|sit|stands|rests|lies|ends_up|end_up|lands"
    " [sitting|standing|resting] <link>",
    lambda link: Clause(to=link._replace(is_motion=True)),
    -0.5,
)
add("arg", "so|until [that] it is <state>", lambda state: Clause(state=state), -0.5)
add(
    "arg",
    "in|into|to|on|onto|at the|a [empty|free|open] space|area|gap|spot|place|position"
    "|location [that_is] <link>",
    lambda link: Clause(to=link._replace(is_motion=True)),
    -1,
)
add("arg", "instead", lambda: Clause(is_instead=True))
add("arg", "respectively", lambda: Clause(particle="respectively"))
add("arg", "[and] nothing_else|nothing_more|no_more|only", lambda: _NONE)
add("arg", "toward|towards|closer_to me|us", lambda: Clause(to=Link("front", is_motion=True)))
add("arg", "away_from me|us", lambda: Clause(to=Link("back", is_motion=True)))
add(
    "arg",
    f"toward|towards|closer_to {_SELF}",
    lambda: Clause(to=Link("inward", is_motion=True)),
    -1,
)
add("arg", f"away_from {_SELF}", lambda: Clause(to=Link("outward", is_motion=True)), -1)
add(
    "arg",
    "and [over|down|back] <motion> <np>",
    lambda to, np: Clause(to=Link(to, (np,), is_motion=True)),
    0.5,
)
add("object", "<args>", lambda args: args, 0.8)


@rule("object", "<list> <args>?")
def _object(np: Phrase, args: Clause | None) -> Costly:
    """In "put it on A by B", the destination is likelier to be the long phrase."""
    is_long = bool(args and args.to) and any(
        link.marks and link.relation != "with" for link in np.links
    )
    return Costly(merged(Clause(thing=np), args), 0.1 * is_long)


@rule("object", "<args> [,|:] <list> <args>?")
def _late_object(before: Clause, np: Phrase, after: Clause | None) -> Costly | None:
    is_particle = before._replace(particle="", state="") == _NONE
    first = (np.members or (np,))[0]
    if not (is_particle or first.article or first.pronoun or before.in_row or np.members):
        return None
    both = merged(before._replace(thing=np), after)
    if not both and after and before.particle:
        both = merged(before._replace(thing=np), after._replace(particle=""))
    return Costly(both, 0 if is_particle else 0.7)


@rule("object", "<list> <args> [,|:] <list> <args>?", cost=0.5)
def _listed_later(kind: Phrase, before: Clause, np: Phrase, after: Clause | None) -> Clause | None:
    """As in "the tiles on the mat in the order 3, 1, 4"."""
    if not before.in_row or not np.members or kind.members:
        return None
    first = np.members[0]._replace(words=kind.words + np.members[0].words)
    return merged(before._replace(thing=np._replace(members=(first, *np.members[1:]))), after)
