"""Train a byte-level BPE tokenizer, or teach one more merges."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import chain, islice
from typing import SupportsFloat

from tokenbook.core.bytemap import to_visible
from tokenbook.core.split import PATTERNS
from tokenbook.errors import InputError
from tokenbook.fast.encode import BYTES
from tokenbook.fast.progress import with_progress
from tokenbook.fast.split import BLOCK, mend_surrogates, split_blocks
from tokenbook.fast.train import Cut, learn_merges
from tokenbook.i18n import _
from tokenbook.tokenizer.bpe import BPE
from tokenbook.tokenizer.interface import Tokenizer, check_text
from tokenbook.tokenizer.model import MOST_IDS, Model
from tokenbook.tokenizer.patterns import Pattern
from tokenbook.tokenizer.pipeline import Pipeline
from tokenbook.tokenizer.ranks import Ranks

Documents = str | Iterable[str]
Merges = list[tuple[bytes, bytes]]


def train(
    text: Documents,
    merges: int = 1000,
    pattern: str | None = "gpt2",
    ties: str = "first",
    min_count: int = 2,
    special: Iterable[str] = (),
) -> Tokenizer:
    """Learn up to `merges` merges, stopping early when no pair is used `min_count` times.

    `text` is one text or many. A tie goes to the pair met "first" in it, or to the "greatest" pair
    of bytes. The `special` tokens take the last ids, and nothing is learned from them.
    """
    merges = _check_options(merges, ties)
    special = list(dict.fromkeys([special] if isinstance(special, str) else special))
    untrained = Tokenizer("trained", BYTES, pattern, _numbered(special, len(BYTES)))
    words: Counter[str] = Counter()
    for section in _sections(untrained, text) if special else _documents(text):
        for pieces in _cut_whole(section, pattern):
            words.update(pieces)
    # The learner lets go of the words as soon as it can, so nothing here may keep them.
    steps = learn_merges({piece.encode(): n for piece, n in words.items()}, ties, min_count)
    del words
    learned = _take(steps, merges)
    tokens = BYTES + [left + right for left, right in learned]
    tokenizer = Tokenizer("trained", tokens, pattern, _numbered(special, len(tokens)), learned=True)
    tokenizer.merges = learned
    return tokenizer


def extend(
    tokenizer: Tokenizer,
    text: Documents,
    merges: int = 1000,
    ties: str = "first",
    min_count: int = 2,
) -> Tokenizer:
    """A new tokenizer with up to `merges` more merges. Their ids come after all the old ones."""
    merges = _check_options(merges, ties)
    if not isinstance(tokenizer, Tokenizer):
        raise TypeError(f"Expected a tokenizer, from tb.load, not {type(tokenizer).__name__}.")
    pipeline, model = tokenizer.pipeline, tokenizer.pipeline.model
    plain = isinstance(model, BPE) and tokenizer.byte_level and not (model.prefix or model.suffix)
    if not (plain or isinstance(model, Ranks)):
        message = _("Only plain byte-level BPE can be extended, and {name} is not that.")
        raise InputError(message.format(name=tokenizer.name))
    if tokenizer.n_vocab > MOST_IDS:
        raise InputError(_("This tokenizer's ids are too large to add to."))
    words, cut = _old_words(tokenizer, text)
    learned = _take(learn_merges(words, ties, min_count, cut), merges)
    larger = Pipeline(_with_merges(tokenizer, learned), pipeline.added, pipeline.settings)
    return Tokenizer.from_pipeline(f"{tokenizer.name}-extended", larger, dict(tokenizer.config))


def _old_words(tokenizer: Tokenizer, text: Documents) -> tuple[Mapping[bytes, int], Cut]:
    """The uses of each piece of the text, and how the tokenizer cuts it now."""
    pieces: Counter[str] = Counter()
    for section in _sections(tokenizer, text):
        parts: Iterable[str] = [section]
        for step in tokenizer.pipeline.pretokenizers:
            parts = chain.from_iterable(map(step, parts))
        pieces.update(parts)
    words: Counter[bytes] = Counter()
    cuts, token_bytes = {}, cache(tokenizer.token_bytes)
    for piece, uses in pieces.items():
        ids = tokenizer.pipeline.encode_piece(piece) if piece else ()
        if len(ids) > 1 and tokenizer.unknown not in ids:
            tokens = list(map(token_bytes, ids))
            cuts[word := b"".join(tokens)] = tokens
            words[word] += uses
    return words, cuts.__getitem__


def _with_merges(tokenizer: Tokenizer, merges: Merges) -> Model:
    model, first = tokenizer.pipeline.model, tokenizer.n_vocab
    if isinstance(model, Ranks):
        # Some tables list a token that their own merges never make. It keeps its id.
        new = [a + b for a, b in merges if a + b not in model.ranks]
        gap = [b""] * (first - model.size) * bool(new)
        return Ranks(model.tokens + gap + new, learned=model.encoder.characters is not None)
    assert isinstance(model, BPE)
    pairs = [[to_visible(a), to_visible(b)] for a, b in merges]
    # Added tokens are listed too, or `tokenizers` would number them after the new ones.
    vocabulary = model.vocabulary | tokenizer.special | tokenizer.added
    vocabulary |= _numbered([a + b for a, b in pairs if a + b not in vocabulary], first)
    return BPE(model.settings | {"vocab": vocabulary, "merges": [*map(list, model.pairs), *pairs]})


def _documents(text: Documents) -> Iterator[str]:
    if isinstance(text, str | bytes) or not isinstance(text, Iterable):
        return iter([check_text(text)])
    return map(check_text, with_progress(text, None, "documents"))


def _sections(tokenizer: Tokenizer, text: Documents) -> Iterator[str]:
    """The text between special and added tokens."""
    special = frozenset(tokenizer.special)
    for document in _documents(text):
        yield from (s for s in tokenizer.pipeline.sections(document, special) if isinstance(s, str))


def _cut_whole(text: str, pattern: str | None) -> Iterable[list[str]]:
    """The pieces, in batches. A pattern must match all of the text, or tiktoken would lose some."""
    if pattern is None or pattern in PATTERNS:
        blocks = split_blocks(text, pattern)
        return (
            with_progress(blocks, len(text) // BLOCK + 1, "blocks") if len(text) > BLOCK else blocks
        )
    compiled = Pattern(pattern).compiled_for(text := mend_surrogates(text))
    pieces = list(filter(None, compiled.findall(text)))
    if sum(map(len, pieces)) < len(text):
        message = _("The pattern drops text: it does not match {text}. Add a branch for that.")
        raise InputError(message.format(text=repr(next(filter(None, compiled.split(text)))[:20])))
    return [pieces]


def _take(steps: Iterator[tuple[bytes, bytes]], merges: int) -> Merges:
    return list(with_progress(islice(steps, merges), merges, "merges"))


def _numbered(tokens: list[str], first: int) -> dict[str, int]:
    return {token: id for id, token in enumerate(dict.fromkeys(tokens), first)}


def _check_options(merges: object, ties: str) -> int:
    """Return the number of merges: 1e3 is a float, and plainly means 1,000."""
    if ties not in ("first", "greatest"):
        raise InputError(_('ties must be "first" or "greatest", not {ties}.').format(ties=ties))
    if not isinstance(merges, SupportsFloat) or not float(merges).is_integer():
        message = _("The number of merges must be a whole number, not {value}.")
        raise InputError(message.format(value=repr(merges)))
    if float(merges) < 0:
        raise InputError(_("The number of merges cannot be negative."))
    return int(min(float(merges), 2**31 - 1))
