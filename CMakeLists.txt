cmake_minimum_required(VERSION 3.24)
project(clscope VERSION 0.1.0 DESCRIPTION "An inspector for OpenCL devices" LANGUAGES C CXX)

option(CLSCOPE_WINDOW "Build the Qt window as well as the command line" ON)
option(CLSCOPE_TESTS "Build the tests and benchmarks" ON)
option(CLSCOPE_UNITY "Compile many files as one: a quick first build, and slower ones after an edit" ON)
option(CLSCOPE_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_FIND_PACKAGE_TARGETS_GLOBAL ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
include(GNUInstallDirs)

# GCC 12 reports std::string and std::optional internals under the next two. The last takes an included source
# for a header.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers
                    "$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-maybe-uninitialized;-Wno-subobject-linkage>")
# GCC otherwise spends a fifth of its time on collecting its own garbage. ./dev allows each compiler 2 GB.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=1000000>)
# A newer GCC does without the precompiled header in files that are optimised less, which is no fault.
if(CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  set(CMAKE_PCH_WARN_INVALID OFF)
endif()
if(CLSCOPE_WERROR)
  add_compile_options(-Werror)
endif()

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 CCACHE_PCH_EXTSUM=1
      CCACHE_DEPEND=1 CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${CCACHE})
endif()
add_link_options(LINKER:--as-needed)

# precompile_headers(TARGET [<header>...]): the standard headers that nearly every file needs, and those.
function(precompile_headers target)
  set(headers <algorithm> <array> <atomic> <chrono> <cmath> <deque> <filesystem> <functional> <map> <memory> <mutex>
              <optional> <set> <span> <sstream> <string> <thread> <unordered_map> <variant> <vector> <fmt/format.h> ${ARGN})
  target_precompile_headers(${target} PRIVATE ${headers})
  # GCC's precompiled header differs from one build to the next, so ccache hashes this in its place.
  file(CONFIGURE OUTPUT CMakeFiles/${target}.dir/cmake_pch.hxx.gch.sum
       CONTENT "Qt ${Qt6_VERSION}, compiler ${CMAKE_CXX_COMPILER_VERSION}: ${headers}\n")
endfunction()

# join_sources(LIST NAME REGEX [LIGHT]): in that list of sources, replaces those whose paths match by one source that
# includes them all. The compiler then reads headers and instantiates templates once. Files of one unit must not
# give one name to different things, even in an unnamed namespace.
# LIGHT is for code that no user waits on, and optimises it less.
function(join_sources list name regex)
  set(joined ${${list}})
  list(FILTER joined INCLUDE REGEX "^(${regex})")
  list(REMOVE_ITEM ${list} ${joined})
  if(CLSCOPE_UNITY)
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
    list(TRANSFORM joined REPLACE "(.+)" "#include \"${folder}/\\1\"\n")
    string(JOIN "" text ${joined})
    set(joined ${PROJECT_BINARY_DIR}/units/${name}.cpp)
    file(CONFIGURE OUTPUT ${joined} CONTENT "${text}")
  endif()
  if("LIGHT" IN_LIST ARGN)
    set_property(SOURCE ${joined} APPEND PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-Og>)
  endif()
  set(${list} ${joined} ${${list}} PARENT_SCOPE)
endfunction()

add_subdirectory(engine)
if(CLSCOPE_WINDOW)
  find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Charts DBus Svg)
  add_subdirectory(ui)
endif()
add_subdirectory(app)
add_subdirectory(resources/packaging)
if(CLSCOPE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
