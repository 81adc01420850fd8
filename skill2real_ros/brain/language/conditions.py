"""The grammar of what follows "if" and "until"."""

from skill2real_ros.brain.language.meaning import Condition, Link, Phrase
from skill2real_ros.brain.language.phrases import GRAMMAR, IT, POSED, add, rule

GRAMMAR.quoted |= {"query", "condition"}


_LEFT = "[left|remaining|there|present|here|around|in_view|visible|available|left_over]"


@rule(
    "condition",
    "<np> is|are|happens_to_be|happen_to_be|turns_out_to_be|has_been_left|was_left =[not]"
    " [still|already] =[not] <predicate> [yet|already|now|at_the_moment]",
)
def _is(np: Phrase, early: str | None, late: str | None, predicate: Condition) -> Condition:
    return predicate._replace(subject=np, negated=bool(early or late))


add(
    "condition",
    "all <count>? are in|in_there|in_it|there|gone|moved|done",
    lambda _: Condition(IT, negated=True),
    -1,
)
add("query", "is|are <known> <predicate>", lambda np, fact: fact._replace(subject=np))
add(
    "query",
    "did i|we|someone|you leave <known> <predicate>",
    lambda np, fact: fact._replace(subject=np),
)
add(
    "condition",
    "i|we|someone|you [have] [gone_and] left <known> <predicate>",
    lambda np, fact: fact._replace(subject=np),
)
add(
    "if",
    "should <known> [happen_to] be <predicate>",
    lambda np, fact: fact._replace(subject=np, text=np.text),
)
add("query", "is_there|are_there|do_you_see|can_you_see|do_we_have <known>", Condition)
add("query", "check|see if|whether <condition>", lambda condition: condition)
add(
    "condition",
    "<known> [still|already] =on|off|open|shut|closed",
    lambda np, state: Condition(np, state),
    1,
)
add("condition", "is|its [still|already] <predicate> [already]", lambda fact: fact, 0.5)
add(
    "predicate",
    "[turned|switched|standing|left|hanging] <state>",
    lambda state: Condition(IT, state),
)
add("predicate", "[turned|switched] =on|off", lambda state: Condition(IT, state))
add("predicate", "<adjectives>", lambda words: Condition(IT, link=Link("is", words=words)), 0.3)
add("predicate", f"[{POSED}] <link>", lambda link: Condition(IT, link=link))
add("predicate", "there|present|here|around|in_view|visible|available", lambda: Condition(IT))
add("predicate", "empty|clear|cleared|free|bare", lambda: Condition(IT, "empty"), -0.1)
add(
    "condition",
    "<np> is|are missing|gone|absent|all_gone",
    lambda np: Condition(np, negated=True),
    -1,
)
add(
    "condition",
    "<np> =has|contains|holds|does_not_have <np> [in_it|on_it|inside]",
    lambda place, has, np: Condition(
        np._replace(links=(*np.links, Link("from", (place,)))), negated="not" in has
    ),
)
add(
    "condition",
    "there_is|there_are|you_see|you_can_see|you_find|you_can_find|you_spot|we_have [still]"
    f" <np> {_LEFT}",
    lambda np: Condition(np),
)
add(
    "condition",
    "there_is_no|there_are_no|there_is_not|there_are_not|you_see_no|you_do_not_see"
    f"|you_can_not_see|you_can_not_find|you_do_not_find [more] <np> {_LEFT}",
    lambda np: Condition(np, negated=True),
)
add(
    "condition",
    "no [more] <np> remain|remains|is_left|are_left|left",
    lambda np: Condition(np, negated=True),
)
add(
    "condition",
    "[there_is|there_are] none|nothing|no_more [is|are] [remain|remains|left]"
    " [on_the_table|outside|out|to_move]",
    lambda: Condition(IT, negated=True),
)
add(
    "condition",
    "[there_is] nothing [is] [left] <link>",
    lambda link: (
        Condition(link.marks[0], "empty")
        if link.relation in ("in", "on", "top") and link.marks
        else None
    ),
)
add(
    "condition",
    "they_are_all|all_are|all_of_them_are [in|in_there|in_it|there|gone|moved|done]",
    lambda: Condition(IT, negated=True),
    -1,
)
add("condition", "done|finished|you_are_done|you_run_out", lambda: Condition(IT, negated=True))
