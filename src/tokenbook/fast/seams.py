"""If no token holds two neighbouring characters, each side of them merges as it would alone.

SentencePiece gives BPE a whole text as one piece, and a split pattern a whole Chinese clause.
Cut at such seams, they are mostly words that have been seen before.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from tokenbook.fast.memo import Table
from tokenbook.fast.ragged import Ragged

# Any characters would be right here. These seldom share a token with a letter.
SIGNS = "!\"#$%&'()*+,-./0123456789:;<=>?@[\\]^_`{|}~\t\n\r‘’“”—…、。《》「」！（），：；？"
FEW = 100_000  # Merges. Larger vocabularies join nearly every letter to some other.


class HanSeams:
    """`row` is every token beyond ASCII, with anything between them."""

    def __init__(self, row: str, ragged: Ragged) -> None:
        self.before: dict[str, str] = defaultdict(str)
        for left, right in set(re.findall("[一-龥](?<=(..))", row, re.DOTALL)):
            self.before[right] += left
        self.ragged = ragged
        self.facts = Table(self._facts)

    def words(self, piece: str) -> list[str]:
        """Cut before each Han character that no token joins to the character before it."""
        words, word, last, risky = [], "", "", 0
        for character, before, heads, following in map(self.facts.__getitem__, piece):
            if before is None or last in before or heads & risky:
                word += character
            else:
                words.append(word)
                word = character
            last, risky = character, following
        words.append(word)
        return words

    def _facts(self, character: str) -> tuple[str, str | None, int, int]:
        before = self.before.get(character, "") if "一" <= character <= "龥" else None
        return (character, before, *self.ragged.heads(character.encode()))


def word_pattern(merges: Sequence[str], gap: str, apart: Collection[str] | None) -> re.Pattern[str]:
    """Cuts at seams beside signs and ▁. Each merge is its two halves, with `gap` between them.

    Unknown characters may fuse into one token. If so, cuts are made only beside those in `apart`.
    """
    row = "".join(merges)
    signs = {sign for sign in SIGNS if apart is None or sign in apart}
    letter, sign = _none_of({*signs, "▁"}), _one_of(signs)
    # A run is of letters or of signs. These are the merges that join it to the next.
    found = re.findall(f"{gap}(?:{_one_of({*signs, '▁'})}|(?<={sign}.).)(?<=(...))", row, re.DOTALL)
    kinds: dict[tuple[bool, bool], list[str]] = defaultdict(list)
    for left, _gap, right in set(found):
        if left != "▁" and not {left, right} <= signs:
            kinds[right in signs, right == "▁"].append(left + right)
    joined = "|".join(map(_between, kinds.values())) or "(?!)"
    if apart is None and len(merges) < FEW:  # What no merge uses is a word by itself.
        letter, sign = _one_of((used := {*row}) - {*signs, "▁", gap}), _one_of(used & signs)
    run = f"(?:▁*+(?:{letter}++|{sign}++)|▁++)"
    return re.compile(f"{run}(?:(?:{joined}){run})*+|(?s:.)")


def _between(pairs: list[str]) -> str:
    lefts, rights = (_one_of(pair[side] for pair in pairs) for side in (0, 1))
    return f"(?={rights})(?<={lefts})"


def _one_of(characters: Iterable[str]) -> str:
    """No text holds a lone surrogate. With one, the class is never empty."""
    return f"[\udffd{re.escape(''.join(sorted(set(characters))))}]"


def _none_of(characters: Iterable[str]) -> str:
    return "[^" + _one_of(characters)[1:]
