#!/usr/bin/env bash
# Records what the programs here print when NVIDIA's nvcc builds them, with its own headers and
# cuRAND. They run on the host, so this needs the CUDA toolkit but no GPU. The files in Inputs/cuda
# are from CUDA 13.0, with cuRAND 10.4.
# usage: record.sh [NAME...]
set -euo pipefail
here=$(dirname "$(realpath "$0")")
libraries=$(dirname "$(command -v nvcc)")/../lib64
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

(($# > 0)) || set -- curand-kernel curand-host dpx fp8
for name in "$@"; do
  nvcc -std=c++17 -w "$here/$name.cu" -o "$work/$name" -L"$libraries" -lcurand
  LD_LIBRARY_PATH=$libraries "$work/$name" host >"$here/Inputs/cuda/$name.txt"
done
