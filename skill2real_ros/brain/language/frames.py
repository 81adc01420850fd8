"""What each kind of verb takes. This turns a verb as it was said into the act that it means."""

import math

from skill2real_ros.brain.language.chart import Costly
from skill2real_ros.brain.language.lexicon import Lexicon
from skill2real_ros.brain.language.meaning import Clause, Link, Phrase

MOVES = ("put", "move", "take", "get", "remove", "stack", "be", "leave", "release", "unknown")
INCOMPLETE = 2.5  # the cost of a reading that would need a question
_IDLE = ("up", "down", "over", "back", "out", "off", "away", "aside", "together", "alone")
_ROLES = ("to", "source", "load", "distance", "angle", "arm", "by", "in_row", "until")
_MANNERS = ("pose", "rows", "layers")  # which only putting has
_CARRYING = {"to", "source", "distance", "arm", "in_row", "until"}
_TAKES = {
    "find": {"source"},
    "touch": set(),
    "clear": {"to", "load", "source", "until"},
    "fill": {"load", "until"},
    "swap": {"load"},
    "replace": {"load", "source"},
    "posed": {"source"},
    "sort": {"to", "by", "source", "in_row"},
    "turned": {"to", "angle"},
    "handed": {"to", "arm"},
    "row": {"to", "in_row", "source", "load"},
}


def framed(said: Clause, lexicon: Lexicon) -> Costly | None:
    verbs, states = lexicon.said["verb"], lexicon.said["state"]
    if "+" in said.verb:  # as in "pick and place"
        first, _, second = said.verb.partition("+")
        if verbs.get(first) not in ("take", "get", "find"):
            return None
        said = said._replace(verb=second)
    act, particle = said.act, said.particle
    if not act and not said.verb:  # as in "do the same with it"
        return Costly(said, 0)
    if not act and said.load and not said.to and f"{said.verb} with" in verbs:
        act = verbs[f"{said.verb} with"]
    elif not act and f"{said.verb} {particle}" in verbs:
        act, particle = verbs[f"{said.verb} {particle}"], ""
        particle = said.particle if act in MOVES and said.particle in _IDLE else ""
    elif not act and not (act := verbs.get(said.verb, "")):
        if not (said.state or said.to):
            return None
        act = "be" if said.state else "unknown"
    clause = _implied(said._replace(act=act, particle=particle), said.particle, lexicon)
    if (act := clause.act) not in (*MOVES, "posed", "fill", "unable"):
        if any(getattr(clause, role) for role in _MANNERS):
            return None
        if act == "turned" and particle == "around" and not said.angle:
            clause = clause._replace(angle=math.pi, particle="")
    if clause.pose and not clause.thing:
        return None
    if act == "leave" and said.to and said.to.relation == "to" and said.to.marks[0].pronoun:
        clause = clause._replace(to=None, particle="alone")  # as in "leave it there"
    if act == "leave" and particle == "up":
        act, clause = "take", clause._replace(act="take")
    if (
        act == "put"
        and clause.load
        and not clause.to
        and not clause.load.members
        and particle == "away"
    ):
        clause = clause._replace(to=Link("to", (clause.load,)), load=None)  # "using the drawer"
    is_switch = particle in ("on", "off") and not said.source and not said.to
    if is_switch and act == "put" and (said.verb != "put" or not said.thing):
        return None
    if is_switch and act in ("be", "leave", "get", "put", "sum") and particle in states:
        clause = clause._replace(state=states[particle], particle="")
    if clause.state:
        if act not in (*MOVES, "turned", "sum", clause.state) or clause.to or not clause.thing:
            return None
        clause = clause._replace(act=clause.state, state="", particle="")
    fit = _checked(clause, set(states.values()))
    return fit and Costly(fit.value, fit.cost + 2 * (is_switch and act == "put"))


def _implied(clause: Clause, particle: str, lexicon: Lexicon) -> Clause:
    """With the pose or the place that its verb implies, as "flip" and "palletise" do."""
    said = lexicon.said
    if clause.act in said["pose"].values():  # but to lay it down somewhere is only to put it there
        pose = "" if clause.to and particle == "down" else clause.act
        clause = clause._replace(act="put", pose=clause.pose or pose)
    if (noun := said["destination"].get(clause.verb)) and not clause.to:
        clause = clause._replace(to=Link("to", (Phrase((noun,), "the", text=f"the {noun}"),)))
    if clause.pose and clause.act == "turned" and not clause.angle and not clause.to:
        clause = clause._replace(act="put")
    if clause.pose and clause.act in ("put", "be", "leave") and not clause.to:
        clause = clause._replace(act="posed", particle="")
    if (noun := said["origin"].get(clause.verb)) and not clause.source:
        clause = clause._replace(source=Link("from", (Phrase((noun,), "the", text=f"the {noun}"),)))
    return clause


def _checked(clause: Clause, states: set[str]) -> Costly | None:
    act, to = clause.act, clause.to
    roles = {role for role in _ROLES if getattr(clause, role)}
    if act in ("unable", "nothing", "kit", "errand"):
        return Costly(clause, 0 if clause.thing or act != "unable" else 1.5)
    if to and to.marks and to.marks[0].members and act != "sort":
        return Costly(clause, 3 * (clause.particle != "respectively")) if act in MOVES else None
    if clause.particle and clause.particle not in _IDLE and not (act == "move" and not to):
        return None
    if act in states:
        is_plain = roles <= {"arm"} and clause.particle in ("", "up", "back", "down")
        return Costly(clause, 0 if clause.thing else 1) if is_plain else None
    if act not in MOVES:
        if act == "turned" and clause.particle not in ("", "back"):
            return None
        if act == "find" and to and not clause.thing and to.marks:  # as in "go to the drawer"
            return Costly(clause._replace(thing=to.marks[0], to=None), 0)
        is_lacking = act in ("fill", "clear", "sort") and not (to or clause.load or clause.by)
        fits = roles <= _TAKES.get(act, roles) and (
            clause.thing or act not in _TAKES or act in ("clear", "sort")
        )
        return Costly(clause, 1.2 * is_lacking + 0.3 * (not to)) if fits else None
    if not roles <= _CARRYING:
        return None
    if not to and any(getattr(clause, role) for role in _MANNERS):
        return None
    if to and act in ("take", "remove") and not to.is_motion:
        if clause.thing and not clause.source and to.marks and to.marks[0].pronoun != "there":
            located = clause._replace(to=None, source=to)  # as in "pick it up on the left"
            return Costly(located, 0.5)
        return Costly(clause, 1) if not to.marks or to.relation == "top" else None
    if to:
        is_vague = not to.marks and to.relation in ("top", "bottom", "middle")
        is_odd = to.relation in ("nearest", "farthest") or (
            act == "be" and not to.marks and not clause.distance
        )
        is_odd |= act == "get" and clause.verb != "get" and not to.is_motion
        return Costly(clause, INCOMPLETE * is_vague + 0.4 * (not to.marks) + 0.8 * is_odd)
    if act == "be" and clause.particle not in ("alone", "out", "off", "away", "aside"):
        return None
    if act in ("put", "move") and not clause.in_row:
        is_whole = clause.particle in ("down", "aside", "out", "over") or (
            clause.source and clause.particle
        )
        return Costly(clause, 1.2 if is_whole else INCOMPLETE)
    return Costly(clause, 1.2 if act in ("stack", "get", "release") else 0.2 * (not clause.thing))
