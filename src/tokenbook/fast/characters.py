"""A head start for scripts such as Chinese, where most merges only put characters together.

A character merges the same way wherever it stands, unless a token can join a part of it to a
neighbour. Such ragged tokens are few. Away from them, merging can start from each character's own
tokens, provided that no merge which uses a character comes before those which make it.
"""

from collections.abc import Callable
from functools import cached_property

from tokenbook.fast.ragged import Ragged, in_a_row
from tokenbook.fast.seams import HanSeams

CACHED_CHARACTERS = 1 << 14


class Characters(dict[str, tuple[bytes, list[bytes], int, int]]):
    """For a character: its bytes, the tokens that `merge` makes of it alone, and its heads."""

    def __init__(
        self, tokens: list[bytes], singles: list[bytes], merge: Callable[[bytes], list[bytes]]
    ) -> None:
        self.tokens, self.single, self.merge = tokens, singles.__getitem__, merge

    def __missing__(self, character: str) -> tuple[bytes, list[bytes], int, int]:
        data = character.encode()
        if len(self) >= CACHED_CHARACTERS:
            self.clear()
        self[character] = entry = (data, self.merge(data), *self.ragged.heads(data))
        return entry

    @cached_property
    def ragged(self) -> Ragged:
        return Ragged(in_a_row(self.tokens))

    @cached_property
    def seams(self) -> HanSeams:
        return HanSeams(in_a_row(self.tokens).decode(errors="replace"), self.ragged)

    def spell(self, piece: str) -> list[bytes]:
        """The tokens of each character alone, or its bytes if a ragged token might take some."""
        parts: list[bytes] = []
        before, last, risky = b"", parts, 0
        for data, tokens, heads, following in map(self.__getitem__, piece):
            if heads & risky:
                parts[-len(last) :] = map(self.single, before)
                tokens = [*map(self.single, data)]
            parts += tokens
            before, last, risky = data, tokens, following
        return parts
