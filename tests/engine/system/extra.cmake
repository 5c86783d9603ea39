add_executable(test_child ${CMAKE_CURRENT_LIST_DIR}/child/main.cpp)
target_link_libraries(test_child PRIVATE clscope_engine)
add_dependencies(engine_system_test test_child)
