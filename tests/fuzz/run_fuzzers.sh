#!/usr/bin/env bash
# run_fuzzers.sh [SECONDS [NAME...]]: builds the libFuzzer targets and runs them side by side.
# With "quick" for SECONDS, each tries a fixed number of inputs from a fixed seed and an empty corpus.
# What they find, their logs and their corpora stay in build/fuzz.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd -P)
build=$here/../../build/fuzz
limit=(-max_total_time="${1:-600}") corpus=corpus
if [[ ${1:-} == quick ]]; then
  limit=(-seed=1 -runs=3000) corpus=quick-corpus
  rm -rf "${build:?}/$corpus"
fi
names=("${@:2}")
((${#names[@]} > 0)) || mapfile -t names < <(basename -s _fuzz.cpp "$here"/*_fuzz.cpp)

cmake -S "$here" -B "$build" -G Ninja -DCMAKE_CXX_COMPILER=clang++-16 >/dev/null
cmake --build "$build" --parallel "$(nproc)" --target "${names[@]/%/_fuzz}"
cd "$build"

runs=()
for name in "${names[@]}"; do
  mkdir -p "$corpus/$name"
  # The entropic schedule would spend half of the time on its own books.
  arguments=("${limit[@]}" -max_len=4096 -timeout=120 -entropic=0 -artifact_prefix="$name-" "$corpus/$name")
  [[ ! -d $here/seeds/$name ]] || arguments+=("$here/seeds/$name")
  [[ ! -f $here/$name.dict ]] || arguments+=(-dict="$here/$name.dict")
  "./${name}_fuzz" "${arguments[@]}" >"$name.log" 2>&1 &
  runs+=($!)
done

status=0
for i in "${!names[@]}"; do
  if wait "${runs[i]}"; then
    echo "${names[i]}: $(tail -n 1 "${names[i]}.log")"
  else
    echo "${names[i]}: FAILED, see $PWD/${names[i]}.log"
    status=1
  fi
done
exit "$status"
