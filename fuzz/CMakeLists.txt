# Only the fuzz preset can link these. The others know them so that clang-tidy does.
if(FINETOOTH_FUZZ)
  include(trim_layers.cmake)
endif()

add_library(finetooth_fuzz_harness OBJECT harness.cpp)
target_link_libraries(finetooth_fuzz_harness PUBLIC finetooth_storage)
add_custom_target(fuzzers)

# finetooth_fuzzer(NAME LIBRARY...): NAME.cpp becomes the program fuzz_NAME.
function(finetooth_fuzzer name)
  add_executable(fuzz_${name} ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE finetooth_fuzz_harness ${ARGN})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer LINKER:--gc-sections)
  add_dependencies(fuzzers fuzz_${name})
endfunction()

finetooth_fuzzer(cache finetooth_audit xxhash)
finetooth_fuzzer(delta finetooth_delta)
finetooth_fuzzer(logs finetooth_logs)
finetooth_fuzzer(lustre finetooth_logs)
finetooth_fuzzer(pages finetooth_parquet Parquet::parquet_shared)
