# The vendor's own file claims effort and velocity interfaces that its driver does not export, so
# that controller never activates. This one names the driver's own.
robotiq_activation_controller:
  ros__parameters:
    type: robotiq_controllers/RobotiqActivationController

robotiq_gripper_controller:
  ros__parameters:
    type: parallel_gripper_action_controller/GripperActionController
    joint: robotiq_85_left_knuckle_joint
    state_interfaces: [position, velocity]
    max_effort_interface: robotiq_85_left_knuckle_joint/set_gripper_max_effort
    max_effort: 117.5  # newtons, as the driver has it, unless the profile gives `gripper.force`
    allow_stalling: true
    stall_timeout: 0.3
    goal_tolerance: 0.02
