# The ordinary build compiles the fuzz targets too, so that they keep up with the code that they call.
file(GLOB fuzz_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cpp)
add_library(fuzz_sources OBJECT ${fuzz_sources})
target_link_libraries(fuzz_sources PRIVATE clscope_engine)
