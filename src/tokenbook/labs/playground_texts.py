"""A reader's text, encoded in parts, so that a key in a novel encodes only what changed."""

import json
import re
from array import array
from bisect import bisect_left, bisect_right
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise, takewhile
from operator import is_

from tokenbook.core.regex import for_oniguruma
from tokenbook.core.split import PATTERNS, pattern_text
from tokenbook.data.records import DISTINCT
from tokenbook.tokenizer import Tokenizer
from tokenbook.tokenizer.added import Allowed
from tokenbook.tokenizer.patterns import Span
from tokenbook.tokenizer.ranks import spans_in_bytes
from tokenbook.tokenizer.training import train

MERGES = 2000
WHOLE_SAMPLE, SHORT_SAMPLE, LONG_SAMPLE = 512, 2048, 131_072  # Characters.
PART = 1000  # Characters, at the least.
# No token of a shipped vocabulary crosses such a place, or depends on what lies beyond it.
CUT = re.compile(r"[^\W_](?= )|[0-9A-Za-z一-龥](?=[\r\n，。])")
# Where to end a block on the screen, the best first.
BREAKS = [re.compile(p) for p in (r"\n(?=\S)", r"\n(?![\r\n])", r"\S(?= )|[。，]")]


def training_sample(text: str) -> str:
    """Only the start of a long text, since each change to the sample means training again."""
    if len(text) <= WHOLE_SAMPLE:
        return text
    size = min(len(text), max(SHORT_SAMPLE, len(text) // 4), LONG_SAMPLE)
    return text[: 2 ** (size.bit_length() - 1)]  # Rounded down: typing at the end leaves it alone.


@lru_cache(maxsize=2)
def trained_on(sample: str) -> Tokenizer:
    return train(sample, MERGES, "o200k_base")


def block_start(text: str, size: int, n: int) -> int:
    """Where the nth block of about `size` characters begins. The last runs over."""
    if n == 0 or n >= len(text) // size:
        return len(text) if n else 0
    found = (pattern.search(text, n * size, (n + 1) * size - 1) for pattern in BREAKS)
    return next((match.end() for match in found if match), n * size)


def cut(text: str) -> list[str]:
    edges = [0]
    while found := CUT.search(text, edges[-1] + PART):
        edges.append(found.end())
    return [text[start:end] for start, end in pairwise([*edges, len(text)])]


def cut_again(text: str, old: list[str]) -> list[str]:
    """Keep the old parts that still open and close the text, and cut what lies between."""
    head, start = 0, 0
    while head < len(old) and text.startswith(old[head], start):
        head, start = head + 1, start + len(old[head])
    if head:  # A cut needs the characters on both its sides, so the part beside an edit goes too.
        head, start = head - 1, start - len(old[head - 1])
    tail, end = len(old), len(text)
    while tail > head and text.endswith(old[tail - 1], start, end):
        tail, end = tail - 1, end - len(old[tail - 1])
    if tail < len(old):
        tail, end = tail + 1, end + len(old[tail])
    return [*old[:head], *cut(text[start:end]), *old[tail:]]


class Part:
    """`lead` is the character before it. Without one, some tokenizers would mark a new start."""

    def __init__(self, tokenizer: Tokenizer, allowed: Allowed, lead: str, text: str) -> None:
        self.tokenizer, self.allowed, self.lead, self.text = tokenizer, allowed, lead, text
        ids, before = tokenizer.encode(lead + text, allowed), tokenizer.encode(lead, allowed)
        self.skipped = len(before)
        self.ids = array("I", ids[self.skipped :])
        self.unknown = 0 if tokenizer.unknown is None else self.ids.count(tokenizer.unknown)
        exact = tokenizer.pattern and not tokenizer.pipeline.normalizers and tokenizer.byte_level
        back = text if exact else tokenizer.decode(ids)[len(tokenizer.decode(before)) :]
        self.comes_back_as = None if back == text else back

    @cached_property
    def spans(self) -> list[Span]:
        """Slower to find than ids, so only for the parts on show."""
        stages = self.tokenizer.pipeline
        if self.tokenizer.pattern and not (stages.normalizers or stages.postprocessor.trims):
            pieces = list(map(self.tokenizer.token_bytes, self.ids))
            if b"".join(pieces) == self.text.encode():  # Then their sizes tell.
                return spans_in_bytes(self.text, list(map(len, pieces)))
        spans, lead = self.tokenizer.offsets(self.lead + self.text, self.allowed), len(self.lead)
        return [(max(start - lead, 0), end - lead) for start, end in spans[self.skipped :]]


class Encoded:
    """A text's tokens. Give it the one from before an edit, and it reuses what it can."""

    def __init__(
        self, tokenizer: Tokenizer, allowed: Allowed, texts: list[str], old: "Encoded | None" = None
    ) -> None:
        self.tokenizer, self.allowed = tokenizer, allowed
        same = old and old.is_by(tokenizer, allowed)
        kept = {(part.lead, part.text): part for part in old.parts} if old and same else {}
        keys = zip(["", *(text[-1:] for text in texts)], texts, strict=False)
        self.parts: list[Part] = [kept.get(key) or Part(tokenizer, allowed, *key) for key in keys]
        self.starts = list(accumulate(map(len, texts), initial=0))
        self.count = sum(len(part.ids) for part in self.parts)
        self.unknown = sum(part.unknown for part in self.parts)
        self.changed = next((part for part in self.parts if part.comes_back_as is not None), None)

    def is_by(self, tokenizer: Tokenizer, allowed: Allowed) -> bool:
        return (self.tokenizer, self.allowed) == (tokenizer, allowed)

    def before(self, place: int, side: int = 0) -> tuple[int, int]:
        """The part with this place, and how many of its tokens start (or, with 1, end) by it."""
        n = min(bisect_right(self.starts, place), len(self.parts)) - 1
        spans, inside = self.parts[n].spans, place - self.starts[n]
        if place >= self.starts[-1] + side:
            return n, len(spans)
        return n, bisect_left(spans, inside, key=lambda span: span[side] - side)

    def between(self, start: int, end: int) -> tuple[list[int], list[Span]]:
        """The tokens that start in a stretch of the text, with spans that count from its start."""
        (first, skip), (last, stop) = self.before(start) if start else (0, 0), self.before(end)
        ids: list[int] = []
        spans: list[Span] = []
        for n in range(first, last + 1):
            some = slice(skip if n == first else 0, stop if n == last else None)
            shift = self.starts[n] - start
            ids += self.parts[n].ids[some]
            spans += [(a + shift, b + shift) for a, b in self.parts[n].spans[some]]
        return ids, spans

    def touching(self, start: int, end: int) -> int:
        """How many tokens hold some of a stretch of the text."""
        (first, skip), (last, stop) = self.before(start, side=1), self.before(end)
        return sum(len(part.ids) for part in self.parts[first:last]) - skip + stop


@lru_cache(maxsize=2)
def looks_only_nearby(tokenizer: Tokenizer) -> bool:
    """Are its patterns made of the book's own? Another may match from a quote to a far one."""

    def branches(stages: object) -> set[str]:
        found = re.findall(r'"(?:Regex|pattern)": (".*")', json.dumps(stages, indent=0))
        patterns = (pattern_text(p) if p in PATTERNS else p for p in map(json.loads, found))
        return {branch for pattern in patterns for branch in pattern.split("|")}

    exported = [{"Regex": for_oniguruma(pattern_text(name))} for name in PATTERNS]
    known = branches([*exported, *(record.stages for record in DISTINCT)])
    return branches(tokenizer.pipeline.settings) <= known


def is_exact(new: Encoded, exact: Encoded | None) -> bool:
    """Do the parts give the whole text's ids? Those it shares with an `exact` one are known to."""
    parts = new.parts
    if exact and looks_only_nearby(new.tokenizer):
        head = sum(takewhile(bool, map(is_, parts, exact.parts)))
        tail = sum(takewhile(bool, map(is_, parts[head:][::-1], exact.parts[head:][::-1])))
        parts = parts[max(head - 1, 0) : len(parts) - tail + 1]
    joined = Part(new.tokenizer, new.allowed, parts[0].lead, "".join(part.text for part in parts))
    return list(joined.ids) == [id for part in parts for id in part.ids]


class Reading:
    """The text as it now stands, and what was made of it last time."""

    def __init__(self) -> None:
        self.text, self.parts = "", [""]
        self.last: dict[str, Encoded] = {}
        self.checked: Encoded | None = None  # The last result that was not on trust.
        self.is_current = False

    def encode(
        self, text: str, name: str, tokenizer: Tokenizer, allowed: Allowed, *, trusted: bool
    ) -> Encoded:
        """`CUT` may not hold for a tokenizer that is not `trusted`, so its ids are checked."""
        if text != self.text:
            self.text, self.parts, self.is_current = text, cut_again(text, self.parts), False
        old = self.checked
        if old and not trusted and self.is_current and old.is_by(tokenizer, allowed):
            return old
        new = self.last[name] = Encoded(tokenizer, allowed, self.parts, self.last.get(name))
        if not trusted:
            if len(self.parts) > 1 and not is_exact(new, old):
                new = Encoded(tokenizer, allowed, [text])
            self.checked, self.is_current = new, True
        return new
