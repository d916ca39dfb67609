"""The working of multinomial Bayes: the most telling words, and each word's part in a verdict."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from engine.algorithms.bayes.row_working import LARGEST_LOGARITHM, MOST_CLASSES
from engine.algorithms.bayes.steps import posterior_step, softmax_step
from engine.algorithms.bayes.table_working import Row, as_written
from engine.algorithms.text.working import outside_note
from engine.core.arrays import Floats, Integers, from_largest, largest
from engine.core.blocks import Block, Cell, Grid, Section, SideBySide, Text
from engine.core.controls import Choice, Controls, Entry
from engine.core.focus import Focus
from engine.core.formula import Step
from engine.core.messages import Message
from engine.core.pictures import Axis, Chart, Mark
from engine.core.table import Table, brief
from engine.core.values import Datum, Value
from engine.formulas.probability import (
    LIKELIHOOD_RATIO,
    WORD_PROBABILITY,
    WORDS_JOINT,
    WORDS_LOG_JOINT,
)

if TYPE_CHECKING:
    from engine.algorithms.bayes.multinomial_bayes import MultinomialBayes

_MOST_CHARTS = 4
_MOST_BARS = 10
_MOST_LISTED = 40
_LONGEST_PRODUCT = 6


def working(model: "MultinomialBayes", focus: Focus) -> list[Block]:
    classes = len(model.priors_)
    if "word" in focus:
        word = focus.index("word", len(model.words_))
        return _word(model, word, focus.index("class", classes))
    if "class" in focus:
        return [model.prior_step(focus.index("class", classes))]

    codes = np.flatnonzero(model.class_counts_).tolist()
    blocks: list[Block] = []
    if len(codes) > _MOST_CHARTS:
        options = [(code, model.target_.labels[code]) for code in codes]
        codes = [focus.choice("shown", codes)]
        blocks.append(Controls([Choice("shown", Message("core.class"), codes[0], options)]))
    telling = {code: _telling(model, code) for code in codes}
    blocks.append(SideBySide([[_telling_chart(model, code, telling[code])] for code in codes]))
    typed = focus.text("find")
    blocks.append(Controls([Entry("find", Message("multinomial_bayes.find"), typed)]))
    words = list(dict.fromkeys(word for ratios in telling.values() for word in ratios))
    if sought := typed.strip().casefold():
        present = np.flatnonzero(model.present_).tolist()
        words = [word for word in present if sought in model.words_[word].casefold()]
        words.sort(key=lambda word: len(model.words_[word]))
    columns = sorted({*codes, *largest(model.class_counts_, MOST_CLASSES)})
    grid = _grid(model, words, [code for code in columns if model.priors_[code]])
    blocks.append(grid if sought else replace(grid, caption=Message("multinomial_bayes.best")))
    if sought and not words:
        blocks.append(Text(Message("multinomial_bayes.unknown", word=typed.strip()), "note"))
    if model.left_out_:
        blocks.append(
            Text(Message("multinomial_bayes.left_out", names=brief(model.left_out_)), "note")
        )
    return blocks


def word_step(
    word: str, label: Value, count: float, total: float, words: int, alpha: float
) -> Step:
    """P(word | class), where `count` of the class's `total` words are this one."""
    return WORD_PROBABILITY.step(
        Message("multinomial_bayes.probability", word=word, label=label),
        id=f"word:{word}:{label}",
        count=count,
        total=total,
        words=words,
        alpha=Datum(alpha),
    )


def _step(model: "MultinomialBayes", word: int, label: Value, counts: Floats) -> Step:
    size = int(model.present_.sum())
    return word_step(model.words_[word], label, counts[word], counts.sum(), size, model.alpha)


def _within(model: "MultinomialBayes", word: int, code: int) -> Step:
    return _step(model, word, model.target_.labels[code], model.counts_[code])


def _elsewhere(model: "MultinomialBayes", code: int) -> Floats:
    """The counts of all the other classes together."""
    counts: Floats = model.counts_.sum(axis=0) - model.counts_[code]
    return counts


def _telling(model: "MultinomialBayes", code: int) -> dict[int, float]:
    """The words that are likeliest in a class compared with elsewhere, and by what ratio."""
    inside, outside = model.word_probabilities(
        np.array([model.counts_[code], _elsewhere(model, code)])
    )
    ratios = LIKELIHOOD_RATIO(inside=inside, outside=outside)
    words = np.flatnonzero((model.counts_[code] > 0) & (ratios > 1))
    best = words[from_largest(ratios[words], _MOST_BARS)]
    return dict(zip(best.tolist(), ratios[best].tolist(), strict=True))


def _telling_chart(model: "MultinomialBayes", code: int, ratios: dict[int, float]) -> Chart:
    bars = Mark(
        "rect",
        x=np.zeros(len(ratios)),
        x2=list(ratios.values()),
        y=[model.words_[word] for word in ratios],
        series=code,
        links=[{"word": word, "class": code} for word in ratios],
    )
    title = Message("multinomial_bayes.telling", label=model.target_.labels[code])
    return Chart(title, Axis(Message("multinomial_bayes.times")), Axis(), [bars], shape="small")


