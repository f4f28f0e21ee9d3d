#!/usr/bin/env python3
"""Derives the tables with which cuRAND's generators skip ahead. It is not part of the build:

    runtime/curand/jumps.py > include/vkcc/cuda/detail/random/jumps.hpp

Each generator is a linear recurrence. If p is its characteristic polynomial and x^n modulo p has
the coefficients c[i], the state after n steps is the sum of c[i] times the state after i steps.
"""

from typing import Callable

DIGIT_BITS = 2
WORD = 2**32

# The coefficients, from the constant one up.
Polynomial = list[int]


def product(a: Polynomial, b: Polynomial, recurrence: Polynomial, modulus: int) -> Polynomial:
    """Multiplies in the ring where x^len(recurrence) equals `recurrence`."""
    result = [0] * len(recurrence)
    for factor in reversed(a):
        top, shifted = result[-1], [0] + result[:-1]
        result = [(s + top * r + factor * c) % modulus for s, r, c in zip(shifted, recurrence, b)]
    return result


def powers(recurrence: Polynomial, modulus: int, unit_bits: int) -> list[Polynomial]:
    """The jumps by 2^unit_bits times each nonzero digit, in each place of a 64-bit count."""
    base = [0, 1] + [0] * (len(recurrence) - 2)
    for _ in range(unit_bits):
        base = product(base, base, recurrence, modulus)
    result = []
    for _ in range(64 // DIGIT_BITS):
        power = base
        for _ in range(1, 2**DIGIT_BITS):
            result.append(power)
            power = product(power, base, recurrence, modulus)
        base = power
    return result


def xorshift_recurrence() -> Polynomial:
    """Finds the first state that is a sum of earlier ones, by Gaussian elimination."""
    words = [1, 0, 0, 0, 0]
    # For each leading bit: a sum of states, and a mask of the states in that sum.
    basis: dict[int, tuple[int, int]] = {}
    while True:
        state, terms = sum(word * WORD**i for i, word in enumerate(words)), 1 << len(basis)
        while state.bit_length() in basis:
            other, other_terms = basis[state.bit_length()]
            state, terms = state ^ other, terms ^ other_terms
        if state == 0:
            assert len(basis) == 160, "the polynomial must hold for every state"
            return [terms >> i & 1 for i in range(160)]
        basis[state.bit_length()] = state, terms
        oldest, newest = words[0] ^ words[0] >> 2, words[4]
        words = words[1:] + [(oldest ^ oldest << 1 ^ newest ^ newest << 4) % WORD]


def xorwow(unit_bits: int) -> list[list[int]]:
    return [[sum(bit << i for i, bit in enumerate(bits[at : at + 32])) for at in range(0, 160, 32)]
            for bits in powers(xorshift_recurrence(), 2, unit_bits)]


def mrg(unit_bits: int) -> list[list[int]]:
    first = powers([-810728, 1403580, 0], WORD - 209, unit_bits)
    second = powers([-1370589, 0, 527612], WORD - 22853, unit_bits)
    return [a + b for a, b in zip(first, second)]


TABLES: list[tuple[str, Callable[[int], list[list[int]]], int]] = [
    ("xorwow_steps", xorwow, 0),
    ("xorwow_sequences", xorwow, 67),
    ("mrg_steps", mrg, 0),
    ("mrg_subsequences", mrg, 76),
    ("mrg_sequences", mrg, 127),
]


def main() -> None:
    print("// Written by runtime/curand/jumps.py, which explains the polynomials.")
    print("#pragma once\n\nnamespace vkcc::cuda::random {\n")
    print(f"inline constexpr unsigned digit_bits = {DIGIT_BITS};\n")
    print("/// A row for each digit but zero, in each place of a count.")
    print("template <int Words> struct Jumps {")
    print("  unsigned rows[64 / digit_bits * ((1 << digit_bits) - 1)][Words];")
    print("};\n\n// clang-format off")
    for name, generator, unit_bits in TABLES:
        rows = generator(unit_bits)
        print(f"\n/// In units of 2^{unit_bits} steps.")
        print(f"inline constexpr Jumps<{len(rows[0])}> {name} = {{{{")
        for row in rows:
            print("    {" + ", ".join(f"0x{word:08x}" for word in row) + "},")
        print("}};")
    print("\n// clang-format on\n\n} // namespace vkcc::cuda::random")


if __name__ == "__main__":
    main()
