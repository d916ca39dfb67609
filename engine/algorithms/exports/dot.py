"""A tree in Graphviz's DOT language."""

from functools import cache

from engine.algorithms.exports.outline import Branch, branches_of
from engine.algorithms.trees.fitting import Fit
from engine.core.arrays import first_best
from engine.core.table import Table
from engine.core.values import Style

_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;", "\n": "\\n", "\r": ""})


def write_tree(fit: Fit) -> str:
    table, target, text = fit.table, fit.table.target_column, Style().text
    branches, lines = branches_of(fit), ["digraph tree {", "  node [shape=box];"]
    # Nodes × classes may be millions of counts, but few of them differ.
    count_text = cache(text)
    for node, (answer, summary) in enumerate(zip(fit.answers, fit.tree.summary, strict=True)):
        if node in branches:
            name = branches[node][0].conditions[0].name
        elif target.is_number:
            name = text(target.show(answer[0]) if target.kind == "date" else answer[0])
        else:
            name = target.labels[int(first_best(answer))]
        sizes = (summary[:1] if target.is_number else summary).tolist()
        counts = f"[{', '.join(map(count_text, sizes))}]"
        style = ", style=rounded" if node in branches else ""
        lines.append(f"  {node} [label={_quoted(name, counts)}{style}];")
        for branch in branches.get(node, []):
            lines.append(f"  {node} -> {branch.child} [label={_quoted(_edge(branch, table))}];")
    return "\n".join([*lines, "}", ""])


def _edge(branch: Branch, table: Table) -> str:
    column, text = table[branch.conditions[0].name], Style().text
    if column.is_number:
        return ", ".join(
            f"{each.sign} {text(column.show(each.bound))}" for each in branch.conditions
        )
    return "= " + ", ".join(column.labels[code] for code in branch.conditions[0].codes)


def _quoted(*lines: str) -> str:
    return '"' + "\n".join(lines).translate(_ESCAPES) + '"'
