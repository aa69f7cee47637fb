"""Tokens laid out as their text was, each tied to its span. scripts/spans.js does the pointing."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from tokenbook.errors import InputError
from tokenbook.i18n import _
from tokenbook.tokenizer import Tokenizer
from tokenbook.tokenizer.patterns import Span
from tokenbook.views.chips import COLOURS, LONGEST, whole, whole_groups
from tokenbook.views.html import Html, join, tag
from tokenbook.views.marks import visible
from tokenbook.views.reading_order import in_reading_order

UNBROKEN = 24  # Bytes. A line may end inside a longer token.
BLANK = re.compile("([ \t\n])")
BLANKS = {" ": "<i> </i>", "\t": '<i class="tb-tab">\t</i>', "\n": f"{visible(chr(10))}\n"}


def in_hex(piece: bytes) -> str:
    return piece[:LONGEST].hex(" ").upper() + (" …" if len(piece) > LONGEST else "")


@lru_cache(maxsize=8192)
def face(piece: bytes, flowing: bool) -> str:
    """In flowing text, a blank takes its real room, so that indentation lines up."""
    text = piece.decode("utf-8", "surrogateescape")
    runs = BLANK.split(text[:LONGEST]) if flowing else [text[:LONGEST]]
    drawn = "".join([BLANKS[run] if i % 2 else run and visible(run) for i, run in enumerate(runs)])
    return drawn.removesuffix("\n") + ("…" if len(text) > LONGEST else "")


def dropped_blanks(text: str, pieces: Sequence[bytes], spans: Sequence[Span]) -> Iterator[str]:
    """Before each token, the spaces and line ends that a tokenizer such as BERT's threw away."""
    done = 0
    for piece, (start, end) in zip(pieces, spans, strict=True):
        lost = text[max(start, done) : end].count("\n") - piece.count(b"\n")
        yield re.sub(r"[^ \t\n]", "", text[done:start]) + "\n" * lost
        done = max(done, end)


@lru_cache(maxsize=128)  # A key changes one block of a long text, and the rest are drawn again.
def drawn_tokens(
    tokenizer: Tokenizer,
    ids: tuple[int, ...],
    spans: tuple[Span, ...],
    text: str,
    view: str,
    grey: frozenset[int],
) -> tuple[Html, str | None]:
    known: dict[int, bytes] = {}
    for id in set(ids):
        with suppress(InputError):
            known[id] = tokenizer.token_bytes(id)
    pieces = [known.get(id, b"?") for id in ids]
    by_hand = {*tokenizer.special.values(), *tokenizer.added.values()}
    flowing = view == "tokens"

    def one(i: int) -> str:
        id, piece = ids[i], pieces[i]
        look = "tb-grey" if i in grey else f"tb-c{i % COLOURS}"
        if id == tokenizer.unknown or id not in known:
            look = "tb-unknown"
        elif id in by_hand and not piece.isspace():
            look += " tb-marked"
        if len(piece) > UNBROKEN:
            look += " tb-long"
        if view == "ids":
            inside = str(id)
        elif flowing:
            inside = face(piece, True)
        else:
            shown = tokenizer.entry(id).encode() if view == "entries" else piece
            under = in_hex(piece) if view == "bytes" else id
            inside = f'{face(shown, False)} <small dir="ltr">{under}</small>'
        span = f' data-span="{spans[i][0]} {spans[i][1]}"' if spans else ""
        return f'<span class="{look}" data-id="{id}" data-tip="id {id}"{span}>{inside}</span>'

    if view == "ids":
        return Html(", ".join(map(one, range(len(ids))))), None
    blanks = [""] * len(ids)
    if spans and not tokenizer.byte_level:
        blanks = list(dropped_blanks(text, pieces, spans))
    # Without spans, neighbours in a list of entries are not parts of one text.
    apart = view in ("entries", "list")
    groups = (range(i, i + 1) for i in range(len(ids))) if apart else whole_groups(pieces)
    boxes, texts = [], []
    for group in groups:
        data = b"".join(pieces[group.start : group.stop])
        texts.append("" if apart else data.decode("utf-8", "ignore"))
        box = "<wbr>".join(map(one, group))
        if len(group) > 1:
            box = f"<ruby>{box}<rt>{whole(texts[-1])}</rt></ruby>"
        before, after = blanks[group.start], "\n" * data.endswith(b"\n")
        if not flowing:
            before, after = "<br>" * before.count("\n"), "<br>" * texts[-1].count("\n")
        boxes.append(Html(before + box + after))
    return (Html("<wbr>".join(boxes)), None) if flowing else in_reading_order(boxes, texts)


def token_row(
    tokenizer: Tokenizer,
    ids: Sequence[int],
    spans: Sequence[Span] = (),
    text: str = "",
    *,
    view: str = "tokens",
    start: int = 0,
    name: str | None = None,
    grey: Collection[int] = (),
) -> Html:
    """Some tokens of `text`, which begins at `start` in the lab's text. `spans` count from there.

    `view` is "tokens", "both" (with ids), "bytes", "ids", "entries" (as the vocabulary writes them)
    or "list" (tokens that make no text). `name` is the tokenizer's, in a lab where tokens open.
    """
    row, direction = drawn_tokens(tokenizer, tuple(ids), tuple(spans), text, view, frozenset(grey))
    look = {"tokens": "tb-flowing", "ids": "tb-ids"}.get(view, "tb-boxed")
    return tag(
        "div", row, class_=f"tb-tokens {look}", data_start=start, data_name=name, dir=direction
    )


def walkable(*rows: object, **attributes: object) -> Html:
    """One stop of the Tab key, from which the arrow keys reach every token inside."""
    label = _("Tokens. Use the arrow keys to move among them.")
    return tag(
        "div", *rows, tabindex=0, role="group", aria_label=label, data_tokens=True, **attributes
    )


def source_text(text: str, start: int = 0) -> Html:
    """A text in which spans are marked. Without one, they are marked in the lab's first box."""
    exact = Html(join(text).replace("\r", "&#13;"))  # A parser would drop it, and shift the rest.
    return tag("div", exact, class_="tb-plain", data_source=start)
