"""What a document can show, and how it is written in a given language."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from engine.core.messages import Message

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_SMALLEST_DECIMAL = 1e-4
_LARGEST_DECIMAL = 1e15


class Datum(float):
    """A number from the user's data or settings, such as a threshold: shown unrounded."""


class Percent(float):
    """A share between 0 and 1, shown as a percentage."""


class Numbered(str):
    """A label or name that the engine made and that holds numbers, such as "age = (1.5, 2]".

    As data it is the same text in every language. Only when shown does it get the reader's marks.
    """

    @cached_property
    def with_commas(self) -> str:
        return self.replace(",", ";").replace(".", ",")


def concatenated(*parts: str) -> str:
    """One text, in which the parts that are Numbered still get the reader's marks."""
    if not any(isinstance(part, Numbered) for part in parts):
        return "".join(parts)
    whole = Numbered("".join(parts))
    whole.with_commas = "".join(getattr(part, "with_commas", part) for part in parts)
    return whole


@dataclass(frozen=True)
class Ratio:
    """A fraction left unreduced, since 3/9 says "3 rows of 9" and 1/3 does not."""

    numerator: int
    denominator: int

    def __float__(self) -> float:
        return self.numerator / self.denominator if self.denominator else math.nan


@dataclass(frozen=True)
class Joined:
    """Values in a row with a sign between them that needs no translation."""

    parts: Sequence["Value"]
    separator: str = " "


Value: TypeAlias = (
    "str | float | np.number[Any] | Fraction | Ratio | Message | Joined | Sequence[Value] | None"
)
"""A `str` is the user's own text and is shown literally. None and NaN show as undefined."""


@dataclass(frozen=True)
class Style:
    """The reader's language and number of decimals."""

    language: str = "en"
    decimals: int = 3

    @property
    def decimal_mark(self) -> str:
        return "," if self.language == "it" else "."

    @property
    def list_mark(self) -> str:
        return ";" if self.decimal_mark == "," else ","

    def text(self, value: Value) -> str:
        match value:
            case str():
                if isinstance(value, Numbered) and self.decimal_mark == ",":
                    return value.with_commas
                return value
            case Message():
                values = {name: self.text(part) for name, part in value.values.items()}
                return value.template(self.language).format_map(values)
            case bool() | np.bool_():
                return self.text(Message("core.yes" if value else "core.no"))
            case int() | np.integer():
                return str(value).replace("-", "−")
            case float() | np.number():
                return self.number(value if isinstance(value, float) else float(value))
            case Fraction() if value.denominator == 1:
                return self.text(value.numerator)
            case Fraction() | Ratio():
                return f"{self.text(value.numerator)}/{value.denominator}"
            case Joined():
                return value.separator.join(map(self.text, value.parts))
            case None:
                return self.text(Message("core.undefined"))
        return self._list(value)

    def number(self, value: float) -> str:
        if math.isnan(value):
            return self.text(None)
        if isinstance(value, Percent):
            return self._localise(f"{100 * value:.{max(self.decimals - 2, 0)}f}%")
        if math.isinf(value):
            return "∞" if value > 0 else "−∞"
        digits, exponent = self.digits(value)
        power = f"×10{str(exponent).translate(_SUPERSCRIPTS)}" if exponent else ""
        return self._localise(digits) + power

    def digits(self, value: float) -> tuple[str, int]:
        """A finite number as decimal digits and a power of ten, which is usually 0."""
        size = abs(value)
        if size < _LARGEST_DECIMAL and abs(value - round(value)) <= 1e-12 * size:
            return str(round(value)), 0
        if isinstance(value, Datum):
            written = f"{value:.12g}"
        elif _SMALLEST_DECIMAL <= size < _LARGEST_DECIMAL:
            # Two significant digits at least, so that a small number never shows as 0.000.
            written = f"{value:.{max(self.decimals, 1 - math.floor(math.log10(size)))}f}"
        else:
            written = f"{value:.{self.decimals}e}"
        digits, _, exponent = written.partition("e")
        return digits, int(exponent or 0)

    def _localise(self, digits: str) -> str:
        return digits.replace(".", self.decimal_mark).replace("-", "−")

    def _list(self, values: Sequence[Value]) -> str:
        parts = [self.text(part) for part in values]
        # A comma cannot both separate the items and mark their decimals.
        return ("; " if any("," in part for part in parts) else ", ").join(parts)


def as_number(value: Value) -> float | None:
    """The finite number behind a value, for sorting and for JSON; else None."""
    if isinstance(value, int | float | np.number | Fraction | Ratio) and math.isfinite(value):
        return float(value)
    return None


def bracketed(values: Sequence[Value]) -> Joined:
    """Class counts as the books write them: [9, 5]."""
    return Joined(["[", list(values), "]"], "")
