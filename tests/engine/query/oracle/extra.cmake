# What the query tests and the query benchmark share.
file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cpp)
add_library(query_oracle STATIC ${sources})
target_link_libraries(query_oracle PUBLIC clscope_engine)
# The linker may take these files' copies of a template for the engine too, which a benchmark would feel.
target_compile_options(query_oracle PRIVATE -O1)
