add_executable(clscope-sample main.cpp)
# So that the findings can name its lines.
target_compile_options(clscope-sample PRIVATE -g1 -O0 -ffile-prefix-map=${PROJECT_SOURCE_DIR}=.)
target_link_libraries(clscope-sample PRIVATE OpenCL::OpenCL)
set_target_properties(clscope-sample PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN/../lib/clscope/bundled)
add_dependencies(clscope-cli clscope-sample)
install(TARGETS clscope-sample COMPONENT cli)
