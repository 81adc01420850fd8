"""The process that holds moveit_py. Each request from `moveit.py` brings its whole scene."""

import os
import sys
import tempfile
from copy import copy
from multiprocessing.connection import Connection
from typing import Any, NoReturn

# MoveIt reads no parameter for these. It would share them with any other MoveIt, under a
# middleware whose discovery cannot be turned off.
_TOPICS = (
    "joint_states",
    "attached_collision_object",
    "collision_object",
    "planning_scene",
    "planning_scene_world",
    "monitored_planning_scene",
)


class Worker:
    def __init__(self, group: str, parameters: dict[str, Any]) -> None:
        from moveit.planning import MoveItPy

        # The parameters are filed under the node's bare name, so it must have no namespace.
        # They pass through a temporary file, which MoveIt never removes.
        with tempfile.TemporaryDirectory() as tempfile.tempdir:
            self._moveit = MoveItPy(
                node_name=f"skill2real_moveit_{os.getpid()}",
                config_dict=parameters,
                provide_planning_service=False,
                remappings={topic: f"~/{topic}" for topic in _TOPICS},
            )
        tempfile.tempdir = None
        self._arm = self._moveit.get_planning_component(group)
        self._attached: Any = None

    def plan(self, request: dict[str, Any]) -> tuple[int, list[list[float]]]:
        """MoveIt's error code, and waypoints in the order of the request's joints."""
        with self._moveit.get_planning_scene_monitor().read_write() as scene:
            self._furnish(scene, request)
            start, goal = copy(scene.current_state), copy(scene.current_state)
        joints = request["joints"]
        for state, end in ((start, "start"), (goal, "goal")):
            state.joint_positions = request["fingers"] | dict(
                zip(joints, request[end], strict=True)
            )
            state.update()
        self._arm.set_start_state(robot_state=start)
        self._arm.set_goal_state(robot_state=goal)
        self._arm.set_path_constraints(_within(joints, request["middles"], request["spreads"]))
        response = self._arm.plan()
        if not response:
            return response.error_code.val, []
        path = response.trajectory.get_robot_trajectory_msg().joint_trajectory
        order = [list(path.joint_names).index(joint) for joint in joints]
        return response.error_code.val, [[p.positions[i] for i in order] for p in path.points]

    def _furnish(self, scene: Any, request: dict[str, Any]) -> None:
        from moveit_msgs.msg import AttachedCollisionObject, CollisionObject

        if self._attached:  # this drops it into the world, which is emptied next
            self._attached.object.operation = CollisionObject.REMOVE
            scene.process_attached_collision_object(self._attached)
        scene.remove_all_collision_objects()
        if request["boxes"] or request["balls"]:
            scene.apply_collision_object(_surroundings(request))
        self._attached = request["held"] and AttachedCollisionObject(
            link_name=request["tool"],
            object=_held(request["tool"], **request["held"]),
            touch_links=request["touch_links"],
        )
        if self._attached:
            scene.process_attached_collision_object(self._attached)


def _within(joints: list[str], middles: list[float], spreads: list[float]) -> Any:
    from moveit_msgs.msg import Constraints, JointConstraint

    each = [
        JointConstraint(
            joint_name=joint, position=at, tolerance_above=by, tolerance_below=by, weight=1.0
        )
        for joint, at, by in zip(joints, middles, spreads, strict=True)
    ]
    return Constraints(joint_constraints=each)


def _surroundings(request: dict[str, Any]) -> Any:
    from geometry_msgs.msg import Point, Pose, Quaternion
    from shape_msgs.msg import SolidPrimitive

    solids = [(SolidPrimitive.BOX, box) for box in request["boxes"]]
    solids += [(SolidPrimitive.SPHERE, ball) for ball in request["balls"]]
    return _object(
        "scene",
        request["frame"],
        pose=Pose(
            position=Point(**request["position"]), orientation=Quaternion(**request["orientation"])
        ),
        primitives=[SolidPrimitive(type=kind, dimensions=row[3:]) for kind, row in solids],
        primitive_poses=[Pose(position=Point(x=x, y=y, z=z)) for _, (x, y, z, *_) in solids],
    )


def _held(frame: str, vertices: list[list[float]], triangles: list[list[int]]) -> Any:
    from geometry_msgs.msg import Point, Pose
    from shape_msgs.msg import Mesh, MeshTriangle

    mesh = Mesh(
        vertices=[Point(x=x, y=y, z=z) for x, y, z in vertices],
        triangles=[MeshTriangle(vertex_indices=corners) for corners in triangles],
    )
    return _object("held", frame, meshes=[mesh], mesh_poses=[Pose()])


def _object(name: str, frame: str, **shapes: Any) -> Any:
    from moveit_msgs.msg import CollisionObject
    from std_msgs.msg import Header

    header = Header(frame_id=frame)
    return CollisionObject(id=name, header=header, operation=CollisionObject.ADD, **shapes)


def main(pipe: Connection) -> NoReturn:
    try:
        worker = Worker(*pipe.recv())
        pipe.send(None)
        while True:
            pipe.send(worker.plan(pipe.recv()))
    except Exception as error:
        hint = "; install moveit_py and moveit_planners_ompl" * isinstance(error, ImportError)
        pipe.send(f"{error!r}{hint}")
    finally:
        os._exit(0)  # destroying MoveItPy crashes


if __name__ == "__main__":
    main(Connection(int(sys.argv[1])))
