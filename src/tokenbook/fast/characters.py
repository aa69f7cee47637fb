"""A head start for scripts such as Chinese, where most merges only put characters together.

A character merges the same way wherever it stands, unless a token can join a part of it to a
neighbour. Such *ragged* tokens are few. Away from them, merging can start from each character's own
tokens, provided that no merge which uses a character comes before those which make it.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import filterfalse

from tokenbook.core.bpe import Symbol
from tokenbook.fast.seams import HanSeams, Ragged, heads_after

CACHED_CHARACTERS = 1 << 14
# Each follows the 0xFF that parts two tokens: a character's end, then the start of the next one...
_RAGGED_START = rb"\xff([\x80-\xbf]++)([^\xff][\x80-\xbf]*)"
# ...and, reading backwards, an unfinished character, then the end of the one before.
_RAGGED_END = (
    rb"\xff([\xc0-\xf7]|[\x80-\xbf][\xe0-\xf7]|[\x80-\xbf]{2}[\xf0-\xf7])"
    rb"([\x80-\xbf]+[\xc0-\xf7]?|[^\xff])"
)


class Characters(dict[str, tuple[bytes, list[Symbol], tuple[bytes, ...]]]):
    """For a character: its bytes, its symbols, and what may follow it in a ragged token.

    `singles` holds the symbol of each byte, and `merge` gives those of a character alone.
    """

    def __init__(
        self,
        tokens: list[bytes],
        singles: Sequence[Symbol],
        merge: Callable[[bytes], list[Symbol]],
    ) -> None:
        self.tokens: list[bytes] = tokens
        self.single: Callable[[int], Symbol] = singles.__getitem__
        self.merge: Callable[[bytes], list[Symbol]] = merge

    def __missing__(self, character: str) -> tuple[bytes, list[Symbol], tuple[bytes, ...]]:
        data = character.encode()
        if len(self) >= CACHED_CHARACTERS:
            self.clear()
        self[character] = entry = data, self.merge(data), heads_after(data, self.ragged)
        return entry

    @cached_property
    def ragged(self) -> Ragged:
        return crossings_of(in_a_row(self.tokens))

    def spell(self, piece: str) -> list[Symbol]:
        """The symbols of each character alone, or its bytes if a ragged token might take some."""
        parts: list[Symbol] = []
        risky: tuple[bytes, ...] = ()
        before, last = b"", parts
        for data, symbols, heads in map(self.__getitem__, piece):
            if risky and data.startswith(risky):
                parts[-len(last) :] = map(self.single, before)
                symbols = list(map(self.single, data))
            parts += symbols
            before, last, risky = data, symbols, heads
        return parts

    @cached_property
    def seams(self) -> HanSeams:
        return HanSeams(in_a_row(self.tokens).decode(errors="replace"), self.ragged)


def in_a_row(tokens: Iterable[bytes]) -> bytes:
    """The tokens beyond ASCII, each between two 0xFF, so that one regex can search them all."""
    return b"\xff".join([b"", *filterfalse(bytes.isascii, tokens), b""])


def crossings_of(row: bytes) -> Ragged:
    """Where ragged tokens cross from one character to the next: the heads after each tail."""
    crossings = re.findall(_RAGGED_START, row)
    crossings += [(tail[::-1], head[::-1]) for head, tail in re.findall(_RAGGED_END, row[::-1])]
    heads: dict[bytes, tuple[bytes, ...]] = {}
    for tail, head in set(crossings):
        heads[tail] = (*heads.get(tail, ()), head)
    return heads
