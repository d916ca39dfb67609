"""The working of the bag of words: the vocabulary, and how one text becomes its amounts."""

from typing import TYPE_CHECKING

import numpy as np

from engine.algorithms.text.formulas import INVERSE_FREQUENCIES, LENGTH, TF_IDF, UNIT_WEIGHT
from engine.core.arrays import from_largest
from engine.core.blocks import Block, Cell, Figure, Figures, Grid, Section, Text
from engine.core.controls import Choice, Controls
from engine.core.focus import Focus
from engine.core.formula import Step
from engine.core.messages import Message
from engine.core.pictures import Axis, Chart, Mark
from engine.core.table import brief
from engine.core.values import Value

if TYPE_CHECKING:
    from engine.algorithms.text.bag_of_words import BagOfWords, Vocabulary

_MOST_BARS = 15
_SAMPLE_TEXTS, _SAMPLE_WORDS = 10, 8
_MOST_LISTED = 200
_LONGEST_TEXT = 1000


def working(bag: "BagOfWords", focus: Focus) -> list[Block]:
    if not bag.vocabularies_:
        return [Text(Message("text.no_text"), "warning")]
    column = focus.position("column", len(bag.vocabularies_))
    vocabulary = bag.vocabularies_[column]
    word = focus.index("word", len(vocabulary.words)) if "word" in focus else None
    if "text" in focus:
        position = focus.index("text", len(bag.training_))
        return (
            _text(bag, column, position) if word is None else _amount(bag, column, position, word)
        )
    if word is not None:
        return _word(bag, vocabulary, word)
    names = [(at, each.name) for at, each in enumerate(bag.vocabularies_)]
    picker = Controls([Choice("column", Message("core.column"), column, names)])
    return [*([picker] if len(names) > 1 else []), *_overview(bag, column)]


def _overview(bag: "BagOfWords", column: int) -> list[Block]:
    vocabulary = bag.vocabularies_[column]
    ranked = from_largest(vocabulary.occurrences, _MOST_LISTED).tolist()
    top = ranked[:_MOST_BARS]
    bars = Mark(
        "rect",
        x=np.zeros(len(top)),
        x2=vocabulary.occurrences[top],
        y=[vocabulary.words[word] for word in top],
        links=[{"column": column, "word": word} for word in top],
    )
    sizes = {"texts": vocabulary.texts, "found": vocabulary.found, "kept": len(vocabulary.words)}
    return [
        Chart(Message("text.commonest"), Axis(Message("text.occurrences")), Axis(), [bars]),
        Figures([Figure(Message(f"text.sizes.{name}"), size) for name, size in sizes.items()]),
        _corner(bag, column, ranked[:_SAMPLE_WORDS]),
        Section(Message("text.vocabulary"), lambda: [_listing(vocabulary, column, ranked)]),
    ]


def _corner(bag: "BagOfWords", column: int, words: list[int]) -> Grid:
    """The first texts against the commonest words."""
    vocabulary, table = bag.vocabularies_[column], bag.training_.take(slice(_SAMPLE_TEXTS))
    bags = bag.weigh(bag.count(table, vocabulary), vocabulary)
    entries = zip(bags.rows.tolist(), bags.codes.tolist(), strict=True)
    amounts = dict(zip(entries, bags.amounts.tolist(), strict=True))
    rows: list[list[Value | Cell]] = []
    for at, text in enumerate(table[vocabulary.name].to_list()):
        link = {"column": column, "text": at}
        cells = (
            Cell(amounts[at, word], link | {"word": word}) if (at, word) in amounts else 0
            for word in words
        )
        rows.append([Cell(_cut(text, 24).replace(" ", "\N{NO-BREAK SPACE}"), link), *cells])
    header = [vocabulary.name, *(vocabulary.words[word] for word in words)]
    return Grid(header, rows, Message(f"text.corner.{bag.weighting}"))


