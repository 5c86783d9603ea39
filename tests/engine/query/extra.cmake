find_package(SQLite3 REQUIRED)
target_link_libraries(engine_query_test PRIVATE query_oracle SQLite::SQLite3)

# Oclgrind checks the kernels for races, divergent barriers and accesses out of bounds.
find_library(OCLGRIND_DRIVER oclgrind-rt-icd PATH_SUFFIXES oclgrind)
if(OCLGRIND_DRIVER)
  add_test(NAME engine_query_oclgrind_test COMMAND engine_query_test --gtest_filter=*/EveryKernel.*)
  set(environment OCL_ICD_VENDORS=${OCLGRIND_DRIVER} CLSCOPE_TEST_DEVICE=oclgrind OCLGRIND_DATA_RACES=1
      OCLGRIND_CHECK_API=1 OCLGRIND_MAX_ERRORS=10)
  set_tests_properties(engine_query_oclgrind_test PROPERTIES TIMEOUT 1200 ENVIRONMENT "${environment}"
    FAIL_REGULAR_EXPRESSION "Invalid |data race|divergence|Oclgrind - |FATAL ERROR|0 tests")
endif()
