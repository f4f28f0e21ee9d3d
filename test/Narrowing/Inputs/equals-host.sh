#!/bin/sh
# Runs the CASES of a file with each family narrowed and with both, and compares with the host.
set -eu
source=$1 stem=$2 include=$3
clang++ -std=c++20 -w -I "$include" "$source" -o "$stem.host"

compare() {
  echo "without $1: $2"
  # shellcheck disable=SC2086 # several options
  vkcc "$source" -o "$stem.spv" -w --max-recursion=4 $2
  vkcc-run "$stem.spv" --threads 1 --workgroup 1 --disable "$1" -- 3 "out:512:$stem.raw"
  "$stem.host" <"$stem.raw"
}

compare float64 "--float64=narrow"
compare int64 "--int64=narrow --check=overflow"
compare float64,int64 "--float64=narrow --int64=narrow -O0"
compare float64,int64,addresses "--profile=baseline --float64=narrow --int64=narrow"
