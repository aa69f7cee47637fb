"""Unigram: of all the ways to cut a piece into entries, take the likeliest."""

from collections.abc import Sequence
from functools import cached_property, reduce
from itertools import count
from math import inf
from operator import iadd, itemgetter

from tokenbook.errors import InputError
from tokenbook.fast.memo import Memo
from tokenbook.fast.unigram import Tree
from tokenbook.i18n import _
from tokenbook.tokenizer.bpe import in_bytes
from tokenbook.tokenizer.model import Model
from tokenbook.tokenizer.patterns import Span
from tokenbook.tokenizer.settings import Settings, bad_field, field

UNKNOWN_PENALTY = 10


class Unigram(Model):
    def __init__(self, settings: Settings) -> None:
        # The rows are not kept: the garbage collector would keep visiting each one.
        self._options, rows = settings | {"vocab": None}, field(settings, "vocab", list)
        if set(map(type, rows)) != {list} or set(map(len, rows)) != {2}:
            raise bad_field("vocab")
        self.entries, self.listed = (tuple(map(itemgetter(i), rows)) for i in (0, 1))
        if set(map(type, self.entries)) != {str} or set(map(type, self.listed)) - {int, float}:
            raise bad_field("vocab")
        if not -1e300 < sum(self.listed) < 1e300:
            raise bad_field("vocab")
        self.vocabulary, self.size = dict(zip(self.entries, count())), len(rows)
        self.byte_fallback = field(settings, "byte_fallback", bool, False)
        self.unknown = field(settings, "unk_id", int, None)
        if (self.unknown or 0) >= self.size:
            raise bad_field("unk_id")
        self.ids = Memo(self._ids)

    def encode(self, piece: str) -> Sequence[int]:
        return reduce(iadd, map(self.ids.__getitem__, self._tree.best_split(piece)), [])

    def spans(self, piece: str) -> list[Span]:
        spans, start = [], 0
        for part in self._tree.best_split(piece):
            spans += [(start, start := start + len(part))] * len(self.ids[part])
        return spans

    @cached_property
    def settings(self) -> Settings:  # type: ignore[override]
        return self._options | {"vocab": [*map(list, zip(self.entries, self.listed, strict=True))]}

    def entry(self, id: int) -> str | None:
        return self.entries[id] if 0 <= id < self.size else None

    def text_of(self, id: int, covered: str) -> str:
        return covered if id == self.unknown else self.entries[id]

    @cached_property
    def _tree(self) -> Tree:
        return Tree(self.vocabulary, self._score, _as_read(min(self.listed)) - UNKNOWN_PENALTY)

    def _score(self, entry: str) -> float:
        return -inf if entry in self.reserved else _as_read(self.listed[self.vocabulary[entry]])

    def _ids(self, part: str) -> Sequence[int]:
        """A run of unknown characters makes one token, unless it can be spelled in bytes."""
        if part in self.vocabulary and part not in self.reserved:
            return (self.vocabulary[part],)
        if self.byte_fallback and all(byte in self.vocabulary for byte in in_bytes(part)):
            return [self.vocabulary[byte] for byte in in_bytes(part)]
        if self.unknown is None:
            raise InputError(_("The vocabulary lacks {entry}.").format(entry=repr(part[0])))
        return (self.unknown,)


def _as_read(score: float) -> float:
    """`tokenizers` reads a decimal by dividing, and the last bit of the result can settle a tie."""
    whole, _point, fraction = repr(score).partition(".")
    return score if "e" in whole + fraction else float(whole + fraction) / 10.0 ** len(fraction)
