"""The labelled images of each look, as JSON, for the page of an episode that runs over ROS."""

import json
from collections.abc import Mapping
from dataclasses import asdict

from pydantic import TypeAdapter
from rclpy.node import Node
from std_msgs.msg import String

from skill2real_ros.core.driver import Frame
from skill2real_ros.robot.display import Bodies
from skill2real_ros.robot.sights import Onlooker, OnSight, Picture

_TOPIC = "robot/sights"
_DEPTH = 10
_PICTURES = TypeAdapter(list[Picture])


class SightPublisher(Onlooker):
    def __init__(self, node: Node) -> None:
        super().__init__(self._publish)
        self._publisher = node.create_publisher(String, _TOPIC, _DEPTH)

    def look(self, frames: Mapping[str, Frame], arms: Bodies = list) -> None:
        super().look(frames if self._publisher.get_subscription_count() else {})

    def _publish(self, pictures: list[Picture]) -> None:
        self._publisher.publish(String(data=json.dumps(list(map(asdict, pictures)))))


def watch_sights(node: Node, on_sight: OnSight) -> None:
    node.create_subscription(
        String, _TOPIC, lambda message: on_sight(_PICTURES.validate_json(message.data)), _DEPTH
    )
