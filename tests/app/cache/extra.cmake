find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME app_cache_test COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_LIST_DIR}/cache_command_test.py)
set_tests_properties(app_cache_test PROPERTIES TIMEOUT 1200 ENVIRONMENT CLSCOPE_CLI=$<TARGET_FILE:clscope-cli>)
