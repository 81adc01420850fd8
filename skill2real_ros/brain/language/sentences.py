"""The grammar of sentences: clauses in their order, with their conditions."""

from skill2real_ros.brain.language.chart import Costly
from skill2real_ros.brain.language.meaning import Clause, Condition, Link, Phrase, Step
from skill2real_ros.brain.language.phrases import GRAMMAR, add, rule

Steps = tuple[Step, ...]
Readings = tuple[tuple[float, Clause], ...]

GRAMMAR.packed |= {"clause"}

_DONE = (
    "you_are_done|that_is_done|you_are_finished|done|finished|you_have_done_that|you_finish"
    "|it_is_done"
)
_TIMINGS = {
    "then": "then|next|after_that|after_this|afterwards|after_which|followed_by|second|secondly"
    "|third|thirdly|after_,|following_this|subsequently|following_that|only_then"
    "|after_doing_that|after_doing_so",
    "first": "first|firstly|first_of_all|first_off|to_start|to_begin|to_start_with|to_begin_with"
    "|before_anything_else|before_you_do_anything_else|before_doing_anything_else|first_thing",
    "last": "last_but_not_least|last|lastly|finally|last_of_all|at_the_end|to_finish|in_the_end"
    "|at_the_very_end",
    "sooner": "before_that|before_this|beforehand|before_you_do_that|before_doing_that"
    "|before_doing_so|before_you_do|prior_to_that",
}
for _timing, _forms in _TIMINGS.items():
    add("timing", _forms, lambda timing=_timing: timing)
add("timing", f"[only] when|once|after|by_the_time {_DONE} [with_that]", lambda: "then")

_TAG = "will_you|would_you|could_you|can_you|will_not_you|yeah|now|today|,_yes|then|eh"
_AFTER = "after|once|as_soon_as|when|only_after|only_once|only_when|having"
_RATHER = (
    "no|wait|actually|scratch_that|i_mean|i_meant|make_that|make_it|or_rather|on_second_thought"
    "|on_second_thoughts|correction|instead|hang_on|hold_on|my_mistake|forget_that|never_mind"
)
_YOU = "[first|you|you_are|you_will|you_have|you_are_done|you_finish|you_have_finished]"


def _timed(steps: Steps, timing: str | None) -> Steps:
    return (steps[0]._replace(timing=timing), *steps[1:]) if timing else steps


def _added(steps: Steps, joint: str | None) -> Steps:
    if not {"and", "plus", "also"} & {*(joint or "").split()}:
        return steps
    readings = tuple((cost, own._replace(is_added=True)) for cost, own in steps[0].readings)
    return (steps[0]._replace(readings=readings), *steps[1:])


def _asked(steps: Steps, word: str) -> Steps:
    """ "Once it is there" asks for that too, but "when it is there" may be for someone else."""
    readings = tuple(
        (cost, own._replace(is_given=own.is_given and word == "when"))
        for cost, own in steps[0].readings
    )
    return (steps[0]._replace(readings=readings),)


@rule("step", f"<lead>* <timing>? [,|:] <clause> [,] <timing>? [{_TAG}]")
def _step(lead: object, early: str | None, readings: Readings, late: str | None) -> Costly | None:
    if lead and not early:
        return None  # the clause has its own
    return Costly((Step(readings, early or late or ""),), 0.3 * bool(late))


add("step", "<clause> after", lambda readings: (Step(readings, "then"),), 0.5)
add("step", "<remark>", lambda clause: (Step(((0.0, clause),)),))
add("past", "<clause>", lambda readings: (Step(readings),))
add("past", "<bygone>", lambda readings: (Step(readings),))
add("bygone", "<framed-past>", lambda clause: clause)
add("said-past", "<done> <object>", lambda verb, rest: rest._replace(verb=verb))
add(
    "said-past",
    "<list> is|are|has_been|have_been <result>",
    lambda np, rest: rest._replace(thing=np, is_given=True),
)
GRAMMAR.packed |= {"bygone"}
GRAMMAR.quoted |= {"bygone"}

add("unit", "<step>", lambda steps: steps)
add("unit", f"<step> [,] [but] before|prior_to {_YOU} <past>", lambda a, b: a + _timed(b, "then"))
add(
    "unit",
    f"<step> [,] [but] ={_AFTER}|not_before|not_until {_YOU} <past>",
    lambda a, word, b: a + _timed(_asked(b, word), "sooner"),
)
add("unit", f"before|prior_to {_YOU} <past> [,] <step>", lambda a, b: a + _timed(b, "sooner"))
add(
    "unit",
    f"={_AFTER} {_YOU} <past> [,] <step>",
    lambda word, a, b: _timed(_asked(a, word), "then") + _timed(b, "then"),
)

add(
    "if",
    "[only|but_only] if|provided|provided_that|as_long_as|in_case|assuming <condition>",
    lambda c: c,
)
add("if", "unless|except_if <condition>", lambda c: c._replace(negated=not c.negated))


def _given(condition: Condition, steps: Steps) -> Steps | None:
    """It reaches as far as "otherwise"."""
    if any(step.condition and not step.is_otherwise for step in steps):
        return None
    return tuple(s if s.is_otherwise else s._replace(condition=condition) for s in steps)


