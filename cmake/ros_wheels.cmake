# Pass as CMAKE_PROJECT_INCLUDE to build against the ros-* wheels. An official ROS needs none of it.
set(BUILD_TESTING OFF CACHE BOOL "")
# The wheels serve only Python. Without C++, and in large units, the build is several times quicker.
set(SKIPPED_GENERATORS "_cpp:")
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 32)
list(PREPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}/wheels")
if(Python3_EXECUTABLE)
  set_property(GLOBAL PROPERTY RULE_LAUNCH_CUSTOM "\"${Python3_EXECUTABLE}\" \
\"${CMAKE_CURRENT_LIST_DIR}/wheels/launcher.py\" \"${CMAKE_BINARY_DIR}/parsed\"")
endif()

# The wheels export include folders of the machine that they were built on.
function(ros_wheels_fix_targets)
  get_directory_property(targets IMPORTED_TARGETS)
  list(FILTER targets INCLUDE REGEX "__rosidl_generator_py$")
  set_target_properties(${targets} PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "")

  # CMake refuses to export a path inside the source folder, as NumPy's is when .venv/ is there.
  set(own ${PROJECT_NAME}__rosidl_generator_py)
  get_target_property(folders ${own} INTERFACE_INCLUDE_DIRECTORIES)
  if(folders)
    list(TRANSFORM folders REPLACE "^(/.*)$" "$<BUILD_INTERFACE:\\1>")
    set_target_properties(${own} PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${folders}")
  endif()

  # These define the same static names as one another.
  get_target_property(sources ${PROJECT_NAME}__rosidl_generator_c SOURCES)
  list(FILTER sources INCLUDE REGEX "__description\\.c$")
  set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
cmake_language(DEFER CALL ros_wheels_fix_targets)
