"""A formula is written once, and yields both the number and its working."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from engine.core.blocks import Block, Link
from engine.core.expression import Exact, Expression
from engine.core.values import Ratio, Value

_LARGEST_SHOWN_DENOMINATOR = 1000


@dataclass(frozen=True, eq=False)
class Formula:
    """
    >>> from engine.core.expression import Symbol
    >>> right, rows = Symbol("right", "r"), Symbol("rows", "n")
    >>> accuracy = Formula("accuracy", "a", right / rows)
    >>> accuracy(right=np.array([1, 3]), rows=4).tolist()
    [0.25, 0.75]
    >>> print(accuracy.step("accuracy", right=9, rows=14))
    accuracy
      a = r/n = 9/14 = 0.643
    """

    name: str
    tex: str
    """The left-hand side."""
    expression: Expression
    legend: str | None = None
    """The key of a message that says what the symbols stand for."""

    @np.errstate(divide="ignore", invalid="ignore")
    def __call__(self, **values: Any) -> Any:
        """The value on numbers or arrays; NaN where it is undefined."""
        return self.expression.on_arrays(values)

    def step(
        self, label: Value, /, *, id: str | None = None, focus: Link = None, **values: Any
    ) -> "Step":
        """One use, to be shown. An input is a number, an earlier Step, or a list of them."""
        inputs = {
            name: list(value) if isinstance(value, list | tuple | np.ndarray) else value
            for name, value in values.items()
        }
        return Step(self, label, inputs, id or self.name, focus)


@dataclass(eq=False)
class Step(Block):
    """A formula, its numbers and its value. Inputs that are Steps record what depends on what."""

    formula: Formula
    label: Value
    inputs: Mapping[str, Any]
    id: str
    focus: Link = None

    def __str__(self) -> str:
        from engine.core.document import Document

        return str(Document([self]))

    def __float__(self) -> float:
        return self.value

    @property
    def value(self) -> float:
        return float(self.exact)

    @cached_property
    def exact(self) -> Exact:
        return self.formula.expression.exactly(self._resolve(lambda step: step.exact))

    @cached_property
    def numbers(self) -> dict[str, Any]:
        """The inputs as they are written into the formula."""

        def written(step: Step) -> Any:
            # 3/9 is a share worth seeing again, but 657/9 was only a way to reach 73.
            return step.shown if abs(step.value) <= 1 else step.value

        return self._resolve(written)

    @cached_property
    def shown(self) -> Ratio | Fraction | float:
        """The value as it would be written by hand: 3/9, 5/18 or 0.940."""
        expression = self.formula.expression
        if expression.operation in ("divide", "share"):
            values = self._resolve(lambda step: step.exact)
            top, bottom = (operand.exactly(values) for operand in expression.operands)
            if all(isinstance(part, Fraction) and part.denominator == 1 for part in (top, bottom)):
                return Ratio(int(top), int(bottom)) if bottom > 1 else self.value
        if (
            isinstance(self.exact, Fraction)
            and self.exact.denominator <= _LARGEST_SHOWN_DENOMINATOR
        ):
            return self.exact
        return self.value

    def _resolve(self, read: Any) -> dict[str, Any]:
        def resolve(value: Any) -> Any:
            if isinstance(value, list):
                return [resolve(entry) for entry in value]
            return read(value) if isinstance(value, Step) else value

        return {name: resolve(value) for name, value in self.inputs.items()}
