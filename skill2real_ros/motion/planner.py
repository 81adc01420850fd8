"""Joint paths: collision-free ones, and straight lines of the tool.

A path is a list of legs, each an array of joint waypoints. Effort is bounded by iterations and
not by time, so that the same request always gets the same answer.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import count, islice, pairwise

import numpy as np
from ompl import base as ob
from ompl import geometric as og
from ompl import util as ou
from scipy.spatial.transform import Rotation, Slerp

from skill2real_ros.core.cancellation import cancel_requested, raise_if_cancelled
from skill2real_ros.core.driver import Array
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.geometry import rigid, separation
from skill2real_ros.motion.space import MARGIN, Space, closes_in

IsFree = Callable[[Array], bool]
Planner = Callable[[Space, Array, list[Array]], list[Array]]  # as `plan_path`

_CHECK_STEP = 0.025  # radians between checked postures
_LINE_STEP = 0.01  # metres between solved poses of a straight line
_TURN_STEP = 0.05
_MAX_JUMP = 0.3  # radians between those solutions; more means a singularity or a flip
_DETOUR_HEIGHTS = (0.0, 0.08, 0.16, 0.26)
_SEARCH_ITERATIONS = 400
SEARCH_RANGE = 0.8  # radians beyond the two ends; wilder postures are rarely of use
_GOALS = 3
_FEW = 24  # waypoints of another planner's path
_SOLVED_TO = 1e-3  # metres
_MAX_SWAY = 0.3  # radians by which a held thing may be tilted needlessly
_EASING = 0.1  # metres of margin demanded for each radian away from an end of the path


def solutions(space: Space, start: Array, target: Array, most: int = _GOALS) -> list[Array]:
    """Postures that put the tool at `target`, nearest first. Raises UNREACHABLE if none does."""
    _require_in_workspace(space, target)
    allowed = max(space.stray(start), _SOLVED_TO)
    found = (
        joints
        for joints in space.kinematics.solutions(target, start)
        if not space.touches_itself(joints) and space.stray(joints) <= allowed
    )
    postures = sorted(islice(found, most), key=lambda q: float(np.linalg.norm(q - start)))
    if not postures:
        why = f"no posture reaches {_where(target)} and keeps the elbow in the workspace"
        raise Skill2RealError(ErrorCode.UNREACHABLE, why)
    return postures


def plan_line(space: Space, start: Array, target: Array, steps: int = 0) -> Array:
    """One leg that takes the tool straight to `target`. What was seen is not checked."""
    _require_in_workspace(space, target)
    origin = space.kinematics.pose(start)
    shares = np.linspace(0, 1, steps or _line_steps(origin, target))
    turn = Slerp([0, 1], Rotation.from_matrix([origin[:3, :3], target[:3, :3]]))
    leg = [start]
    for share, rotation in zip(shares[1:], turn(shares[1:]).as_matrix(), strict=True):
        pose = rigid(rotation, origin[:3, 3] + share * (target[:3, 3] - origin[:3, 3]))
        joints = space.kinematics.solve(pose, leg[-1])
        if (
            joints is None
            or np.abs(joints - leg[-1]).max() > _MAX_JUMP
            or space.touches_itself(joints)
        ):
            raise Skill2RealError(
                ErrorCode.UNREACHABLE,
                f"the arm cannot follow the line to {_where(target)} past {_where(pose)}",
            )
        leg.append(joints)
    if max(map(space.stray, leg)) > space.stray(start) + _SOLVED_TO:
        why = f"on the line to {_where(target)} the elbow would leave the workspace"
        raise Skill2RealError(ErrorCode.UNREACHABLE, why)
    if met := space.forbidden(leg):
        raise Skill2RealError(ErrorCode.NO_PATH, f"the line to {_where(target)} meets {met}")
    return np.array(leg)


def plan_lines(spaces: list[Space], starts: list[Array], targets: list[Array]) -> list[Array]:
    """A line for each of two arms, waypoint for waypoint, on which they keep apart."""
    each = list(zip(spaces, starts, targets, strict=True))
    steps = max(_line_steps(space.kinematics.pose(start), target) for space, start, target in each)
    legs = [plan_line(replace(space, other_arm=[]), a, b, steps) for space, a, b in each]
    first, second = spaces
    rooms = [
        replace(first, other_arm=second.body.hulls(b, second.jaw_width)).arm_clearance(a)
        for a, b in zip(*legs, strict=True)
    ]
    if closes_in(rooms):
        raise Skill2RealError(ErrorCode.NO_PATH, "on these lines the arms would meet")
    return legs


def _line_steps(origin: Array, target: Array) -> int:
    distance, angle = separation(origin, target)
    return int(max(distance / _LINE_STEP, angle / _TURN_STEP)) + 2


def plan_path(space: Space, start: Array, goals: list[Array]) -> list[Array]:
    """A collision-free path to one of `goals`: direct, over the top, or else by RRT-Connect.

    If that would swing a held thing about, straight lines of the tool are tried in its place.
    """
    for goal in free_goals(space, start, goals):
        is_free = _free_test(space, start, goal)
        waypoints = _simple_route(space, start, goal, is_free) or _search(
            space, start, goal, is_free
        )
        if waypoints:
            legs = [np.array(leg) for leg in pairwise(_shortcut(waypoints, is_free))]
            return steadier_route(space, legs) or legs
    target = _where(space.kinematics.pose(goals[0]))
    raise Skill2RealError(ErrorCode.NO_PATH, f"found no collision-free path to {target}")


def free_goals(space: Space, start: Array, goals: list[Array]) -> list[Array]:
    """Raises NO_PATH if there is none."""
    free = [
        goal
        for goal in goals
        if space.clearance(goal) > -1e-3 or np.abs(goal - start).max() < _CHECK_STEP
    ]
    if not free:
        target = _where(space.kinematics.pose(goals[0]))
        what = space.zone_met([start, goals[0]]) or "something"
        raise Skill2RealError(ErrorCode.NO_PATH, f"at {target} the robot would hit {what}")
    return free


def checked_path(space: Space, waypoints: list[Array]) -> list[Array]:
    """Another planner's path as legs, or nothing if it touches anything or leaves a limit."""
    start, goal, kinematics = waypoints[0], waypoints[-1], space.kinematics
    low, high = np.minimum(kinematics.lower, start), np.maximum(kinematics.upper, start)
    if not ((low - 1e-6 <= waypoints) & (waypoints <= high + 1e-6)).all():
        return []
    # It may have hundreds of waypoints. They are cut down at the widest margin that they allow.
    few = [*waypoints[: -1 : len(waypoints) // _FEW + 1], goal]
    for margin in (MARGIN, MARGIN / 2, MARGIN / 4):
        is_free = _free_test(space, start, goal, margin)
        if _leg_is_free(start, goal, is_free):
            return [np.array([start, goal])]
        if all(_leg_is_free(a, b, is_free) for a, b in pairwise(few)):
            return [np.array(leg) for leg in pairwise(_shortcut(few, is_free))]
    return []


def steadier_route(space: Space, legs: list[Array]) -> list[Array]:
    """Straight lines of the tool, if these legs would swing a held thing about. Or nothing."""
    if space.held is None or _sway(space, legs) < _MAX_SWAY:
        return []
    return _steady_route(space, legs[0][0], legs[-1][-1])


def _free_test(space: Space, start: Array, goal: Array, margin: float = MARGIN) -> IsFree:
    """Demands the full margin, easing off toward an end that is itself nearer to something."""
    ends = [(end, space.clearance(end) - 0.002) for end in (start, goal)]
    stray = space.stray(start) + _SOLVED_TO

    def is_free(joints: Array) -> bool:
        needed = min(
            room + _EASING * max(0, np.abs(joints - end).max() - 0.1) for end, room in ends
        )
        return bool(  # OMPL cannot take NumPy's
            space.stray(joints) <= stray
            and space.clearance(joints) >= min(needed, margin - 0.002)
            and not space.touches_itself(joints)
        )

    return is_free


def _leg_is_free(a: Array, b: Array, is_free: IsFree) -> bool:
    raise_if_cancelled()
    postures = np.linspace(a, b, int(np.abs(b - a).max() / _CHECK_STEP) + 2)
    coarse_first = sorted(range(len(postures)), key=lambda index: index % 8)
    return all(is_free(postures[index]) for index in coarse_first)


def _simple_route(space: Space, start: Array, goal: Array, is_free: IsFree) -> list[Array]:
    """Direct, or up, across and down. These are quick to find and easy to foresee."""
    if _leg_is_free(start, goal, is_free):
        return [start, goal]
    ends = [(joints, space.kinematics.pose(joints)) for joints in (start, goal)]
    for rise in _DETOUR_HEIGHTS:
        height = max(pose[2, 3] for _, pose in ends) + rise
        above = [
            space.kinematics.solve(rigid(pose[:3, :3], [*pose[:2, 3], height]), joints)
            for joints, pose in ends
        ]
        route = [start, *(joints for joints in above if joints is not None), goal]
        if all(_leg_is_free(a, b, is_free) for a, b in pairwise(route)):
            return route
    return []


def _sway(space: Space, legs: list[Array]) -> float:
    """How much more the tool tilts on the way than it must to get from one end to the other."""
    postures = np.vstack([np.linspace(leg[0], leg[-1], 8) for leg in legs])
    ups = np.array([space.kinematics.pose(joints)[2, :3] for joints in postures])
    tilts = np.arccos(np.clip(ups @ ups[[0, -1]].T, -1, 1))
    return float((tilts.sum(axis=1).max() - tilts[0].sum()) / 2)


def _steady_route(space: Space, start: Array, goal: Array) -> list[Array]:
    """Up, across and down on straight lines of the tool, which may end in another posture."""
    ends = [space.kinematics.pose(joints) for joints in (start, goal)]
    for rise in _DETOUR_HEIGHTS:
        height = max(pose[2, 3] for pose in ends) + rise
        legs: list[Array] = []
        with suppress(Skill2RealError):
            for pose in (*(rigid(end[:3, :3], [*end[:2, 3], height]) for end in ends), ends[1]):
                legs.append(plan_line(space, legs[-1][-1] if legs else start, pose))
            if all(map(_free_test(space, start, legs[-1][-1]), np.vstack(legs))):
                return legs
        raise_if_cancelled()
    return []


def _search(space: Space, start: Array, goal: Array, is_free: IsFree) -> list[Array]:
    size = len(start)
    ou.noOutputHandler()
    ou.RNG.setSeed(1)
    bounds = ob.RealVectorBounds(size)
    lows = np.maximum(space.kinematics.lower, np.minimum(start, goal) - SEARCH_RANGE)
    highs = np.minimum(space.kinematics.upper, np.maximum(start, goal) + SEARCH_RANGE)
    for joint in range(size):
        bounds.setLow(joint, min(lows[joint], start[joint]))
        bounds.setHigh(joint, max(highs[joint], start[joint]))
    states = ob.RealVectorStateSpace(size)
    states.setBounds(bounds)
    setup = og.SimpleSetup(states)
    setup.setStateValidityChecker(lambda state: is_free(np.array(state[0:size])))
    information = setup.getSpaceInformation()
    information.setStateValidityCheckingResolution(_CHECK_STEP / states.getMaximumExtent())
    ends = [states.allocState(), states.allocState()]
    ends[0][0:size], ends[1][0:size] = start.tolist(), goal.tolist()
    setup.setStartAndGoalStates(*ends)
    planner = og.RRTConnect(information)
    planner.setRange(0.5)
    setup.setPlanner(planner)

    iterations = count()
    setup.solve(
        ob.PlannerTerminationCondition(
            lambda: next(iterations) > _SEARCH_ITERATIONS or cancel_requested()
        )
    )
    raise_if_cancelled()
    if not setup.haveExactSolutionPath():
        return []
    path = setup.getSolutionPath()
    return [np.array(path.getState(index)[0:size]) for index in range(path.getStateCount())]


def _shortcut(waypoints: list[Array], is_free: IsFree) -> list[Array]:
    """Skip ahead from each waypoint to the farthest one in plain sight."""
    kept = [0]
    while (here := kept[-1]) < len(waypoints) - 1:
        ahead = range(len(waypoints) - 1, here + 1, -1)
        visible = (i for i in ahead if _leg_is_free(waypoints[here], waypoints[i], is_free))
        kept.append(next(visible, here + 1))
    return [waypoints[index] for index in kept]


def _require_in_workspace(space: Space, target: Array) -> None:
    if space.workspace_excess(target) > 0:
        raise Skill2RealError(
            ErrorCode.UNREACHABLE,
            f"{_where(target)} is outside the workspace, "
            f"{space.workspace.low} to {space.workspace.high}",
        )


def _where(pose: Array) -> str:
    return "({:.3f}, {:.3f}, {:.3f})".format(*pose[:3, 3])
