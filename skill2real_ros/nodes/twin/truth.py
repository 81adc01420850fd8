"""What really goes on in the twin, and which faults it has. For benchmarks and tests only."""

from rclpy.node import Node
from std_msgs.msg import String

from skill2real_ros.core.files import Schema
from skill2real_ros.sim.evidence import Moment
from skill2real_ros.sim.simulator import Simulator

TRUTH = "sim/truth"


class Truth(Schema):
    """The JSON of one message."""

    moment: Moment
    haste: float  # the greatest share of its speed limit that a joint had, since the last message
    joints: list[float]  # of all arms
    jaw_widths: list[float]
    faults: dict[str, tuple[str, ...]]  # that sim/fault takes, by target


class TruthPublisher:
    """One message for each moment of the evidence, while anyone listens. No fault touches it."""

    def __init__(self, node: Node, simulator: Simulator, limits: list[list[float]]) -> None:
        self._simulator, self._limits = simulator, limits
        self._publisher = node.create_publisher(String, TRUTH, 100)
        self._sent: Moment | None = None
        self._haste = 0.0

    def update(self, faults: dict[str, tuple[str, ...]]) -> None:
        """Call after time has passed."""
        if not self._publisher.get_subscription_count():
            return
        servos = [arm.servos for arm in self._simulator.arms]
        for own, limits in zip(servos, self._limits, strict=True):
            self._haste = max(self._haste, float(abs(own.velocities / limits).max()))
        if (moment := self._simulator.latest_moment) is not self._sent:
            truth = Truth(
                moment=moment,
                haste=self._haste,
                joints=[angle for own in servos for angle in own.joints.tolist()],
                jaw_widths=[own.jaw_width for own in servos],
                faults=faults,
            )
            self._sent, self._haste = moment, 0.0
            self._publisher.publish(String(data=truth.model_dump_json()))
