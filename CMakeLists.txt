cmake_minimum_required(VERSION 4.4)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS pyproject.toml)
file(STRINGS pyproject.toml version_line REGEX "^version = ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(finetooth VERSION ${version} LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Fused multiply-add would make results depend on the processor.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off)
# On x86, Highway builds each kernel for SSE2, AVX2 and AVX-512: the other levels gain too little.
add_compile_definitions(
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL|HWY_AVX3_ZEN4|HWY_AVX3_SPR|HWY_AVX10_2)")
add_link_options(LINKER:--as-needed)

# pip uses no preset, and would otherwise mix the system's OpenSSL with conda's libraries.
if(SKBUILD)
  list(APPEND CMAKE_PREFIX_PATH $ENV{CONDA_PREFIX})
endif()

# A dependency asks for this later, which would change every file's flags at the second configure.
set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)
find_package(Arrow REQUIRED)
find_package(Parquet REQUIRED)
find_package(cereal REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(simdutf REQUIRED)

include(cmake/embed.cmake)
include(cmake/layers.cmake)
include(cmake/precompiled.cmake)

# A layer may include only those above it.
add_subdirectory(src/base)
add_subdirectory(src/cluster)
add_subdirectory(src/storage)
add_subdirectory(src/table)
add_subdirectory(src/parquet)
add_subdirectory(src/delta)
add_subdirectory(src/audit)
add_subdirectory(src/triage)
add_subdirectory(src/text)
add_subdirectory(src/dataset)
add_subdirectory(src/logs)
add_subdirectory(src/expression)
add_subdirectory(src/rdd)
add_subdirectory(src/html)
add_subdirectory(src/api)
add_subdirectory(src/cli)

include(cmake/library.cmake)

# The command, and every program that the tests and benchmarks run.
add_custom_target(everything DEPENDS finetooth_command)
add_subdirectory(tests/cpp EXCLUDE_FROM_ALL)
add_subdirectory(bench/audit EXCLUDE_FROM_ALL)
add_subdirectory(bench/audit_width EXCLUDE_FROM_ALL)
add_subdirectory(bench/log_width EXCLUDE_FROM_ALL)
add_subdirectory(bench/triage EXCLUDE_FROM_ALL)
add_subdirectory(examples EXCLUDE_FROM_ALL)
add_subdirectory(fuzz EXCLUDE_FROM_ALL)

option(FINETOOTH_PYTHON "Build the Python module" OFF)
if(FINETOOTH_PYTHON)
  find_package(Python 3.15 REQUIRED COMPONENTS Interpreter Development.Module)
  add_subdirectory(python)
endif()

include(cmake/install.cmake)
