"""Most pieces of a text are words that it has used before."""

from collections.abc import Callable, Sequence
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")

CACHED_PIECES, CACHED_LENGTH = 1 << 16, 256


class Memo(dict[str, Sequence[int]]):
    """The ids of each piece of text, worked out when it is first asked for."""

    def __init__(self, encode: Callable[[str], Sequence[int]]) -> None:
        self.encode = encode

    def __missing__(self, piece: str) -> Sequence[int]:
        ids = self.encode(piece)
        if len(piece) <= CACHED_LENGTH:
            if len(self) >= CACHED_PIECES:
                self.clear()
            self[piece] = ids
        return ids


class Table(dict[Key, Value]):
    """The same for keys that are few in any case, such as characters or tokens."""

    def __init__(self, work_out: Callable[[Key], Value]) -> None:
        self.work_out = work_out

    def __missing__(self, key: Key) -> Value:
        self[key] = value = self.work_out(key)
        return value
