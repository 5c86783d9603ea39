find_package(Python3 REQUIRED COMPONENTS Interpreter)
foreach(name query_command remote)
  add_test(NAME app_${name}_test COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_LIST_DIR}/${name}_test.py)
  set_tests_properties(app_${name}_test PROPERTIES TIMEOUT 1200 SKIP_RETURN_CODE 77 ENVIRONMENT
    "CLSCOPE_CLI=$<TARGET_FILE:clscope-cli>;CLSCOPE_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/program-cache")
endforeach()
