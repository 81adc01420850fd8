cmake_minimum_required(VERSION 3.21)
project(skill2real_ros)

option(INTERFACES_ONLY "Leave the Python package and its data to setup.py" OFF)

include(cmake/interfaces.cmake)
generate_interfaces(builtin_interfaces geometry_msgs)

if(NOT INTERFACES_ONLY)
  # rosidl installs an empty __init__.py into the same package. Remove it, so that ours wins.
  install(CODE "set(site \"${PYTHON_INSTALL_DIR}\")
    cmake_path(ABSOLUTE_PATH site BASE_DIRECTORY \"\${CMAKE_INSTALL_PREFIX}\")
    file(REMOVE \"\$ENV{DESTDIR}\${site}/${PROJECT_NAME}/__init__.py\")")
  # An editable pip install leaves generated code in the source package.
  install(DIRECTORY ${PROJECT_NAME} DESTINATION "${PYTHON_INSTALL_DIR}"
    REGEX "/(__pycache__|msg|srv|action|[^/]*\\.so)$" EXCLUDE)
  install(DIRECTORY catalogues config launch memories DESTINATION share/${PROJECT_NAME})
  install(PROGRAMS scripts/skill2real DESTINATION bin)
  install(PROGRAMS scripts/skill2real DESTINATION lib/${PROJECT_NAME})
endif()

foreach(node sim_driver twin_driver robot_api watchdog skill_executor pvg_trainer)
  install(PROGRAMS scripts/node DESTINATION lib/${PROJECT_NAME} RENAME ${node})
endforeach()

if(BUILD_TESTING AND NOT INTERFACES_ONLY)
  add_test(NAME launch_and_moveit
    COMMAND python3 -m pytest -p no:cacheprovider ros/test_launch.py motion/test_moveit.py
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/test)
endif()

ament_package()
