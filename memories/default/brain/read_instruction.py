import re
from dataclasses import dataclass

from skill2real_ros.skill import not_understood

FILLERS = (
    r"\b(?:(?:can|could|would|will) you|i (?:want|need) you to|thank you|thanks|please|kindly"
    r"|the|also|now|finally|(?:that|which) (?:is|are)|side(?= of))\b"
)
LINKS = r"[,.;]|\b(?:then|after that|afterwards|next(?! to))\b"
TAKE = "(?:pick up|pick|take|grab|get|lift|fetch)"
PUT = "(?:put|place|drop|move|set|stack|bring|store|insert|push|lay)"
WORK = "(?:open|close|shut|turn|switch)"
COLORS = "(?:black|white|grey|red|orange|yellow|green|blue|purple|pink|brown)"
SIDES = "(left|right|front|back|middle)"
RELATIONS = {
    "top": "on(?:to)? top of|atop",
    "left": "(?:to |on |at )?left of",
    "right": "(?:to |on |at )?right of",
    "front": "(?:to |in |at )?front of",
    "back": "(?:to |in |at )?back of|behind",
    "beside": "next to|beside|near",
    "in": "inside of|inside|into|in",
    "on": "onto|on",
    "under": "underneath|under|beneath|below",
}
RELATION = f"(?:{'|'.join(RELATIONS.values())})"
# Anywhere else, "a" may be a name, as in "tile A".
ARTICLE = (
    f"(?<![^ ])({TAKE}|{PUT}|{WORK}|{RELATION}|and|of|to|at|from|between|except) an?"
    f"(?= )(?! (?:and|to|[a-z]|{RELATION})\\b)"
)
MOST_LISTED = 40


@dataclass
class Job:
    action: str  # open, close, turn on, turn off, or a key of RELATIONS
    thing: str  # empty for the first four
    place: str


def read_instruction(instruction: str) -> list[list[Job]]:
    """The readings of each clause, likeliest first. Pronouns are left as they are."""
    clauses = re.sub(f" and ({TAKE}|{PUT}|{WORK}) ", r"|\1 ", tidied(instruction)).split("|")
    readings: list[list[Job]] = []
    taken = ""
    for clause in clauses:
        fetch = re.fullmatch(f"{TAKE} (.+?)(?: up)?", clause)
        if fetch and not taken and clause != clauses[-1]:
            taken = str(fetch.group(1))
            continue
        own = [read_clause(part) for part in spelt_out(clause)]
        if taken:
            same = [job for job in own[0] if job.thing in ("it", "them", "it down", taken)]
            if not same:
                not_understood(f"was not told where to put the {taken}")
            own[0] = [Job(job.action, taken, job.place) for job in same]
        readings, taken = readings + own, ""
    return readings


def tidied(instruction: str) -> str:
    """Only "and" joins clauses and things, and "bowl on the left" becomes "bowl leftmost"."""
    text = " ".join(re.findall(r"[^\W_]+", re.sub(LINKS, " and ", instruction.lower())))
    text = " ".join(re.sub(FILLERS, " ", re.sub(ARTICLE, r"\1", text)).split())
    text = re.sub(r"\b(?:centre|center)\b", "middle", text)
    text = re.sub(r"^(?:and |first )+|(?: and)+$| and(?= and )", "", text)
    text = re.sub(r"^((?:(?! and ).)*) first(?= and )", r"\1", text)  # which it does anyway
    text = re.sub(f"\\b({COLORS}) and ({COLORS})\\b", r"\1&\2", text)
    ending = f"(?=$| and | {RELATION}\\b| off$| off and )"
    return re.sub(f" (?:on|at|in|to) {SIDES}(?: side)?{ending}", r" \g<1>most", text)


def spelt_out(clause: str) -> list[str]:
    """Gives "put A on B and C on D" and "open A and B" their second verb."""
    if clause.count(" and ") > MOST_LISTED:
        not_understood(f"cannot keep track of a list of over {MOST_LISTED}")
    twice = re.fullmatch(f"({PUT}) (.+ {RELATION} .+?) and (.+ {RELATION} .+)", clause)
    twice = twice or re.fullmatch(f"({WORK}(?: on| off)?) (.+?) and (.+)", clause)
    if not twice or " between " in clause:
        return [clause]
    verb = twice.group(1)
    return spelt_out(f"{verb} {twice.group(2)}") + spelt_out(f"{verb} {twice.group(3)}")


def read_clause(clause: str) -> list[Job]:
    for action, form in (
        ("open", "open(?: up)? (.+)"),
        ("close", "(?:close|shut) (.+)"),
        ("turn on", "(?:turn|switch) (?:on (.+)|(.+) on)"),
        ("turn off", "(?:turn|switch) (?:off (.+)|(.+) off)"),
    ):
        match = re.fullmatch(form, clause)
        if match:
            return [Job(action, "", str(match.group(1) or match.group(2)))]
    words = re.sub(f"^{PUT} ", "", clause)
    whole = re.sub(r" (inside|in|underneath)$", r" \1 it", re.sub(" on top$", " atop it", words))
    jobs = [Job(action, thing, place) for thing, action, place in splits(whole)]
    moved = re.fullmatch("(?:move|bring) (.+) to (.+)", clause)
    if moved and not jobs:
        jobs = [Job("on", str(moved.group(1)), str(moved.group(2)))]
    if not jobs or words == clause:
        not_understood(f"did not understand the words '{words}'")
    return jobs


def splits(phrase: str) -> list[tuple[str, str, str]]:
    """What stands before and after each relation in a phrase, the last one first."""
    found: list[tuple[str, str, str]] = []
    start = 0
    for words in re.findall(f" ({RELATION})(?= )", phrase):
        start = phrase.index(f" {words} ", start) + 1
        action = min(key for key, forms in RELATIONS.items() if re.fullmatch(forms, words))
        found.insert(0, (phrase[: start - 1], action, phrase[start + len(words) + 1 :]))
        start += len(words)
    return found
