"""The simulated robot of a profile that names its own URDF or MJCF."""

from collections.abc import Mapping
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

import mujoco
import numpy as np
from scipy.spatial.transform import Rotation

from skill2real_ros.config import FingerJoint, Profile
from skill2real_ros.core.driver import Array
from skill2real_ros.core.errors import ErrorCode, unknown_name
from skill2real_ros.core.geometry import from_offset, inverse, rigid
from skill2real_ros.sim.robots import jaws
from skill2real_ros.sim.robots.model import (
    BASE_HEIGHT,
    TOOL_SITE,
    WRIST_CAMERA,
    Arm,
    Physics,
    Setting,
)
from skill2real_ros.sim.robots.model_file import blaming, read_model
from skill2real_ros.sim.robots.stock import arena_xml

_ARM, _GRIPPER = "robot0_", "gripper0_gripper_"  # prefixes, for each file's names
_ARMATURE = 0.7  # kg m² at least, or the servos are unstable at the scene's time step
_LARGEST = 3.0  # metres from a shape's middle
_TIP_FROM_CAMERA = from_offset([0.07, 0, -0.11], [np.pi, 0, np.pi / 2])  # beside the gripper
_SEEN, _UNSEEN = 1, 5  # MuJoCo's groups


class DescribedRobot:
    """A faulty model, or one that does not fit the profile, is refused on construction."""

    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self.frames: Mapping[str, Array] = {}
        links = {profile.tool_frame, profile.wrench_frame}
        self._files = {_ARM: read_model(Path(profile.model), links)}
        if profile.gripper.model:
            self._files[_GRIPPER] = read_model(Path(profile.gripper.model), set())
        with blaming(profile.model):
            spec = mujoco.MjSpec()
            self._attach(spec, np.zeros(3))
            self._measure(spec.compile())

    def compile(self, setting: Setting) -> Physics:
        spec, arm = mujoco.MjSpec.from_string(arena_xml(setting)), self._arm
        self._attach(spec, np.array([*setting.base, BASE_HEIGHT]))
        for shape in spec.body(arm.base).find_all("geom"):  # its links may overlap one another
            shape.contype, shape.conaffinity = 0, int(bool(shape.contype or shape.conaffinity))
        self._add_motors(spec)
        self._add_sensors(spec)
        held = Element("mujoco")
        held.append(setting.hand)
        load = mujoco.MjSpec.from_string(tostring(held, encoding="unicode"))
        load.default.name = "held"
        spec.attach(load, prefix="", frame=spec.body(arm.hand).add_frame())
        model = spec.compile()
        self._finish(model, {shape.get("name", "") for shape in setting.hand})
        data = mujoco.MjData(model)

        def reset() -> None:
            mujoco.mj_resetData(model, data)
            for name, finger in arm.fingers.items():
                data.joint(name).qpos[0] = finger.open

        return Physics(model, data, [arm], reset)

    def _attach(self, world: mujoco.MjSpec, position: Array) -> None:
        """Only what hangs from `base_frame`, so a model may come with a floor or a stand."""
        profile, spec = self._profile, self._files[_ARM].spec
        world.copy_during_attach = True
        _require(profile.base_frame, "link", [body.name for body in spec.bodies[1:]])
        frame = world.worldbody.add_frame(pos=position)
        base = frame.attach_body(spec.body(profile.base_frame), _ARM, "")
        base.pos, base.quat = (0, 0, 0), (1, 0, 0, 0)
        base.alt.type = mujoco.mjtOrientation.mjORIENTATION_QUAT
        links = [
            body.name.removeprefix(_ARM) for body in world.bodies if body.name.startswith(_ARM)
        ]
        for link in (profile.tool_frame, profile.wrench_frame or profile.tool_frame):
            _require(link, f"link below {profile.base_frame} called", links)
        if gripper := self._files.get(_GRIPPER):
            if len(roots := gripper.spec.worldbody.bodies) != 1:
                raise ValueError(f"gripper.model must have one root body, not {len(roots)}")
            world.body(_ARM + profile.tool_frame).add_frame().attach_body(roots[0], _GRIPPER, "")

    def _measure(self, model: mujoco.MjModel) -> None:
        profile, data = self._profile, mujoco.MjData(model)
        joints, fingers = self._joints(model)
        for name, position in zip(joints, profile.home, strict=True):
            data.joint(name).qpos[0] = position
        mujoco.mj_forward(model, data)
        _require_plausible(model, data, joints)

        def pose(body: str) -> Array:
            return rigid(data.body(body).xmat, data.body(body).xpos)

        tool, wrench = (
            _ARM + profile.tool_frame,
            _ARM + (profile.wrench_frame or profile.tool_frame),
        )
        hand = _hand(model, joints, list(fingers), tool, wrench)
        tip = pose(tool) @ from_offset(profile.tool_offset.xyz, profile.tool_offset.rpy)
        to_hand = inverse(pose(hand))
        self._tip, self._sensor = to_hand @ tip, to_hand @ pose(wrench)
        width = profile.gripper.max_width
        pads = jaws.find_pads(model, data, fingers, tip, width) if fingers else {}
        base = _ARM + profile.base_frame
        self._arm = Arm(0, base, hand, joints, fingers, pads, to_hand @ pose(tool))

    def _joints(self, model: mujoco.MjModel) -> tuple[list[str], dict[str, FingerJoint]]:
        """The arm's, and the gripper's with those that mimic them."""
        profile, known = self._profile, {}
        for joint in map(model.joint, range(model.njnt)):
            name, body = _plain(joint.name), model.body(joint.bodyid[0])
            if len(joint.qpos0) > 1 or body.jntnum[0] > 1 or joint.qpos0[0]:
                why = "must have one hinge or slide at most, with no `ref`"
                raise ValueError(f"the link {_plain(body.name)} {why}")
            if name in known:
                raise ValueError(f"both it and gripper.model have a joint {name}")
            known[name] = joint.name
        fingers = dict(profile.gripper.joints)
        for name in (*profile.joints, *fingers):
            _require(name, f"joint below {profile.base_frame} called", list(known))
        mimics = {name: law for file in self._files.values() for name, law in file.mimics.items()}
        while unlisted := [name for name in known if name not in (*profile.joints, *fingers)]:
            if not (ready := [n for n in unlisted if n in mimics and mimics[n][0] in fingers]):
                why = "list it in the profile's joints or gripper.joints, or make it fixed"
                raise ValueError(f"nothing drives its joint {unlisted[0]!r}; {why}")
            leader, multiplier, offset = mimics[ready[0]]
            fingers[ready[0]] = FingerJoint(
                **{k: multiplier * q + offset for k, q in fingers[leader]}
            )
        return [known[name] for name in profile.joints], {known[n]: f for n, f in fingers.items()}

    def _add_motors(self, spec: mujoco.MjSpec) -> None:
        for joint in map(spec.joint, self._arm.joints):
            joint.armature = max(joint.armature, _ARMATURE)
            spec.add_actuator(target=joint.name, trntype=mujoco.mjtTrn.mjTRN_JOINT)
        if self._arm.fingers:
            jaws.add_jaws(spec, self._arm.fingers, self._profile.gripper)

    def _add_sensors(self, spec: mujoco.MjSpec) -> None:
        hand = spec.body(self._arm.hand)
        hand.add_camera(name=WRIST_CAMERA, fovy=75, **_placed(self._tip @ _TIP_FROM_CAMERA))
        hand.add_site(name=TOOL_SITE, **_placed(self._tip))
        site = hand.add_site(name="gripper0_ft_frame", **_placed(self._sensor))
        kinds = mujoco.mjtSensor.mjSENS_FORCE, mujoco.mjtSensor.mjSENS_TORQUE
        for name, kind in zip(self._arm.sensors, kinds, strict=True):
            spec.add_sensor(
                name=name, type=kind, objtype=mujoco.mjtObj.mjOBJ_SITE, objname=site.name
            )

    def _finish(self, model: mujoco.MjModel, held: set[str]) -> None:
        """The cameras see the shapes that the planner knows: a link's solid ones, if it has any."""
        arm = self._arm
        for body in np.flatnonzero(model.body_rootid == model.body(arm.base).id):
            shapes = np.flatnonzero(model.geom_bodyid == body)
            solid = model.geom_conaffinity[shapes] > 0
            model.geom_group[shapes] = np.where(solid | ~solid.any(), _SEEN, _UNSEEN)
            model.geom_rgba[shapes[solid]], model.geom_matid[shapes[solid]] = (0.5, 0.5, 0.5, 1), -1
            model.site_group[model.site_bodyid == body] = _UNSEEN
        for name in held:
            model.geom(name).group = _SEEN
        spare = _ARMATURE * self._profile.limits.joint_acceleration  # to move what was added
        for name in arm.joints:
            model.jnt_actfrcrange[model.joint(name).id] += (-spare, spare)
        for name, finger in arm.fingers.items():
            model.joint(name).range = sorted((finger.closed, finger.open))
        jaws.add_rubber(model, arm.pads)


