"""The merges of `core.encode.encode_word`, without looking at every pair again after each."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from heapq import heapify, heappop, heappush
from itertools import pairwise, repeat
from operator import add
from typing import Generic

from tokenbook.core.bpe import Symbol

NEVER = 10**9  # The rank of two neighbours that make no token.
WINDOW = 4096  # Beyond this many symbols, a heap outgrows the processor's cache.


class Merger(Generic[Symbol]):
    """Two neighbours have the rank `ranks[left + gap + right]`, and merge into `tokens[rank]`.

    Adding an empty gap would cost a tenth of the time, so it is tested for.
    """

    def __init__(
        self,
        tokens: Sequence[Symbol] | Mapping[int, Symbol],
        ranks: Mapping[Symbol, int],
        gap: Symbol,
    ) -> None:
        self.tokens: Sequence[Symbol] | Mapping[int, Symbol] = tokens
        self.ranks: Mapping[Symbol, int] = ranks
        self.gap: Symbol = gap

    def merge_parts(self, parts: list[Symbol], below: int = NEVER) -> list[Symbol]:
        """Make the merges with ranks `below` the given one, scanning for the lowest each time."""
        rank, tokens, gap = self.ranks.get, self.tokens, self.gap
        pairs = []
        for left, right in pairwise(parts):
            pairs.append(rank(left + gap + right if gap else left + right, NEVER))
        while True:
            lowest = below
            for pair in pairs:  # On so few, this beats calling `min`.
                if pair < lowest:
                    lowest = pair
            if lowest == below:
                return parts
            i = pairs.index(lowest)
            del parts[i], pairs[i]
            parts[i] = token = tokens[lowest]
            if i:
                pairs[i - 1] = rank(parts[i - 1] + (gap + token if gap else token), NEVER)
            if i < len(pairs):
                pairs[i] = rank((token + gap if gap else token) + parts[i + 1], NEVER)

    def merge_with_heap(self, cells: list[Symbol]) -> list[Symbol]:
        """Make every merge, taking the lowest rank from a heap."""
        rank: Callable[[Symbol], int | None] = self.ranks.get
        size: int = len(cells)
        gap: Symbol = self.gap
        tokens = self.tokens
        # A token, and the rank of the pair that it starts, stand in the token's first cell.
        lefts: Iterable[Symbol] = map(add, cells, repeat(gap)) if gap else cells
        pairs = [*map(rank, map(add, lefts, cells[1:])), None]
        other_end = [*range(size)]  # From a token's first cell to its last, and back.
        heap = [pair * size + i for i, pair in enumerate(pairs) if pair is not None]
        heapify(heap)
        while heap:
            lowest, start = divmod(heappop(heap), size)
            if pairs[start] != lowest:
                continue
            middle = other_end[start] + 1
            other_end[start] = last = other_end[middle]
            other_end[last], pairs[middle] = start, None
            cells[start] = token = tokens[lowest]
            pairs[start] = None
            if last + 1 < size:
                pairs[start] = pair = rank((token + gap if gap else token) + cells[last + 1])
                if pair is not None:
                    heappush(heap, pair * size + start)
            if start:
                start = other_end[start - 1]
                pairs[start] = pair = rank(cells[start] + (gap + token if gap else token))
                if pair is not None:
                    heappush(heap, pair * size + start)
        parts, start = [], 0
        while start < size:
            parts.append(cells[start])
            start = other_end[start] + 1
        return parts


def merge_in_windows(piece: Symbol, merge: Callable[[Symbol], list[Symbol]]) -> list[Symbol]:
    """`merge(piece)`, a window at a time. That is exact if every seam survives on its own."""
    if len(piece) <= WINDOW:
        return merge(piece)
    parts: list[Symbol] = []
    start = 0
    while start < len(piece):
        window = merge(piece[start : start + WINDOW])
        if parts and merge(parts[-1] + window[0]) != [parts[-1], window[0]]:
            return merge(piece)
        if start + WINDOW < len(piece):
            window = window[:-8] or window  # What follows may still change the last few.
        parts += window
        start += sum(map(len, window))
    return parts
