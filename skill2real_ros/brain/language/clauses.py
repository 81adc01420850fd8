"""The grammar of clauses: a verb with what it takes in any order, or a stated end."""

from skill2real_ros.brain.language.chart import Costly
from skill2real_ros.brain.language.english import PARTICLES
from skill2real_ros.brain.language.meaning import Clause, Condition, Link, Phrase
from skill2real_ros.brain.language.phrases import EXCEPT, GRAMMAR, IT, POSED, THERE, add, rule

CLAUSES = GRAMMAR  # which these rules join
CLAUSES.quoted |= {"query", "clause", "condition"}

_NONE = Clause()
_ARM = "arm|hand|gripper"
_MUST = (
    "may|might|would|is_going_to|will_need_to|will_have_to|is_required_to|needs|gets_to|got_to|"
    "should|must|can|could|shall|will|needs_to|need_to|has_to|have_to|ought_to|is_to|are_to"
    "|is_supposed_to|are_supposed_to|is_meant_to|are_meant_to|wants_to|had_better|has_got_to"
)
_BE = "be|go|go_and_sit|end_up|get|sit|live|rest|stand|come|wind_up"
_WANT = (
    "what_i_want_is|what_i_need_is|what_i_would_like_is|all_i_want_is|all_i_need_is|how_about|"
    "what_about|any_chance_of|i_expect_to_find|i_expect_to_see|i_want_to_find|i_hope_to_see"
    "|we_require|"
    "we_will_need|we_would_love|i_could_use|i_could_do_with|i_fancy|i_wish_to_have"
    "|i_wish_for|i_desire|"
    "i_am_after|i_would_appreciate|i_would_appreciate_having|it_would_be_nice_to_have"
    "|i_am_hoping_for|"
    "it_would_be_great_to_have|it_would_help_to_have|is_it_possible_to_have|i_was_hoping_for|"
    "i_am_wanting|i_should_like|i_should_like_to_see|i_would_like_to_find|i_should_like_to_find|"
    "i_require|let_us_have|i_would_love_to_see|i_would_love_to_have|i_will_have|we_could_use|"
    "i_am_going_to_need|i_will_need|i_prefer|would_like|i_want_to_have|i_need_to_have|i_like|"
    "i_want|i_need|i_would_like|i_would_love|we_want|we_need|we_would_like|i_would_prefer|want|need"
    "|i_would_like_to_see|i_want_to_see|i_would_like_to_have|can_i_have|could_i_have|can_i_get"
    "|could_i_get|may_i_have|can_we_have|could_we_have|i_would_rather_have|i_expect|have"
)
_SEE_TO_IT = (
    "arrange_things_so|arrange_it_so|set_things_up_so|fix_it_so|make_things_so|see_that|it_is_time|"
    "it_is_about_time|it_is_high_time|is_not_it_time|the_task_is_complete_when"
    "|the_job_is_done_when|"
    "the_task_is_done_when|you_are_done_when|you_are_finished_when|i_will_be_happy_when|if_only|"
    "i_would_appreciate_it_if|i_would_prefer_it_if|i_would_prefer_if|i_would_be_grateful_if|i_hope|"
    "i_would_feel_better_if|i_would_be_happier_if|it_would_be_helpful_if|it_would_be_best_if|i_ask|"
    "it_is_required|it_is_necessary|it_is_essential|i_request|i_require|the_aim_is|the_idea_is|"
    "end_state_:|desired_state_:|target_state_:|final_state_:|result_:|objective_:|guarantee|"
    "i_want|i_need|i_would_like|i_like|i_would_prefer|i_would_rather|it_is_important|it_is_best_if|"
    "it_would_be_better_if|it_would_be_good_if|it_would_be_lovely_if|arrange|goal_:|"
    "make_sure|make_certain|be_sure|ensure|see_to_it|make_it_so|i_wish|the_goal_is"
    "|i_would_like_it_if"
    "|it_would_be_great_if|it_would_be_nice_if|it_would_help_if|i_would_be_happy_if"
    "|i_would_love_it_if"
)
_IS = (
    "be|stands|lies|rests|sit|lands|winds_up|ended_up|went|has_been|have_been|"
    "is|are|was|were|gets|get|ends_up|end_up|goes|go|sits|stays|stay|remains"
)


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
add("arg", "[by|through] [about] <angle>", lambda radians: Clause(angle=radians))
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


# Clauses. A reading is kept only if its verb takes what it has: see `frames`.

add("said", "<verb> [me|us] <object>?", lambda verb, rest: (rest or _NONE)._replace(verb=verb))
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


def _housed(place: Phrase, np: Phrase, args: Clause | None) -> Clause | None:
    """As in "bin the nuts"."""
    is_object = np.pronoun or (np.members or (np,))[0].article
    return merged(Clause("put", thing=np, to=Link("to", (place,))), args) if is_object else None


