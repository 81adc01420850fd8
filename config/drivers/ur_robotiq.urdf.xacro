<?xml version="1.0"?>
<!-- The UR driver's own description, with a Robotiq 2F-85 in the same controller manager. -->
<robot xmlns:xacro="http://wiki.ros.org/xacro" name="$(arg name)">
  <xacro:include filename="$(find ur_robot_driver)/urdf/ur.urdf.xacro"/>
  <xacro:include filename="$(find robotiq_description)/urdf/ur_to_robotiq_adapter.urdf.xacro"/>
  <xacro:include filename="$(find robotiq_description)/urdf/robotiq_2f_85_macro.urdf.xacro"/>

  <xacro:ur_to_robotiq prefix="" parent="tool0" child="gripper_mount_link"/>
  <!-- The driver's launch file passes on no arguments but its own. So one of them is the port, and
       one that a real arm ignores asks for a mock gripper, whose start moves nothing. -->
  <xacro:property name="mock_arm" value="$(arg use_mock_hardware)"/>
  <xacro:property name="mock_jaws" value="$(arg mock_sensor_commands)"/>
  <xacro:robotiq_gripper name="robotiq" prefix="" parent="gripper_mount_link"
      com_port="$(arg tool_device_name)" include_ros2_control="${not (mock_arm or mock_jaws)}">
    <origin xyz="0 0 0" rpy="0 0 0"/>
  </xacro:robotiq_gripper>

  <!-- The vendor's mock lacks the interface for the force, without which the controller fails. -->
  <xacro:if value="${mock_arm or mock_jaws}">
    <ros2_control name="robotiq" type="system">
      <hardware><plugin>mock_components/GenericSystem</plugin></hardware>
      <joint name="robotiq_85_left_knuckle_joint">
        <command_interface name="position"/>
        <command_interface name="set_gripper_max_effort"/>
        <state_interface name="position"/>
        <state_interface name="velocity"/>
      </joint>
      <gpio name="reactivate_gripper">
        <command_interface name="reactivate_gripper_cmd"/>
        <command_interface name="reactivate_gripper_response"/>
      </gpio>
    </ros2_control>
  </xacro:if>
</robot>
