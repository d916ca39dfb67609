"""The small expression tree behind a formula. It evaluates on arrays and on exact fractions."""

import math
import operator
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

Operand: TypeAlias = "Expression | float"
Exact: TypeAlias = Fraction | float

REDUCTIONS = ("sum", "product", "max", "min")
_MOST_EXACT_DIGITS = 60


class Expression:
    """An operation on other expressions, built with + − * / ** and the functions below."""

    def __init__(self, operation: str, *operands: Operand) -> None:
        self.operation = operation
        self.operands: tuple[Expression, ...] = tuple(
            each if isinstance(each, Expression) else Constant(each) for each in operands
        )

    def __add__(self, other: Operand) -> "Expression":
        return Expression("add", self, other)

    def __radd__(self, other: Operand) -> "Expression":
        return Expression("add", other, self)

    def __sub__(self, other: Operand) -> "Expression":
        return Expression("subtract", self, other)

    def __rsub__(self, other: Operand) -> "Expression":
        return Expression("subtract", other, self)

    def __mul__(self, other: Operand) -> "Expression":
        return Expression("multiply", self, other)

    def __rmul__(self, other: Operand) -> "Expression":
        return Expression("multiply", other, self)

    def __truediv__(self, other: Operand) -> "Expression":
        return Expression("divide", self, other)

    def __rtruediv__(self, other: Operand) -> "Expression":
        return Expression("divide", other, self)

    def __pow__(self, other: Operand) -> "Expression":
        return Expression("power", self, other)

    def __rpow__(self, other: Operand) -> "Expression":
        return Expression("power", other, self)

    def __neg__(self) -> "Expression":
        return Expression("negate", self)

    def __abs__(self) -> "Expression":
        return Expression("abs", self)

    def symbols(self) -> Iterator["Symbol"]:
        for operand in self.operands:
            yield from operand.symbols()

    def on_arrays(self, values: Mapping[str, Any]) -> Any:
        """Arrays broadcast as usual, and a sum, product or extreme runs over the first axis."""
        return _ON_ARRAYS[self.operation](*[each.on_arrays(values) for each in self.operands])

    def exactly(self, values: Mapping[str, Any]) -> Exact:
        """A Fraction for as long as the arithmetic allows; NaN where it is undefined."""
        if self.operation in REDUCTIONS:
            body = self.operands[0]
            terms = [body.exactly(term) for term in body.terms(values)]
            if self.operation in ("max", "min"):
                return (max if self.operation == "max" else min)(terms, default=math.nan)
            combine = operator.add if self.operation == "sum" else operator.mul
            result: Exact = Fraction(0 if self.operation == "sum" else 1)
            for term in terms:
                result = _bounded(combine(result, term))
            return result
        operands = [each.exactly(values) for each in self.operands]
        try:
            return _bounded(_EXACTLY[self.operation](*operands))
        except (ArithmeticError, ValueError):
            with np.errstate(all="ignore"):
                return float(_ON_ARRAYS[self.operation](*map(np.float64, operands)))

    def terms(self, values: Mapping[str, Any]) -> list[dict[str, Any]]:
        """The values as each term of a sum over this expression sees them."""
        names = [
            name
            for name in {each.name for each in self.symbols()}
            if isinstance(values[name], list)
        ]
        entries = zip(*(values[name] for name in names), strict=True)
        return [{**values, **dict(zip(names, entry, strict=True))} for entry in entries]


class Symbol(Expression):
    """An input, passed by `name` and printed as `tex`. `tex` is ours, never the user's text."""

    def __init__(self, name: str, tex: str) -> None:
        super().__init__("symbol")
        self.name = name
        self.tex = tex

    def symbols(self) -> Iterator["Symbol"]:
        yield self

    def on_arrays(self, values: Mapping[str, Any]) -> Any:
        return values[self.name]

    def exactly(self, values: Mapping[str, Any]) -> Exact:
        return as_exact(values[self.name])


class Constant(Expression):
    def __init__(self, value: float, tex: str | None = None) -> None:
        super().__init__("constant")
        self.value = value
        self.tex = tex

    def on_arrays(self, values: Mapping[str, Any]) -> Any:
        return self.value

    def exactly(self, values: Mapping[str, Any]) -> Exact:
        return as_exact(self.value)


PI = Constant(math.pi, r"\pi")


def total(term: Expression) -> Expression:
    """Σ over the symbols that are given a list of values. Sums do not nest."""
    return Expression("sum", term)


def product(term: Expression) -> Expression:
    return Expression("product", term)


def largest(term: Expression) -> Expression:
    return Expression("max", term)


def smallest(term: Expression) -> Expression:
    return Expression("min", term)


def share(part: Operand, whole: Operand) -> Expression:
    """A division in which a share of nothing is 0. A plain 0/0 is undefined."""
    return Expression("share", part, whole)


def log2(operand: Operand) -> Expression:
    """In bits, with log 0 taken as 0: these formulas only ever multiply it by 0."""
    return Expression("log2", operand)


def ln(operand: Operand) -> Expression:
    return Expression("ln", operand)


def exp(operand: Operand) -> Expression:
    return Expression("exp", operand)


def sqrt(operand: Operand) -> Expression:
    return Expression("sqrt", operand)


def ceiling(operand: Operand) -> Expression:
    return Expression("ceiling", operand)


def as_exact(value: Any) -> Exact:
    if hasattr(value, "denominator"):
        top, bottom = int(value.numerator), int(value.denominator)
        return Fraction(top, bottom) if bottom else math.nan
    number = math.nan if value is None else float(value)
    return Fraction(int(number)) if number.is_integer() and abs(number) < 2**53 else number


def _bounded(value: Exact) -> Exact:
    """Nobody reads a huge fraction, and a long sum of them would take minutes."""
    if isinstance(value, complex):
        return math.nan
    if isinstance(value, Fraction) and value.denominator > 10**_MOST_EXACT_DIGITS:
        return float(value)
    return value


def _difference(left: Exact, right: Exact) -> Exact:
    """What is left of two equal floats is rounding noise, and would show as 1.1×10⁻¹⁶."""
    inexact = isinstance(left, float) or isinstance(right, float)
    return Fraction(0) if inexact and math.isclose(left, right, rel_tol=1e-14) else left - right


_ON_ARRAYS: dict[str, Callable[..., Any]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": np.true_divide,
    "share": lambda part, whole: part / np.where(whole == 0, np.inf, whole),
    "power": lambda base, exponent: (base * 1.0) ** exponent,
    "negate": operator.neg,
    "abs": np.abs,
    "log2": lambda operand: np.log2(operand + (operand == 0)),
    "ln": np.log,
    "exp": np.exp,
    "sqrt": np.sqrt,
    "ceiling": np.ceil,
    "sum": lambda terms: np.add.reduce(terms, axis=0),
    "product": lambda terms: np.multiply.reduce(terms, axis=0),
    "max": lambda terms: np.maximum.reduce(terms, axis=0),
    "min": lambda terms: np.minimum.reduce(terms, axis=0),
}

_EXACTLY: dict[str, Callable[..., Exact]] = {
    "add": operator.add,
    "subtract": _difference,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "share": lambda part, whole: part / whole if whole else Fraction(0),
    "power": lambda base, exponent: (base if abs(exponent) <= 64 else float(base)) ** exponent,
    "negate": operator.neg,
    "abs": abs,
    "log2": lambda operand: as_exact(math.log2(operand or 1)),
    "ln": math.log,
    "exp": math.exp,
    "sqrt": lambda operand: as_exact(math.sqrt(operand)),
    "ceiling": lambda operand: Fraction(math.ceil(operand)),
}
