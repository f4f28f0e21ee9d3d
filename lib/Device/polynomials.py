#!/usr/bin/env python3
"""Fits the math library's polynomials. It needs mpmath, and is not part of the build:

    lib/Device/polynomials.py | clang-format-22 > lib/Device/Polynomials.h
"""

from typing import Callable

import mpmath
from mpmath import asin, atan, cos, erf, erfc, erfinv, exp, log, loggamma, mpf, pi, sin, sinh, sqrt
from mpmath import tan, tanh

mpmath.mp.prec = 400
PRECISION = {"float": 24, "double": 53}
NODES = 120

Function = Callable[[mpf], mpf]
Weight = Callable[[mpf, mpf], mpf]
Interval = tuple[float, float]


def rounded(value: mpf, bits: int) -> mpf:
    with mpmath.workprec(bits):
        return +value


def least_squares(points: list[tuple[mpf, mpf, mpf]], terms: int, bits: int) -> list[mpf]:
    """Rounds one coefficient at a time, so that the later ones make up for it."""
    moments = [sum(w * x**k for x, _, w in points) for k in range(2 * terms - 1)]
    targets = [sum(w * y * x**k for x, y, w in points) for k in range(terms)]
    # Eliminating from the last unknown leaves row k with the first k + 1 only.
    rows = [moments[k : k + terms] + [targets[k]] for k in range(terms)]
    for k in reversed(range(terms)):
        for row in rows[:k]:
            factor = row[k] / rows[k][k]
            row[:] = [a - factor * b for a, b in zip(row, rows[k])]
    result: list[mpf] = []
    for k, row in enumerate(rows):
        result.append(rounded((row[-1] - mpmath.fdot(row[:k], result)) / row[k], bits))
    return result


def fit(function: Function, weight: Weight, low: mpf, high: mpf, tolerance: float,
        bits: int) -> list[mpf]:
    """The shortest polynomial found with |p - function| * weight below tolerance * 2^-bits."""
    xs = [(low + high + (high - low) * cos(pi * (k + 0.5) / NODES)) / 2 for k in range(NODES)]
    samples = [(x, y, abs(weight(x, y)) * 2**bits) for x in xs for y in [function(x)]]
    for terms in range(2, 40):
        # Lawson's iteration moves least squares toward the least maximum.
        emphasis = [1] * NODES
        for _ in range(6):
            points = [(x, y, w * w * e) for (x, y, w), e in zip(samples, emphasis)]
            result = least_squares(points, terms, bits)
            errors = [abs(mpmath.polyval(result[::-1], x) - y) * w for x, y, w in samples]
            if max(errors) < tolerance:
                return result
            if max(errors) > 3 * tolerance:
                break
            emphasis = [e * error for e, error in zip(emphasis, errors)]
    raise ValueError("no polynomial is close enough")


def emit(name: str, meaning: str, function: Function, weight: Weight, tolerance: float,
         both: Interval = (0, 0), **intervals: Interval) -> None:
    print(f"\n/// {meaning}")
    for kind, (low, high) in (intervals or dict.fromkeys(PRECISION, both)).items():
        terms = fit(function, weight, mpf(low), mpf(high), tolerance, PRECISION[kind])
        print(f"inline {kind} {name}({kind} X) {{")
        print(f"constexpr {kind} Terms[] = {{{', '.join(literal(c, kind) for c in terms)}}};")
        print("return horner(X, Terms);\n}")


def literal(value: mpf, kind: str) -> str:
    return f"{float(value):.8e}F" if kind == "float" else f"{float(value):.16e}"


def emit_odd(name: str, function: Function, limit: float, tolerance: float) -> None:
    meaning = f"{name}(x) = x + x³ P(x²), for |x| <= {limit}."
    emit(f"{name}Series", meaning, lambda z: (function(sqrt(z)) / sqrt(z) - 1) / z,
         lambda z, y: z / (1 + z * y), tolerance, (0, limit**2))


