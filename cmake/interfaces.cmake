# Generates code for every interface file of the current project. Arguments: packages they use.
macro(generate_interfaces)
  foreach(package ament_cmake rosidl_default_generators ${ARGV})
    find_package(${package} REQUIRED)
  endforeach()
  if(SKIPPED_GENERATORS)
    list(FILTER AMENT_EXTENSIONS_rosidl_generate_idl_interfaces EXCLUDE REGEX ${SKIPPED_GENERATORS})
    # rclpy loads only this extension module of the three.
    macro(rosidl_generator_py_get_typesupports result)
      set(${result} rosidl_typesupport_c)
    endmacro()
  endif()
  file(GLOB interfaces RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS
    msg/*.msg srv/*.srv action/*.action)
  rosidl_generate_interfaces(${PROJECT_NAME} ${interfaces} DEPENDENCIES ${ARGV})
  ament_export_dependencies(rosidl_default_runtime)
endmacro()
