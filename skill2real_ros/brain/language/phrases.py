"""The grammar of noun phrases, and of lists of them."""

from skill2real_ros.brain.language.chart import Costly, Grammar
from skill2real_ros.brain.language.english import POSSESSIVES, singulars
from skill2real_ros.brain.language.meaning import Condition, Link, Phrase

GRAMMAR = Grammar()
GRAMMAR.quoted |= {"np", "core", "list"}
add, rule = GRAMMAR.add, GRAMMAR.rule

IT, THERE = Phrase(pronoun="it", text="it"), Phrase(pronoun="there", text="there")
THE = "|".join(["the", "this", "that", "these", "those", "the_same", *sorted(POSSESSIVES)])
THAT_IS = "that_is|which_is|that_are|which_are|what_is|who_is|that_was|that_were"
POSED = "sitting|lying|standing|resting|located|placed|positioned|situated|laying|stored|kept|found"
EXCEPT = (
    "except|except_for|but|but_not|not|and_not|apart_from|aside_from|other_than|excluding|besides"
    "|save_for|rather_than|instead_of|with_the_exception_of|not_including|minus|bar|barring"
)

# Articles, counts and ranks

add("det", THE, lambda: Phrase(article="the"))
add("det", "a|an|any|either|a_single|any_one|whichever", lambda: Phrase(article="a", number=1))
add("det", "just_one|only_one|one_single", lambda: Phrase(article="a", number=1))
add("det", "the all|plain|solid|pure", lambda: Phrase(article="the"), 0.5)
add("det", "the <count> other", lambda n: Phrase((), "the", n, is_other=True))
add("det", "some", lambda: Phrase(article="some"))
add("det", "any", lambda: Phrase(article="any"), -0.1)
add("det", "another|one_more|a_different", lambda: Phrase((), "a", 1, is_other=True))
add("det", f"all|each|every|every_single|every_last [of] [{THE}]", lambda: Phrase(article="all"))
add("det", f"both [of] [{THE}]", lambda: Phrase(article="all", number=2))
add("det", "a_couple|a_pair [of]", lambda: Phrase(article="a", number=2))
add("det", "the_pair_of", lambda: Phrase(article="the", number=2))
add("det", "[exactly|any|like] <count>", lambda n: Phrase(article="a", number=n))
add("det", "<count> more|other", lambda n: Phrase((), "a", n, is_other=True))
add("det", "another <count>", lambda n: Phrase((), "a", n, is_other=True))
add("det", f"{THE}|all|all_the|all_of_the <count>", lambda n: Phrase(article="the", number=n))
add("det", "[the] <ordinal> <count>?", lambda rank, n: Phrase((), "the", n or 0, rank))
add("det", "a_second", lambda: Phrase((), "a", 1, is_other=True))


@rule(
    "det",
    "=[the|all|all_the|all_of_the|every|any] other|remaining|leftover|other_remaining <count>?",
)
def _other(article: str | None, count: int | None) -> Phrase:
    is_all = article not in (None, "the")
    return Phrase((), "all" if is_all else "the", count or 0, is_other=True)


# A noun with what stands before it


@rule("core", "<det>? <nouns>")
def _named(det: Phrase | None, words: tuple[str, ...]) -> Phrase:
    if not det:
        return Phrase(words, "a", 1) if words == ("one",) else Phrase(words)
    return det._replace(words=words)


@rule("core", "<det>? <adjectives> ,|and|and_a <nouns>", cost=-0.2)
def _doubly(det: Phrase | None, first: tuple[str, ...], rest: tuple[str, ...]) -> Phrase | None:
    """As in "the red and blue can". "The red and blue cans" is a list."""
    return _named(det, first + rest) if len(rest) > 1 and not singulars(rest[-1]) else None


@rule("core", "<det>? <nouns> 's <nouns>")
def _owned(det: Phrase | None, owner: tuple[str, ...], words: tuple[str, ...]) -> Phrase:
    return Phrase(words, "the", whole=_named(det, owner)._replace(text=" ".join(owner)))


@rule("core", "<det>", cost=1)
def _bare(det: Phrase) -> Phrase | None:
    """As in "two", "both" and "the other"."""
    is_enough = det.number > 1 or det.is_other or det.rank or det.article == "all"
    if det.article == "all" and det.number == 2:
        return None  # "both" is a pronoun
    return det._replace(words=("one",)) if is_enough else None


