#!/bin/sh
# usage: each.sh SOURCE MODULE. Launches each KERNEL(name) of the source, and prints its error.
sed -n 's/^KERNEL(\([a-z_]*\)).*/\1/p' "$1" | while read -r name; do
  { vkcc-run "$2" -k "$name" --groups 2 --workgroup 64 --shared 512 -- out:65 >/dev/null; } 2>&1 &&
    echo "$name is clean"
done
exit 0
