add_executable(cache_benchmark ${CMAKE_CURRENT_LIST_DIR}/cache_benchmark.cpp)
target_link_libraries(cache_benchmark PRIVATE clscope_engine)
target_compile_options(cache_benchmark PRIVATE -O1)

if(CLSCOPE_WINDOW)
  add_executable(console_benchmark ${CMAKE_CURRENT_LIST_DIR}/console_benchmark.cpp)
  target_link_libraries(console_benchmark PRIVATE clscope_ui)
endif()
