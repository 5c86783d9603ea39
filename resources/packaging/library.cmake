# The engine for other programs: find_package(clscope), then link clscope::engine.
# It is a shared library, so that they need none of the engine's own dependencies to build.
add_library(clscope_shared SHARED $<TARGET_OBJECTS:clscope_engine>)
get_target_property(dependencies clscope_engine LINK_LIBRARIES)
list(REMOVE_ITEM dependencies clscope_core)
target_link_libraries(clscope_shared PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,clscope_core> ${dependencies})
target_compile_features(clscope_shared INTERFACE cxx_std_20)
set_target_properties(clscope_shared PROPERTIES
  EXPORT_NAME engine OUTPUT_NAME clscope
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
add_dependencies(programs clscope_shared)

set(headers_folder ${CMAKE_INSTALL_INCLUDEDIR}/clscope)
install(TARGETS clscope_shared EXPORT clscope COMPONENT library INCLUDES DESTINATION ${headers_folder})

# The public interface, as docs/install.md lists it. The library exports the classes and functions that these
# headers declare, by the starts of their mangled names, and nothing else.
set(headers
  session.h worker.h console/console.h devices/device_directory.h import/import.h query/query_engine.h query/query.h
  devices/device_info.h import/import_options.h job/error.h job/progress.h opencl/driver_output.h query/results.h
  query/sql_error.h table/date_order.h table/opaque_table.h table/value.h text/utf8.h)
set(exported)
foreach(header IN LISTS headers)
  set(file ${PROJECT_SOURCE_DIR}/engine/${header})
  string(REPLACE opaque_ "" installed ${header})
  install(FILES ${file} DESTINATION ${headers_folder}/engine RENAME ${installed} COMPONENT library)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} text)
  string(REGEX MATCHALL "\n(class|struct) [A-Za-z]+ |\n[A-Za-z][^\n(;=]* [a-z_0-9]+\\(" declarations "${text}")
  foreach(declaration IN LISTS declarations)
    string(REGEX MATCH "([A-Za-z_0-9]+)[ (]$" name "${declaration}")
    string(LENGTH ${CMAKE_MATCH_1} length)
    string(APPEND exported "  _ZN7clscope${length}${CMAKE_MATCH_1}*; _ZNK7clscope${length}${CMAKE_MATCH_1}*; "
                           "_ZT[ISV]N7clscope${length}${CMAKE_MATCH_1}E;\n")
  endforeach()
endforeach()
file(CONFIGURE OUTPUT exports.map CONTENT "{\nglobal:\n${exported}local: *;\n};\n")
target_link_options(clscope_shared PRIVATE LINKER:--version-script=${made}/exports.map)
set_property(TARGET clscope_shared APPEND PROPERTY LINK_DEPENDS ${made}/exports.map)

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/clscope)
write_basic_package_version_file(clscope-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT clscope NAMESPACE clscope:: FILE clscope-config.cmake DESTINATION ${package_folder} COMPONENT library)
install(FILES ${made}/clscope-config-version.cmake DESTINATION ${package_folder} COMPONENT library)
