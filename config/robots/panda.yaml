# The Franka Panda as robosuite models it, on the interfaces of `sim_driver`.
format_version: 1
simulated_as: panda
joints: [joint1, joint2, joint3, joint4, joint5, joint6, joint7]
home: [0.0, -0.161, 0.0, -2.4446, 0.0, 2.2268, 0.7854]
base_frame: base_link
tool_frame: tool
wrench_frame: right_gripper
hand_mass: 0.52
limits:
  joint_speeds: [1.6, 1.6, 1.6, 1.6, 1.6, 1.6, 1.6]
  joint_acceleration: 5.0
  joint_jerk: 50.0
  joint_stiffness: 2000.0  # of the simulated servos
  tool_speed: 0.5
  tool_turn_speed: 1.1  # at 1.4 rad/s the model's air drag uses up the wrist's 12 N m
gripper:
  action: gripper_controller/gripper_cmd
  max_width: 0.08
  tolerance: 0.003
  joints:
    finger_joint1: {closed: 0.0, open: 0.04}
    finger_joint2: {closed: 0.0, open: -0.04}
trajectory_action: joint_trajectory_controller/follow_joint_trajectory
joint_states_topic: joint_states
wrench_topic: force_torque_sensor_broadcaster/wrench
