<?xml version="1.0"?>
<!-- The UR driver's own description, with the shapes of a suction cup for the planner. Measure yours. -->
<robot xmlns:xacro="http://wiki.ros.org/xacro" name="$(arg name)">
  <xacro:include filename="$(find ur_robot_driver)/urdf/ur.urdf.xacro"/>

  <xacro:macro name="cup_cylinder" params="radius near far">
    <visual>
      <origin xyz="0 0 ${(near + far) / 2}"/>
      <geometry><cylinder radius="${radius}" length="${far - near}"/></geometry>
    </visual>
    <collision>
      <origin xyz="0 0 ${(near + far) / 2}"/>
      <geometry><cylinder radius="${radius}" length="${far - near}"/></geometry>
    </collision>
  </xacro:macro>

  <link name="cup">
    <xacro:cup_cylinder radius="0.03" near="0" far="0.03"/>
    <xacro:cup_cylinder radius="0.007" near="0.03" far="0.156"/>
    <xacro:cup_cylinder radius="0.0075" near="0.156" far="0.17"/>
  </link>
  <joint name="cup_mount" type="fixed">
    <parent link="tool0"/>
    <child link="cup"/>
  </joint>
</robot>
