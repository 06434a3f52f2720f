add_executable(audit_floor floor.cpp)
target_link_libraries(audit_floor PRIVATE finetooth_parquet Parquet::parquet_shared)
add_dependencies(everything audit_floor)
