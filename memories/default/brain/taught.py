import re

from skill2real_ros.skill import Detection, SkillError, not_understood, robot

COUNTS = {"both": 2, "two": 2, "three": 3, "four": 4, "all": 0, "every": 0, "each": 0}
ANYTHING = ("thing", "object", "item", "one")
PACKAGING = ("box", "can", "bottle", "carton", "jar")
LONGEST_PHRASE = 20  # words
ALL = "(?:all of|each of|all|each|every)"
REST = "(?:rest(?: of \\w+)?|everything else|others|(?:all )?(?:other|remaining) \\w+|what is left)"
PIECES = "(?:part|piece|thing|object|item|one)s?"
PARTS = ("drawer", "door", "compartment", "knob")
LOGIC = (
    "not|no|never|neither|nor|t|dont|but|except|without|instead|rather|or|if|unless|until|while"
    "|when|before|after|only"
)


def taught(name: str) -> list[Detection] | None:
    """None if nothing was taught by that name."""
    if logic_in(name):  # which a detector would pass over
        return None
    try:
        return robot.objects(name.replace("&", " and "))
    except SkillError:
        return None


def taught_plural(noun: str) -> list[Detection] | None:
    for form in (noun, re.sub("s$", "", noun), re.sub("es$", "", noun), re.sub("ies$", "y", noun)):
        found = taught(form)
        if found is not None:
            return found
    return None


def is_plural(name: str) -> bool:
    return name.endswith("s") and taught(name) is None


def logic_in(phrase: str) -> str:
    """A word that would change what is asked for, and that no name has taken."""
    found = re.findall(f"\\b(?:{LOGIC})\\b", phrase) if " " in phrase else []
    return str(found[0]) if found else ""


def require_short(phrase: str) -> None:
    if len(phrase.split()) > LONGEST_PHRASE:
        not_understood(f"cannot follow over {LONGEST_PHRASE} words for one thing: '{phrase[:80]}'")
