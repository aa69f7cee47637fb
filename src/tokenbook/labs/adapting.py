"""The labs of chapter 15."""

from functools import lru_cache
from itertools import islice, pairwise
from typing import Any

from tokenbook.data.opened import Opened
from tokenbook.data.records import DISTINCT
from tokenbook.data.vocabularies import LABELS, load
from tokenbook.i18n import _
from tokenbook.labs.controls import (
    BYTE_LEVEL,
    OWN,
    Choice,
    File,
    Integer,
    Text,
    TokenizerFile,
    Upload,
    chosen_tokenizer,
)
from tokenbook.labs.lab import Export, lab
from tokenbook.labs.your_own_tokenizer import MOST_BYTES, PRESETS, english, read_corpus
from tokenbook.tokenizer import Tokenizer
from tokenbook.tokenizer.training import extend
from tokenbook.views.chips import chips
from tokenbook.views.html import Html
from tokenbook.views.layout import bars, columns, note, panel, stack, stat, stats, tokens_unit

ANY = {record.name: record.label for record in DISTINCT}
EXTENDABLE = {record.name: record.label for record in BYTE_LEVEL}
SAMPLES = {"pol": _("Polish"), "lao": _("Lao"), "cmn_hans": _("Chinese"), "eng": _("English")}
PARTS, SHOWN = 5, 24


def by_id(tokenizer: Tokenizer) -> list[bytes]:
    """Each token once, though SentencePiece lists some both as a byte and as a character."""
    return sorted(tokenizer.ranks, key=tokenizer.ranks.__getitem__)


def in_order(ids: list[int]) -> str:
    """How often an id is followed by a greater one."""
    rises = [a < b for a, b in pairwise(ids)]
    return f"{sum(rises) / len(rises):.0%}" if rises else "–"


def kept_by_part(first: Tokenizer, second: Tokenizer) -> Html:
    """For each stretch of the first's ids, the share of its tokens that the second has."""
    tokens, rows = by_id(first), []
    for start, end in pairwise(len(tokens) * part // PARTS for part in range(PARTS + 1)):
        part = tokens[start:end]
        label = f"{first.ranks[part[0]]:,}–{first.ranks[part[-1]]:,}"
        rows.append((label, sum(map(second.ranks.__contains__, part)) / len(part)))
    return bars(rows, form="{:.0%}", top=1)


def only_in(name: str, one: Tokenizer, other: Tokenizer, shared: int) -> Html:
    earliest = list(islice((token for token in by_id(one) if token not in other.ranks), SHOWN))
    count = len(one.ranks) - shared
    row = chips(earliest, [one.ranks[token] for token in earliest], total=count)
    return panel(_("Only in {name}").format(name=name), row, count=count, unit=tokens_unit(count))


@lab(
    _("Are they related?"),
    first=Choice(_("First vocabulary"), "cl100k_base", ANY),
    tokenizer=Choice(_("Second vocabulary"), "qwen", ANY | {OWN: _("Your own")}),
    own=TokenizerFile(_("Open a tokenizer")),
)
def relatives(first: str, tokenizer: str, own: Opened | None) -> Html:
    one, two = load(first), chosen_tokenizer(tokenizer, own)
    names = {"first": LABELS[first], "second": LABELS.get(tokenizer, two.name)}
    ids = [one.ranks[token] for token in by_id(two) if token in one.ranks]
    kept = _("The share of {first}'s tokens that {second} has, by id").format(**names)
    spelling = _("Tokens match by their bytes, with ▁ as a space. A ## counts as part of a token.")
    return stack(
        stats(
            stat(len(ids), _("shared")),
            stat(in_order(ids), _("of neighbours in the same order")),
            stat(sum(two.ranks[one.tokens[id]] == id for id in ids), _("with the same id")),
        ),
        panel(kept, kept_by_part(one, two)),
        columns(
            only_in(names["first"], one, two, len(ids)),
            only_in(names["second"], two, one, len(ids)),
        ),
        None if one.byte_level and two.byte_level else note(spelling),
    )


@lru_cache(maxsize=2)
def extended(tokenizer: str, seen: str, merges: int) -> Tokenizer:
    return extend(load(tokenizer), seen, merges)


def chosen(tokenizer: str, sample: str, text: str, file: Upload | None, merges: int) -> Tokenizer:
    return extended(tokenizer, read_corpus(sample, text, file).seen, merges)


def as_our_file(**values: Any) -> str:
    from tokenbook.data.saved import to_text

    return to_text(chosen(**values))


def as_tokenizer_json(**values: Any) -> str:
    from tokenbook.data.export import tokenizer_json

    return tokenizer_json(chosen(**values))


def old_and_new(title: str, ids: list[int], tokenizer: Tokenizer, first_new: int) -> Html:
    start = ids[: 3 * SHOWN]  # A character may run on past the window.
    colours = [n if id >= first_new else None for n, id in enumerate(start)]
    pieces = list(map(tokenizer.token_bytes, start))
    row = chips(pieces, start, colours=colours, total=len(ids), window=SHOWN)
    return panel(title, row, count=len(ids), unit=tokens_unit(len(ids)))


@lab(
    _("Extend a vocabulary"),
    exports={
        "saved": Export(_("Download for tb.load"), as_our_file, "extended.json"),
        "hugging_face": Export(_("Download tokenizer.json"), as_tokenizer_json, "tokenizer.json"),
    },
    tokenizer=Choice(_("Tokenizer"), "gpt2", EXTENDABLE),
    sample=Choice(_("A sample corpus"), "pol", SAMPLES),
    text=Text(_("Or paste your own"), "", PRESETS, limit=2_000_000),
    file=File(_("Or open a file")),
    merges=Integer(_("New merges"), default=200, low=0, high=2000, step=50),
)
def more_merges(tokenizer: str, sample: str, text: str, file: Upload | None, merges: int) -> Html:
    corpus = read_corpus(sample, text, file)
    old, new = load(tokenizer), extended(tokenizer, corpus.seen, merges)
    rows = new.n_vocab - old.n_vocab
    before, after = old.encode(corpus.held_out), new.encode(corpus.held_out)
    texts = {
        _("The training text"): corpus.seen,
        _("The held-out text"): corpus.held_out,
        _("The end of Moby-Dick"): english()[1],
    }
    saved = [(name, 1 - len(new.encode(t)) / len(old.encode(t))) for name, t in texts.items()]
    ran_out = _("Training stopped early, since no pair was left that is used twice.")
    too_long = _("This is a long text, so only its first {size} bytes are used.")
    return stack(
        stats(
            stat(f"{saved[1][1]:.0%}", _("fewer tokens, held out")),
            stat(rows, _("added to the vocabulary")),
            stat(len({id for id in after if id >= old.n_vocab}), _("of them used, held out")),
        ),
        panel(_("Tokens saved"), bars(saved, marked=[1], form="{:.0%}", top=1)),
        old_and_new(_("The held-out text, before"), before, old, old.n_vocab),
        old_and_new(_("After, with new tokens in colour"), after, new, old.n_vocab),
        note(
            _("Trained on {seen} characters of {source}, and scored on the next {held_out}."),
            seen=f"{len(corpus.seen):,}",
            source=file.name if file else _("your text") if text else _("the sample"),
            held_out=f"{len(corpus.held_out):,}",
        ),
        note(ran_out) if rows < merges else None,
        note(too_long, size=f"{MOST_BYTES:,}") if corpus.shortened else None,
    )
