"""Arithmetic that writes itself down, so that a printed step is the step that was calculated."""

import math
from collections.abc import Iterable
from functools import lru_cache, reduce
from typing import TypeAlias

from ..marking import rounded

WORKING_FIGURES = 4
SUM, QUOTIENT, PRODUCT, POWER, ATOM = range(5)  # From the loosest binding to the tightest.

Operand: TypeAlias = "Term | float"


class Term:
    r"""A value, and the LaTeX of the calculation that gave it.

    `error` is the most that the value can be off, if each operation's result is rounded.

    Examples
    --------
    >>> u = (number(1) - 4) / 2
    >>> u.value, u.tex, (number(-1.5) ** 2 * 2).tex
    (-1.5, '(1 - 4) / 2', '(-1.5)^2 \\times 2')
    """

    def __init__(self, value: float, tex: str, binding: int = ATOM, error: float = 0) -> None:
        self.value, self.tex, self.binding, self.error = value, tex, binding, error

    def __str__(self) -> str:
        return self.tex

    def _within(self, binding: int) -> str:
        return self.tex if self.binding >= binding else f"({self})"

    def _after_a_sign(self, binding: int) -> str:
        return f"({self})" if self.tex.startswith("-") else self._within(binding)

    def __add__(self, other: Operand) -> "Term":
        right = number(other)
        tex = f"{self} + {right._after_a_sign(SUM)}"
        return result(self.value + right.value, tex, SUM, self.error + right.error)

    def __sub__(self, other: Operand) -> "Term":
        right = number(other)
        tex = f"{self} - {right._after_a_sign(QUOTIENT)}"
        return result(self.value - right.value, tex, SUM, self.error + right.error)

    def __mul__(self, other: Operand) -> "Term":
        right = number(other)
        tex = rf"{self._within(PRODUCT)} \times {right._after_a_sign(PRODUCT)}"
        error = self.error * abs(right.value) + right.error * abs(self.value)
        return result(self.value * right.value, tex, PRODUCT, error)

    def __truediv__(self, other: Operand) -> "Term":
        right = number(other)
        tex = f"{self._within(PRODUCT)} / {right._after_a_sign(POWER)}"
        value = self.value / right.value
        error = (self.error + right.error * abs(value)) / abs(right.value)
        return result(value, tex, QUOTIENT, error)

    def __pow__(self, power: int) -> "Term":
        error = self.error * power * abs(self.value) ** (power - 1)
        return result(self.value**power, f"{self._within(ATOM)}^{power}", POWER, error)

    def __neg__(self) -> "Term":
        return Term(-self.value, f"-{self._after_a_sign(PRODUCT)}", PRODUCT, self.error)

    def __abs__(self) -> "Term":
        return Term(abs(self.value), rf"\lvert {self} \rvert", ATOM, self.error)


def result(value: float, tex: str, binding: int, error: float) -> Term:
    """Add the error of rounding an operation's result to the error that its operands bring."""
    if value and (error or not math.isclose(value, float(f"{value:.{WORKING_FIGURES}g}"))):
        error += 10 ** (math.floor(math.log10(abs(value))) + 1 - WORKING_FIGURES) / 2
    return Term(value, tex, binding, error)


def either(shown: Term, other: Term) -> Term:
    """Return the first calculation, with room for the error of another way to the same value."""
    return Term(shown.value, shown.tex, shown.binding, max(shown.error, other.error))


PI = result(math.pi, r"\pi", ATOM, 0)
TWO_PI = result(math.tau, r"2\pi", PRODUCT, 2 * PI.error)


@lru_cache(maxsize=4096)
def number(value: Operand) -> Term:
    """Return a number as it is printed. Later steps use that, and not the digits left out."""
    if isinstance(value, Term):
        return value
    digits = rounded(value, WORKING_FIGURES)
    if math.isclose(digits, value):  # Zeros at the end would say that it was rounded.
        digits = digits.normalize()
    return Term(float(digits), f"{digits:f}", PRODUCT if digits < 0 else ATOM)


def fraction(top: Operand, bottom: Operand) -> Term:
    top, bottom = number(top), number(bottom)
    quotient = top / bottom
    return Term(quotient.value, rf"\dfrac{{{top}}}{{{bottom}}}", POWER, quotient.error)


def total(terms: Iterable[Operand]) -> Term:
    return reduce(Term.__add__, map(number, terms))


def product(terms: Iterable[Operand]) -> Term:
    return reduce(Term.__mul__, map(number, terms))


def exp(term: Term) -> Term:
    value = math.exp(term.value)
    return result(value, rf"\exp({term})", ATOM, term.error * value)


def ln(term: Operand) -> Term:
    term = number(term)
    return result(math.log(term.value), rf"\ln({term})", ATOM, term.error / term.value)


def sqrt(term: Term) -> Term:
    value = math.sqrt(term.value)
    return result(value, rf"\sqrt{{{term}}}", ATOM, term.error / (2 * value))
