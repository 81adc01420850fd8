# robosuite's Panda with a wiping pad in place of its hand, on the interfaces of `sim_driver`.
format_version: 1
simulated_as: panda_wiper
joints: [joint1, joint2, joint3, joint4, joint5, joint6, joint7]
home: [0.0, -0.5, 0.0, -2.6, 0.0, 2.1, 0.7854]
base_frame: base_link
tool_frame: tool  # the middle of the pad's face, 12 cm along y and 5 cm along x
wrench_frame: wiping_gripper
hand_mass: 0.03
limits:
  joint_speeds: [1.6, 1.6, 1.6, 1.6, 1.6, 1.6, 1.6]
  joint_acceleration: 5.0
  joint_jerk: 50.0
  joint_stiffness: 2000.0  # of the simulated servos
  tool_speed: 0.5
  tool_turn_speed: 1.1
trajectory_action: joint_trajectory_controller/follow_joint_trajectory
joint_states_topic: joint_states
wrench_topic: force_torque_sensor_broadcaster/wrench
