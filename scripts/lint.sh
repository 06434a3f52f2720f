#!/usr/bin/env bash
# Formatters, linters and the type checker. C++ files given as arguments narrow clang-tidy to them.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

cpp_files() { find fuzz include python src tests bench examples -name '*.[ch]pp' | sort; }

ruff format --check --quiet
ruff check --quiet
mypy
cpp_files | xargs clang-format --dry-run --Werror

# clang cannot read GCC's precompiled headers, so it gets one of its own, for no optimisation level.
mkdir -p build/lint
clang++ -std=c++23 -fPIC -pthread -ffp-contract=off -DNDEBUG -DFMT_SHARED -fpch-instantiate-templates \
  -c -x c++-header cmake/precompiled.hpp -o build/lint/precompiled.pch
sed -E "s/ -O[0-3g]\b| -fPIE//g; s|-include [^ ]*cmake_pch.hxx|-fPIC -include-pch ../lint/precompiled.pch|" \
  build/release/compile_commands.json >build/lint/compile_commands.json
if (($#)); then printf '%s\n' "$@"; else cpp_files | grep '\.cpp$'; fi |
  xargs -P "$(nproc)" -n 1 clang-tidy -p build/lint --quiet
