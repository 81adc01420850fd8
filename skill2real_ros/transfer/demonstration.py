"""A bag in which someone works a fixture with the arm, as touches from which search can start."""

from pathlib import Path

import numpy as np

from skill2real_ros.config import Cell
from skill2real_ros.core.driver import Array, Reading
from skill2real_ros.core.files import invalid_file
from skill2real_ros.core.geometry import transform
from skill2real_ros.core.types import Part
from skill2real_ros.learning.invention.program import Program, move_through, rounded, touch_at
from skill2real_ros.motion.force_sensor import ForceSensor
from skill2real_ros.motion.kinematics import Kinematics
from skill2real_ros.transfer import strokes
from skill2real_ros.transfer.bag_frames import history
from skill2real_ros.transfer.recorded_runs import first_motion, scene_at

_PERIOD = 20_000_000  # nanoseconds between samples
_LONGEST = 20  # minutes
_CLEAR = 0.02  # metres by which jaws open wider than what they grip, at least
_STATE = "sensor_msgs/msg/JointState"


def demonstrated(bag: Path, cell: Cell) -> Program:
    """Each touch is attached to its link as that stood before the arm moved."""
    if not bag.exists():
        raise invalid_file(bag, "there is no such bag")
    if np.isinf(began := first_motion(bag, cell)):
        raise invalid_file(bag, "the arm never moves in it")
    links = _links(bag, cell, began)
    path, program = _path(bag, cell), []
    for piece in strokes.pieces(path, {key: points for key, (_, points) in links.items()}):
        (fixture, _), (link, _), first = piece.thing, links[piece.thing], piece.strokes[0].start
        moves = [move_through(link, path.poses[stroke]) for stroke in piece.strokes]
        wide = min(max(piece.opening, path.widths[first] + _CLEAR), cell.profile.gripper.max_width)
        touch = touch_at(fixture, link, path.poses[first], wide if piece.opening else 0.0, moves)
        program.append(rounded(touch))
    if not program:
        fixtures = " or the ".join(dict.fromkeys(fixture for fixture, _ in links))
        raise invalid_file(bag, f"the hand neither grips nor pushes a loose link of the {fixtures}")
    return program


def _links(bag: Path, cell: Cell, time: float) -> dict[tuple[str, str], tuple[Part, Array]]:
    """By the names of a fixture and its link: that link, and its points in the base frame."""
    survey, links = scene_at(bag, cell, time)[0], {}
    for thing in survey.detections:
        if placed := survey.scene.regions[thing.region].fixture:
            for link in placed.parts():
                points = transform(placed.pose(link.name), placed.shape.points[link.name])
                links[thing.name, link.name] = link, points
    if not links:
        advice = "run `teach --job` first, and begin with the arm out of the cameras' way"
        raise invalid_file(bag, f"no fixture with a loose link is seen at its start; {advice}")
    return links


def _path(bag: Path, cell: Cell) -> strokes.Path:
    profile = cell.profile
    urdf = [m.data for _, m in history(bag, "std_msgs/msg/String", cell.own("robot_description"))]
    if not urdf:
        raise invalid_file(bag, "it lacks the topic robot_description")
    kinematics = Kinematics(urdf[-1], cell)
    angles, widths = [], []
    for topic in {profile.joint_states_topic, profile.gripper.states_topic} - {""}:
        for when, state in history(bag, _STATE, topic):
            positions = dict(zip(state.name, state.position.tolist(), strict=False))
            if positions.keys() >= set(profile.joints):
                angles.append([when, *(positions[joint] for joint in profile.joints)])
            if positions.keys() & profile.gripper.joints.keys():
                widths.append([when, profile.gripper.width(positions)])
    if not widths:
        raise invalid_file(bag, "it lacks the positions of the jaws")
    first, last = min(row[0] for row in angles), max(row[0] for row in angles)
    if last - first > _LONGEST * 60e9:
        raise invalid_file(bag, f"it is longer than {_LONGEST} minutes; record only the one task")
    times = np.arange(first, last, _PERIOD)
    joints = _at(times, angles, bag)
    poses = np.array([kinematics.pose(own) for own in joints])
    forces = _forces(bag, cell, kinematics, times, joints)
    return strokes.Path(poses, _at(times, widths, bag)[:, 0], forces)


def _forces(bag: Path, cell: Cell, kinematics: Kinematics, times: Array, joints: Array) -> Array:
    """Without the hand's weight, and counted from the bag's start."""
    profile, kind = cell.profile, "geometry_msgs/msg/WrenchStamped"
    samples = history(bag, kind, profile.wrench_topic) if profile.wrench_topic else ()
    rows = [[when, (f := m.wrench.force).x, f.y, f.z, 0, 0, 0] for when, m in samples]
    if not rows:
        return np.zeros(len(times))
    wrenches = profile.wrench_sign * _at(times, rows, bag)
    readings = [Reading(0.0, q, 0 * q, 0.0, own) for q, own in zip(joints, wrenches, strict=True)]
    sensor = ForceSensor(profile, kinematics, readings[0])
    return np.linalg.norm([sensor.wrench(reading)[0] for reading in readings], axis=1)


def _at(times: Array, rows: list[list[float]], bag: Path) -> Array:
    """Resamples rows that begin with their time."""
    stamps, *columns = table = np.array(sorted(rows), float).T
    if not np.isfinite(table).all():
        raise invalid_file(bag, "a joint or a force in it is not a number")
    return np.column_stack([np.interp(times, stamps, column) for column in columns])
