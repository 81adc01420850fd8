"""The process that holds moveit_py. Each request from `moveit.py` brings its whole scene."""

import os
import sys
from copy import copy
from multiprocessing.connection import Connection
from typing import Any, NoReturn

# MoveIt reads no parameter for these. Left alone, it would share them with any other MoveIt.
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
        self._moveit = MoveItPy(
            node_name=f"skill2real_moveit_{os.getpid()}",
            config_dict=parameters,
            provide_planning_service=False,
            remappings={topic: f"~/{topic}" for topic in _TOPICS},
        )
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
        scene.apply_collision_object(_solid("scene", request["frame"], request["boxes"]))
        self._attached = request["held"] and AttachedCollisionObject(
            link_name=request["tool"],
            object=_solid("held", request["tool"], [request["held"]]),
            touch_links=request["touch_links"],
        )
        if self._attached:
            scene.process_attached_collision_object(self._attached)


def _solid(name: str, frame: str, boxes: list[list[float]]) -> Any:
    from geometry_msgs.msg import Point, Pose
    from moveit_msgs.msg import CollisionObject
    from shape_msgs.msg import SolidPrimitive
    from std_msgs.msg import Header

    return CollisionObject(
        id=name,
        header=Header(frame_id=frame),
        operation=CollisionObject.ADD,
        primitives=[SolidPrimitive(type=SolidPrimitive.BOX, dimensions=box[3:]) for box in boxes],
        primitive_poses=[Pose(position=Point(x=x, y=y, z=z)) for x, y, z, *_ in boxes],
    )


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
