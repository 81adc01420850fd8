import re

COUNTS = {"both": 2, "two": 2, "three": 3, "four": 4, "all": 0, "every": 0, "each": 0}
ANYTHING = ("thing", "object", "item", "one")
PACKAGING = ("box", "can", "bottle", "carton", "jar")
LONGEST_PHRASE = 20  # words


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


def is_plural(name: str) -> bool:
    return name.endswith("s") and taught(name) is None


def require_short(phrase: str) -> None:
    if len(phrase.split()) > LONGEST_PHRASE:
        not_understood(f"cannot follow over {LONGEST_PHRASE} words for one thing: '{phrase[:80]}'")


def matching(phrase: str) -> list[Detection]:
    """All that a phrase may mean, the likeliest first. Raises if there is nothing."""
    qualified = qualifier_of(phrase)
    if not qualified:
        return called(phrase)
    return tell_apart(matching(qualified[0]), qualified[1], qualified[2])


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


def taught(name: str) -> list[Detection] | None:
    """None if nothing was taught by that name."""
    if logic_in(name):  # which a detector would pass over
        return None
    try:
        return robot.objects(name.replace("&", " and "))
    except RuntimeError:
        return None


def things_in_view() -> list[Detection]:
    """Without slivers, and stray pieces of what was recognised."""
    seen = robot.objects()
    named = [thing for thing in seen if thing.name]
    return named + [
        thing
        for thing in seen
        if not thing.name
        and 0.015 < thing.box.width <= thing.box.length < 0.5
        and height_of(thing.box) > 0.012
        and not any(
            lies_within(thing.box.center, other.box, 0.0) and other.box.length < 0.15
            for other in named
        )
    ]
