"""Reading the rules that a person types, one to a line, in English, Italian or signs."""

import json
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from difflib import get_close_matches
from typing import Any, NamedTuple

from engine.algorithms.rules.notation import MOST_RULES, ROLE_OF
from engine.algorithms.rules.rule import Condition, Rule, Sign
from engine.core.column import Column, to_days
from engine.core.errors import InputError
from engine.core.matching import match_column
from engine.core.messages import Message
from engine.core.parameters import read_number
from engine.core.table import Table, brief
from engine.core.values import Numbered

LONGEST_LINE = 100_000

_TOKEN = re.compile(
    r"""(?P<comment>\#.*)
      | (?P<quoted>"(?:[^"\\]|\\.)*" | “[^”]*” | «[^»]*» | '[^']*' | ‘[^’]*’)
      | (?P<unclosed>["“«'‘])
      | (?P<plain>->|=>|&&|\|\||[<>=!]=|<>|[<>=≠≤≥∈∉&|∧∨→⇒(){},;]
          | (?:(?!->|!=)[^\s<>=≠≤≥∈∉&|∧∨→⇒(){},;])+)""",
    re.VERBOSE,
)
_NUMBERING = re.compile(r"\s*(?:(?:r|rule |regola )?\d+\s*[:.)]\s|[•*-]\s)", re.IGNORECASE)
_SIGNS: dict[str, Sign] = {
    **dict.fromkeys(("=", "==", "∈"), "="),
    **dict.fromkeys(("≠", "!=", "<>", "∉"), "≠"),
    **dict.fromkeys(("≤", "<="), "≤"),
    **dict.fromkeys(("≥", ">="), "≥"),
    "<": "<",
    ">": ">",
}
_MIRRORED: dict[Sign, Sign] = {"<": ">", "≤": "≥", ">": "<", "≥": "≤"}


class Token(NamedTuple):
    role: str
    """A keyword's role, "sign", "quoted", a bracket, "," or "word"."""
    text: str
    """As typed, with the space before it."""


Tokens = Sequence[Token]


def read_rules(text: str, table: Table) -> tuple[list[Rule], int | None]:
    """The rules, and the default class if a last line gives one."""
    rules: list[Rule] = []
    default = None
    for number, line in enumerate(text.splitlines(), 1):
        try:
            tokens = _tokens(line)
            if not tokens:
                continue
            if default is not None:
                raise _fault("after_default")
            rule = _rule(tokens, table)
            if rule.conditions:
                rules.append(rule)
            else:
                default = rule.class_code
            if len(rules) > MOST_RULES:
                raise _fault("many_rules", most=MOST_RULES)
        except InputError as error:
            message = Message("typed_rules.line", number=number, fault=error.message)
            raise InputError(message, "text") from None
    return rules, default


def _tokens(line: str) -> list[Token]:
    if len(line) > LONGEST_LINE:
        raise _fault("long_line", most=LONGEST_LINE)
    numbering = _NUMBERING.match(line)
    tokens, end = [], numbering.end() if numbering else 0
    for found in _TOKEN.finditer(line, end):
        if found["unclosed"]:
            raise _fault("unclosed")
        if not found["comment"]:
            role = "quoted" if found["quoted"] else _role(found[0])
            tokens.append(Token(role, line[end : found.end()]))
            end = found.end()
    return tokens


def _role(word: str) -> str:
    if word in ("(", ")", "{", "}", ",", ";"):
        return "," if word == ";" else word
    return "sign" if word in _SIGNS else ROLE_OF.get(word.casefold().removesuffix(":"), "word")


def _rule(tokens: Tokens, table: Table) -> Rule:
    if tokens[0].role == "otherwise" and not _compares(tokens[1:]):
        tokens = tokens[1:]
        if tokens and tokens[0].role == "then":
            tokens = tokens[1:]
        if not tokens or tokens[0].role != "if":
            return Rule((), _outcome(tokens, table))
    parts = _split(tokens[1:] if tokens[0].role == "if" else tokens, "then")
    if len(parts) != 2:
        raise _fault("no_arrow")
    premise, outcome = parts
    if not premise and tokens[0].role == "if":
        raise _fault("no_condition")
    conditions = [
        condition
        for part in (_split(premise, "and") if premise else [])
        for condition in _conditions(_without_brackets(part), table)
    ]
    return Rule(tuple(conditions), _outcome(outcome, table))


def _compares(rest: Tokens) -> bool:
    """Whether a first word such as "default" is a column's name, since a sign follows it."""
    return bool(rest) and rest[0].role in ("sign", "is", "in", "not")


def _outcome(tokens: Tokens, table: Table) -> int:
    """`yes`, or `play = yes`."""
    target, tokens = table.target_column, _without_brackets(tokens)
    equals = next((at for at, token in enumerate(tokens) if token.text.strip() == "="), 0)
    if equals and _text(tokens) not in target.labels:
        name = _text(tokens[:equals])
        if _loosely(name) not in (_loosely(target.name), "class", "classe"):
            raise _fault("other_target", name=name[:80], target=target.name)
        tokens = tokens[equals + 1 :]
    if not tokens:
        raise _fault("no_outcome")
    return _code(tokens, target)


