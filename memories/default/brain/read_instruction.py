import re
from dataclasses import dataclass

FILLERS = "the a an please kindly can could would you then also first next now finally".split()
TAKE = "(?:pick up|pick|take|grab|get|lift)"
PUT = "(?:put|place|drop|move|set|stack)"
WORK = "(?:open|close|shut|turn|switch)"
THING = "(.+?(?: (?:on|at|in) (?:left|right|front|back|middle))?)"
RELATIONS = {
    "top": "on(?:to)? top of",
    "in": "inside of|inside|into|in",
    "on": "onto|on",
    "under": "underneath|under|beneath|below",
    "left": "(?:to |on )?left of",
    "right": "(?:to |on )?right of",
    "front": "(?:to|in) front of",
    "back": "to back of|behind",
}


@dataclass
class Job:
    action: str  # open, close, or a key of RELATIONS
    thing: str  # empty for open and close
    place: str


def read_instruction(instruction: str) -> list[Job]:
    words = [word for word in re.findall(r"[^\W_]+", instruction.lower()) if word not in FILLERS]
    marked = re.sub(f"(?: and)? ({TAKE}|{PUT}|{WORK}) ", r"|\1 ", " ".join(words))
    jobs: list[Job] = []
    thing, place = "", ""  # what "it" stands for
    for clause in marked.split("|"):
        taken = re.fullmatch(f"{TAKE} (.+)", clause)
        if taken and not marked.endswith(clause):
            thing = str(taken.group(1))
            continue
        job = read_clause(clause)
        if job.place == "it":
            job.place = place.rpartition(" of ")[2] if job.action == "top" else place
        if job.thing == "it":
            job.thing = thing
        if not job.place or (not job.thing and job.action in RELATIONS):
            not_understood(f"cannot tell what 'it' is in '{clause}'")
        thing, place = job.thing or thing, job.place
        jobs.append(job)
    return jobs


def read_clause(clause: str) -> Job:
    for action, verbs, state in (("open", "open", "on"), ("close", "close|shut", "off")):
        for pattern in (
            f"(?:{verbs}|(?:turn|switch) {state}) (.+)",
            f"(?:turn|switch) (.+) {state}",
        ):
            match = re.fullmatch(pattern, clause)
            if match:
                return Job(action, "", str(match.group(1)))
    readings = []
    for action, words in RELATIONS.items():
        match = re.fullmatch(f"{PUT} {THING} (?:{words}) (.+)", clause)
        if match:
            readings.append(Job(action, str(match.group(1)), str(match.group(2))))
    # "on the left" may start a relation or end a name. A place never starts with a preposition.
    sound = [
        job
        for job in readings
        if not re.match(r"(\w+ )?(on|in|to|under) |(top|left|right|front) of ", job.place)
    ]
    if not sound:
        not_understood(f"did not understand the words '{re.sub(f'^{PUT} ', '', clause)}'")
    return min(sound, key=lambda job: len(job.thing))
