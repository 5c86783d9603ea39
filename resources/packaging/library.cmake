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

# The public interface, and whatever those headers include.
set(waiting engine/session.h engine/worker.h engine/console/console.h engine/devices/device_directory.h
            engine/import/import.h engine/query/query_engine.h)
set(headers)
while(waiting)
  list(POP_FRONT waiting header)
  if(NOT header IN_LIST headers)
    list(APPEND headers ${header})
    get_filename_component(folder ${header} DIRECTORY)
    install(FILES ${PROJECT_SOURCE_DIR}/${header} DESTINATION ${headers_folder}/${folder} COMPONENT library)
    file(STRINGS ${PROJECT_SOURCE_DIR}/${header} included REGEX "^#include \"")
    list(TRANSFORM included REPLACE "#include \"([^\"]+)\".*" "\\1")
    list(APPEND waiting ${included})
  endif()
endwhile()

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/clscope)
write_basic_package_version_file(clscope-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT clscope NAMESPACE clscope:: FILE clscope-config.cmake DESTINATION ${package_folder} COMPONENT library)
install(FILES ${made}/clscope-config-version.cmake DESTINATION ${package_folder} COMPONENT library)
