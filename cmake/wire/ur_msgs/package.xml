<?xml version="1.0"?>
<package format="3">
  <name>ur_msgs</name>
  <version>0.0.0</version>
  <description>The types of ur_msgs that skill2real_ros uses, for installs without ROS.</description>
  <maintainer email="maintainers@skill2real.invalid">skill2real_ros maintainers</maintainer>
  <license>Apache-2.0</license>
  <buildtool_depend>ament_cmake</buildtool_depend>
  <member_of_group>rosidl_interface_packages</member_of_group>
  <export><build_type>ament_cmake</build_type></export>
</package>
