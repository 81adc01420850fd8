# A UR5e under ur_robot_driver, with a 15 mm bellows cup on a stem, wired to the tool connector.
format_version: 1
simulated_as: ur5e
joints:
  [shoulder_pan_joint, shoulder_lift_joint, elbow_joint, wrist_1_joint, wrist_2_joint, wrist_3_joint]
home: [-0.3, -1.7, 1.7, -1.5708, -1.5708, -0.3]
base_frame: base_link  # not `base`, the pendant's, which is half a turn from it
tool_frame: tool0
tool_offset: {xyz: [0.0, 0.0, 0.17], rpy: [0.0, 0.0, -1.570796]}
limits:
  joint_speeds: [1.6, 1.6, 1.6, 2.0, 2.0, 2.0]
  joint_acceleration: 5.0
  joint_jerk: 50.0
  tool_speed: 0.5
  tool_turn_speed: 1.5
  joint_ranges:  # the elbow stays up, and no cable is wound round the arm
    shoulder_pan_joint: [-3.0, 3.0]
    shoulder_lift_joint: [-3.0, 0.0]
    elbow_joint: [0.05, 2.8]
    wrist_1_joint: [-4.7, 1.5]
    wrist_2_joint: [-3.1, 3.1]
    wrist_3_joint: [-4.4, 4.4]
suction:
  diameter: 0.015
  valve: {ur_pin: 16}  # the tool's first digital output
  switch: {ur_pin: 16}  # and its first input
trajectory_action: scaled_joint_trajectory_controller/follow_joint_trajectory
joint_states_topic: joint_states
wrench_topic: force_torque_sensor_broadcaster/wrench
wrench_frame: tool0  # to which the wrench is moved from the pendant's TCP
hand_mass: 0.0  # the arm subtracts the payload that is set on the pendant
running_topic: io_and_status_controller/robot_program_running  # and the modes beside it
driver:
  launch: package://ur_robot_driver/launch/ur_control.launch.py
  arguments:
    ur_type: ur5e
    robot_ip: "{robot_ip}"
    use_mock_hardware: "{use_mock_hardware}"
    kinematics_params_file: "{kinematics}"
    description_file: package://skill2real_ros/config/drivers/ur_suction.urdf.xacro
    launch_rviz: "false"
