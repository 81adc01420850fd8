"""The grammar of requests that are put as wishes, end states or bare phrases."""

from skill2real_ros.brain.language.arguments import merged
from skill2real_ros.brain.language.meaning import Clause, Link, Phrase
from skill2real_ros.brain.language.phrases import EXCEPT, IT, POSED, add, rule

_NONE = Clause()
_MUST = (
    "may|might|would|is_going_to|will_need_to|will_have_to|is_required_to|needs|gets_to|got_to|"
    "should|must|can|could|shall|will|needs_to|need_to|has_to|have_to|ought_to|is_to|are_to"
    "|is_supposed_to|are_supposed_to|is_meant_to|are_meant_to|wants_to|had_better|has_got_to"
)
_BE = (
    "be_safer|be_better|be_rather_safer|be_happier|find_its_way|make_its_way|"
    "be|go|go_and_sit|end_up|get|sit|live|rest|stand|come|wind_up"
)
_WANT = (
    "would_it_be_too_much_to_ask_for|may_i_ask_for|can_i_ask_for|i_ask_for|i_am_asking_for|"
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
    "goal_state_:|expected_end_state_:|expected_state_:|desired_end_state_:|end_state_:"
    "|desired_state_:|target_state_:|final_state_:|result_:|objective_:|guarantee|"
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


# An end state: what follows "I want it" or "it should be".
add("result", f"[{POSED}] <args>", lambda args: args._replace(act="be"))
add("result", "<done> <args>?", lambda verb, args: (args or _NONE)._replace(verb=verb), 0.1)


@rule(
    "said",
    f"{_WANT} <list> [to_be|to_go|to_end_up|to_get|to_sit] <result>",
    f"<list> [,] [all|both] {_MUST} [to|all|both|also|now|then] {_BE} <result>",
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
add("said", "i_want|i_need|i_would_like <known>", lambda np: Clause("find", thing=np), 0.9)
add(
    "said",
    "do_nothing|do_not_do_a_thing|do_not_do_anything|do_not_bother|never_mind|no_need"
    "|leave_things_as_they_are",
    lambda: Clause("nothing"),
)
add("said", "no <known> [yet]", lambda np: None if np.article else Clause("leave", thing=np), 1)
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
    "give <np> <angle> <args>?",
    lambda np, angle, args: merged(Clause("turned", "turn", np, angle=angle), args),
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
    "do_nothing|do_not_worry|do_not_bother about_it|about_that",
    lambda: Clause("nothing"),
    -1,
)
add(
    "said",
    "<known> is|are retained|excluded|spared|reserved [on_the_table|on_the_bench|in_place]",
    lambda np: Clause("leave", thing=np),
    0.2,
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
    "there_is|there_are|it_is|that_is|i_only_need|see|do_you_see|you_see|you_will_see"
    "|you_will_find|notice <known>",
    lambda np: Clause("find", thing=np),
)
add("said", f"<known> is|are [{POSED}] <link>", lambda np, link: _found(np, link), 0.5)


def _found(np: Phrase, link: Link) -> Clause | None:
    """ "The cup is in my way" is a remark."""
    is_placed = not link.is_motion and all(
        m.article == "the" and "way" not in m.words for m in link.marks
    )
    return Clause("find", thing=np._replace(links=(*np.links, link))) if is_placed else None


@rule("said", "<holder> <list> <args>?", cost=2.5)
def _housed(place: Phrase, np: Phrase, args: Clause | None) -> Clause | None:
    """As in "bin the nuts"."""
    is_object = np.pronoun or (np.members or (np,))[0].article
    return merged(Clause("put", thing=np, to=Link("to", (place,))), args) if is_object else None


@rule(
    "said",
    f"<grateful> <list> {_IS}|could_be|would_be|could_go|could_end_up <result>",
    f"<grateful> <list> were_to|could|would {_BE} <result>",
)
def _hoped(_: bool, np: Phrase, result: Clause) -> Clause | None:
    return merged(Clause(thing=np), result)


@rule(
    "said",
    "<someone> want|wants|need|needs|would_like|has_asked_for|is_asked_for <list> [to_be"
    "|to_go] <result>",
)
def _wanted(_: bool, np: Phrase, result: Clause) -> Clause | None:
    return merged(Clause(thing=np), result)


add("someone", "he|she|they|everyone|someone|somebody", lambda: True)
add("someone", "the|my|our <stranger>", lambda _: True)
add(
    "said",
    "<link> is_where i_keep|we_keep|i_want|i_like <list>",
    lambda to, np: Clause("be", thing=np, to=to),
)
add(
    "said",
    "<list> is|are what|the_one|the_ones|the_thing [that] i_want|i_need|i_would_like|goes"
    "|belongs|should_go <result>",
    lambda np, result: merged(Clause(thing=np), result),
)
add(
    "said",
    "<args> : <known>",
    lambda args, np: merged(Clause("be", thing=np), args) if args.to else None,
    0.5,
)

# As in "the goal state is as follows: the pan is on the stove".
_GOAL = "goal|objective|task|aim|state|arrangement|layout|result|outcome|configuration|job|setup"
add(
    "goal",
    "[the|your|my|our] [only|final|desired|expected|target|end|required|goal|intended]"
    f" [end] {_GOAL}",
    lambda: True,
)
add(
    "framing",
    "<goal> is|has|is_that|:|is_:|should_be_that|is_achieved|is_complete|is_done|is_met"
    " [when|once|if]",
    lambda _: True,
)
add("framing", "in <goal> [,]", lambda _: True)
add("framing", "in_the_end|by_the_end|at_the_end [,]", lambda: True)
add(
    "said",
    f"<framing> <list> [{_IS}] <result>",
    lambda _, np, result: merged(Clause(thing=np), result),
    -1,
)
add("said", "<goal> is|is_for_you to <said>", lambda _, said: said, -1)
add(
    "said",
    f"<np> is_where <list> {_MUST} {_BE}",
    lambda place, np: Clause("be", thing=np, to=Link("to", (place,))),
)
add(
    "said",
    f"<np> {_MUST} carry|bear|support <list>",
    lambda place, np: Clause("be", thing=np, to=Link("to", (place,))),
)
add(
    "said",
    f"none_of <list> {_MUST} {_BE} <result>",
    lambda np, result: merged(Clause(thing=np, negated=True), result),
)
add(
    "said",
    f"no <list> {_MUST} {_BE} <result>",
    lambda np, result: merged(Clause(thing=np._replace(article="all"), negated=True), result),
)
