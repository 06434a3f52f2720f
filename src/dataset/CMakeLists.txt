finetooth_layer(dataset
  SOURCES
    cluster_executor.cpp
    combine.cpp
    engine.cpp
    exchange.cpp
    key_table.cpp
    ordered_delivery.cpp
    portable.cpp
    run.cpp
    run_file.cpp
    sort.cpp
    stage.cpp
    stages.cpp
    task.cpp
    task_transport.cpp
  USES base cluster storage text)
target_link_libraries(finetooth_dataset PUBLIC cereal::cereal)
# Moving parts of a key through vector registers only slows the counting loop down.
set_source_files_properties(key_table.cpp PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)
