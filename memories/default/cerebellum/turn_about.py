import math

from skill2real_ros.skill import Detection, Vec3, fail, robot

from .choose_grasps import Hold, jaw_line
from .put_down import Descent, Turn, posed, put_down
from .snug_holds import snug_holds
from .span import NOWHERE, UP, direction, heading, wrapped
from .suck import has_cup, suck
from .take import Load, take


def turn_about(thing: Detection, angle: float, attempt: int) -> Vec3:
    """Returns where it is set down, which is a little aside if the hand needs that room."""
    base, turns = thing.box.center.with_z(thing.box.bottom), [Turn(UP, angle)]
    descent = Descent(0.0, 0.02, NOWHERE)
    if has_cup():
        put_down(suck(thing, attempt), base, [turns], descent)
        return base
    spots = [base + direction(n * math.pi / 4) * far for far in (0.012, 0.022) for n in range(8)]
    holds = snug_holds(thing)
    if robot.appearance(thing.region).roundness < 0.75:  # or the jaws would turn it as they close
        skews = [wrapped(heading(jaw_line(h.pose)) - thing.box.yaw, math.pi / 2) for h in holds]
        holds = [
            Hold(hold.pose.turned(-skew), hold.opening, hold.standoff)
            for hold, skew in zip(holds, skews, strict=True)
            if abs(skew) < 0.4
        ] or holds
    holds = holds[attempt:] + holds[:attempt]
    best: list[Hold] = []
    most, chosen = -1.0, base
    for spot in [base, *spots]:
        for hold in holds[:2]:
            end = posed(Load(hold.pose, base - hold.pose.position), spot, turns)
            room = robot.clearance(end, hold.opening, thing.region)
            if room > most:
                best, most, chosen = [hold], room, spot
        if most > 0.003:
            break
    if most < -0.004:
        fail(f"there is no room to turn the {thing.name or 'thing'}")
    put_down(take(thing, best + holds, base), chosen, [turns], descent)
    return chosen
