file(GLOB driver_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cpp)
add_library(clscope_test_driver MODULE ${driver_sources})
target_include_directories(clscope_test_driver PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(clscope_test_driver PRIVATE ${CMAKE_DL_LIBS})
# Hidden symbols keep each copy's state apart. Programs built without sanitizers load it too.
set_target_properties(clscope_test_driver PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
target_compile_options(clscope_test_driver PRIVATE -fno-sanitize=all)
target_link_options(clscope_test_driver PRIVATE -fno-sanitize=all)
add_dependencies(test_support clscope_test_driver)

find_library(OCLGRIND_DRIVER oclgrind-rt-icd PATH_SUFFIXES oclgrind)
if(OCLGRIND_DRIVER)
  add_test(NAME oclgrind_test COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_LIST_DIR}/oclgrind_test.py
           ${PROJECT_BINARY_DIR} ${OCLGRIND_DRIVER})
  set_tests_properties(oclgrind_test PROPERTIES TIMEOUT 1200
                       ENVIRONMENT CLSCOPE_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/program-cache)
endif()
