# GoogleTest is installed only when tests are asked for, which may be after this is configured.
add_executable(finetooth_tests
  big_int_test.cpp
  cache_file_test.cpp
  dataset_test.cpp
  distinct_test.cpp
  engine_test.cpp
  huge_integers_test.cpp
  logs_test.cpp
  serialisation_test.cpp
  share_test.cpp
  storage_glob_test.cpp
  storage_outputs_test.cpp
  storage_range_plan_test.cpp
  storage_retry_policy_test.cpp
  text_test.cpp
  thread_pool_test.cpp
)
target_link_libraries(finetooth_tests PRIVATE finetooth_api gtest_main gtest xxhash)
target_compile_definitions(finetooth_tests PRIVATE FINETOOTH_EXAMPLES="${PROJECT_SOURCE_DIR}/examples")
# The tests spend their time in the libraries; optimising them only slows the build.
finetooth_precompile(finetooth_tests -O0)
add_dependencies(everything finetooth_tests)
