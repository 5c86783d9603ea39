# The libFuzzer targets. This is a project of its own, because it needs clang and instruments all that it
# compiles. `./dev fuzz` builds and runs it.
cmake_minimum_required(VERSION 3.22)
project(clscope_fuzz LANGUAGES CXX)
if(NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  message(FATAL_ERROR "libFuzzer needs clang: configure with -DCMAKE_CXX_COMPILER=clang++")
endif()
set(CMAKE_CXX_STANDARD 20)
get_filename_component(root ${PROJECT_SOURCE_DIR}/../.. ABSOLUTE)
find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${root} CCACHE_NOHASHDIR=1 ${CCACHE})
endif()
find_package(fmt REQUIRED)
include_directories(${root})
add_compile_definitions(_GLIBCXX_ASSERTIONS CLSCOPE_VERSION="fuzz" CLSCOPE_LIBDIR_TO_BINDIR=".")
add_compile_options(-O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
add_link_options(-fsanitize=fuzzer,address,undefined)

# fuzzed_code(NAME SOURCES patterns... LIBRARIES names...): the part of the engine that some targets need.
function(fuzzed_code name)
  cmake_parse_arguments(PARSE_ARGV 1 code "" "" "SOURCES;LIBRARIES")
  list(TRANSFORM code_SOURCES PREPEND ${root}/)
  file(GLOB sources CONFIGURE_DEPENDS ${code_SOURCES})
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC fmt::fmt ${code_LIBRARIES})
endfunction()

# fuzz_target(NAME CODE): NAME_fuzz.cpp, which starts from the files in seeds/NAME and the words in NAME.dict.
function(fuzz_target name code)
  add_executable(${name}_fuzz ${name}_fuzz.cpp)
  target_link_libraries(${name}_fuzz PRIVATE ${code})
endfunction()

fuzzed_code(capture_code
  SOURCES engine/capture/*.cpp engine/capture/findings/*.cpp engine/capture/read/*.cpp engine/capture/replay/*.cpp
          engine/capture/views/*.cpp engine/launch/cl_type.cpp engine/launch/data_array.cpp engine/launch/image_format.cpp
          engine/launch/extent.cpp engine/launch/expression.cpp engine/opencl/build_options.cpp
          engine/capture/record/capture_options.cpp engine/opencl/status.cpp engine/text/*.cpp engine/system/*/*.cpp
  LIBRARIES icui18n icuuc re2 utf8proc xxhash zstd)
fuzz_target(capture capture_code)

fuzzed_code(import_code
  SOURCES engine/import/*.cpp engine/import/*/*.cpp engine/table/*.cpp engine/job/*.cpp
          tests/fuzz/fuzzed_import.cpp
  LIBRARIES capture_code archive pugixml z)
fuzz_target(array import_code)
fuzz_target(cell import_code)
fuzz_target(delimited import_code)
fuzz_target(json import_code)
fuzz_target(workbook import_code)

fuzzed_code(report_code
  SOURCES engine/devices/report/*.cpp engine/devices/properties/*.cpp engine/devices/device_description.cpp
          engine/devices/device_info.cpp engine/devices/flops_estimate.cpp engine/devices/measure/figure.cpp
          engine/devices/drivers/graphics_cards.cpp
  LIBRARIES capture_code)
fuzz_target(device_report report_code)

fuzzed_code(cache_code SOURCES engine/cache/build_identity.cpp engine/cache/cache_record.cpp LIBRARIES xxhash)
fuzz_target(cache_entry cache_code)
