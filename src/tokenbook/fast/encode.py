"""The ids of `core.encode.encode_word`, by the quickest way for each size of piece."""

from operator import itemgetter

from tokenbook.fast.characters import Characters
from tokenbook.fast.merge import NEVER, Merger, merge_in_windows

BYTES = [bytes([byte]) for byte in range(256)]

SHORT = 24  # Up to this many bytes, scanning for the lowest rank beats a heap.
CLAUSE = 64  # So it does up to this many characters, if they start as tokens.


class Encoder(Merger[bytes]):
    """Byte-level BPE in which a token's id is its rank."""

    def __init__(self, tokens: list[bytes], ranks: dict[bytes, int], learned: bool = False) -> None:
        super().__init__(tokens, ranks, b"")
        self.characters = Characters(tokens, BYTES, self.merge_character) if learned else None

    def encode(self, piece: str) -> tuple[int, ...]:
        data, ranks = piece.encode(), self.ranks
        if (id := ranks.get(data)) is not None:
            return (id,)
        size = len(data)
        # Text with a stray dash or quotation mark has little to gain from the head start.
        if size > len(piece) + 4 and len(piece) <= CLAUSE and self.characters is not None:
            parts = self.merge_parts(self.characters.spell(piece))
        elif size <= SHORT:
            parts = self.merge_parts([*map(BYTES.__getitem__, data)])
        else:
            parts = merge_in_windows(data, self.merge_long)
        ids: tuple[int, ...] = itemgetter(*parts)(ranks)  # Two parts or more make a tuple.
        return ids

    def merge_character(self, data: bytes) -> list[bytes]:
        return [data] if data in self.ranks else self.merge_short(data)

    def merge_short(self, data: bytes, below: int = NEVER) -> list[bytes]:
        return self.merge_parts([*map(BYTES.__getitem__, data)], below)

    def merge_long(self, data: bytes) -> list[bytes]:
        return self.merge_with_heap([*map(BYTES.__getitem__, data)])
