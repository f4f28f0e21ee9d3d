#!/usr/bin/env bash
# Records, on a machine with nvcc and an NVIDIA GPU, what the programs here print under real CUDA.
# usage: record.sh [OUTPUT-DIRECTORY]
set -euo pipefail
here=$(dirname "$(realpath "$0")")
out=${1:-$here/Inputs/cuda}
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

record() {
  local name=$1 source=$2
  shift 2
  nvcc -std=c++17 --extended-lambda -arch=sm_75 "$here/$source.cu" -o "$work/$name" "$@"
  "$work/$name" >"$out/$name.txt" 2>"$work/$name.log" || echo "$name failed" >&2
}

for name in memory streams graphs conditional-nodes launches misuse capture-misuse; do
  record "$name" "$name" &
done
record streams-per-thread streams --default-stream per-thread &
record assertion failures -DASSERTION &
record trap failures &
wait
