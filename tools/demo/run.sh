#!/usr/bin/env bash
# usage: run.sh VKCC VKCC-NVCC VKCC-DEMO OUTPUT-DIRECTORY
set -euo pipefail
vkcc=$1 nvcc=$2 demo=$3 out=$4
source=$(dirname "$0")/orbit.cpp

show() {
  printf '$ %s\n' "$*"
  "$@"
}

printf '\n== A kernel\n'
sed -n '/^VKCC_KERNEL/,$p' "$source"

printf '\n== As it is written, in double and long\n'
show "$vkcc" "$source" -o "$out/orbit.spv"
show "$vkcc" "$source" --float64=emulate --int64=emulate -o "$out/orbit-emulated.spv"
show "$demo" "$out/orbit.spv" "$out/orbit-emulated.spv"

printf '\n== Narrowed, on the same device with its 64-bit types switched off\n'
show "$vkcc" "$source" --float64=narrow --int64=narrow -o "$out/orbit-narrowed.spv"
show env VKCC_DISABLE=float64,int64 "$demo" "$out/orbit-narrowed.spv"

printf '\n== A whole CUDA program\n'
show "$nvcc" "$(dirname "$0")/../../docs/examples/program.cu" -o "$out/program"
show "$out/program"