def _fronted(arg: Clause, verb: str, rest: Clause) -> Clause | None:
    if arg.particle or arg.state or arg.load or (arg.to and arg.to.marks == (THERE,)):
        return None
    both = merged(arg._replace(verb=verb), rest)
    if not both and arg.to and not arg.to.is_motion:
        both = merged(Clause(verb=verb, source=arg.to), rest)
    return both


# An end state: what follows "I want it" or "it should be".
add("result", f"[{POSED}] <args>", lambda args: args._replace(act="be"))
add("result", "<done> <args>?", lambda verb, args: (args or _NONE)._replace(verb=verb), 0.1)


@rule(
    "said",
    f"{_WANT} <list> [to_be|to_go|to_end_up|to_get|to_sit] <result>",
    f"<list> [,] [all|both] {_MUST} [all|both|also|now|then] {_BE} <result>",
    "<list> [,] [all|both|also] gets|get|moves|move|ends_up|goes|go|belongs|belong|lives"
    "|live|comes|is_going|are_going <result>",
    "<list> would_be_better|would_look_better|would_be_better_off|would_be_safer|is_wanted"
    " <result>",
    f"{_SEE_TO_IT} [that] <list> {_IS} [all|both] <result>",
    f"can|could <list> {_BE} <result>",
    "let <list> be|go|sit|rest <result>",
)
def _stated(np: Phrase, result: Clause) -> Clause | None:
    return merged(Clause(thing=np), result)


@rule(
    "said",
    f"<list> {_MUST}|does|do not|never {_BE}|belong <result>",
    "i|we do_not want|need <list> [to_be|to_go] <result>",
    f"{_SEE_TO_IT} [that] <list> is_not|are_not|does_not_go|does_not_get|does_not_end_up <result>",
    "<list> is_not_to_be|are_not_to_be <result>",
)
def _barred(np: Phrase, result: Clause) -> Clause | None:
    return merged(Clause(thing=np, negated=True), result)


add("said", "<holder> <list> <args>?", lambda place, np, args: _housed(place, np, args), 2.5)
add("said", "make <state> <list>", lambda state, np: Clause("be", thing=np, state=state))
add(
    "said",
    "<verb> <np> to",
    lambda verb, np: (
        Clause(verb=verb, thing=np, state="shut") if verb in ("push", "pull") else None
    ),
    1,
)
add("said", "<args> with <list>", lambda args, np: merged(Clause("be", thing=np), args), 0.3)
add(
    "said",
    "<known> with it|them",
    lambda place: Clause("be", thing=IT, to=Link("to", (place,))),
    0.5,
)
add(
    "said",
    "of|from|out_of|among|as_for|regarding|about|concerning <known>",
    lambda np: Clause("find", thing=np),
    1,
)
add(
    "said",
    "<known> will_do|is_fine|is_the_one|is_the_one_i_want|is_what_i_want",
    lambda np: Clause("find", thing=np),
)
add("said", "i_want|i_need|i_would_like <known>", lambda np: Clause("find", thing=np), 1.5)
add(
    "said",
    "do_nothing|do_not_do_anything|do_not_bother|never_mind|no_need|leave_things_as_they_are",
    lambda: Clause("nothing"),
)
add("said", "no <known> yet", lambda np: Clause("leave", thing=np), 1)
add(
    "said",
    f"{EXCEPT} <list> , <lead>* <said>",
    lambda np, _, said: merged(said, Clause(but=(np,))),
    0.2,
)
add(
    "said",
    "find|give|make [a] home|place|spot|room|space for <list> <link>",
    lambda np, to: Clause("be", thing=np, to=to),
    -2,
)
add(
    "said",
    "find|give <list> a [new] home|place|spot|seat <link>",
    lambda np, to: Clause("be", thing=np, to=to),
    -2,
)
add(
    "said",
    "<core> 's [new|proper|rightful] home|place|spot|destination is|should_be <link>",
    lambda np, to: Clause("be", thing=np, to=to),
    -2,
)
add(
    "said",
    "the [right|proper|best] home|place|spot|destination for|of <list> is|would_be <np>",
    lambda np, place: Clause("be", thing=np, to=Link("to", (place,))),
    -2,
)
add(
    "said",
    "it_is <list> that|which goes|belongs|should_go|needs_to_go|i_want|i_need <result>",
    lambda np, result: merged(Clause(thing=np), result),
)
add(
    "said",
    "what|the_thing|the_one|the_item [that] goes|belongs|should_go|i_want|i_need <link> is <list>",
    lambda to, np: Clause("be", thing=np, to=to),
    -1,
)
add(
    "said",
    "give <np> a [little|gentle|good] push|shove|nudge|pull|tug <args>?",
    lambda np, args: merged(Clause(verb="push", thing=np), args) if args else None,
    -1,
)
add(
    "said",
    "item|object|thing|part|source|pick|what : <known>",
    lambda np: Clause("find", thing=np),
    -2,
)
add(
    "said",
    "destination|target|location|to|where|place|dest : <known>",
    lambda np: Clause("be", thing=IT, to=Link("to", (np,))),
    -2,
)
add(
    "said",
    "destination|target|location|where|place|dest : <link>",
    lambda to: Clause("be", thing=IT, to=to),
    -2,
)
add(
    "said",
    "no_action|nothing [is] required|needed|necessary|to_do|needs_doing",
    lambda: Clause("nothing"),
)
add("said", "be <done> <args>", lambda verb, args: args._replace(verb=verb), 1)
add("said", "let <np> go", lambda np: Clause("release", thing=np))
add(
    "said",
    "get <list> <done> <args>?",
    lambda np, verb, args: merged(Clause(verb=verb, thing=np), args),
    0.2,
)


