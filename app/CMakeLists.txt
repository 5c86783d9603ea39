find_package(CLI11 REQUIRED)
file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(clscope-cli ${cli_sources})
target_compile_options(clscope-cli PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(clscope-cli PRIVATE clscope_engine CLI11::CLI11)
precompile_headers(clscope-cli)

add_executable(clscope-child child/main.cpp)
target_link_libraries(clscope-child PRIVATE clscope_core)
target_link_options(clscope-child PRIVATE LINKER:--export-dynamic-symbol=write)
add_dependencies(clscope-cli clscope-child)
add_subdirectory(oclgrind_plugin)

if(CLSCOPE_WINDOW)
  file(GLOB window_sources CONFIGURE_DEPENDS window/*.cpp)
  add_executable(clscope ${window_sources})
  target_link_libraries(clscope PRIVATE clscope_ui)
  add_dependencies(clscope clscope-cli)
endif()
set_source_files_properties(cli/parser.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)

# What a user runs, without the tests.
add_custom_target(programs)
add_dependencies(programs clscope-cli)
if(CLSCOPE_WINDOW)
  add_dependencies(programs clscope)
endif()

add_subdirectory(arrow_importer)
