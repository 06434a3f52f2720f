#!/usr/bin/env bash
# Formatters, linters and the type checker. C++ files given as arguments narrow clang-tidy to them.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

cpp_files() { find fuzz include python src tests bench examples -name '*.[ch]pp' | sort; }

ruff format --check --quiet
ruff check --quiet
mypy
cpp_files | xargs clang-format --dry-run --Werror
if (($#)); then printf '%s\n' "$@"; else cpp_files | grep '\.cpp$'; fi |
  xargs -P "$(nproc)" -n 1 clang-tidy -p build/release --quiet
