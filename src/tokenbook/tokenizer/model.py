"""A model turns one piece into ids. It is the only stage that knows the vocabulary."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from functools import cached_property

from tokenbook.errors import InputError
from tokenbook.i18n import _
from tokenbook.tokenizer.patterns import Span
from tokenbook.tokenizer.settings import Settings, bad_field, field

MOST_IDS = 5_000_000


class Model(ABC):
    vocabulary: dict[str, int]  # Each entry as it is written in a file, and its id.
    size: int  # One more than the greatest id.
    unknown: int | None = None
    settings: Settings

    @abstractmethod
    def encode(self, piece: str) -> Sequence[int]: ...

    @abstractmethod
    def spans(self, piece: str) -> list[Span]:
        """Where in the piece each of those tokens starts and ends."""

    def describe(self) -> Settings:
        """The model, as a tokenizer.json holds it."""
        return self.settings

    def reserve(self, special: Collection[str]) -> None:
        """Special tokens may be entries too. Ordinary text must not be looked up among them."""
        self.reserved = {text for text in special if len(text) > 1}

    def entry(self, id: int) -> str | None:
        return self._entries.get(id)

    def text_of(self, id: int, covered: str) -> str:
        """The text in which a post-processor looks for spaces to trim."""
        return self.entry(id) or covered

    @cached_property
    def _entries(self) -> dict[int, str]:
        return dict(zip(self.vocabulary.values(), self.vocabulary, strict=True))

    def _read_vocabulary(self, settings: Settings) -> None:
        self.settings, self.vocabulary = settings, field(settings, "vocab", dict)
        ids = self.vocabulary.values()
        if set(map(type, ids)) != {int} or min(ids) < 0 or (last := max(ids)) >= MOST_IDS:
            raise bad_field("vocab")
        if len(set(ids)) < len(ids):
            raise InputError(_("Two entries of the vocabulary have the same id."))
        self.size = last + 1

    def _id_of(self, entry: str) -> int:
        if entry not in self.vocabulary:
            raise InputError(_("The vocabulary lacks {entry}.").format(entry=repr(entry[:80])))
        return self.vocabulary[entry]
