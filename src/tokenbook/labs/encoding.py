"""Labs of chapter 3."""

from bisect import bisect
from functools import lru_cache
from itertools import accumulate, islice

from tokenbook.core.bpe import Word, by_characters, character_words, learn_merges
from tokenbook.core.encode import fewest_tokens, longest_match, replay
from tokenbook.core.split import split
from tokenbook.data.records import FIRST_FOUR
from tokenbook.data.vocabularies import load
from tokenbook.errors import InputError
from tokenbook.i18n import _
from tokenbook.labs.bpe_training import TOY, pair_view, symbol_colours
from tokenbook.labs.controls import Integer, Text, Toggle, tokenizer_choice
from tokenbook.labs.lab import lab
from tokenbook.tokenizer import Tokenizer
from tokenbook.tokenizer.ranks import Ranks
from tokenbook.views.chips import chips
from tokenbook.views.html import Html, tag
from tokenbook.views.layout import note, panel, stack, table, tokens_unit
from tokenbook.views.trees import forest_view

RULES, TREES_SHOWN, CHIPS_SHOWN, BYTES_SHOWN = 10, 8, 60, 600
UNKNOWN = "<unk>"


def quiet(text: str) -> Html:
    return tag("span", text, class_="tb-label")


@lab(
    _("Replay the merges"),
    text=Text(
        _("Your word"),
        "lowest",
        {word: word for word in ("lowest", "newest", "newer", "stew", "lowly")},
        rows=1,
        limit=10_000,
    ),
    swap=Toggle(_("Swap merges 4 and 5")),
    tried=Integer(_("Merges tried"), 0, low=0, high=RULES, play=True),
)
def replay_steps(text: str, swap: bool, tried: int) -> Html:
    corpus = character_words(TOY.split())
    alphabet = set[str]().union(*corpus)
    merges = [merge.pair for merge in islice(learn_merges(corpus), RULES)]
    learned = [left + right for left, right in merges]
    order = list(range(RULES))
    if swap:
        order[3], order[4] = order[4], order[3]

    symbols = [symbol for word in text.split() for symbol in by_characters(word)]
    if not symbols:
        raise InputError(_("Type a word, and the merges will be tried on it."))
    word = tuple(symbol if symbol in alphabet else UNKNOWN for symbol in symbols)
    outcomes = []
    for step in replay(word, [merges[i] for i in order[:tried]]):
        word = step.word
        outcomes.append(tag("strong", _("applied")) if step.applied else quiet(_("skipped")))
    outcomes += [quiet(_("waiting"))] * (RULES - tried)

    start = word[:CHIPS_SHOWN]
    newest = [i for i, symbol in enumerate(start) if tried and symbol == learned[order[tried - 1]]]
    row = chips(start, colours=symbol_colours(start, learned), marked=newest, total=len(word))
    rules = [
        (i + 1, pair_view(merges[i], learned), o) for i, o in zip(order, outcomes, strict=True)
    ]
    lost = _("A character that the corpus never had becomes `<unk>`, and is lost.")
    return stack(
        panel(_("The word so far"), row, count=len(word), unit=tokens_unit(len(word))),
        note(lost) if UNKNOWN in word else None,
        table([_("Merge"), _("Pair"), _("Outcome")], rules, marked=[tried - 1]),
    )


@lab(
    _("How each token was put together"),
    text=Text(
        _("Your text"),
        _("The harpooneer"),
        {
            _("A rare word"): "The harpooneer",
            _("A long token"): "was unbelievably",
            _("Chinese"): "量子计算机",
            _("A ruled line"): "-" * 16,
        },
        rows=1,
    ),
    tokenizer=tokenizer_choice(),
)
def merge_trees(text: str, tokenizer: str) -> Html:
    real = load(tokenizer)
    tokens = real.tokenize(text)
    if not tokens:
        raise InputError(_("Type some text, and its tokens will appear here."))
    forest = forest_view(tokens[:TREES_SHOWN], real)
    hidden = len(tokens) - TREES_SHOWN
    return stack(
        panel(
            _("Tokens, above their parts"), forest, count=len(tokens), unit=tokens_unit(len(tokens))
        ),
        note(_("… and {n} more"), n=f"{hidden:,}") if hidden > 0 else None,
        note(_("The numbers are ranks. Read upwards from the grey bytes, lowest rank first.")),
    )


@lru_cache(maxsize=8192)
def cuts_of(piece: str, tokenizer: str) -> tuple[Word[bytes], ...]:
    """One word cut by merge order, by longest match, and into the fewest tokens."""
    real, data = load(tokenizer), piece.encode()
    if data in real.ranks:
        return ((data,),) * 3
    merged = tuple(map(real.tokens.__getitem__, real.pipeline.encode_piece(piece)))
    longest: Word[bytes] = ()
    fewest: Word[bytes] = ()
    for part in apart(piece, real):
        greedy, best = other_cuts(part, tokenizer)
        longest, fewest = longest + greedy, fewest + best
    # Several cuts may be equally short. If BPE's is one of them, that is the one to show.
    return merged, longest, min(merged, fewest, key=len)


@lru_cache(maxsize=8192)
def other_cuts(part: str, tokenizer: str) -> tuple[Word[bytes], Word[bytes]]:
    data, ranks = part.encode(), load(tokenizer).ranks
    longest = longest_match(data, ranks)
    return longest, longest if len(longest) == 1 else fewest_tokens(data, ranks)


def apart(piece: str, real: Tokenizer) -> list[str]:
    """A Chinese clause in parts that no token crosses, which are far quicker to search."""
    model = real.pipeline.model
    if piece[-1] >= "一" and isinstance(model, Ranks) and model.encoder.characters is not None:
        return model.encoder.characters.seams.words(piece)
    return [piece]


@lab(
    _("One vocabulary, three ways to cut"),
    text=Text(
        _("Your text"),
        "The harpooneer was unbelievably calm.",
        {
            _("Harpooneer"): "The harpooneer was unbelievably calm.",
            _("Greed fails"): "a clumsy shudder of blubber",
            _("Greed wins"): "a whaleman at the porthole",
            _("Common words"): "It was the best of times.",
        },
        limit=10_000,
    ),
    tokenizer=tokenizer_choice(among=FIRST_FOUR),
)
def three_rules(text: str, tokenizer: str) -> Html:
    real = load(tokenizer)
    words = [cuts_of(piece, tokenizer) for piece in split(real.normalize(text), real.pattern)]

    def cut(rule: int, title: str) -> Html:
        count = sum(len(cuts[rule]) for cuts in words)
        tokens: list[bytes] = []
        colours: list[int | None] = []
        for cuts in words[:CHIPS_SHOWN]:
            start = cuts[rule][: 2 * CHIPS_SHOWN]  # Enough to finish the last character drawn.
            tokens += start
            colours += [rule if len(set(cuts)) > 1 else None] * len(start)
        fitting = bisect(list(accumulate(map(len, tokens))), BYTES_SHOWN)
        row = chips(tokens, colours=colours, total=count, window=min(fitting, CHIPS_SHOWN))
        return panel(title, row, count=count, unit=tokens_unit(count))

    return stack(
        cut(0, _("Merge order: what the model gets")),
        cut(1, _("Longest match")),
        cut(2, _("Fewest tokens")),
        note(_("Words are grey where all three rules agree.")),
    )
