"""Make every character and every stray byte of a token visible."""

import re
from functools import lru_cache
from html import escape
from unicodedata import ucd_3_2_0  # Unlike the current tables, the same in every Python.

from tokenbook.views.html import Html, tag

SIGNS = {" ": "␣", "\n": "↵", "\t": "⇥"}
NAMES = {
    "\r": "CR",
    "\xa0": "NBSP",
    "\xad": "SHY",
    "\u200b": "ZWSP",
    "\u200c": "ZWNJ",
    "\u200d": "ZWJ",
    "\u200e": "LRM",
    "\u200f": "RLM",
    "\ufe0f": "VS16",
    "\ufeff": "BOM",
}
# Controls, spaces, joiners, direction marks, fillers, selectors and private-use characters.
UNSEEN = re.compile(
    "([\x00-\x20\x7f-\xa0\xad\u034f\u061c\u115f\u1160\u1680\u17b4\u17b5\u180b-\u180f\u2000-\u200f"
    "\u2028-\u202f\u205f-\u206f\u2800\u3000\u3164\ud800-\uf8ff\ufe00-\ufe0f\ufeff\uffa0"
    "\ufff0-\ufffc\ufffe\uffff\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U0010ffff])"
)


@lru_cache(maxsize=512)
def mark(character: str) -> Html:
    """Stand in for one character that draws nothing, or for one stray byte."""
    if character in SIGNS:
        return tag("span", SIGNS[character], class_="tb-sign")
    if "\udc80" <= character <= "\udcff":  # How `surrogateescape` spells a byte.
        return tag("span", f"{ord(character) - 0xDC00:02X}", class_="tb-hex")
    return tag("span", NAMES.get(character, f"U+{ord(character):04X}"), class_="tb-name")


def visible(piece: bytes | str) -> Html:
    """Draw a piece of text so that nothing in it is blank, hidden or replaced by U+FFFD."""
    text = piece.decode("utf-8", "surrogateescape") if isinstance(piece, bytes) else piece
    parts: list[str] = []
    for index, run in enumerate(UNSEEN.split(text)):
        if index % 2:
            parts.append(mark(run))
        elif run:  # An accent with no letter before it needs something to sit on.
            parts.append("◌" * (ucd_3_2_0.category(run[0])[0] == "M") + escape(run))
    return Html("".join(parts))
