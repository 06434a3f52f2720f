find_package(BZip2 REQUIRED)
find_package(LibLZMA REQUIRED)
find_package(re2 REQUIRED)
find_package(zstd REQUIRED)
find_library(ISAL_LIBRARY isal REQUIRED)
find_library(LZ4_LIBRARY lz4 REQUIRED)

finetooth_layer(text
  SOURCES
    block_reader.cpp
    byte_source.cpp
    decompress.cpp
    prefilter.cpp
    regex.cpp
    text_files.cpp
    transcode.cpp
    vector_scan.cpp
    words.cpp
  USES base storage
  LIBRARIES BZip2::BZip2 hwy::hwy ICU::uc LibLZMA::LibLZMA re2::re2 simdutf::simdutf
            zstd::libzstd_shared ${ISAL_LIBRARY} ${LZ4_LIBRARY})
