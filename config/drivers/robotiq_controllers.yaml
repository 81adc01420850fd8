# The vendor's own file claims effort and velocity interfaces that its driver does not export, so
# that controller never activates. This one commands position alone.
robotiq_activation_controller:
  ros__parameters:
    type: robotiq_controllers/RobotiqActivationController

robotiq_gripper_controller:
  ros__parameters:
    type: parallel_gripper_action_controller/GripperActionController
    joint: robotiq_85_left_knuckle_joint
    state_interfaces: [position, velocity]
    allow_stalling: true
    stall_timeout: 0.3
    goal_tolerance: 0.02
