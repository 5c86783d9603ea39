find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc i18n)
find_package(LibArchive REQUIRED)
find_package(pugixml REQUIRED)
find_library(PG_QUERY_LIBRARY pg_query REQUIRED)
find_library(DW_LIBRARY dw REQUIRED)
find_library(GMP_LIBRARY gmp REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)
find_library(MCPP_LIBRARY mcpp REQUIRED)
find_library(STB_LIBRARY stb REQUIRED)
find_package(cereal REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET GLOBAL re2)

# The core is all that the child program links: it has no SQL or importers.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
set(core_sources ${sources})
list(FILTER core_sources INCLUDE REGEX "^(cache|child|console|devices|launch|opencl|system|text)/")
list(REMOVE_ITEM sources ${core_sources})

# Each takes what the lines above it left. A program links whole units, so those that the child program and the
# Arrow importer need stay apart from what needs ICU and other libraries that are slow to load.
join_sources(core_sources reports "devices/report/" LIGHT)
join_sources(core_sources devices "cache/|child/|devices/" LIGHT)
join_sources(core_sources opencl "console/|launch/|opencl/")
join_sources(core_sources system "system/")
join_sources(sources pieces "import/(binary/element_type|import_options|problems|store/piece)|job/|table/value")
join_sources(sources text_import "import/(cells|text)/")
join_sources(sources tables "import/|export/|table/")
join_sources(sources sql "query/(bind|duckdb|parse)/" LIGHT)
join_sources(sources query "query/")
join_sources(sources arrays "workbench/(arguments|results)/")
join_sources(sources workbench "capture/(record|replay)/|fit/|profile/|rerun/|tune/|workbench/|[a-z_]+.cpp" LIGHT)
join_sources(sources capture "capture/")

file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     ${PROJECT_SOURCE_DIR}/kernels/* ${PROJECT_SOURCE_DIR}/resources/*.cl)
list(TRANSFORM embedded PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE embedded_paths)
add_custom_command(
  OUTPUT embedded_files.cpp
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${embedded}" -DOUTPUT=embedded_files.cpp
          -P ${CMAKE_CURRENT_SOURCE_DIR}/opencl/embed.cmake
  DEPENDS ${embedded_paths} opencl/embed.cmake
  VERBATIM)

add_library(clscope_core STATIC ${core_sources} ${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp)
target_include_directories(clscope_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_compile_features(clscope_core PUBLIC cxx_std_20)
target_compile_options(clscope_core PUBLIC -pthread)  # as RE2 asks, so that one precompiled header serves all
target_compile_definitions(clscope_core PUBLIC CLSCOPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(clscope_core
  PUBLIC OpenCL::OpenCL Threads::Threads fmt::fmt
  PRIVATE ICU::i18n ICU::uc ${UTF8PROC_LIBRARY} ${MCPP_LIBRARY} ${XXHASH_LIBRARY} ${ZSTD_LIBRARY} ${CMAKE_DL_LIBS})
precompile_headers(clscope_core)

add_library(clscope_engine STATIC ${sources})
add_library(clscope::engine ALIAS clscope_engine)
target_link_libraries(clscope_engine
  PUBLIC clscope_core
  PRIVATE ZLIB::ZLIB LibArchive::LibArchive pugixml::pugixml PkgConfig::RE2 ${STB_LIBRARY} ${PG_QUERY_LIBRARY} ${DW_LIBRARY} ${GMP_LIBRARY} ${UTF8PROC_LIBRARY} ${ZSTD_LIBRARY})
target_precompile_headers(clscope_engine REUSE_FROM clscope_core)
file(RELATIVE_PATH libdir_to_bindir ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_BINDIR})
target_compile_definitions(clscope_core PUBLIC CLSCOPE_LIBDIR_TO_BINDIR="${libdir_to_bindir}")
