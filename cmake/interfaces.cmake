# Generates code for every interface file of the current project. Arguments: packages they use.
macro(generate_interfaces)
  foreach(package ament_cmake rosidl_default_generators ${ARGV})
    find_package(${package} REQUIRED)
  endforeach()
  if(SKIPPED_GENERATORS)
    list(FILTER AMENT_EXTENSIONS_rosidl_generate_idl_interfaces EXCLUDE REGEX ${SKIPPED_GENERATORS})
  endif()
  file(GLOB interfaces RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS
    msg/*.msg srv/*.srv action/*.action)
  rosidl_generate_interfaces(${PROJECT_NAME} ${interfaces} DEPENDENCIES ${ARGV})
  ament_export_dependencies(rosidl_default_runtime)
endmacro()
