"""The parts of the working that linear and logistic regression share."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from engine.algorithms.linear.model import LinearModel
from engine.algorithms.plotting import thinned
from engine.core.arrays import Floats, Integers, from_largest
from engine.core.blocks import Block, Cell, Grid, Text
from engine.core.formula import Formula, Step
from engine.core.messages import Message
from engine.core.pictures import Axis, Chart, Mark
from engine.core.table import Table, brief
from engine.core.values import Datum, Joined, Value

MOST_LISTED = 40
_MOST_BARS = 15
_MOST_IN_EQUATION = 10
_MOST_POINTS = 1000
_UNBROKEN = "\N{NO-BREAK SPACE}"


def active(model: LinearModel) -> Integers:
    """The terms that have a coefficient of their own: those that vary and are no baseline."""
    varies = model.terms_.deviations > 0
    varies[model.terms_.baselines] = False
    return np.flatnonzero(varies)


def lone_number(model: LinearModel) -> int | None:
    """The term of a model that has only one, if it is a number: such a model can be drawn."""
    terms = active(model).tolist()
    return terms[0] if len(terms) == 1 and model.terms_.column(terms[0]).is_number else None


def effects(model: LinearModel, output: int) -> Floats:
    """What one standard deviation of each term adds, which puts all terms on one scale."""
    scaled: Floats = model.coefficients_[output] * model.terms_.deviations
    return scaled


def strongest(terms: Integers, sizes: Floats, most: int) -> list[int]:
    ranked: list[int] = terms[from_largest(np.abs(sizes[terms]), most)].tolist()
    return ranked


def link(output: int, term: int | None = None) -> dict[str, Any]:
    return {"output": output, **({"intercept": True} if term is None else {"term": term})}


def equation(model: LinearModel, output: int, left: Value) -> Text:
    coefficients = model.coefficients_[output]
    terms = np.intersect1d(active(model), np.flatnonzero(coefficients))
    parts: list[Value] = [left, "=", model.intercepts_[output]]
    for term in sorted(strongest(terms, effects(model, output), _MOST_IN_EQUATION)):
        name = model.terms_.name(term)
        name = name if isinstance(name, str) else Joined(["[", name, "]"], "")
        sign = "−" if coefficients[term] < 0 else "+"
        parts.append(Joined([sign, abs(coefficients[term]), "×", name], _UNBROKEN))
    return Text(Joined([*parts, *(["+ …"] if len(terms) > _MOST_IN_EQUATION else [])]), "result")


def effects_chart(model: LinearModel, output: int, title: Value) -> list[Block]:
    sizes = effects(model, output)
    terms = strongest(active(model), sizes, _MOST_BARS)
    bars = Mark(
        "rect",
        x=np.zeros(len(terms)),
        x2=sizes[terms],
        y=[model.terms_.name(term) for term in terms],
        links=[link(output, term) for term in terms],
    )
    return [Chart(title, Axis(Message("linear.effect")), Axis(), [bars])] if terms else []


def coefficient_grid(
    model: LinearModel, output: int, extra: Sequence[tuple[Value, Callable[[int], Value]]] = ()
) -> Grid:
    """`extra` adds columns, each a header and what it shows for a term."""
    terms, sizes = active(model), effects(model, output)
    intercept = Cell(model.intercepts_[output], link(output))
    rows: list[list[Value | Cell]] = [[Message("linear.intercept"), intercept, *[""] * len(extra)]]
    listed = strongest(terms, sizes, MOST_LISTED) if len(terms) > MOST_LISTED else terms.tolist()
    for term in listed:
        numbers = [model.coefficients_[output, term], *(show(term) for _, show in extra)]
        rows.append([model.terms_.name(term), *(Cell(n, link(output, term)) for n in numbers)])
    header = [Message("linear.term"), Message("linear.coefficient"), *(name for name, _ in extra)]
    return Grid(header, rows, omitted=len(terms) - len(listed))


def coding_notes(model: LinearModel) -> list[Block]:
    """How categories, constant columns and gaps were treated."""
    terms, notes = model.terms_, list[Value]()
    if len(terms.baselines):
        names = [terms.name(term) for term in terms.baselines[:8]]
        notes.append(Message("linear.baselines", names=names + ["…"] * (len(terms.baselines) > 8)))
    varying = set(terms.owners[terms.deviations > 0].tolist())
    if constant := [each.name for at, each in enumerate(terms.columns) if at not in varying]:
        notes.append(Message("linear.constant", names=brief(constant)))
    if not all(column.known.all() for column in terms.columns):
        notes.append(Message("linear.gaps"))
    if any(column.kind == "date" for column in terms.columns):
        notes.append(Message("linear.days"))
    return [Text(note, "note") for note in notes]


def meaning(model: LinearModel, output: int, term: int, subject: Value) -> Text:
    """A coefficient in words."""
    terms, change = model.terms_, model.coefficients_[output, term]
    if not terms.column(term).is_category:
        return Text(Message("linear.per_unit", term=terms.name(term), name=subject, change=change))
    baseline = terms.name(int(np.searchsorted(terms.owners, terms.owners[term])))
    words = {"term": terms.name(term), "baseline": baseline, "name": subject, "change": change}
    return Text(Message("linear.against_baseline", **words))


def sampled_rows(table: Table) -> Integers:
    """Evenly spread rows, few enough to draw."""
    return thinned(np.arange(len(table)), _MOST_POINTS)


def term_axis(model: LinearModel, term: int) -> Axis:
    is_date = model.terms_.column(term).kind == "date"
    return Axis(model.terms_.name(term), scale="date" if is_date else "linear")


class RowTerms:
    """The terms of one row that add something to an output."""

    def __init__(self, model: LinearModel, row: Table) -> None:
        self.model, terms = model, model.terms_
        self.values = terms.row(row)
        is_number = terms.owners < len(terms.numbers)
        counts = is_number | (np.abs(self.values) > 1e-12)
        self.terms = np.intersect1d(active(model), np.flatnonzero(counts))
        # A category that training never saw has no term, and so it too shows as shares.
        unknown = {each.name for each in terms.columns if not row[each.name].known[0]}
        self.filled = list(
            dict.fromkeys(
                column.name
                for term in self.terms
                if (column := terms.column(term)).name in unknown
                or (column.is_category and self.values[term] < 1 - 1e-12)
            )
        )

    def shown(self, term: int) -> float:
        column = self.model.terms_.column(term)
        is_datum = column.is_number and column.name not in self.filled
        return Datum(self.values[term]) if is_datum else float(self.values[term])

    def step(self, formula: Formula, label: Value, output: int) -> Step:
        return formula.step(
            label,
            id=f"{formula.name}:{output}",
            intercept=self.model.intercepts_[output],
            coefficients=self.model.coefficients_[output, self.terms],
            values=[self.shown(term) for term in self.terms],
        )

    def blocks(self, output: int, caption: Message | None = None) -> list[Block]:
        """Each term's part in one output."""
        model, coefficients = self.model, self.model.coefficients_[output]
        parts = coefficients * self.values
        listed = sorted(strongest(self.terms, parts, MOST_LISTED))
        intercept = Cell(model.intercepts_[output], link(output))
        rows: list[list[Value | Cell]] = [[Message("linear.intercept"), "", "", intercept]]
        for term in listed:
            coefficient = Cell(coefficients[term], link(output, term))
            rows.append([model.terms_.name(term), coefficient, self.shown(term), parts[term]])
        header: list[Value] = [Message("linear.term"), "wⱼ", "xⱼ", "wⱼxⱼ"]
        grid = Grid(header, rows, caption, omitted=len(self.terms) - len(listed))
        note = Text(Message("linear.filled", names=brief(self.filled)), "note")
        return [grid, note] if self.filled else [grid]
