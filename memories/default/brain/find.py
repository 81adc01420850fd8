import re

from skill2real_ros.skill import Detection, fail, not_understood, robot

from .read_instruction import COLORS
from .taught import ANYTHING, COUNTS, PACKAGING, PARTS, is_plural, logic_in, taught
from .tell_apart import qualifier_of, tell_apart
from .things_in_view import is_furniture, things_in_view


def find(phrase: str) -> Detection:
    found = matching(phrase)
    if len(found) > 1 and head_of(phrase).split()[-1] in ANYTHING:
        not_understood(f"'{phrase}' could be any of {len(found)} things")
    return found[0]


def find_all(phrase: str) -> list[Detection]:
    """Of a list, a count or a plural."""
    words = re.sub("^(both|all|each) of ", r"\1 ", phrase).split()
    if " and " in phrase and " between " not in phrase:
        parts = re.sub("^both ", "", phrase).split(" and ")
        return [thing for part in parts for thing in find_all(part)]
    if words[0] not in COUNTS or len(words) == 1:
        return every(phrase) if is_plural(head_of(phrase)) else [find(phrase)]
    found, count = every(" ".join(words[1:])), COUNTS[words[0]]
    if len(found) < count:
        fail(f"sees only {len(found)} for '{phrase}'")
    return found[:count] if count else found


def every(phrase: str) -> list[Detection]:
    """Words that pick out one thing, such as "left" or "near", do not say where a set ends."""
    rest = phrase
    for _ in phrase.split():
        qualified = qualifier_of(rest)
        if not qualified:
            break
        if not qualified[2] or qualified[1] in ("beside", "far"):
            not_understood(f"cannot tell how many are meant by '{phrase}'")
        rest = qualified[0]
    return matching(phrase)


def head_of(phrase: str) -> str:
    qualified = qualifier_of(phrase)
    return head_of(qualified[0]) if qualified else phrase


def matching(phrase: str) -> list[Detection]:
    """All that a phrase may mean, the likeliest first. Raises if there is nothing."""
    qualified = qualifier_of(phrase)
    if not qualified:
        return called(phrase)
    rest, quality, landmark = qualified
    things = matching(rest)
    marks = [whole_of(name) for name in landmark.split(" and ")] if landmark else []
    return tell_apart(things, quality, landmark, marks)


def called(name: str) -> list[Detection]:
    """By a taught name or a word for anything, and perhaps a colour. Every word counts."""
    words = name.split()
    if logic_in(name):
        not_understood(f"cannot act on the word '{logic_in(name)}' in '{name}'")
    forms = [name, re.sub("s$", "", name), re.sub("es$", "", name)]
    forms += [" ".join(words[:-1])] if len(words) > 1 and words[-1] in PACKAGING else []
    forms += [" ".join(words[2:])] if re.match(f"(?:{'|'.join(PACKAGING)}) of ", name) else []
    for form in forms:
        found = taught(form)
        if found is not None:
            return found or [robot.locate(form.replace("&", " and "))]  # which says what it sees
    if forms[1] in ANYTHING:
        return [thing for thing in things_in_view() if not is_furniture(thing)]
    found = []
    if re.fullmatch(f"{COLORS}(&{COLORS})?", words[0]) and len(words) > 1:
        for thing in called(" ".join(words[1:])):
            seen = robot.appearance(thing.region).colors
            found += [thing] if all(color in seen for color in words[0].split("&")) else []
    return found or [robot.locate(name)]


def whole_of(phrase: str) -> Detection:
    """A part stands for its whole."""
    part, _, whole = phrase.partition(" of ")
    if not part.endswith(PARTS):
        return find(phrase)
    for thing in matching(whole) if whole else robot.objects():
        own = " ".join(other.name for other in robot.parts(thing.region)).split()
        said = part.replace("upper", "top").replace("lower", "bottom").split()
        if said[-1] in own and all(word in own + thing.name.split() for word in said):
            return thing
    thing = find(whole or " ".join(part.split()[:-1]) or part)
    not_understood(f"the {thing.name or 'thing'} has no part called '{part}'")
