"""BPE as a tokenizer.json gives it: a list of merges, and a vocabulary with ids in any order."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import count, filterfalse, repeat
from typing import Any

from tokenbook.fast.encode import SHORT
from tokenbook.fast.memo import Table
from tokenbook.fast.merge import Merger, merge_in_windows
from tokenbook.fast.seams import word_pattern
from tokenbook.tokenizer.model import Model
from tokenbook.tokenizer.patterns import Span
from tokenbook.tokenizer.ranks import spans_in_bytes
from tokenbook.tokenizer.settings import Settings, bad_field, field

AT_ONCE = 1000  # Merges to check. Copies of so few stay in the processor's cache.
BYTE_ENTRIES = [f"<0x{byte:02X}>" for byte in range(256)]


class BPE(Model):
    def __init__(self, settings: Settings) -> None:
        self._read_vocabulary(settings)
        self.prefix = field(settings, "continuing_subword_prefix", str, "")
        self.suffix = field(settings, "end_of_word_suffix", str, "")
        self.byte_fallback = field(settings, "byte_fallback", bool, False)
        self.fuse_unknown = field(settings, "fuse_unk", bool, False)
        self.ignore_merges = field(settings, "ignore_merges", bool, False)
        self.unknown_entry = field(settings, "unk_token", str, None)
        self.unknown = self.vocabulary.get(self.unknown_entry)
        self._read_merges(field(settings, "merges", list))

    def encode(self, piece: str) -> Sequence[int]:
        return (self.vocabulary[piece],) if self.takes_whole(piece) else self.merge(piece)

    def takes_whole(self, piece: str) -> bool:
        return self.ignore_merges and piece in self.vocabulary and piece not in self.reserved

    def merge(self, piece: str) -> Sequence[int]:
        merger = self.merger
        if not self.letters.issuperset(piece):
            symbols = [symbol for symbol, _size in self._spell(piece)]
            parts = (merger.merge_with_heap if symbols[SHORT:] else merger.merge_parts)(symbols)
        elif len(piece) <= SHORT:
            parts = merger.merge_parts([*piece])
        else:
            parts = merge_in_windows(piece, lambda text: merger.merge_with_heap([*text]))
        return (*map(self.vocabulary.__getitem__, parts),)

    def spans(self, piece: str) -> list[Span]:
        if self.takes_whole(piece):
            return [(0, len(piece))]
        symbols, sizes = self._spell(piece), []
        for id in self.encode(piece):
            spelled, size = next(symbols)
            while spelled != self._entries[id]:
                symbol, more = next(symbols)
                spelled, size = spelled + symbol[len(self.prefix) :], size + more
            sizes.append(size)
        return spans_in_bytes(piece, sizes)

    @cached_property
    def pairs(self) -> list[tuple[str, str]]:
        return [merge.partition(self.gap)[::2] for merge in self.merges]

    @cached_property
    def letters(self) -> set[str]:
        """The characters whose symbol is just the character, wherever they stand."""
        if self.prefix or self.suffix:
            return set()
        return {entry for entry in self.vocabulary if len(entry) == 1}

    @cached_property
    def words(self) -> re.Pattern[str] | None:
        """Cuts a piece into parts that can be merged apart, and so remembered."""
        vocabulary = self.vocabulary
        if "▁" not in vocabulary or not self.letters or self.ignore_merges or self.stand_ins_merge:
            return None
        if self.byte_fallback and all(map(vocabulary.__contains__, BYTE_ENTRIES)):
            return word_pattern(self.merges, self.gap, None)
        # With no unknown token, a character is dropped, and that joins two words.
        return None if self.unknown is None else word_pattern(self.merges, self.gap, self.letters)

    def _spell(self, piece: str) -> Iterator[tuple[str, int]]:
        """The symbols before any merge, each with the number of bytes that it stands for."""
        lost = 0  # Bytes of unknown characters, still to be reported.
        for i, character in enumerate(piece):
            symbol = self.prefix * (i > 0) + character + self.suffix * (i == len(piece) - 1)
            size = len(character.encode())
            if symbol in self.vocabulary:
                if lost:
                    yield self.unknown_entry, lost
                yield symbol, size
                lost = 0
            elif self.byte_fallback and self.vocabulary.keys() >= {*(spelled := in_bytes(symbol))}:
                yield from zip(spelled, repeat(1))
            elif self.unknown_entry is not None:  # With none, the character is dropped.
                self._id_of(self.unknown_entry)
                if lost and not self.fuse_unknown:
                    yield self.unknown_entry, lost
                    lost = 0
                lost += size
        if lost:
            yield self.unknown_entry, lost

    def _read_merges(self, merges: list[Any]) -> None:
        """There may be half a million, so no step loops over them in Python."""
        # A merge is looked up as its two halves with a gap between, which is how old files list it.
        self.gap = gap = " " if " " not in "".join(self.vocabulary) else "\udffe"
        try:
            if merges and type(merges[0]) is list and set(map(type, merges)) == {list}:
                merges = list(map(gap.join, merges))
            elif gap != " ":
                merges = list(map(str.replace, merges, repeat(" "), repeat(gap)))
            self.stand_ins_merge = False
            for start in range(0, len(merges), AT_ONCE):
                self._check(merges[start : start + AT_ONCE])
        except TypeError:
            raise bad_field("merges") from None
        self.merges: list[str] = merges
        if gap == " ":  # The older form of the same list takes a third of the memory.
            self.settings = self.settings | {"merges": merges}
        # Once a dict has had a key that is not text, it stores each hash, and fills twice as fast.
        ranks: dict[Any, int] = {None: 0}
        ranks.update(zip(merges, count()))
        del ranks[None]
        self.merger = Merger(Table(self._made_by), ranks, gap)

    def _check(self, merges: Sequence[str]) -> None:
        row, seam = "\udfff".join(merges), self.gap + self.prefix
        made = row.replace(seam, "")
        if self.gap in made or len(row) - len(made) != len(seam) * len(merges):
            raise bad_field("merges")
        for lacking in filterfalse(self.vocabulary.__contains__, made.split("\udfff")):
            self._id_of(lacking)
        self.stand_ins_merge |= "<0x" in row or (self.unknown_entry or "<0x") in row

    def _made_by(self, rank: int) -> str:
        return self.merges[rank].replace(self.gap + self.prefix, "")


def in_bytes(text: str) -> list[str]:
    return [f"<0x{byte:02X}>" for byte in text.encode()]