def _listing(vocabulary: "Vocabulary", column: int, words: list[int]) -> Grid:
    rows: list[list[Value | Cell]] = [
        [
            Cell(vocabulary.words[word], {"column": column, "word": word}),
            vocabulary.occurrences[word],
            vocabulary.containing[word],
        ]
        for word in words
    ]
    header = [Message("text.word"), Message("text.occurrences"), Message("text.containing")]
    return Grid(header, rows, sortable=True, omitted=len(vocabulary.words) - len(rows))


def _word(bag: "BagOfWords", vocabulary: "Vocabulary", word: int) -> list[Block]:
    sentence = Message(
        "text.occurs",
        word=vocabulary.words[word],
        occurrences=vocabulary.occurrences[word],
        containing=vocabulary.containing[word],
        texts=vocabulary.texts,
    )
    return [
        Text(sentence),
        *([_rarity(bag, vocabulary, word)] if bag.weighting == "tf_idf" else []),
    ]


def _rarity(bag: "BagOfWords", vocabulary: "Vocabulary", word: int) -> Step:
    return INVERSE_FREQUENCIES[bag.idf].step(
        Message("text.idf", word=vocabulary.words[word]),
        texts=vocabulary.texts,
        containing=vocabulary.containing[word],
    )


def _text(bag: "BagOfWords", column: int, position: int) -> list[Block]:
    vocabulary, row = bag.vocabularies_[column], bag.training_.take([position])
    text = row[vocabulary.name].to_list()[0]
    counts = bag.count(row, vocabulary)
    amounts = bag.weigh(counts, vocabulary).amounts
    is_weighted = bag.weighting != "counts"
    rows: list[list[Value | Cell]] = []
    for entry, word in enumerate(counts.codes[:_MOST_LISTED].tolist()):
        link = {"column": column, "text": position, "word": word}
        numbers = [counts.amounts[entry], amounts[entry]][: 1 + is_weighted]
        rows.append([vocabulary.words[word], *(Cell(number, link) for number in numbers)])
    header = [Message("text.word"), Message("text.occurrences"), Message("core.weight")]
    blocks: list[Block] = [
        Text(_cut(text, _LONGEST_TEXT), "note"),
        Grid(header[: 2 + is_weighted], rows, omitted=len(amounts) - len(rows)),
    ]
    return blocks + outside_note(bag, vocabulary, text)


def outside_note(bag: "BagOfWords", vocabulary: "Vocabulary", text: str | None) -> list[Block]:
    """Names a text's words that are not in the vocabulary."""
    known = set(vocabulary.words)
    others = [word for word in dict.fromkeys(bag.splitter.split(text or "")) if word not in known]
    return [Text(Message("text.outside", words=brief(others)), "note")] if others else []


def _amount(bag: "BagOfWords", column: int, position: int, word: int) -> list[Block]:
    vocabulary = bag.vocabularies_[column]
    counts = bag.count(bag.training_.take([position]), vocabulary)
    name, count = vocabulary.words[word], counts.amounts[counts.codes == word].sum()
    blocks: list[Block] = [Text(Message("text.in_text", word=name, count=count))]
    if bag.weighting != "tf_idf":
        return blocks + _text(bag, column, position)
    rarity = _rarity(bag, vocabulary, word)
    weight = TF_IDF.step(Message("text.tf_idf", word=name), count=count, idf=rarity)
    if not bag.unit_length:
        return [*blocks, rarity, weight]
    unscaled = bag.clone(unit_length=False).weigh(counts, vocabulary).amounts
    length = LENGTH.step(Message("text.length"), weights=unscaled)
    scaled = UNIT_WEIGHT.step(Message("text.unit_weight"), weight=weight, length=length)
    return [*blocks, rarity, weight, length, scaled]


def _cut(text: str | None, most: int) -> str:
    flat = " ".join((text or "?").split())
    return flat if len(flat) <= most else f"{flat[: most - 1]}…"