def _word(model: "MultinomialBayes", word: int, code: int) -> list[Block]:
    name, label = model.words_[word], model.target_.labels[code]
    if not model.present_[word]:
        return [Text(Message("multinomial_bayes.unknown", word=name))]
    counts, others = model.counts_[code], Message("multinomial_bayes.others")
    inside, outside = (
        _within(model, word, code),
        _step(model, word, others, _elsewhere(model, code)),
    )
    found = Message(
        "multinomial_bayes.counted", word=name, label=label, count=counts[word], total=counts.sum()
    )
    title = Message("multinomial_bayes.ratio", label=label)
    ratio = LIKELIHOOD_RATIO.step(title, inside=inside, outside=outside)
    return [Text(found), inside, outside, ratio]


def _grid(
    model: "MultinomialBayes", words: list[int], codes: list[int], amounts: Floats | None = None
) -> Grid:
    """Each word's probability in each class, and with `amounts` how often one text holds it."""
    rows: list[Row] = [
        [
            model.words_[word],
            *([] if amounts is None else [amounts[at]]),
            *(Cell(as_written(_within(model, word, c)), {"word": word, "class": c}) for c in codes),
        ]
        for at, word in enumerate(words[:_MOST_LISTED])
    ]
    priors = (Cell(as_written(model.prior_step(code)), {"class": code}) for code in codes)
    extra: list[Value] = [] if amounts is None else [Message("multinomial_bayes.amount")]
    return Grid(
        [Message("text.word"), *extra, *(model.target_.labels[code] for code in codes)],
        [[Cell(Message("bayes.prior"), strong=True), *[""] * len(extra), *priors], *rows],
        Message("multinomial_bayes.table"),
        omitted=len(words) - len(rows),
    )


def row_working(
    model: "MultinomialBayes", row: Table, words: Integers, amounts: Floats
) -> list[Block]:
    possible = np.flatnonzero(model.priors_)
    parts = model.log_probabilities_[:, words] * amounts
    scores = parts.sum(axis=1)
    scores[possible] += np.log(model.priors_[possible])
    ranked = possible[from_largest(scores[possible])].tolist()
    codes, rivals = sorted(ranked[:MOST_CLASSES]), (ranked * 2)[:2]
    leaning = parts[rivals[0]] - parts[rivals[1]]
    order = from_largest(np.abs(leaning))
    words, amounts = words[order], amounts[order]

    blocks: list[Block] = [Text(Message("multinomial_bayes.no_known_word"), "note")]
    if len(words):
        grid = _grid(model, words.tolist(), codes, amounts)
        folded = Section(Message("multinomial_bayes.each_word"), lambda: [grid])
        chart = _parts_chart(
            model, words[:_MOST_BARS].tolist(), leaning[order[:_MOST_BARS]], rivals
        )
        blocks = [chart, grid if len(words) <= _MOST_BARS else folded]
    if model.bag_ is not None:
        for vocabulary in model.bag_.vocabularies_:
            blocks += outside_note(model.bag_, vocabulary, row[vocabulary.name].to_list()[0])

    labels = model.target_.labels
    as_product = len(words) <= _LONGEST_PRODUCT and scores[codes].min() > -LARGEST_LOGARITHM
    formula = WORDS_JOINT if as_product else WORDS_LOG_JOINT
    steps = {
        code: formula.step(
            Message(f"bayes.{formula.name}", label=labels[code]),
            id=f"{formula.name}:{labels[code]}",
            factors=[
                *(_within(model, word, code) for word in words[:_MOST_LISTED]),
                *np.exp(model.log_probabilities_[code, words[_MOST_LISTED:]]),
            ],
            amounts=amounts,
            prior=model.prior_step(code),
        )
        for code in codes
    }
    if not as_product:
        blocks.append(Text(Message("bayes.logarithms")))
    others = np.exp(scores) if as_product else scores
    everyone = [steps.get(code, others[code]) for code in possible.tolist()]
    verdict = posterior_step if as_product else softmax_step
    return [*blocks, *steps.values(), *(verdict(labels[c], steps[c], everyone) for c in codes)]


def _parts_chart(
    model: "MultinomialBayes", words: list[int], leaning: Floats, rivals: list[int]
) -> Chart:
    """How far each word moves the score of the winner against the runner-up."""
    favoured = np.where(leaning >= 0, *rivals).tolist()
    bars = Mark(
        "rect",
        x=np.zeros(len(words)),
        x2=leaning,
        y=[model.words_[word] for word in words],
        series=favoured,
        links=[{"word": word, "class": code} for word, code in zip(words, favoured, strict=True)],
    )
    winner, rival = (model.target_.labels[code] for code in rivals)
    across = Axis(Message("multinomial_bayes.leaning", winner=winner, rival=rival))
    title = Message("multinomial_bayes.parts")
    return Chart(title, across, Axis(), [bars], model.target_.labels, shape="small")
