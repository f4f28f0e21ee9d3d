#!/usr/bin/env bash
# Records, on a machine with nvcc and an NVIDIA GPU, what PTX and textures give under real CUDA.
set -euo pipefail
cd "$(dirname "$0")"
program=$(mktemp)
trap 'rm "$program"' EXIT

record() {
  nvcc -std=c++17 -O1 -arch=sm_90 --extended-lambda --expt-relaxed-constexpr \
    -Xcompiler -frounding-math "$1" -o "$program"
  "$program" >"$2"
}

record integers.cu Inputs/cuda/integers.txt
record floats.cu Inputs/cuda/floats.txt
record ../textures/recorded.cu ../textures/Inputs/cuda.txt
