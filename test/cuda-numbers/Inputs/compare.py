"""compare.py NAME: checks standard input against cuda/NAME.txt.

Words must be equal, except that a number which ends in f or d is a float or a double that may
differ in its last bits.
"""

import itertools
import pathlib
import re
import sys

TOLERANCE = {"f": 5e-6, "d": 1e-14}
NUMBER = re.compile(r"(-?\d\.\d+e[-+]\d+)([fd])")


def same_word(got, wanted):
    ours, theirs = NUMBER.fullmatch(got), NUMBER.fullmatch(wanted)
    if not (ours and theirs):
        return got == wanted
    value = float(theirs[1])
    return abs(float(ours[1]) - value) <= TOLERANCE[theirs[2]] * max(1, abs(value))


def same_line(got, wanted):
    pairs = itertools.zip_longest(got.split(), wanted.split(), fillvalue="")
    return all(same_word(*pair) for pair in pairs)


recorded = (pathlib.Path(__file__).parent / "cuda" / f"{sys.argv[1]}.txt").read_text()
lines = itertools.zip_longest(sys.stdin.read().splitlines(), recorded.splitlines(), fillvalue="")
wrong = [(got, wanted) for got, wanted in lines if not same_line(got, wanted)]
for got, wanted in wrong:
    print(f"   got: {got}\nwanted: {wanted}")
sys.exit(1 if wrong else 0)
