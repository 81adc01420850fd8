import re

from skill2real_ros.skill import not_understood

FILLERS = "the a an please kindly can could would you then".split()
TAKE = "(?:pick up|pick|take|grab|get)"
PUT = "(?:put|place|drop|move|set|stack)"
THING = "(.+?(?: (?:on|at|in) (?:left|right|front|back|middle))?)"
RELATION = "(inside of|inside|into|in|on top of|onto|on|to (?:left|right|front|back) of)"


def read_instruction(instruction: str) -> list[str]:
    """Returns an action (open, close, in, on or a side), its object and its place, if any."""
    words = [word for word in re.findall(r"[^\W_]+", instruction.lower()) if word not in FILLERS]
    sentence = " ".join(words)
    match = re.fullmatch("(open|close|shut|turn on|turn off) (.+)", sentence)
    if match:
        action = "open" if match.group(1) in ("open", "turn on") else "close"
        return [action, str(match.group(2)), ""]
    for start in (f"{TAKE} {THING} (?:and )?{PUT} it", f"{PUT} {THING}"):
        match = re.fullmatch(f"{start} {RELATION} (.+)", sentence)
        if match:
            relation = str(match.group(2))
            action = relation.split()[1] if relation.startswith("to ") else relation[:2]
            return [action, str(match.group(1)), str(match.group(3))]
    verb = re.match(f"({TAKE}|{PUT}) ", sentence)
    unread = sentence[verb.end() :] if verb else sentence
    not_understood(f"did not understand the words '{unread}'")
