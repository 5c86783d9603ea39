add_test(NAME app_files_test COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_LIST_DIR}/files_test.py)
set_tests_properties(app_files_test PROPERTIES TIMEOUT 1200 ENVIRONMENT
  "CLSCOPE_CLI=$<TARGET_FILE:clscope-cli>;CLSCOPE_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/program-cache")