add("core", "<det> <adjectives>", lambda det, words: det._replace(words=(*words, "one")), 1)
add("core", "<adjectives>", lambda words: Phrase((*words, "one")), 3)
add("core", "its <nouns>", lambda words: Phrase(words, "the", whole=IT))
add("core", "its <nouns>", lambda words: Phrase(words, "the"), 0.5)
add("core", "it|this|that|this_one|that_one", lambda: IT, -0.1)
add("core", "them|they|those|these [all|both]", lambda: Phrase(pronoun="them"))
add("core", "both|the_two|the_pair", lambda: Phrase(pronoun="them"), 0.5)
add("core", "there", lambda: THERE, 0.5)
add("core", "the_same place|spot|container|location", lambda: THERE, -1)
add("core", "everything|anything|it_all|the_lot", lambda: Phrase(("thing",), "all"))
add("core", "something", lambda: Phrase(("thing",), "a", 1))
add("core", "something <adjectives>", lambda words: Phrase((*words, "thing"), "a", 1))
add("core", "everything|anything <adjectives>", lambda words: Phrase((*words, "thing"), "all"))
add("core", "the_contents|contents of <np>", lambda of: _contents(of))
add("core", "its_contents", lambda: _contents(IT))
add(
    "core",
    "everything_else|anything_else|all_else|whatever_is_left|what_is_left|whatever_remains"
    "|what_remains|whatever_else|the_remainder|the_leftovers [over]",
    lambda: Phrase(("thing",), "all", is_other=True),
)
add(
    "core",
    "[all|all_of] [the] rest|others [of_them]",
    lambda: Phrase(("one",), "all", is_other=True),
)
add(
    "core",
    "[all] [the] rest|remainder of <core>",
    lambda of: of._replace(article="all", is_other=True),
)


def _contents(holder: Phrase) -> Phrase:
    return Phrase(("thing",), "all", links=(Link("in", (holder,)),))


# What follows it


@rule("np", "[only] <core> <tail>*")
def _described(core: Phrase, links: tuple[Link, ...] | None) -> Costly | None:
    if not links:
        return Costly(core, 0)
    is_light = core.pronoun or len(links) > 3
    return None if is_light else Costly(core._replace(links=core.links + links), 0.1 * len(links))


@rule("np", "<core> , <np> [,]", cost=1.6)
def _apposed(core: Phrase, other: Phrase) -> Phrase | None:
    """As in "the mug, the red one"."""
    if (
        not core.words
        or other.words[-1:] != ("one",)
        or other.article != "the"
        or other.whole
        or "one" not in other.text.split()
    ):
        return None
    return other._replace(words=other.words[:-1] + core.words, whole=core.whole)


@rule("np", "<core> of <np>")
def _of(core: Phrase, whole: Phrase) -> Phrase | None:
    if core.pronoun or core.whole:
        return None
    if core.words == ("one",) and whole.pronoun and core.article == "all":
        return whole
    return core._replace(whole=whole)


add("np", "any|either|any_one|whichever of <np>", lambda of: Phrase(("one",), "a", 1, whole=of))
add(
    "np",
    "<core> , qty|quantity|x [:] <count> [,]",
    lambda core, n: core._replace(number=n, article="a"),
)
add(
    "np",
    "whatever|something|anything [is] <use>",
    lambda words: Phrase(("thing",), "the", links=(Link("use", words=words),)),
    1.5,
)


@rule("np", "whichever|whatever|what <nouns>? [that] is|are =[not] [still|already] <predicate>")
def _whichever(words: tuple[str, ...] | None, no: str | None, fact: Condition) -> Phrase | None:
    """As in "whichever drawer is open" and "what is in the tray"."""
    link = fact.link or Link("is", words=(fact.state,))
    if not (fact.link or fact.state):
        return None
    links = (link._replace(negated=bool(no)),)
    return Phrase(words or ("thing",), "the" if words else "all", links=links)


@rule("np", "the <degree> <nouns> to|from <np>")
def _nearest(relation: str, words: tuple[str, ...], mark: Phrase) -> Phrase:
    return Phrase(words, "the", links=(Link(relation, (mark,)),))


add("degree", "closest|nearest", lambda: "nearest", -1)
add("degree", "furthest|farthest", lambda: "farthest", -1)


# Lists

add("list", "<np>", lambda np: np)


@rule(
    "list",
    "[both|either|first] <np> [first] =and_then|,_then|then|,_and_then|followed_by|,_followed_by"
    "|,|and|,_and|or|,_or|plus|as_well_as|along_with|,_along_with"
    "|together_with|and_also|,_as_well_as <list>",
    cost=0.2,
)
def _listed(first: Phrase, joint: str, rest: Phrase) -> Costly | None:
    is_choice = joint.endswith("or") or (joint == "," and rest.is_choice)
    if rest.members and rest.is_choice != is_choice:
        return None
    members = (first, *(rest.members or (rest,)))
    if any(own.is_bare_count for own in members):
        return None  # "4 and 5" are names
    # "A in the bin and B in the tray" is two errands, and "A, B" alone is seldom a list.
    cost = 1.3 * any(link.marks for link in first.links) + 2.4 * (joint == "," and not rest.members)
    cost -= 2 * (joint == "," and not rest.members and first.number > 1 and rest.number > 0)
    is_sequence = joint.endswith(("then", "by")) or rest.is_sequence
    return Costly(Phrase(members=members, is_choice=is_choice, is_sequence=is_sequence), cost)


add(
    "list",
    f"<np> [,] {EXCEPT} <list> [,]",
    lambda np, but: np._replace(but=(but,)) if np.words else None,
    0.4,
)
add(
    "list",
    "<np> [,] [no|sorry|wait] [,] i_mean|no_wait|or_rather|wait_no|no_,|sorry_, [,] <np>",
    lambda _, np: np,
    0.3,
)


@rule("list", "<label> <label> <label>*", cost=0.5)
def _labels(first: str, second: str, rest: tuple[str, ...] | None) -> Phrase:
    return Phrase(members=tuple(Phrase((w,), text=w) for w in (first, second, *(rest or ()))))
