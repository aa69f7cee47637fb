"""Tokens drawn as chips."""

import codecs
import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate

from tokenbook.i18n import _
from tokenbook.tokenizer import Tokenizer
from tokenbook.views.html import Html, join, tag
from tokenbook.views.marks import visible
from tokenbook.views.reading_order import in_reading_order

WINDOW = 200  # Layout is the slow part of a keystroke, so long texts draw only their start.
LONGEST = 130  # Characters drawn in one chip: just over the longest real token.
COLOURS = 6
# One picture made of several characters: a flag, a keycap, or an emoji with its tone and partners.
PICTURE = "[\xa9\xae\u203c-\u3299\U0001f000-\U0001faff]"
TRIMMING = "[\ufe0f\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]"
EMOJI = re.compile(
    "([\U0001f1e6-\U0001f1ff]{2}|[0-9#*]\ufe0f\u20e3"
    f"|{PICTURE}(?:{TRIMMING}|\u200d{PICTURE}){{1,9}})"
)
LONGEST_EMOJI = 50  # In bytes, and so in tokens.

Piece = bytes | str


def as_bytes(piece: Piece) -> bytes:
    return piece if isinstance(piece, bytes) else piece.encode("utf-8", "surrogatepass")


def chip(
    piece: Piece,
    token_id: int | None = None,
    *,
    colour: int | None = 0,
    marked: bool = False,
    under: object = None,
    tab_stop: bool = True,
) -> Html:
    """One token. `colour=None` is grey, `marked` adds a ring, and `under` is a small label."""
    text = piece.decode("utf-8", "surrogateescape") if isinstance(piece, bytes) else piece
    data = as_bytes(piece)
    tip = data[:24].hex(" ").upper() + (" …" if len(data) > 24 else "")
    look = "tb-grey" if colour is None else f"tb-c{colour % COLOURS}"
    ring, id = " tb-marked" if marked else "", "" if token_id is None else f"id {token_id:d} · "
    inside = visible(text[:LONGEST]) + ("…" if len(text) > LONGEST else "")
    label = "" if under is None else f' <small dir="ltr">{join(under)}</small>'
    # Written out, since `tag` takes three times as long and a result has hundreds of chips.
    return Html(
        f'<code class="tb-chip {look}{ring}" data-tip="{id}{tip}" dir="auto" '
        f'tabindex="{0 if tab_stop else -1}">{inside}{label}</code>'
    )


remembered_chip = lru_cache(maxsize=8192)(chip)  # Typing redraws nearly the same chips.


def is_unfinished(data: bytes) -> bool:
    return codecs.utf_8_decode(data, "ignore", False)[1] < len(data)


def character_groups(pieces: Sequence[Piece]) -> Iterator[range]:
    """Group the positions of tokens so that no character is shared between two groups."""
    start, tail = 0, b""
    for position, piece in enumerate(map(as_bytes, pieces)):
        continues = b"\x80" <= piece[:1] <= b"\xbf" and is_unfinished(tail)
        if position and not continues:
            yield range(start, position)
            start = position
        tail = (tail + piece)[-3:]
    if pieces:
        yield range(start, len(pieces))


def whole_groups(pieces: Sequence[Piece]) -> Iterator[range]:
    """`character_groups`, with those that share an emoji made one."""
    data = list(map(as_bytes, pieces))
    runs = EMOJI.split(b"".join(data).decode("utf-8", "surrogateescape"))
    ends = list(accumulate(len(run.encode("utf-8", "surrogateescape")) for run in runs))
    inside = {n for a, b in zip(ends[::2], ends[1::2], strict=False) for n in range(a + 1, b)}
    cuts, start = list(accumulate(map(len, data))), 0
    for group in character_groups(pieces):
        if cuts[group.stop - 1] not in inside:
            yield range(start, group.stop)
            start = group.stop


def whole(text: str) -> Html:
    """What a group of chips spells. An emoji's joiners are left to do their work."""
    runs = EMOJI.split(text.strip(" "))
    return join(*(run if i % 2 else visible(run) for i, run in enumerate(runs)))


def chips(
    pieces: Sequence[Piece],
    ids: Sequence[int] | None = None,
    *,
    colours: Sequence[int | None] | None = None,
    marked: Collection[int] = (),
    under: Sequence[object] | None = None,
    total: int | None = None,
    window: int = WINDOW,
) -> Html:
    """A row of tokens. `marked` holds positions; `total` says that `pieces` is only the start."""
    drawn: list[Html] = []
    texts: list[str] = []
    shown = 0
    for group in whole_groups(pieces[: window + LONGEST_EMOJI]):
        if group.start >= window:
            break
        members = [
            remembered_chip(
                pieces[i],
                ids[i] if ids else None,
                colour=colours[i] if colours else i % COLOURS,
                marked=i in marked,
                under=under[i] if under else None,
                tab_stop=i == 0,  # Arrow keys reach the rest.
            )
            for i in group
        ]
        data = b"".join(as_bytes(pieces[i]) for i in group)
        texts.append(data.decode("utf-8", "ignore"))
        row = Html(" ".join(members))
        if len(members) > 1:
            above = tag("code", whole(texts[-1]), dir="auto")
            row = tag("span", above, " ", row, class_="tb-group")
        drawn.append(join(row, tag("br")) if data.endswith(b"\n") else row)
        shown = group.stop
    hidden = (len(pieces) if total is None else total) - shown
    rest = _("… and {n:,} more").format(n=hidden) if hidden > 0 else "" if drawn else _("no tokens")
    row, direction = in_reading_order(drawn, texts)
    more = tag("span", rest, class_="tb-more", dir=direction and "ltr") if rest else None
    return tag("div", row, " " if row and more else None, more, class_="tb-chips", dir=direction)


def id_chips(
    ids: Sequence[int],
    tokenizer: Tokenizer,
    *,
    show_ids: bool = False,
    marked: Collection[int] = (),
    window: int = WINDOW,
) -> Html:
    """The chips of these ids, with each id written under its token if `show_ids`."""
    pieces = [tokenizer.token_bytes(token_id) for token_id in ids[: window + LONGEST_EMOJI]]
    under = ids if show_ids else None
    return chips(pieces, ids, under=under, marked=marked, total=len(ids), window=window)
