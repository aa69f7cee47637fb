"""A Chinese clause is seldom seen twice, but its words are. BPE can merge them one by one."""

from collections.abc import Sequence
from functools import cached_property, reduce
from operator import iadd

from tokenbook.fast.memo import Memo
from tokenbook.fast.ragged import Ragged, in_a_row
from tokenbook.fast.seams import HanSeams
from tokenbook.fast.visible import ALPHABET, as_bytes, to_visible
from tokenbook.tokenizer.bpe import BPE

PATIENCE = 1000  # Clauses. For fewer, finding the seams takes longer than it saves.


class Clauses:
    """Encodes pieces. A `byte_level` model gets their visible bytes."""

    def __init__(self, model: BPE, byte_level: bool) -> None:
        self.model, self.byte_level, self.seen = model, byte_level, 0
        self.words = Memo(self._merge)
        self.knows_every_byte = byte_level and model.letters.issuperset(ALPHABET)

    def encode(self, piece: str) -> Sequence[int]:
        model = self.model
        spelled = to_visible(piece.encode()) if self.byte_level else piece
        if model.ignore_merges and model.takes_whole(spelled):
            return (model.vocabulary[spelled],)
        is_clause = "一" <= piece[2:3] <= "龥"  # The first character may be a space or a sign.
        # Unknown characters might fuse across a seam.
        if is_clause and (self.knows_every_byte or model.letters.issuperset(spelled)):
            self.seen += 1
            if self.seen > PATIENCE:
                words = map(self.words.__getitem__, self.seams.words(piece))
                return tuple(reduce(iadd, words, []))
        return model.merge(spelled)

    @cached_property
    def seams(self) -> HanSeams:
        if not self.byte_level:
            return HanSeams(self.model.gap.join(self.model.vocabulary), Ragged(b""))
        row = in_a_row(as_bytes(self.model.vocabulary))
        return HanSeams(row.decode(errors="replace"), Ragged(row))

    def _merge(self, word: str) -> Sequence[int]:
        return self.model.merge(to_visible(word.encode()) if self.byte_level else word)
