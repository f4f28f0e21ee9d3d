"""Mutates the PTX of the other tests, and checks that vkcc translates or refuses each result.

usage: fuzz.py DIRECTORY FIRST-SEED ROUNDS FILE...
"""

import json
import pathlib
import random
import re
import subprocess
import sys

KERNELS = 150
TOKEN = re.compile(r"%%?\w+|\w+|\s+|.")
ODD = ["{", "}", "[", "]", "(", ")", "|", "!", "@p ", "_", "-", "<", ">", "<<", "/", ":", ";", ",", ".",
       "0", "0x", "0f", "1e999", "99999999999999999999", "$", "/*", "//", "\xe9", "(" * 300, "-" * 300,
       ".v8", ".b128", ".pred", "L:", "bra L;", "exit;", ".reg .b32 t<4000000000>;"]
OPERANDS = ': "+r"(*r), "+l"(*l) : "f"(*f), "l"(r), "n"(4)'


def mutate(rng, seeds, tokens):
    text = TOKEN.findall(rng.choice(seeds))
    for _ in range(rng.choice([0, 1, 1, 1, 2, 5])):
        place = rng.randrange(len(text) + 1)
        text[place:place + rng.randrange(2)] = [rng.choice([rng.choice(tokens), rng.choice(ODD), ""])]
    # clang itself checks what follows a percent sign.
    return re.sub(r"%%|%[0-4](?!\d)|(%)", lambda m: "" if m[1] else m[0], "".join(text))


def main(directory, first, rounds, *files):
    seeds = [s.replace("\\n", "\n") for name in files
             for s in re.findall(r'"([^"\n]*;[^"\n]*)"', pathlib.Path(name).read_text())]
    tokens = sorted({token for seed in seeds for token in TOKEN.findall(seed)})
    source = pathlib.Path(directory) / "fuzz.cu"
    translated = 0
    for seed in range(int(first), int(first) + int(rounds)):
        rng = random.Random(seed)
        texts = [json.dumps(mutate(rng, seeds, tokens), ensure_ascii=False) for _ in range(KERNELS)]
        lines = [f"__global__ void k{i}(int *r, long *l, float *f) {{ asm volatile({text} {OPERANDS}); }}"
                 for i, text in enumerate(texts)]
        # A step that refuses a kernel ends the compile, so the others go again without it.
        while True:
            source.write_text("\n".join(lines), encoding="utf-8")
            done = subprocess.run(["vkcc", "--verify-each", "-w", source, "-o", source.with_suffix(".spv")],
                                  capture_output=True, text=True, errors="replace", timeout=300)
            refused = {int(n) for n in re.findall(r"fuzz\.cu:(\d+):(?:\d+:)? error", done.stderr)}
            if "internal error" in done.stderr or done.returncode != bool(refused):
                sys.exit(f"seed {seed} left {source}:\n{done.stderr[-2000:]}")
            if not refused:
                break
            lines = [line for number, line in enumerate(lines, 1) if number not in refused]
        translated += len(lines)
    total = KERNELS * int(rounds)
    print(f"{translated} of {total} were translated")
    if not total / 10 < translated < total * 9 / 10:
        sys.exit("the mutations reach only one of the two outcomes")


main(*sys.argv[1:])