@rule("said", "<list> needs|need|wants|could_do_with|could_use <verb> <args>?", cost=0.2)
def _needing(np: Phrase, verb: str, args: Clause | None) -> Clause | None:
    return merged(Clause(verb=verb, thing=np), args)


@rule(
    "said",
    f"<list> [{_MUST}] stays|stay|remains|remain <args>?",
    f"{_SEE_TO_IT} [that] <list> stays|stay|remains <args>?",
    f"{_WANT} <list> to_stay|to_remain <args>?",
    cost=-0.1,
)
def _staying(np: Phrase, args: Clause | None) -> Clause | None:
    return merged(Clause("leave", thing=np), args)


@rule(
    "said",
    "<np> is_where <list> goes|go|belongs|belong|should_go|should_be|needs_to_go|needs_to_be",
    "<np> is_where i_want|i_need|i_would_like <list> [to_go|to_be]",
    f"<np> {_MUST} contain|hold|have|get|receive|end_up_with|end_up_holding <list> [in_it"
    "|on_it|inside|inside_it]",
    "use <np> as a|the [resting|new|storage] place|spot|home|stand|base|holder|container"
    "|coaster|saucer for <list>",
    "use <np> to_hold|to_store|for|for_storing|for_holding <list>",
    f"{_WANT} <np> to_hold|to_contain|to_have|holding|containing <list> [in_it|on_it|inside]",
    f"{_SEE_TO_IT} [that] <np> has|holds|contains|gets <list> [in_it|on_it|inside]",
    "<np> is the_destination_for|the_home_of|the_spot_for|where_i_keep|where_we_keep"
    "|to_receive <list>",
    "<np> is_the_place_for|is_for|gets|is_waiting_for|is_missing <list>",
    "<np> needs|wants|could_use <list> in_it|on_it|inside|inside_it|on_top",
)
def _holding(place: Phrase, np: Phrase) -> Clause:
    return Clause("be", thing=np, to=Link("to", (place,)))


add(
    "said",
    "<link> goes|go|should_go|belongs|should_be|with <list>",
    lambda to, np: Clause("be", thing=np, to=to),
)
add("said", f"there {_MUST} be <list> <link>", lambda np, to: Clause("be", thing=np, to=to))
add(
    "said",
    "the_place_for|the_right_place_for <list> is <link>",
    lambda np, to: Clause("be", thing=np, to=to),
)
add(
    "said",
    "[do_the] same|likewise|ditto [thing] [goes] with|for|to <list>",
    lambda np: Clause(thing=np),
)
add(
    "said",
    "the_same|repeat|repeat_that|repeat_this [goes] with|for <list>",
    lambda np: Clause(thing=np),
)
add("said", "do_not_forget <list>", lambda np: Clause(thing=np), 0.5)
add(
    "said",
    "there_is|there_are|see|do_you_see|you_see|you_will_see|you_will_find|notice <known>",
    lambda np: Clause("find", thing=np),
)
add("said", f"<known> is|are [{POSED}] <link>", lambda np, link: _found(np, link), 0.5)


def _found(np: Phrase, link: Link) -> Clause | None:
    """ "The cup is in my way" is a remark."""
    is_placed = not link.is_motion and all(
        m.article == "the" and "way" not in m.words for m in link.marks
    )
    return Clause("find", thing=np._replace(links=(*np.links, link))) if is_placed else None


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
    cost = 0 if args and (args.to or args.state or args.particle) else 0.3 if args else 1.5
    return Costly(merged(Clause(thing=np), args), cost)


@rule("clause", "<known> =[,|:] <known>", cost=2.4)
def _telegraphed(np: Phrase, comma: str | None, place: Phrase) -> Costly | None:
    """As in "pudding, top drawer"."""
    if place.members or place.article in ("a", "all") or place.words[-1:] == ("one",):
        return None
    return Costly(Clause("route", thing=np, to=Link("to", (place,))), 0.1 * (not comma))


add("clause", "[but] not|never <known>", lambda np: Clause(thing=np, negated=True), 2)
add("clause", "<link>", lambda link: Clause(to=link) if link.marks else None, 4)

# Conditions

_LEFT = "[left|remaining|there|present|here|around|in_view|visible|available|left_over]"


@rule(
    "condition",
    "<np> is|are =[not] [still|already] =[not] <predicate> [yet|already|now|at_the_moment]",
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
    "[there_is|there_are] none|nothing|no_more [is|are] [remain|remains|left]",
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
