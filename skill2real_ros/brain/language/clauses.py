"""The grammar of clauses. A reading is kept only if its verb takes what it has: see `frames`."""

from skill2real_ros.brain.language.arguments import merged
from skill2real_ros.brain.language.chart import Costly
from skill2real_ros.brain.language.meaning import Clause, Link, Phrase
from skill2real_ros.brain.language.phrases import GRAMMAR, THERE, add, rule

GRAMMAR.quoted |= {"clause"}
_NONE = Clause()

add("said", "<verb> [me|us|:] <object>?", lambda verb, rest: (rest or _NONE)._replace(verb=verb))
add("said", "<errand>", lambda number: Clause("errand", "do", copies=number))
add(
    "said",
    "<stranger> <object>",
    lambda verb, rest: (
        rest._replace(verb=verb, act="unknown")
        if rest.thing and rest.thing.article and rest.to
        else None
    ),
    4,
)
add(
    "said",
    "<verb> and|then|and_then <verb> <object>",
    lambda a, b, rest: rest._replace(verb=f"{a}+{b}"),
)
add(
    "said",
    "use [your] both arms|hands|grippers to|and <said>",
    lambda said: merged(said, Clause(arm="both")),
    -2,
)
add("said", "use <list> to <said>", lambda np, said: merged(said, Clause(load=np)))
add(
    "said",
    "<arg> [,] <lead>* <verb> <object>",
    lambda arg, _, verb, rest: _fronted(arg, verb, rest),
    0.8,
)
add(
    "said",
    "[as_for|regarding|about] <list> ,|: <lead>* <verb> <object>",
    lambda np, _, verb, rest: (
        rest._replace(verb=verb, thing=np) if rest.thing and rest.thing.pronoun else None
    ),
    0.5,
)


def _fronted(arg: Clause, verb: str, rest: Clause) -> Clause | None:
    if arg.particle or arg.state or arg.load or (arg.to and arg.to.marks == (THERE,)):
        return None
    both = merged(arg._replace(verb=verb), rest)
    if not both and arg.to and not arg.to.is_motion:
        both = merged(Clause(verb=verb, source=arg.to), rest)
    return both


add("clause", "<lead>* <framed>", lambda _, clause: clause)
add(
    "clause",
    "<lead>* <not> <framed>",
    lambda _, __, clause: None if clause.negated else clause._replace(negated=True),
)
add(
    "not",
    "do_not|never|not|no|without|avoid|must_not|should_not|no_need_to|be_careful_not_to"
    "|take_care_not_to|careful_not_to|make_sure_not_to|i_do_not_want_you_to|you_must_not"
    "|you_should_not|instead_of|rather_than|do_not_ever|refrain_from|under_no_circumstances"
    "|whatever_you_do_,_do_not",
    lambda: True,
)


@rule("clause", "<known> [:] [both|all] <args>? [does|do]", cost=1.2)
def _verbless(np: Phrase, args: Clause | None) -> Costly | None:
    """It takes its verb from the clause before, as in "A on B and C on D"."""
    if args and (args.load or args.particle not in ("", "on", "off", "alone", "down", "up")):
        return None
    cost = 0 if args and (args.to or args.state or args.particle) else 0.3 if args else 0.9
    cost += 2 * bool(args and args.to and args.to.relation in ("nearest", "farthest"))
    return Costly(merged(Clause(thing=np), args), cost)


@rule("clause", "<known> =[,|:] <known>", cost=2.4)
def _telegraphed(np: Phrase, comma: str | None, place: Phrase) -> Costly | None:
    """As in "pudding, top drawer"."""
    if place.members or place.article in ("a", "all") or place.words[-1:] == ("one",):
        return None
    return Costly(Clause("route", thing=np, to=Link("to", (place,))), 0.1 * (not comma))


add("clause", "[but] not|never <known>", lambda np: Clause(thing=np, negated=True), 2)
add("clause", "<link>", lambda link: Clause(to=link) if link.marks else None, 4)
