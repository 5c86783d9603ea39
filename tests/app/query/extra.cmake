find_package(Python3 REQUIRED COMPONENTS Interpreter)
foreach(name query_command duckdb limits remote)
  add_test(NAME app_${name}_test COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_LIST_DIR}/${name}_test.py)
  set_tests_properties(app_${name}_test PROPERTIES TIMEOUT 1200 SKIP_RETURN_CODE 77 ENVIRONMENT
    "CLSCOPE_CLI=$<TARGET_FILE:clscope-cli>;CLSCOPE_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/program-cache")
endforeach()

add_executable(engine_client ${CMAKE_CURRENT_LIST_DIR}/engine_client.cpp)
target_link_libraries(engine_client PRIVATE clscope_engine)
set_property(TEST app_remote_test APPEND PROPERTY ENVIRONMENT CLSCOPE_ENGINE_CLIENT=$<TARGET_FILE:engine_client>)
