from skill2real_ros.skill import (
    Check,
    Finding,
    Goal,
    Knowledge,
    Operator,
    SkillError,
    Word,
    fail,
    not_understood,
)

from ..cerebellum.press_down import press_down
from ..cerebellum.span import UP, span
from .looking import step_back
from .making_way import free_hand
from .part_of import part_of, place_in

PRESSES = """press, press down, press in, push, push down, push in, depress, hit, tap, touch, punch,
    click, poke, bump, toggle, actuate, operate, activate"""


def pressing() -> Knowledge:
    """A press leaves nothing to be seen, so it is felt."""
    check = Check(
        ["pressed"],
        lambda goal: Finding(None, "it has not been felt to go down"),
        lambda goal: "{place} pressed" + (" again" if goal.amount else ""),
        aim_press,
    )
    press = Operator(
        "press",
        ["pressed"],
        press_button,
        needs=lambda goal, attempt: [*free_hand(), Goal("seen", goal.place)],
        attempts=1,  # a press that was not felt may still have counted
    )
    words = [
        Word("working", "pressed", PRESSES),
        Word("verb", "touch", "depress, tap, punch, click, poke, actuate, operate"),
    ]
    return Knowledge(words=words, checks=[check], operators=[press])


def aim_press(goal: Goal) -> Goal:
    """At a part that is called a button, or the top of a thing that is."""
    place = place_in(goal)
    for part in place.parts:
        if part.name.endswith("button") and goal.part in ("", part.name):
            return Goal("pressed", None, place, part.name, amount=goal.amount)
    if goal.part not in ("", "top") or not place.seen.name.endswith("button"):
        not_understood(f"the {goal.part or place.seen.name or 'thing'} is no button")
    return Goal("pressed", None, place, amount=goal.amount)


def press_button(goal: Goal, attempt: int) -> Finding:
    place = place_in(goal)
    box, outward = place.seen.box, UP
    if goal.part:
        part = part_of(place, goal.part)
        box, outward = part.box, part.facing
    is_level = outward.z > 0.7
    face = (
        box.center.with_z(box.top) if is_level else box.center + outward * (span(box, outward) / 2)
    )
    try:
        is_firm = press_down(face, outward)
    except SkillError as error:
        step_back(True)
        fail(error.message)
    step_back()
    return Finding(
        is_firm, "it is felt to go down" if is_firm else "it was not felt where it is seen"
    )
