find_package(Taskflow REQUIRED)

finetooth_layer(base
  SOURCES
    big_int.cpp
    error.cpp
    file_descriptor.cpp
    machine.cpp
    near_matches.cpp
    printable.cpp
    progress.cpp
    runtime.cpp
    spelling.cpp
    spill_file.cpp
    thread_pool.cpp
    vector_target.cpp
  LIBRARIES hwy::hwy ICU::uc Taskflow::Taskflow simdutf::simdutf)
