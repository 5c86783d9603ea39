find_package(ZLIB REQUIRED)
target_link_libraries(engine_import_test PRIVATE ZLIB::ZLIB ${ZSTD_LIBRARY})

if(TARGET clscope-arrow)
  add_dependencies(engine_import_arrow_test clscope-arrow)
endif()
