find_package(simdjson REQUIRED)
find_package(tomlplusplus REQUIRED)

finetooth_layer(triage
  SOURCES
    column_view.cpp
    compare/fit.cpp
    compare/outliers.cpp
    compare/patterns.cpp
    compare/yardstick.cpp
    finding.cpp
    gate/baseline.cpp
    gate/gate.cpp
    gate/saved_findings.cpp
    groups.cpp
    kinds/bad_statistics.cpp
    kinds/distinct_collapse.cpp
    kinds/duplicate_file.cpp
    kinds/invalid_utf8.cpp
    kinds/missing_partition.cpp
    kinds/null_spike.cpp
    kinds/partition_mismatch.cpp
    kinds/repeated_keys.cpp
    kinds/row_count.cpp
    kinds/schema_drift.cpp
    kinds/timestamp_unit.cpp
    kinds/type_drift.cpp
    kinds/unreadable.cpp
    kinds/value_shift.cpp
    kinds/writer_change.cpp
    layout/calendar.cpp
    layout/file_labels.cpp
    layout/layout.cpp
    layout/partitions.cpp
    layout/path_date.cpp
    layout/tables.cpp
    layout/time_order.cpp
    names.cpp
    numbers.cpp
    rules/check_rules.cpp
    rules/read_rules.cpp
    rules/suggest_rules.cpp
    triage.cpp
    wording.cpp
  USES audit
  LIBRARIES Parquet::parquet_shared simdjson::simdjson tomlplusplus::tomlplusplus)
