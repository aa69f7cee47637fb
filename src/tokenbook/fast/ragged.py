"""A byte-level token is *ragged* if it joins a part of one character to a neighbour."""

import re
from collections.abc import Iterable
from itertools import filterfalse

# Each follows the 0xFF that parts two tokens: a character's end, then the start of the next one...
_RAGGED_START = rb"\xff([\x80-\xbf]++)([^\xff][\x80-\xbf]*)"
# ...and, reading backwards, an unfinished character, then the end of the one before.
_RAGGED_END = (
    rb"\xff([\xc0-\xf7]|[\x80-\xbf][\xe0-\xf7]|[\x80-\xbf]{2}[\xf0-\xf7])"
    rb"([\x80-\xbf]+[\xc0-\xf7]?|[^\xff])"
)


class Ragged:
    """Where such tokens cross from the *tail* of a character to the *head* of the next."""

    def __init__(self, row: bytes) -> None:
        crossings = {*re.findall(_RAGGED_START, row)}
        crossings |= {(tail[::-1], head[::-1]) for head, tail in re.findall(_RAGGED_END, row[::-1])}
        self.bits: dict[bytes, int] = {}  # One for each head, so that a number is a set of them.
        self.after: dict[bytes, int] = {}
        for tail, head in crossings:
            bit = self.bits.setdefault(head, 1 << len(self.bits))
            self.after[tail] = self.after.get(tail, 0) | bit

    def heads(self, character: bytes) -> tuple[int, int]:
        """The heads that a character starts with, and those that follow any of its tails."""
        own = following = 0
        for i in range(len(character)):
            own |= self.bits.get(character[: i + 1], 0)
            following |= self.after.get(character[i:], 0)
        return own, following


def in_a_row(tokens: Iterable[bytes]) -> bytes:
    """The tokens beyond ASCII, each between two 0xFF, so that one regex can search them all."""
    return b"\xff".join([b"", *filterfalse(bytes.isascii, tokens), b""])
