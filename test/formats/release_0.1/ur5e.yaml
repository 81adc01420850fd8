# A UR5e under ur_robot_driver, with a Robotiq 2F-85 on its stock coupling under ros2_robotiq_gripper.
format_version: 1
simulated_as: ur5e
joints:
  [shoulder_pan_joint, shoulder_lift_joint, elbow_joint, wrist_1_joint, wrist_2_joint, wrist_3_joint]
home: [-0.3, -1.7, 1.7, -1.5708, -1.5708, -0.3]
base_frame: base_link  # not `base`, the pendant's, which is half a turn from it
tool_frame: tool0
tool_offset: {xyz: [0.0, 0.0, 0.161], rpy: [0.0, 0.0, -1.570796]}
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
gripper:
  kind: parallel
  action: robotiq_gripper_controller/gripper_cmd
  max_width: 0.085
  widths_between: [0.0227, 0.045, 0.066]
  tolerance: 0.002
  joints:  # radians; the driver reports only the first, which the others mimic
    robotiq_85_left_knuckle_joint: {closed: 0.7929, open: 0.0}
    robotiq_85_right_knuckle_joint: {closed: -0.7929, open: 0.0}
    robotiq_85_left_inner_knuckle_joint: {closed: 0.7929, open: 0.0}
    robotiq_85_right_inner_knuckle_joint: {closed: -0.7929, open: 0.0}
    robotiq_85_left_finger_tip_joint: {closed: -0.7929, open: 0.0}
    robotiq_85_right_finger_tip_joint: {closed: 0.7929, open: 0.0}
trajectory_action: scaled_joint_trajectory_controller/follow_joint_trajectory
joint_states_topic: joint_states
wrench_topic: force_torque_sensor_broadcaster/wrench
wrench_frame: tool0  # as long as the pendant's TCP is not turned
hand_mass: 0.0  # the arm subtracts the payload that is set on the pendant
running_topic: io_and_status_controller/robot_program_running
driver:
  launch: package://ur_robot_driver/launch/ur_control.launch.py
  arguments:
    ur_type: ur5e
    robot_ip: "{robot_ip}"
    use_mock_hardware: "{use_mock_hardware}"
    kinematics_params_file: "{kinematics}"
    description_file: package://skill2real_ros/config/drivers/ur_robotiq.urdf.xacro
    tool_device_name: /dev/ttyUSB0  # the gripper's serial port
    launch_rviz: "false"
  controllers: [robotiq_activation_controller, robotiq_gripper_controller]
  controllers_file: package://skill2real_ros/config/drivers/robotiq_controllers.yaml
