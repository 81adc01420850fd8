# A Franka FR3 with its hand, under franka_ros2.
format_version: 1
simulated_as: panda  # the same links, with other joint ranges
joints: [fr3_joint1, fr3_joint2, fr3_joint3, fr3_joint4, fr3_joint5, fr3_joint6, fr3_joint7]
home: [0.0, -0.161, 0.0, -2.4446, 0.0, 2.2268, 0.7854]
base_frame: fr3_link0
tool_frame: fr3_hand_tcp
limits:
  joint_speeds: [1.6, 1.6, 1.6, 1.6, 1.6, 1.6, 1.6]
  joint_acceleration: 5.0
  joint_jerk: 50.0
  tool_speed: 0.5
  tool_turn_speed: 1.1
  joint_ranges:  # 0.1 rad inside its stops, near which the FR3 allows less speed
    fr3_joint1: [-2.64, 2.64]
    fr3_joint2: [-1.68, 1.68]
    fr3_joint3: [-2.8, 2.8]
    fr3_joint4: [-2.94, -0.25]
    fr3_joint5: [-2.7, 2.7]
    fr3_joint6: [0.64, 4.41]
    fr3_joint7: [-2.91, 2.91]
gripper:
  kind: franka
  action: franka_gripper
  states_topic: franka_gripper/joint_states
  max_width: 0.08
  tolerance: 0.003
  force: 40.0
  joints:
    fr3_finger_joint1: {closed: 0.0, open: 0.04}
    fr3_finger_joint2: {closed: 0.0, open: 0.04}
trajectory_action: fr3_arm_controller/follow_joint_trajectory
# `joint_states` is a 30 Hz copy of this, which goes on with new stamps after the arm has gone.
joint_states_topic: franka/joint_states
wrench_topic: franka_robot_state_broadcaster/external_wrench_in_stiffness_frame
wrench_frame: fr3_hand_tcp
wrench_sign: -1
hand_mass: 0.0  # the arm subtracts the hand and the load that are set in Desk
driver:
  launch: package://franka_bringup/launch/franka.launch.py
  arguments:
    robot_type: fr3
    robot_ip: "{robot_ip}"
    use_fake_hardware: "{use_mock_hardware}"
    load_gripper: "true"
    controllers_yaml: package://franka_fr3_moveit_config/config/fr3_ros_controllers.yaml
  controllers: [fr3_arm_controller]