add("unit", "<step> [,] <if>", lambda steps, condition: _given(condition, steps))
add("steps", "<unit>", lambda steps: steps)
add(
    "steps",
    "<timing>? [,] <if> [,] [then|so] <steps>",
    lambda timing, c, steps: (own := _given(c, steps)) and _timed(own, timing),
    -0.3,
)
add(
    "steps",
    "otherwise|else|or_else|if_not|if_no|if_it_is_not_there|if_it_is_not|if_there_is_not"
    "|if_there_is_none"
    "|failing_that [,] <steps>",
    lambda steps: tuple(s._replace(is_otherwise=True) for s in steps),
    -0.3,
)
add(
    "steps",
    "if so|yes|it_is|i_did|we_did|there_is|there_are|you_do|they_are|it_was [,] [then] <steps>",
    lambda steps: tuple(s if s.is_otherwise else s._replace(is_if_so=True) for s in steps),
    -0.3,
)
add(
    "step",
    "<lead>* <query>",
    lambda _, fact: (Step(((0.0, Clause("nothing", text=fact.text)),), condition=fact),),
    0.5,
)
add(
    "steps",
    "counting|starting|going from [the] <side> , <steps>",
    lambda side, steps: _counted(side, steps),
)
add(
    "timing",
    "when|once this|the procedure|task|job|work is complete|done|finished|over",
    lambda: "then",
)
add("timing", "then after_that|afterwards|next|finally|lastly", lambda: "then")


@rule("steps", "<unit> [,] and [that] <bygone>", cost=-0.3)
def _also_so(first: Steps, readings: Readings) -> Steps | None:
    """As in "make sure that it is there and the drawer is shut"."""
    last = first[-1].readings[0][1]
    is_stated = (
        not last.verb and last.act not in ("", "remark", "find", "route") and not last.negated
    )
    is_fact = {"is", "are"} & set(last.text.split()) and readings[0][1].is_given
    own = tuple((cost, clause._replace(is_given=False)) for cost, clause in readings)
    return (*first, Step(own)) if is_stated and is_fact else None


add("steps", "until <condition> [,] <steps>", lambda until, steps: _until(until, steps))


def _counted(side: str, steps: Steps) -> Steps | None:
    readings = tuple(
        (cost, own._replace(thing=own.thing._replace(links=(Link(side), *own.thing.links))))
        for cost, own in steps[0].readings
        if own.thing and own.thing.rank
    )
    return (steps[0]._replace(readings=readings), *steps[1:]) if readings else None


def _until(until: Condition, steps: Steps) -> Steps:
    readings = tuple((cost, c._replace(until=until)) for cost, c in steps[0].readings)
    return (steps[0]._replace(readings=readings), *steps[1:])


def _aside(steps: Steps) -> Steps:
    """One side of "by" only says why, or how."""
    clause = steps[0].readings[0][1]
    thing = Phrase(members=(clause.thing,)) if clause.thing and clause.thing.words else None
    remark = Clause("remark", thing=thing, text=clause.text)
    return steps if clause.act == "remark" else (Step(((0.0, remark),)), *steps[1:])


@rule("steps", f"={_RATHER} =[,] =[{_RATHER}] [,] [{_RATHER}] [,] <steps>", cost=-0.5)
def _corrected(word: str, comma: str | None, more: str | None, steps: Steps) -> Steps | None:
    if word in ("no", "never mind") and not comma and not more:
        return None  # as in "no turn on the stove"
    readings = tuple((cost, own._replace(is_instead=True)) for cost, own in steps[0].readings)
    return (
        None
        if readings[0][1].act == "remark"
        else (steps[0]._replace(readings=readings), *steps[1:])
    )


@rule(
    "steps",
    "<unit> =[,|:] =[and|but|so|by|while|plus|and_also|to|in_order_to|and_so|or|with] <steps>",
)
def _joined(first: Steps, comma: str | None, joint: str | None, rest: Steps) -> Costly | None:
    one, other = first[-1].readings[0][1], rest[0].readings[0][1]
    if joint == "or":  # only as in "do not touch A or move B"
        readings = tuple((cost, own._replace(negated=True)) for cost, own in rest[0].readings)
        return (
            Costly((*first, rest[0]._replace(readings=readings), *rest[1:]), 0.5)
            if one.negated and other.verb
            else None
        )
    if not (
        comma
        or joint
        or other.is_instead
        or rest[0].timing
        or rest[0].is_otherwise
        or other.negated
    ):
        is_topic = one.act in ("", "find") and not one.to and other.thing and other.thing.pronoun
        if other.act and is_topic:
            return Costly(first + rest, 0.3)  # as in "the red one put it there"
        if (
            not other.act
            or other.act in ("find", "route")
            or ((one.act == "remark" or other.act == "put") and not other.verb)
        ):
            return None
        return Costly(first + rest, 0.1 if "remark" in (one.act, other.act) else 2)  # they run on
    if joint == "with" and (other.act or not (other.to or other.state) or not other.thing):
        return None
    if joint == "by":
        is_handling = other.act in ("move", "turned", "take") and not (other.to and other.to.marks)
        first, rest = (
            (first, _aside(rest)) if is_handling and one.act != "remark" else (_aside(first), rest)
        )
    if joint in ("to", "in order to") and (
        not other.verb
        or (
            not (other.to and other.to.marks)
            and (one.to or one.act not in ("move", "turned", "take", "get", "open", "find"))
        )
    ):
        return None
    if joint == "but" and rest[0].timing == "first":
        rest = _timed(rest, "sooner")
    return Costly(first + _added(rest, joint), 0.1)


add(
    "sentence",
    "=[and|but|so|also|now|well|right_,|all_right|yes|yeah|sorry|great|good|plus|to|now_then"
    "|right_then|look|listen|like|say|go|quick] [,]"
    " =[and|so] <steps> [,_right]",
    lambda lead, joint, steps: _added(_added(steps, lead), joint),
)
add("answer", "[i_mean|i_meant|it_is|use|no_,|yes_,] <list>", lambda np: Clause(thing=np))
add("answer", "[the_one] <link>", lambda link: Clause(to=link), 0.1)
