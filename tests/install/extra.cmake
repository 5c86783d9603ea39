# A sanitized library cannot be linked into a plain program, so only an ordinary build is packaged.
if(CMAKE_BUILD_TYPE STREQUAL "Release")
  add_test(NAME install_test COMMAND Python3::Interpreter ${CMAKE_CURRENT_LIST_DIR}/install_test.py
                                     ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
  set_tests_properties(install_test PROPERTIES TIMEOUT 1200)
endif()
