"""Labs of chapter 11. They train once, on a fixed corpus, and only encode as the reader types."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import islice

from tokenbook.core.unigram import (
    Model,
    best_split,
    byte_fallback,
    lattice,
    mark_spaces,
    train_unigram,
)
from tokenbook.core.wordpiece import UNKNOWN, encode_wordpiece
from tokenbook.data.corpora import moby_dick
from tokenbook.errors import InputError
from tokenbook.fast.encode import BYTES
from tokenbook.fast.train import learn_merges
from tokenbook.fast.wordpiece import train_wordpiece
from tokenbook.i18n import _
from tokenbook.labs.controls import Choice, Integer, Text, Toggle
from tokenbook.labs.lab import lab
from tokenbook.labs.wordpiece_unigram_lattice import cheapest_costs, lattice_view, shown_costs
from tokenbook.tokenizer import Tokenizer
from tokenbook.views.chips import chip, chips
from tokenbook.views.html import Html
from tokenbook.views.layout import note, panel, stack, table, tokens_unit

CORPUS = 30_000  # Characters from the start of the novel: a browser trains on these in a moment.
LONGEST_WORD, SHOWN = 30, 70
SIZE = Choice(_("Vocabulary size"), "1000", {"250": "250", "500": "500", "1000": "1,000"})


@cache
def opening(length: int) -> str:
    return moby_dick()[:length]


@cache
def bpe_tokenizer(size: int, length: int = CORPUS) -> Tokenizer:
    """Bytes that the corpus lacks do not count towards `size`, here or in Unigram's fallback."""
    words = Counter(f" {word}".encode() for word in opening(length).split())
    merges = islice(learn_merges(words), size - len(set(b"".join(words))))
    return Tokenizer("BPE", BYTES + [left + right for left, right in merges], None)


@cache
def wordpiece_vocabulary(size: int, length: int = CORPUS, by_gain: bool = True) -> set[str]:
    return set(train_wordpiece(Counter(opening(length).split()), size, by_gain))


@cache
def unigram_model(size: int, length: int = CORPUS) -> Model:
    return train_unigram(Counter(mark_spaces(opening(length))), size)


Cutter = Callable[[str], list[str] | list[bytes]]


@cache
def cutters(size: int, length: int = CORPUS, by_gain: bool = True) -> dict[str, Cutter]:
    """For each method, a function from a word to its tokens."""
    bpe = bpe_tokenizer(size, length)
    vocabulary, model = wordpiece_vocabulary(size, length, by_gain), unigram_model(size, length)
    # No token spans an unknown character, so a long Chinese text needs no lattice.
    alphabet = re.escape("".join(token for token in model if len(token) == 1))
    stretches = re.compile(f"[{alphabet}]+|.")

    @lru_cache(maxsize=8192)
    def by_unigram(stretch: str) -> list[str]:
        return byte_fallback(best_split(stretch, model), model)

    return {
        "BPE": lambda word: [bpe.tokens[id] for id in bpe.pipeline.encode_piece(" " + word)],
        "WordPiece": lambda word: encode_wordpiece(word, vocabulary),
        "Unigram": lambda word: [t for s in stretches.findall("▁" + word) for t in by_unigram(s)],
    }


@lab(
    _("Three methods, one vocabulary size"),
    text=Text(
        _("Your text"),
        "The harpooneer was unbelievably calm.",
        {
            _("Common words"): "and the rest of them were in the sea",
            _("Rare words"): "squitchy crucifix judiciously",
            _("Word endings"): "sailors sailed, sleeping restless seaward",
            _("Unseen characters"): "naïve whale🐋 鲸",
        },
        limit=20_000,
    ),
    size=SIZE,
    later_score=Toggle(_("Train WordPiece by the later score")),
)
def three_methods(text: str, size: str, later_score: bool) -> Html:
    words = text.split()
    panels = []
    for name, cut in cutters(int(size), by_gain=not later_score).items():
        cuts = {word: cut(word) for word in set(words)}
        tokens = [token for word in words for token in cuts[word]]
        lost = sum(cuts[word] == [UNKNOWN] for word in words)
        loss = note(_("Words lost as `[UNK]`: {n}."), n=f"{lost:,}") if lost else None
        marked = {i for i, token in enumerate(tokens[: 2 * SHOWN]) if token == UNKNOWN}
        row = chips(tokens, marked=marked, window=SHOWN)
        panels.append(panel(name, row, loss, count=len(tokens), unit=tokens_unit(len(tokens))))
    return stack(
        *panels,
        note(
            _(
                "All three cut at whitespace first, and were trained on the first {n} characters "
                "of Moby-Dick."
            ),
            n=f"{CORPUS:,}",
        ),
    )


def marked_word(word: str) -> str:
    return "".join(mark_spaces(word))


@lab(
    _("The cheapest way across a word"),
    word=Text(
        _("Your word"),
        "restless",
        {word: word for word in ["mountains", "interesting", "singing", "theatre", "naïve"]},
        rows=1,
        limit=LONGEST_WORD,
    ),
    size=SIZE,
    point=Integer(
        _("Look at point"),
        default=5,
        low=1,
        high=LONGEST_WORD + 1,
        play=True,
        top=lambda word, **_others: len(marked_word(word)),
    ),
)
def word_lattice(word: str, size: str, point: int) -> Html:
    word, model = marked_word(word), unigram_model(int(size))
    if not word:
        raise InputError(_("Type a word, and its lattice will appear here."))
    edges = lattice(word, model)
    exact, costs = cheapest_costs(edges, len(word)), shown_costs(edges, len(word))
    arrivals = [(start, -score) for start, end, score in edges if end == point]
    totals = [exact[start] + cost for start, cost in arrivals]
    winner = totals.index(min(totals))
    sums = [(costs[i], round(c, 1), round(costs[i] + round(c, 1), 1)) for i, c in arrivals]
    rows = [
        [chip(word[start:point], colour=1), *(f"{cost:.1f}" for cost in three)]
        for (start, _cost), three in zip(arrivals, sums, strict=True)
    ]
    is_close = any(three[2] <= sums[winner][2] for i, three in enumerate(sums) if i != winner)
    headers = [_("Last token"), _("Cost before it"), _("Its own cost"), _("Total")]
    best = best_split(word, model)
    unseen = note(_("A character that training never saw has no probability. We charge it 100."))
    return stack(
        panel(
            _("The best split"),
            chips(best, colours=[0] * len(best)),
            count=f"{costs[-1]:.1f}",
            unit=_("total cost"),
        ),
        lattice_view(word, model, point),
        None if model.keys() >= set(word) else unseen,
        panel(
            _("Ways to reach point {n}").format(n=point),
            table(headers, rows, marked=[winner]),
            note(_("Before rounding, no row is cheaper than the marked one."))
            if is_close
            else None,
        ),
    )
