file(GLOB guest_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/guest/*.cpp)
add_executable(capture_guest ${guest_sources})
target_include_directories(capture_guest PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(capture_guest PRIVATE OpenCL::OpenCL Threads::Threads)
# It stands for a user's program, and leaks and crashes on purpose.
target_compile_options(capture_guest PRIVATE -g1 -fno-sanitize=all)
target_link_options(capture_guest PRIVATE -fno-sanitize=all)

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_LIST_DIR} ${CMAKE_CURRENT_LIST_DIR}/*_test.py)
foreach(script IN LISTS scripts)
  string(REPLACE ".py" "" name app_capture_${script})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_LIST_DIR}/${script})
  set_tests_properties(${name} PROPERTIES TIMEOUT 1200 ENVIRONMENT
    "CLSCOPE_BUILD=${PROJECT_BINARY_DIR};CLSCOPE_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/program-cache")
endforeach()
