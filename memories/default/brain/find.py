import re

COUNTS = {"both": 2, "two": 2, "three": 3, "four": 4, "all": 0, "every": 0, "each": 0}
ANYTHING = ("thing", "object", "item", "one")
PACKAGING = ("box", "can", "bottle", "carton", "jar")


def find(phrase: str) -> Detection:
    found = matching(phrase)
    if len(found) > 1 and not found[0].name:
        not_understood(f"'{phrase}' was never taught, and could be any of {len(found)} things")
    return found[0]


def find_all(phrase: str) -> list[Detection]:
    """Of a list, a count or a plural."""
    words = re.sub("^(both|all|each) of ", r"\1 ", phrase).split()
    if " and " in phrase and " between " not in phrase:
        parts = re.sub("^both ", "", phrase).split(" and ")
        return [thing for part in parts for thing in find_all(part)]
    if words[0] not in COUNTS or len(words) == 1:
        is_plural = phrase.endswith("s") and taught(phrase) is None
        return matching(phrase) if is_plural else [find(phrase)]
    found, count = matching(" ".join(words[1:])), COUNTS[words[0]]
    if len(found) < count:
        fail(f"sees only {len(found)} for '{phrase}'")
    return found[:count] if count else found


def matching(phrase: str) -> list[Detection]:
    """All that a phrase may mean, the likeliest first. Raises if there is nothing."""
    qualified = qualifier_of(phrase)
    if not qualified:
        return called(phrase)
    return tell_apart(matching(qualified[0]), qualified[1], qualified[2])


def called(name: str) -> list[Detection]:
    """By a taught name, or else by colour and by being none of the things that were taught."""
    words = name.split()
    forms = [name, re.sub("s$", "", name), re.sub("es$", "", name)]
    forms += [" ".join(words[:-1])] if len(words) > 1 and words[-1] in PACKAGING else []
    forms += [words[-1]] if re.match(f"(?:{'|'.join(PACKAGING)}) of ", name) else []
    for form in forms:
        found = taught(form)
        if found is not None:
            return found or [robot.locate(form.replace("&", " and "))]  # which says what it sees
    if forms[1] in ANYTHING:
        return [thing for thing in things_in_view() if not is_furniture(thing)]
    strangers = [thing for thing in things_in_view() if not thing.name]
    kin = taught(words[-1]) or []  # for "glass bowl", the bowls
    if re.fullmatch(f"{COLORS}(&{COLORS})?", words[0]) and len(words) > 1:
        found = []
        for thing in called(words[-1]) if words[-1] in ANYTHING else kin + strangers:
            seen = robot.appearance(thing.region).colors
            found += [thing] if all(color in seen for color in words[0].split("&")) else []
    else:
        found = strangers or (kin if len(kin) == 1 else [])
    return found or [robot.locate(name)]


def taught(name: str) -> list[Detection] | None:
    """None if nothing was taught by that name."""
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
