add_test(NAME usage_test COMMAND Python3::Interpreter ${CMAKE_CURRENT_LIST_DIR}/usage_test.py ${PROJECT_BINARY_DIR}/bin)
set_tests_properties(usage_test PROPERTIES TIMEOUT 600 ENVIRONMENT CLSCOPE_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/program-cache)

add_test(NAME describe_test COMMAND Python3::Interpreter ${CMAKE_CURRENT_LIST_DIR}/describe_test.py $<TARGET_FILE:clscope-cli>)

add_test(NAME docs_test COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_LIST_DIR}/docs_test.py ${PROJECT_BINARY_DIR})
set_tests_properties(docs_test PROPERTIES TIMEOUT 1200 ENVIRONMENT CLSCOPE_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/program-cache)
