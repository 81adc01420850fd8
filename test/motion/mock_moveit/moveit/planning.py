"""A mock of the calls that our worker makes. The file in MOCK_MOVEIT says how it behaves."""

import json
import os
import time
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace as Bag

SCRIPT = Path(os.environ["MOCK_MOVEIT"])
# What the real one listens to, whatever its parameters say.
TOPICS = ["joint_states", "attached_collision_object", "collision_object", "planning_scene"]


class State:
    def update(self):
        pass


class Failure(Bag):
    def __bool__(self):
        return False


class MoveItPy:
    """Also its own planning component, scene monitor and scene."""

    def __init__(self, node_name, config_dict, provide_planning_service, remappings=None):
        self.remappings = remappings or {}
        self.parameters, self.current_state = config_dict, State()
        self.boxes, self.held = [], None

    def __del__(self):
        os.abort()  # as the real one may

    def get_planning_component(self, group):
        assert f'<group name="{group}">' in self.parameters["robot_description_semantic"]
        return self

    def get_planning_scene_monitor(self):
        return Bag(read_write=lambda: nullcontext(self))

    def remove_all_collision_objects(self):
        self.boxes = []

    def apply_collision_object(self, solid):
        self.boxes += [[p.position.x, p.position.y, p.position.z] for p in solid.primitive_poses]

    def process_attached_collision_object(self, attached):
        is_added = attached.object.operation == attached.object.ADD
        self.held = attached.object.primitives[0].dimensions if is_added else None

    def set_start_state(self, robot_state):
        self.start = robot_state.joint_positions

    def set_goal_state(self, robot_state):
        self.goal = robot_state.joint_positions

    def plan(self):
        told = {
            "boxes": self.boxes,
            "held": self.held,
            "parameters": list(self.parameters),
            "topics": [self.remappings.get(topic, topic) for topic in TOPICS],
            "pid": os.getpid(),
        }
        SCRIPT.with_suffix(".json").write_text(json.dumps(told))
        behaviour = SCRIPT.read_text()
        if behaviour == "crash":
            os._exit(139)
        if behaviour == "hang":
            SCRIPT.write_text("hanging")
            time.sleep(60)
        if behaviour == "fail":
            return Failure(error_code=Bag(val=-1))
        names = sorted(self.start, reverse=True)
        points = [Bag(positions=[end[name] for name in names]) for end in (self.start, self.goal)]
        message = Bag(joint_trajectory=Bag(joint_names=names, points=points))
        return Bag(error_code=Bag(val=1), trajectory=Bag(get_robot_trajectory_msg=lambda: message))
