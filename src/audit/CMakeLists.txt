finetooth_layer(audit
  SOURCES
    cache_file.cpp
    cache_writer.cpp
    cached_scan.cpp
    cluster_scan.cpp
    column_names.cpp
    data_set.cpp
    file_names.cpp
    file_result.cpp
    file_groups.cpp
    group_report.cpp
    metrics.cpp
    packed_sketch.cpp
    partition.cpp
    remote_reads.cpp
    report.cpp
    rollup.cpp
    scan.cpp
    serialisation.cpp
    share.cpp
    share_checks.cpp
    share_set.cpp
  USES base cluster storage table parquet
  LIBRARIES cereal::cereal sqlite3 xxhash)
