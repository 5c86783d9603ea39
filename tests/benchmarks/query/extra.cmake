file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cpp)
add_executable(query_benchmark ${sources})
target_link_libraries(query_benchmark PRIVATE query_oracle)
target_compile_options(query_benchmark PRIVATE -O2)
configure_file(${CMAKE_CURRENT_LIST_DIR}/duckdb_peer.py ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/duckdb_peer.py COPYONLY)

# The GPU's peers are built where there is an NVIDIA card, and elsewhere on request.
set(CLSCOPE_CUDA_ARCHITECTURE native CACHE STRING "The card of the benchmark's CUDA peers, such as sm_90")
find_program(NVCC nvcc)
if(NVCC)
  add_custom_command(
    OUTPUT ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/cuda_peer
    COMMAND ${NVCC} -O3 -std=c++17 -arch=${CLSCOPE_CUDA_ARCHITECTURE} -I${PROJECT_SOURCE_DIR}
            ${CMAKE_CURRENT_LIST_DIR}/cuda_peer.cu -o ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/cuda_peer
    DEPENDS ${CMAKE_CURRENT_LIST_DIR}/cuda_peer.cu ${CMAKE_CURRENT_LIST_DIR}/row_values.h)
  add_custom_target(cuda_peer DEPENDS ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/cuda_peer)
  find_program(NVIDIA_SMI nvidia-smi)
  if(NVIDIA_SMI)
    set_target_properties(query_benchmark PROPERTIES EXCLUDE_FROM_ALL ON)
    add_dependencies(query_benchmark cuda_peer)
  endif()
endif()
