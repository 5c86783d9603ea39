# The recorder is a guest in the user's program. It brings its own C++ library and allocator, shows only a
# driver's entry points, and is never built with sanitizers, which the program would not have.
file(GLOB recorder_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
join_sources(recorder_sources recorder .)
add_library(clscope-recorder MODULE ${recorder_sources} ${PROJECT_SOURCE_DIR}/engine/capture/format/live_file.cpp)
target_include_directories(clscope-recorder PRIVATE ${PROJECT_SOURCE_DIR} ${OpenCL_INCLUDE_DIRS})
target_compile_options(clscope-recorder PRIVATE -fno-sanitize=all -ffunction-sections -fno-plt)
target_link_options(clscope-recorder PRIVATE -fno-sanitize=all -static-libstdc++ LINKER:--gc-sections LINKER:-z,nodelete
                    LINKER:-z,defs LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(clscope-recorder PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
add_dependencies(clscope-cli clscope-recorder)
install(TARGETS clscope-recorder DESTINATION lib/clscope COMPONENT cli)
