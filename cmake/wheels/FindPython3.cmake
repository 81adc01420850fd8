# Every rosidl generator looks for the interpreter again, which takes half of the configuration.
if(NOT (TARGET Python3::Interpreter AND Python3_FIND_COMPONENTS STREQUAL "Interpreter"))
  include("${CMAKE_ROOT}/Modules/FindPython3.cmake")
endif()
