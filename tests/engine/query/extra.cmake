find_package(SQLite3 REQUIRED)
target_link_libraries(engine_query_test PRIVATE query_oracle SQLite::SQLite3)
