#!/usr/bin/env bash
# Times whole runs of billions of instructions: qemu with a counting plugin, the simulator, and the simulator with cycles.
# Each program is a realistic test case whose input has one number enlarged.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
root=$here/../../../..
cases=$root/test-cases/public/realistic
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
gcc -O2 -shared -fPIC -o count.so "$here/resources/count.c"
aarch64-linux-gnu-gcc -O2 -c -o runtime.o "$root/labs/devtools/src/main/resources/sysy/bench/runtime/sysy.c"
plugin=${PLUGIN:-./count.so,size=ffffffffffff,start=0}

# Prints the seconds that a command takes on the input, and keeps its output in the file that is named first.
seconds() {
  local output=$1 TIMEFORMAT=%2R
  shift
  time "$@" <in >"$output" 2>errors || true
}

row='%-20s %14s %8s %10s %12s\n'
# shellcheck disable=SC2059
printf "$row" program instructions qemu simulator 'with cycles'
while read -r name word value; do
  awk -v word="$word" -v value="$value" '{ for (i = 1; i <= NF; i++) if (++n == word) $i = value; print }' \
    "$cases/$name.in" >in
  "$root/labs/bin/sysyc" -O1 -o program.s "$cases/$name.sy"
  aarch64-linux-gnu-gcc -static -o program program.s runtime.o
  qemu=$(seconds expected qemu-aarch64 -cpu cortex-a53 -plugin "$plugin" program 2>&1)
  plain=$(seconds actual "$root/labs/bin/sysyc" --run program.s 2>&1)
  cmp expected actual
  timed=$(seconds actual "$root/labs/bin/sysyc" --run --stats stats program.s 2>&1)
  # shellcheck disable=SC2059
  printf "$row" "$name" "$(sed -n 's/.*"instructions": \(.*\),/\1/p' stats)" "$qemu" "$plain" "$timed"
done <<'END'
crc_checksums 2 12000
heat_plate 2 55000
planet_orbits 2 260000
linear_solver 2 20000
sequence_alignment 2 2000
END
