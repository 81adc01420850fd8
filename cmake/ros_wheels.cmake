# Pass as CMAKE_PROJECT_INCLUDE to build against the ros-* wheels. An official ROS needs none of it.
set(BUILD_TESTING OFF CACHE BOOL "")

# The wheels export include folders of the machine that they were built on.
function(ros_wheels_fix_targets)
  get_directory_property(targets IMPORTED_TARGETS)
  list(FILTER targets INCLUDE REGEX "__rosidl_generator_py$")
  set_target_properties(${targets} PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "")
endfunction()
cmake_language(DEFER CALL ros_wheels_fix_targets)
