<?xml version="1.0"?>
<!-- The UR driver's own description, with a Robotiq 2F-85 in the same controller manager. -->
<robot xmlns:xacro="http://wiki.ros.org/xacro" name="$(arg name)">
  <xacro:include filename="$(find ur_robot_driver)/urdf/ur.urdf.xacro"/>
  <xacro:include filename="$(find robotiq_description)/urdf/ur_to_robotiq_adapter.urdf.xacro"/>
  <xacro:include filename="$(find robotiq_description)/urdf/robotiq_2f_85_macro.urdf.xacro"/>

  <xacro:ur_to_robotiq prefix="" parent="tool0" child="gripper_mount_link"/>
  <!-- The driver's launch file passes on no arguments but its own, so one of them is the port. -->
  <xacro:robotiq_gripper name="robotiq" prefix="" parent="gripper_mount_link"
      com_port="$(arg tool_device_name)" use_fake_hardware="$(arg use_mock_hardware)">
    <origin xyz="0 0 0" rpy="0 0 0"/>
  </xacro:robotiq_gripper>
</robot>
