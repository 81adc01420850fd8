import re
from dataclasses import dataclass

from skill2real_ros.skill import SkillError, fail, not_understood, parameter, robot

from ..cerebellum.snug_holds import has_face
from .find import whole_of
from .look_again import Known, first_seen, longest
from .loose_things import hollows, on_the_table
from .read_instruction import PUT, RELATION, SIDES, TAKE, spelt_out, splits, tidied
from .selected import are_taught, main_color, qualities, selected
from .taught import ALL, ANYTHING, COUNTS, PIECES, REST, is_plural, taught, taught_plural

PART_SIZE: float = parameter("PART_SIZE")

SORTED_BY = "(?:size|colou?r|kind|type|name)"
ON_AND_ON = (
    "until (?:there (?:is|are) )?(?:none|nothing|no more|no \\w+)(?: is| are)?(?: remains?| left)?"
    "|until table is (?:clear|empty)|one at time|one by one"
)


@dataclass
class Rule:
    words: str  # for its things, without where they come from or what is excepted
    place: Known
    source: Known | None
    excepted: list[str]
    most: int  # 0 for all


def read_sets(instruction: str) -> list[Rule]:
    """Empty unless the instruction is about sets, and all its places are open from above."""
    text = tidied(instruction)
    for noun in re.findall(r"until (?:there \w+ )?no (\w+)", text):
        if not re.fullmatch(f"more|{PIECES}", noun) and text.count(noun.rstrip("s")) < 2:
            not_understood(f"cannot act on 'until no {noun}'")
    text = re.sub(f"(?: and)? (?:{ON_AND_ON})|^(?:{ON_AND_ON})(?: and)? ", "", text)
    text = re.sub("^keep (?:on )?(?:putting|moving|placing) ", "put ", text)
    text = re.sub(f"^(?:{TAKE}) (.+?) and ({PUT}) (?:it|them) ", r"\2 \1 ", text)
    text = re.sub("^clear table (?=(?:in|into|onto) )", "put everything ", text)
    text = re.sub(f" (?:goes|go)(?= {RELATION} )", "", text)
    text = re.sub("(?: and)? (?:except(?: for)?|but(?: not)?|apart from) ", " except ", text)
    late = re.fullmatch(f"(.+)( (?:{RELATION}|to) .+?)( except (?!.* (?:{RELATION}|to) ).+)", text)
    text = f"{late.group(1)}{late.group(3)}{late.group(2)}" if late else text
    by = re.fullmatch("sort (.+?) by (\\w+) (?:into|in) (.+)", text)
    by_last = re.fullmatch("sort (.+?) (?:into|in) (.+) by (\\w+)", text)
    if by:
        return sorting_rules(str(by.group(1)), str(by.group(2)), str(by.group(3)))
    if by_last:
        return sorting_rules(str(by_last.group(1)), str(by_last.group(3)), str(by_last.group(2)))
    if text.startswith("sort ") and not splits(text):
        not_understood("say where things go, as in 'sort the parts by size into A and B'")
    text = re.sub(
        f"^sort (?:(?:all )?{PIECES} (?:by {SORTED_BY} )?(?:and )?(?!{RELATION} ))?", "put ", text
    )
    if not re.match(f"{PUT} ", text) or not re.search(
        f"\\b(?:{ALL}|{REST}|everything)\\b|s ", text
    ):
        return []
    text = re.sub(f" and ({PUT}) ", " and ", re.sub(f" to (?!{SIDES} of )", " onto ", text))
    jobs = [splits(clause.partition(" ")[2]) for clause in spelt_out(text)]
    if not all(jobs) or not any(is_set(readings[0][0]) for readings in jobs):
        return []
    rules = []
    for things, action, phrase in [readings[0] for readings in jobs]:
        place = open_place(phrase) if action in ("in", "on", "top") else None
        if not place or (re.match(f"(?:{'|'.join(COUNTS)}|them) ", things) and not is_set(things)):
            return []
        rules += rules_of(things, place)
    for words in [words for rule in rules for words in rule.excepted]:
        if not are_taught(words):
            not_understood(f"cannot tell which things to leave: '{words}'")
    for rule in rules:
        if not are_taught(rule.words):
            # Among taught parts, a name that is not known is likelier a slip than a stranger's.
            has_parts = any(has_face(thing) for thing in robot.objects())
            if has_parts and re.sub("s$", "", qualities(rule.words)[2]) not in ANYTHING:
                robot.locate(qualities(rule.words)[2])  # which says what is known
            return []
    # A few large things fit only if they are planned together, as single goals are.
    kinds = [None if rule.excepted else taught_plural(rule.words) for rule in rules]
    is_large = any(longest(thing.box) > PART_SIZE for kind in kinds for thing in kind or [])
    return [] if is_large and all(kind is not None for kind in kinds) else rules


def is_set(phrase: str) -> bool:
    if re.match(f"(?:{ALL}|{REST}|everything)\\b", phrase):
        return True
    noun = re.sub(" (?:from|out of) .+", "", phrase)
    return noun.split()[0] not in COUNTS and is_plural(noun)


def rules_of(phrase: str, place: Known) -> list[Rule]:
    wanted, _, excepted = phrase.partition(" except ")
    wanted = re.sub(" (?:out of|inside of|inside|in|on top of|on) ", " from ", wanted)
    wanted, _, origin = wanted.partition(" from ")
    source = first_seen(whole_of(origin)) if origin and origin != "table" else None
    spared = excepted.split(" and ") if excepted else []
    rules, many = [], False
    for words in wanted.split(" and "):
        many = many or is_set(words)
        rules.append(Rule(re.sub(f"^{ALL} ", "", words), place, source, spared, 0 if many else 1))
    return rules


def open_place(phrase: str) -> Known | None:
    """A bin, or a surface that is more than one thing's seat."""
    try:
        place = first_seen(whole_of(phrase))
    except SkillError:
        return None
    for part in place.parts:
        is_open = part.facing.z > 0.95 and part.joint == "none" and len(place.parts) == 1
        if is_open and (part.name == "inside" or (part.name == "top" and part.box.length > 0.15)):
            names = sorted({other.name for other in taught(phrase) or []})
            if len(names) > 1:
                not_understood(f"'{phrase}' could be the {' or the '.join(names)}")
            return place
    return None


def sorting_rules(things: str, quality: str, places: str) -> list[Rule]:
    """Kinds and colours take the places in alphabetical order, and sizes from the smallest up."""
    bins = [open_place(phrase) for phrase in places.split(" and ")]
    words = re.sub(f"^{ALL} ", "", things)
    if not are_taught(words):
        not_understood(f"cannot tell which things to sort: '{words}'")
    chosen = selected(words, on_the_table(hollows()), {})
    if quality == "size":
        groups = [f"small {words}", f"large {words}"]
    elif quality in ("colour", "color"):
        groups = sorted({f"{main_color(thing)} {words}" for thing in chosen})
    elif quality in ("kind", "type", "name"):
        groups = sorted({thing.name for thing in chosen})
    else:
        not_understood(f"cannot sort by {quality}, only by kind, colour or size")
    usable = [place for place in bins if place]
    if len(usable) < len(bins) or len(usable) < len(groups):
        not_understood(f"needs an open place for each of: {', '.join(groups)}")
    if not groups:
        fail(f"sees no {words} to sort")
    return [Rule(group, usable[n], None, [], 0) for n, group in enumerate(groups)]
