"""A parallel gripper from any model: its joints move in proportion, on one position servo."""

from collections.abc import Mapping

import mujoco
import numpy as np

from skill2real_ros.config import FingerJoint, Gripper
from skill2real_ros.core.driver import Array
from skill2real_ros.core.geometry import inverse, transform

_FORCE = 40.0  # newtons on each pad, if the profile gives none
_SQUEEZE = 0.002  # metres short of the commanded width, at which that is reached
_MASS = 2.0  # kilograms that each joint adds to the jaws' motion, which steadies the linkage
_REACH = 0.02  # metres that the tool's point may be from a shut pad


def add_jaws(spec: mujoco.MjSpec, fingers: Mapping[str, FingerJoint], gripper: Gripper) -> None:
    leader, first = next(iter(fingers.items()))
    for name, finger in fingers.items():
        joint, travel = spec.joint(name), finger.open - finger.closed
        joint.armature = _MASS * (gripper.max_width / travel) ** 2
        joint.damping = joint.stiffness = joint.frictionloss = 0.0
        joint.limited = joint.actfrclimited = mujoco.mjtLimited.mjLIMITED_FALSE
        if name != leader:
            law = spec.add_equality(type=mujoco.mjtEq.mjEQ_JOINT, name1=name, name2=leader)
            ratio = travel / (first.open - first.closed)
            law.data[:5] = finger.closed - ratio * first.closed, ratio, 0, 0, 0
            law.solref, law.solimp[:3] = (0.004, 1), (0.99, 0.999, 0.001)
    lever = gripper.max_width / abs(first.open - first.closed)
    effort = (gripper.force or _FORCE) * lever
    spec.joint(leader).damping = effort * lever / gripper.speed
    motor = spec.add_actuator(target=leader, trntype=mujoco.mjtTrn.mjTRN_JOINT)
    motor.set_to_position(effort * lever / _SQUEEZE)
    motor.forcelimited, motor.forcerange = mujoco.mjtLimited.mjLIMITED_TRUE, (-effort, effort)


def find_pads(
    model: mujoco.MjModel,
    data: mujoco.MjData,
    fingers: Mapping[str, FingerJoint],
    world_from_tip: Array,
    max_width: float,
) -> dict[str, Array]:
    """On each side, the finger's link that reaches furthest, and its way outward."""
    places = []  # of all shapes, in the frame of the tool's point
    for state in ("open", "closed"):
        for name, finger in fingers.items():
            data.joint(name).qpos[0] = getattr(finger, state)
        mujoco.mj_kinematics(model, data)
        places.append(transform(inverse(world_from_tip), data.geom_xpos))
    opened, shut = places
    solid, welded = (
        model.geom_contype | model.geom_conaffinity,
        model.body_weldid[model.geom_bodyid],
    )
    moving = (solid > 0) & np.isin(welded, [model.joint(name).bodyid[0] for name in fingers])
    pads, stroke = {}, 0.0
    for side in (1, -1):
        travel = side * (opened - shut)[:, 1]
        if not len(shapes := np.flatnonzero(moving & (travel > max_width / 20))):
            raise ValueError(
                "it needs two fingers with collision shapes that open along the tool's y; "
                "check gripper.joints and tool_offset.rpy"
            )
        tip = shapes[shut[shapes, 2].argmax()]
        if np.linalg.norm(shut[tip]) > model.geom_rbound[tip] + _REACH:
            raise ValueError("tool_offset must lead from tool_frame to between the fingertips")
        pad, stroke = data.body(welded[tip]), stroke + travel[tip]
        pads[pad.name] = side * world_from_tip[:3, 1] @ pad.xmat.reshape(3, 3)
    if not 0.8 < stroke / max_width < 1.25:
        raise ValueError(f"its jaws open {stroke:.3f} m, but gripper.max_width is {max_width:g}")
    return pads


def add_rubber(model: mujoco.MjModel, pads: Mapping[str, Array]) -> None:
    """As on the Panda's pads."""
    shapes = np.isin(model.body_weldid[model.geom_bodyid], [model.body(pad).id for pad in pads])
    model.geom_friction[shapes], model.geom_solref[shapes] = (2, 0.05, 0.0001), (0.01, 0.5)
    model.geom_condim[shapes] = 4
