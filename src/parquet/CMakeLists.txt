find_package(Snappy REQUIRED CONFIG)
find_package(Thrift REQUIRED CONFIG)
find_package(zstd REQUIRED CONFIG)
find_library(ISAL_LIBRARY isal REQUIRED)

finetooth_layer(parquet
  SOURCES
    buffer.cpp
    chunk_plan.cpp
    chunk_scanner.cpp
    column_layout.cpp
    column_selection.cpp
    distinct/distinct_counter.cpp
    distinct/integer_bitmap.cpp
    distinct/key_set.cpp
    distinct/slab_arena.cpp
    false_statistics.cpp
    footer.cpp
    leaf_type.cpp
    library_errors.cpp
    nesting_depth.cpp
    pages/chunk_pages.cpp
    pages/chunk_stream.cpp
    pages/dictionary.cpp
    pages/level_counts.cpp
    pages/library_decoders.cpp
    pages/page_decompressor.cpp
    pages/page_memory.cpp
    pages/plain_page.cpp
    pages/run_counts.cpp
    parquet_file.cpp
    profile/magnitudes.cpp
    profile/profile.cpp
    profile/schema.cpp
    profile/sketch.cpp
    profiler.cpp
    row_digest.cpp
    values/bytes_accumulator.cpp
    values/huge_integers.cpp
    values/integer_accumulator.cpp
    values/real_accumulator.cpp
    values/stored_value.cpp
    values/vector_kernels.cpp
  USES base storage
  LIBRARIES Parquet::parquet_shared hwy::hwy simdutf::simdutf Snappy::snappy thrift::thrift xxhash
            zstd::libzstd_shared ${ISAL_LIBRARY})