def _conditions(tokens: Tokens, table: Table) -> list[Condition]:
    """One condition, or the two of a range such as `80 < income <= 100`."""
    signs = [at for at, token in enumerate(tokens) if token.role == "sign"]
    written = [_SIGNS[tokens[at].text.strip()] for at in signs]
    if len(signs) == 2 and all(sign in _MIRRORED for sign in written):
        column = _column(tokens[signs[0] + 1 : signs[1]], table)
        return [
            _condition(column, _MIRRORED[written[0]], tokens[: signs[0]]),
            _condition(column, written[1], tokens[signs[1] + 1 :]),
        ]
    if len(signs) == 1 and written[0] in _MIRRORED:
        # The other way round: `80 < income`.
        left, right = tokens[: signs[0]], tokens[signs[0] + 1 :]
        if _text(right) in table and _text(left) not in table:
            return [_condition(_column(right, table), _MIRRORED[written[0]], left)]
    if signs:
        return [_condition(_column(tokens[: signs[0]], table), written[0], tokens[signs[0] + 1 :])]
    # In words: "is", "is not", "non è", "in", "not in", or a bare "missing".
    roles = [token.role for token in tokens]
    start = end = next(
        (at for at, role in enumerate(roles) if at and role in ("is", "not", "in", "missing")), 0
    )
    if not start:
        raise _fault("no_sign", text=_text(tokens)[:80]) if tokens else _fault("no_condition")
    while end < len(tokens) and roles[end] in ("is", "not", "in"):
        end += 1
    sign: Sign = "≠" if "not" in roles[start:end] else "="
    return [_condition(_column(tokens[:start], table), sign, tokens[end:])]


def _condition(column: Column, sign: Sign, value: Tokens) -> Condition:
    name, roles = column.name, [token.role for token in value]
    if not value:
        raise _fault("no_value", name=name)
    if sign not in _MIRRORED and roles == ["missing"] and _text(value) not in column.labels:
        return Condition(name, "missing" if sign == "=" else "known")
    if column.is_number:
        return Condition(name, sign, _number(value, column))
    if sign in _MIRRORED:
        if column.kind != "ordinal":
            raise _fault("no_order", name=name)
        code = _code(value, column)
        below = range(code + (sign in ("≤", ">")))
        codes = below if sign in ("<", "≤") else range(len(below), len(column.labels))
        if not codes:
            raise _fault("nothing_beyond", name=name, value=column.labels[code])
        return Condition(name, "=", codes=tuple(codes))
    is_set = (roles[0], roles[-1]) in (("{", "}"), ("(", ")")) and _label(
        value, column
    ) not in column.labels
    members = _split(value[1:-1], ",") if is_set else [value]
    return Condition(name, sign, codes=tuple(dict.fromkeys(_code(v, column) for v in members)))


def _column(tokens: Tokens, table: Table) -> Column:
    name, names = _text(tokens), [column.name for column in table.features]
    alike = (
        [name] if name in names else [each for each in names if _loosely(each) == _loosely(name)]
    )
    if len(alike) == 1:
        return table[alike[0]]
    if name in table:
        raise _fault("is_target" if name == table.target else "unused_column", name=name)
    _refuse_or(tokens)
    raise _fault("no_column", name=name[:80], names=_suggestions(name, names))


def _label(tokens: Tokens, column: Column) -> str:
    """An interval may be typed as it is shown in Italian."""
    text = _text(tokens)
    intervals = column.labels if ";" in text else ()
    return next((e for e in intervals if isinstance(e, Numbered) and e.with_commas == text), text)


def _code(tokens: Tokens, column: Column) -> int:
    """A label, matched as it would be in a file of new rows."""
    label = _label(tokens, column)
    if label in column.labels:
        return column.labels.index(label)
    for spelling in (label, label.rstrip(".,;")):
        code = int(match_column(Column.of_labels(column.name, [spelling]), column).values[0])
        if code >= 0:
            return code
    _refuse_or(tokens)
    names = _suggestions(label, column.labels)
    raise _fault("no_label", name=column.name, value=label[:80], names=names)


def _number(tokens: Tokens, column: Column) -> float:
    text = _text(tokens)
    if re.fullmatch(r"[-−+]?[1-9]\d{0,2},\d{3}", text):
        whole, decimal = text.replace(",", ""), text.replace(",", ".")
        raise _fault("ambiguous_number", value=text, whole=whole, decimal=decimal)
    with suppress(ValueError, TypeError):
        if column.kind == "date":
            return to_days(datetime.fromisoformat(text))
        return read_number(column.name, text)
    _refuse_or(tokens)
    raise _fault(f"not_{column.kind}", name=column.name, value=text[:80])


def _text(tokens: Tokens) -> str:
    """What some tokens spell, so that a name of several words needs no quotes."""
    text = "".join(token.text for token in tokens).strip()
    if len(tokens) != 1 or tokens[0].role != "quoted":
        return text
    if text.startswith('"'):
        with suppress(ValueError):
            return str(json.loads(text))
    return text[1:-1]


def _split(tokens: Tokens, role: str) -> list[list[Token]]:
    parts: list[list[Token]] = [[]]
    for token in tokens:
        if token.role == role:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def _without_brackets(tokens: Tokens) -> Tokens:
    """Brackets round conditions mean nothing where all are joined by "and"; a name's own stay."""
    roles = [token.role for token in tokens]
    start = next((at for at, role in enumerate(roles) if role != "("), len(roles))
    end, surplus = len(roles), roles.count(")") - roles.count("(") + start
    while surplus > 0 and roles[end - 1] == ")":
        end, surplus = end - 1, surplus - 1
    return tokens[start:end]


def _refuse_or(tokens: Tokens) -> None:
    if any(token.role == "or" for token in tokens[1:-1]):
        raise _fault("or")


def _loosely(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.split())).casefold()


def _suggestions(typed: str, names: Sequence[str]) -> list[str]:
    return get_close_matches(typed[:80], names[:1000]) or brief(names)


def _fault(key: str, **values: Any) -> InputError:
    return InputError(Message(f"typed_rules.faults.{key}", **values))
