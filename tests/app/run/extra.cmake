foreach(name run verdicts safety real_kernels tune profile fits)
  add_test(NAME ${name}_test COMMAND Python3::Interpreter ${CMAKE_CURRENT_LIST_DIR}/${name}_test.py ${PROJECT_BINARY_DIR}/bin)
  set_tests_properties(${name}_test PROPERTIES TIMEOUT 900 ENVIRONMENT
                       "CLSCOPE_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/program-cache;PYTHONDONTWRITEBYTECODE=1")
endforeach()