def _hand(model: mujoco.MjModel, joints: list[str], fingers: list[str], *frames: str) -> str:
    """The first body beyond the last joint's that carries all the fingers, or else that one."""

    def chain(body: int) -> list[int]:
        return [*chain(model.body_parentid[body]), body] if body else []

    moved = [model.joint(name).bodyid[0] for name in joints]
    if any(model.body(frame).weldid[0] != moved[-1] for frame in frames):
        raise ValueError(
            f"tool_frame and wrench_frame must be fixed to {_plain(joints[-1])}'s link"
        )
    if [body for body in chain(moved[-1]) if body in moved] != moved:
        raise ValueError("the profile's joints must lead in order from base_frame to tool_frame")
    ends = [model.joint(name).bodyid[0] for name in fingers] or [model.body(frames[0]).id]
    shared = set.intersection(*(set(chain(end)) for end in ends))
    if moved[-1] not in shared:
        raise ValueError(f"gripper.joints must lie beyond {_plain(joints[-1])}")
    beyond = [body for body in shared if body > moved[-1] and model.body_weldid[body] == moved[-1]]
    return model.body(min(beyond, default=moved[-1])).name


def _require_plausible(model: mujoco.MjModel, data: mujoco.MjData, joints: list[str]) -> None:
    """With the arm at home."""
    for shape in np.flatnonzero(model.geom_rbound > _LARGEST):
        link, size = model.body(model.geom_bodyid[shape]).name, 2 * model.geom_rbound[shape]
        raise ValueError(f"{_plain(link)} is {size:.0f} m across; scale its mesh to metres")
    for name in joints:
        joint, state = model.joint(name), data.joint(name)
        (low, high), most = joint.range, model.jnt_actfrcrange[joint.id, 1]
        if joint.limited[0] and not low <= state.qpos[0] <= high:
            raise ValueError(f"home is out of {_plain(name)}'s range, {low:.3g} to {high:.3g}")
        if model.jnt_actfrclimited[joint.id] and (load := abs(state.qfrc_bias[0])) > most:
            why = f"needs {load:.3g} N m to hold the arm at home, and its limit is {most:g}"
            raise ValueError(f"{_plain(name)} {why}")


def _require(name: str, kind: str, known: list[str]) -> None:
    if name not in known:
        raise ValueError(unknown_name(ErrorCode.INVALID_FILE, kind, name, known).message)


def _plain(name: str) -> str:
    """As its file has it."""
    return name.removeprefix(_ARM if name.startswith(_ARM) else _GRIPPER)


def _placed(pose: Array) -> dict[str, Array]:
    return {
        "pos": pose[:3, 3],
        "quat": Rotation.from_matrix(pose[:3, :3]).as_quat(scalar_first=True),
    }
