"""The Franka Panda as robosuite models it, with its hand or with a wiping pad."""

from dataclasses import replace

from skill2real_ros.sim.robots.stock import StockRobot

PANDA = StockRobot(
    name="Panda",
    libero_name="Panda",
    joints=7,
    fingers={"finger_joint1": (0.0, 0.04), "finger_joint2": (0.0, -0.04)},
    pads={"leftfinger": 1, "rightfinger": -1},
    tool_depth=0.097,
    is_native=True,
)
PANDA_WIPER = replace(PANDA, gripper="WipingGripper", fingers={}, pads={}, tool_depth=0.03)