def relative(_: mpf, y: mpf) -> mpf:
    return 1 / y


def erfinv_ratio(w: mpf) -> mpf:
    x = sqrt(1 - exp(-w))
    return erfinv(x) / x


def scaled_erfc(t: mpf) -> mpf:
    x = 4 * (1 + t) / (1 - t)
    return erfc(x) * exp(x * x) * (1 + 2 * x)


def stirling(z: mpf) -> mpf:
    x = 1 / sqrt(z)
    return (loggamma(x) - (x - 0.5) * log(x) + x - log(2 * pi) / 2) * x


print("""// Written by polynomials.py.
#pragma once

#include "Native.h"

namespace vkcc::device {""")

emit("expSeries", "exp(x) = 1 + x + x² P(x), for |x| <= 0.35.",
     lambda x: (exp(x) - 1 - x) / x**2, lambda x, _: x * x / exp(x), 0.1, (-0.35, 0.35))
emit("log1pSeries", "log(1 + x) = x + x² P(x), for 1 + x between √½ and √2.",
     lambda x: (log(1 + x) - x) / x**2, lambda x, _: x * x / log(1 + x), 0.7, float=(-0.293, 0.415))
emit("atanhSeries", "2 atanh(x) = 2x + ⅔x³ + x⁵ P(x²), for |x| <= 0.172.",
     lambda z: (2 * mpmath.atanh(sqrt(z)) / sqrt(z) - 2 - 2 * z / 3) / z**2, lambda z, _: z * z / 2,
     0.0005, (0, 0.172**2))
emit_odd("sin", sin, 0.8, 0.2)
emit("cosSeries", "cos(x) = 1 + x² P(x²), for |x| <= 0.8.",
     lambda z: (cos(sqrt(z)) - 1) / z, lambda z, y: z / (1 + z * y), 0.1, (0, 0.64))
emit_odd("tan", tan, 0.8, 0.5)
emit_odd("asin", asin, 0.5, 0.2)
emit_odd("atan", atan, 1, 0.4)
emit_odd("sinh", sinh, 1, 0.6)
emit_odd("tanh", tanh, 0.625, 0.3)
emit("erfSeries", "erf(x) = x + x P(x²), for |x| <= 1.",
     lambda z: erf(sqrt(z)) / sqrt(z) - 1, lambda _, y: 1 / (1 + y), 0.3, (0, 1))
emit("erfTailSeries", "erf(x) = 1 - 2^P(x - 1), from 1 to where it rounds to 1.",
     lambda t: log(erfc(t + 1), 2), lambda _, y: 2**y, 0.4, float=(0, 3), double=(0, 5))
emit("erfcSeries", "erfc(x) = exp(-x²) P((x - 4) / (x + 4)) / (1 + 2x), from 0.5 to underflow.",
     scaled_erfc, relative, 0.8, float=(-0.78, 0.45), double=(-0.78, 0.75))
emit("erfinvSeries", "erfinv(x) = x P(w - 3), for w = -log(1 - x²) <= 6.25.",
     lambda t: erfinv_ratio(t + 3), relative, 0.8, (-3, 3.25))
emit("erfinvTailSeries", "erfinv(x) = x P(√w - 3.5), for the larger w.",
     lambda t: erfinv_ratio((t + 3.5) ** 2), relative, 0.8, float=(-1, 0.5), double=(-1, 2.51))
emit("lgammaSeries", "lgamma(2 + x) = x P(x), for |x| <= 0.5.",
     lambda t: loggamma(2 + t) / t, relative, 0.8, (-0.5, 0.5))
emit("stirlingSeries", "lgamma(x) = (x - ½) log(x) - x + ½ log(2π) + P(1 / x²) / x, for x >= 7.5.",
     stirling, lambda z, _: sqrt(z), 0.03, (0, 1 / 7.5**2))

print("\n} // namespace vkcc::device")
