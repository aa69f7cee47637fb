"""Run the stages in a row: quickly for the ids alone, or keeping each token's place in the text."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial, reduce
from operator import iadd
from typing import NamedTuple

from tokenbook.fast.memo import Memo
from tokenbook.fast.split import mend_surrogates, split_blocks
from tokenbook.tokenizer.added import AddedToken, Finder
from tokenbook.tokenizer.bpe import BPE
from tokenbook.tokenizer.clauses import Clauses
from tokenbook.tokenizer.decoders import read_decoders
from tokenbook.tokenizer.model import Model
from tokenbook.tokenizer.normalizers import read_normalizers
from tokenbook.tokenizer.patterns import Span
from tokenbook.tokenizer.postprocessors import PostProcessor
from tokenbook.tokenizer.pretokenizers import (
    Metaspace,
    NamedSplit,
    Placed,
    VisibleBytes,
    read_pretokenizers,
)
from tokenbook.tokenizer.settings import Settings

STAGES = ("normalizer", "pre_tokenizer", "post_processor", "decoder")

Encode = Callable[[str], Sequence[int]]
Typed = frozenset[int]  # Places in a text at which even an allowed special token stays text.
NOWHERE: Typed = frozenset()


class Piece(NamedTuple):
    text: str
    places: Sequence[int]  # Of each character, in the text as it was given.
    added: int | None = None  # The id, if this is an added token.


class Pipeline:
    """`settings` describes each of the `STAGES` that there is, as a tokenizer.json does."""

    def __init__(self, model: Model, added: Iterable[AddedToken], settings: Settings) -> None:
        self.settings = {stage: settings.get(stage) for stage in STAGES}
        self.added = list(added)
        self.normalizers = read_normalizers(self.settings["normalizer"])
        self.pretokenizers = read_pretokenizers(self.settings["pre_tokenizer"])
        self.model = model
        self.postprocessor = PostProcessor(self.settings["post_processor"])
        self.decoders = read_decoders(self.settings["decoder"])
        model.reserve([token.content for token in self.added if token.special])
        self._finders = lru_cache(maxsize=8)(self._make_finders)
        self._memos: dict[int, Encode] = {}

    def normalize(self, text: str) -> str:
        for normalizer in self.normalizers:
            text = normalizer(text)
        return text

    def sections(self, text: str, allowed: frozenset[str]) -> Iterator[str | int]:
        """The ids of the added tokens, and the normalized text between them."""
        raw, normal = self._finders(allowed)
        for start, end, id in raw.sections(text := mend_surrogates(text)):
            if id is not None:
                yield id
                continue
            part = self.normalize(text[start:end])
            if normal.tokens:
                yield from (part[a:b] if id is None else id for a, b, id in normal.sections(part))
            elif part:
                yield part

    def encode(self, text: str, allowed: frozenset[str], typed: Typed = NOWHERE) -> list[int]:
        ids: list[int] = []
        first = next(iter(self.pretokenizers), None)
        if typed or any(_marks_the_start(step) for step in self.pretokenizers):
            # Only a piece's place says whether it opens the text, or who wrote it.
            for piece in self.pieces(text, allowed, typed):
                ids += self.encode_piece(piece.text) if piece.added is None else [piece.added]
            return ids
        look_up = self._from(1 if first else 0)
        for part in self.sections(text, allowed):
            if isinstance(part, int):
                ids.append(part)
            elif isinstance(first, NamedSplit):
                for pieces in split_blocks(part, first.name):
                    reduce(iadd, map(look_up, pieces), ids)  # Extends ids, in C.
            else:
                reduce(iadd, map(look_up, first(part) if first else [part]), ids)
        return ids

    @property
    def encode_piece(self) -> Encode:
        """The model's ids for one piece, remembered."""
        return self._from(len(self.pretokenizers))

    def pieces(self, text: str, allowed: frozenset[str], typed: Typed = NOWHERE) -> Iterator[Piece]:
        """What the model is given, and the added tokens."""
        raw, normal = self._finders(allowed)
        for section in _cut(raw, Piece(*_mended(text)), typed):
            if section.added is not None:
                yield section
                continue
            for normalizer in self.normalizers:
                placed = normalizer(section.text), normalizer.origins(section.text)
                section = _within(section, placed)
            for part in _cut(normal, section, typed):
                yield from self._pretokenize(part) if part.added is None else [part]

    def offsets(self, text: str, allowed: frozenset[str], typed: Typed = NOWHERE) -> list[Span]:
        offsets: list[Span] = []
        encode, spans = self.encode_piece, lru_cache(1 << 16)(self.model.spans)
        for piece, places, added in self.pieces(text, allowed, typed):
            ids = encode(piece) if self.postprocessor.trims and added is None else ()
            for i, (start, end) in enumerate(spans(piece) if added is None else [(0, len(piece))]):
                span = max(places[start], 0), places[end - 1] + 1
                if self.postprocessor.trims:
                    token = self.model.text_of(ids[i], piece[start:end]) if ids else piece
                    span = self.postprocessor.trim(token, span, is_first=not offsets)
                offsets.append(span)
        return offsets

    def decode(self, entries: list[str]) -> str:
        return "".join(reduce(lambda texts, decoder: decoder(texts), self.decoders, entries))

    def _pretokenize(self, section: Piece) -> list[Piece]:
        pieces = [section]
        for step in self.pretokenizers:
            later = step.further_on() if isinstance(step, Metaspace) else step
            pieces = [
                _within(piece, placed)
                for piece in pieces
                for placed in (later if piece.places[0] > 0 else step).place(piece.text)
            ]
        return pieces

    def _from(self, step: int) -> Encode:
        """The ids of a piece that has been through the pre-tokenizers before this one."""
        if step not in self._memos:
            self._memos[step] = Memo(self._encoder(step)).__getitem__
        return self._memos[step]

    def _encoder(self, step: int) -> Encode:
        model, steps = self.model, self.pretokenizers[step:]
        if isinstance(model, BPE) and list(map(type, steps)) == [VisibleBytes]:
            return Clauses(model, byte_level=True).encode
        if steps:
            return partial(_each, steps[0], self._from(step + 1))
        if isinstance(model, BPE) and model.words:
            words = Memo(Clauses(model, byte_level=False).encode)
            return partial(_each, model.words.findall, words.__getitem__)
        return model.encode

    def _make_finders(self, allowed: frozenset[str]) -> tuple[Finder, Finder]:
        def wanted(token: AddedToken) -> bool:
            return not token.special or token.content in allowed

        tokens = list(filter(wanted, self.added))
        if tokens and not allowed:  # A special token that stays text hides any added one inside it.
            tokens = self.added
        raw = {token.content: token for token in tokens if not token.normalized}
        normal = {self.normalize(token.content): token for token in tokens if token.normalized}
        normal.pop("", None)
        return Finder(raw, wanted), Finder(normal, wanted)


