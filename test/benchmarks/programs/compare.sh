#!/usr/bin/env bash
# Compares launch.cu as nvcc and as vkcc-nvcc built it, on a machine with an NVIDIA GPU.
# usage: compare.sh NVCC-PROGRAM VKCC-PROGRAM
set -euo pipefail

# Prints the median, in milliseconds, of the times in a file.
median() { sort -n "$1" | awk '{ times[NR] = $1 } END { print times[int((NR + 1) / 2)] / 1e6 }'; }

work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
read -ra cuda < <("$1")
read -ra own < <("$2")
for _ in 1 2 3 4 5 6 7; do
  for side in 1 2; do
    start=$(date +%s%N)
    "${!side}" once
    echo $(($(date +%s%N) - start)) >>"$work/$side"
  done
done

row() { awk -v name="$1" -v cuda="$2" -v own="$3" 'BEGIN { printf "%-28s %9.2f %9.2f %6.2f\n", name, cuda, own, own / cuda }'; }
printf '%-28s %9s %9s %6s\n' '' CUDA vkcc ratio
index=0
for name in 'launch in a batch' 'launch and wait' 'upload of 64 MiB' 'download of 64 MiB' \
  'copy of 64 MiB' 'copy of 16,384 rows' 'upload, launch, download'; do
  row "$name, us" "${cuda[index]}" "${own[index]}"
  index=$((index + 1))
done
row 'start to exit, ms' "$(median "$work/1")" "$(median "$work/2")"
