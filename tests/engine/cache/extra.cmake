add_executable(cache_builder ${CMAKE_CURRENT_LIST_DIR}/builder/cache_builder.cpp)
target_link_libraries(cache_builder PRIVATE test_support)
add_dependencies(engine_cache_test cache_builder)

# ThreadSanitizer on the cache and the console alone. It cannot be combined with the other sanitizers.
string(TOUPPER ${CMAKE_BUILD_TYPE} build_type)
if(NOT "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}" MATCHES "-fsanitize")
  set(engine ${PROJECT_SOURCE_DIR}/engine)
  file(GLOB checked CONFIGURE_DEPENDS ${engine}/cache/*.cpp ${CMAKE_CURRENT_LIST_DIR}/threads/*.cpp)
  add_executable(cache_threads ${checked} ${engine}/console/console.cpp
                 ${engine}/opencl/build_options.cpp ${engine}/text/units.cpp
                 ${engine}/system/files/file_replacement.cpp ${engine}/system/files/ownership.cpp
                 ${engine}/system/files/limited_read.cpp ${engine}/system/files/paths.cpp
                 ${engine}/system/process/detached_work.cpp ${engine}/system/process/environment.cpp
                 ${engine}/system/process/output_spool.cpp ${engine}/system/process/standard_output.cpp)
  target_include_directories(cache_threads PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_options(cache_threads PRIVATE -fsanitize=thread -g1)
  target_link_options(cache_threads PRIVATE -fsanitize=thread)
  target_link_libraries(cache_threads PRIVATE GTest::gtest_main fmt::fmt OpenCL::OpenCL ${XXHASH_LIBRARY})
  set_target_properties(cache_threads PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

  # On kernels that randomise addresses widely, the sanitizer starts only with that turned off.
  execute_process(COMMAND setarch -R true RESULT_VARIABLE cannot_fix_addresses ERROR_QUIET)
  set(launcher)
  if(NOT cannot_fix_addresses)
    set(launcher setarch -R)
  endif()
  add_test(NAME cache_threads COMMAND ${launcher} $<TARGET_FILE:cache_threads>)
  set_tests_properties(cache_threads PROPERTIES TIMEOUT 300 ENVIRONMENT TSAN_OPTIONS=halt_on_error=1)
endif()
