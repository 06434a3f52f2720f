finetooth_layer(api
  SOURCES
    audit.cpp
    audit_cache.cpp
    audit_outcome.cpp
    audit_share.cpp
    audit_triage.cpp
    dataset.cpp
    list_files.cpp
    logs.cpp
    merge.cpp
    outputs.cpp
    parallel_map.cpp
    worker.cpp
  USES base cluster storage table delta triage dataset logs html)