def _each(cut: Callable[[str], list[str]], encode: Encode, text: str) -> Sequence[int]:
    pieces = cut(text)
    return encode(pieces[0]) if len(pieces) == 1 else reduce(iadd, map(encode, pieces), [])


def _marks_the_start(step: object) -> bool:
    return isinstance(step, Metaspace) and step.prepend == "first"


def _cut(finder: Finder, whole: Piece, typed: Typed) -> Iterator[Piece]:
    def is_typed(start: int, end: int) -> bool:
        return not typed.isdisjoint(whole.places[start:end])

    for start, end, id in finder.sections(whole.text, is_typed if typed else None):
        yield Piece(whole.text[start:end], whole.places[start:end], id)


def _within(whole: Piece, part: Placed) -> Piece:
    text, places = part
    if isinstance(places, range):
        return Piece(text, whole.places[places.start : places.stop])
    return Piece(text, [whole.places[i] if i >= 0 else whole.places[0] - 1 for i in places])


def _mended(text: str) -> Placed:
    """Two surrogates that make a pair become one character."""
    mended = mend_surrogates(text)
    if len(mended) == len(text):
        return mended, range(len(text))
    seconds = {i + 1 for i in range(len(text) - 1) if len(mend_surrogates(text[i : i + 2])) == 1}
    return mended, [i for i in range(len(text)) if i not in seconds]
