set(CLSCOPE_ARROW_DIR ${PROJECT_SOURCE_DIR}/build/arrow CACHE PATH "Where fetch_arrow.sh put Apache Arrow")
file(GLOB arrow_libraries CONFIGURE_DEPENDS ${CLSCOPE_ARROW_DIR}/lib/libparquet.so.* ${CLSCOPE_ARROW_DIR}/lib/libarrow.so.*)
if(NOT arrow_libraries)
  message(STATUS "No Apache Arrow in ${CLSCOPE_ARROW_DIR}: Parquet and Arrow files will not be readable")
  return()
endif()

add_library(apache_arrow INTERFACE)
target_include_directories(apache_arrow SYSTEM INTERFACE ${CLSCOPE_ARROW_DIR}/include)
target_link_libraries(apache_arrow INTERFACE ${arrow_libraries})

set(sources main.cpp arrow_values.cpp nested_fields.cpp writer.cpp)
join_sources(sources arrow .)
add_executable(clscope-arrow ${sources})
target_link_libraries(clscope-arrow PRIVATE clscope_engine apache_arrow)
add_dependencies(programs clscope-arrow)

# The wheel's libraries find each other, so they stay together in a folder of clscope's own.
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(clscope-arrow PROPERTIES INSTALL_RPATH $ORIGIN/${bin_to_lib}/clscope)
# The build tree has them at the same place, so that one search path serves both.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/bin/${bin_to_lib})
file(CREATE_LINK ${CLSCOPE_ARROW_DIR}/lib ${PROJECT_BINARY_DIR}/bin/${bin_to_lib}/clscope SYMBOLIC)
install(TARGETS clscope-arrow COMPONENT arrow)
install(DIRECTORY ${CLSCOPE_ARROW_DIR}/lib/ DESTINATION ${CMAKE_INSTALL_LIBDIR}/clscope COMPONENT arrow)
