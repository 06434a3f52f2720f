#!/usr/bin/env bash
# run.sh NAME SECONDS: runs one built target. With 0 seconds, a fixed number of seeded inputs.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
name=$1 seconds=$2 folder=build/fuzz/inputs/$1

PYTHONPATH=tests:. python fuzz/seeds.py "$name" "$folder/seeds"
if ((seconds > 0)); then
  corpus=$folder/corpus
  extent=(-max_total_time="$seconds")
else
  corpus=$folder/quick
  extent=(-seed=1 -runs=10000)
  rm -rf "$corpus"
fi
mkdir -p "$corpus"

if "build/fuzz/bin/fuzz_$name" "${extent[@]}" -timeout=120 -print_final_stats=1 \
  -artifact_prefix="$folder/" "$corpus" "$folder/seeds" 2>"$folder/log"; then
  echo "$name: $(grep '^Done' "$folder/log")"
else
  grep -v '^#[0-9]*[[:space:]]*\(NEW\|REDUCE\|pulse\)' "$folder/log" >&2
  exit 1
fi
