#!/usr/bin/env bash
# usage: sweep.sh TARGET VKCC-VENDORS BUILT-TESTS [OPTION...]
# Gives every suite's modules to one compiler, and leaves the benchmark's figures in TARGET.txt.
set -uo pipefail
target=$1 tool=$2 built=$3
shift 3
status=0

expect() {
  grep -qE "built +$1" "$target.txt" && return
  echo "FAILED: no pipeline like '$1'"
  status=1
}

# Only sgemm comes near this limit. It keeps more sums than an Intel thread has registers.
"$tool" "$@" "$built"/{benchmarks/modules,vendors/measured} --verbose --most-spills 200 |
  tee "$target.txt" || status=1
case $target in
polaris) expect 'waits: ' ;;
navi) expect 'waits[@a-z]*@warps: .* 32 lanes' ;;
*-lake) expect 'softmax@warps: .* 0 spills, 32 lanes' ;;
esac

"$tool" "$@" "$built"/execute/modules/{O2,baseline} --workgroup 128 || status=1
"$tool" "$@" "$built/accuracy" --filter full || status=1
for suite in cuda-kernels runtime vendors; do
  "$tool" "$@" "$built/$suite/modules" || status=1
done
exit $status
