"""All that is known about one token."""

from itertools import pairwise

from tokenbook.i18n import _
from tokenbook.tokenizer import Tokenizer
from tokenbook.tokenizer.bpe import BPE
from tokenbook.tokenizer.decoders import BYTE
from tokenbook.tokenizer.ranks import Ranks
from tokenbook.views.chips import LONGEST, chip
from tokenbook.views.html import Html, tag
from tokenbook.views.layout import branch, note, scrolling, stack
from tokenbook.views.marks import visible
from tokenbook.views.spans import in_hex
from tokenbook.views.trees import tree_view


def listed_merges(entry: str, tokenizer: Tokenizer, model: BPE, colour: int) -> Html:
    """A tokenizer.json ranks its merges in a list, and starts from characters, not bytes."""
    letters = entry.removesuffix(model.suffix)
    opening = model.prefix if letters.startswith(model.prefix) else ""
    first, *rest = list(letters[len(opening) :]) or [""]
    symbols = [opening + first, *(model.prefix + letter for letter in rest)]
    symbols[-1] += entry[len(letters) :]

    def node(symbol: str, *parts: Html) -> Html:
        id = model.vocabulary.get(symbol)
        piece = symbol if id is None else tokenizer.token_bytes(id)
        hue, under = (colour, id) if parts else (None, None)
        return branch(chip(piece, id, colour=hue, under=under, tab_stop=False), parts)

    def ranked() -> list[tuple[int, int]]:
        pairs = (model.gap.join(pair) for pair in pairwise(symbols))
        return [(model.merger.ranks[p], i) for i, p in enumerate(pairs) if p in model.merger.ranks]

    trees = [node(symbol) for symbol in symbols]
    while merges := ranked():
        _rank, i = min(merges)
        symbols[i : i + 2] = [made := symbols[i] + symbols[i + 1][len(model.prefix) :]]
        trees[i : i + 2] = [node(made, *trees[i : i + 2])]
    stuck = note(_("Merges cannot make this whole. They stop at these parts."))
    row = tag("div", *trees, style="display:flex;gap:12px;padding:2px")
    return stack(scrolling(row), stuck if len(trees) > 1 else None)


def making_of(id: int, tokenizer: Tokenizer, colour: int = 0) -> Html:
    """The merges that make a token of any tokenizer, or why there are none."""
    token, model = tokenizer.token_bytes(id), tokenizer.pipeline.model
    if id == tokenizer.unknown:
        return note(_("This token stands for any text that the vocabulary cannot spell."))
    if id in tokenizer.special.values():
        return note(_("This is a special token. It was added by hand, and no merge makes it."))
    if id in tokenizer.added.values():
        return note(_("This token was added by hand. It is kept whole in any text."))
    if len(token) > LONGEST:
        return note(_("This token has {n} bytes, and is too long to draw."), n=f"{len(token):,}")
    if isinstance(model, Ranks):
        return tree_view(token, tokenizer, colour=colour)
    if not isinstance(model, BPE):
        return note(_("This tokenizer has no merges. It picks whole entries from its vocabulary."))
    if model.byte_fallback and BYTE.fullmatch(tokenizer.entry(id)):
        return note(_("This is one byte of a character that has no token of its own."))
    return listed_merges(tokenizer.entry(id), tokenizer, model, colour)


def token_card(id: int, tokenizer: Tokenizer) -> Html:
    facts = {
        _("Id"): id,
        _("Bytes"): in_hex(tokenizer.token_bytes(id)),
        _("Vocabulary entry"): visible(tokenizer.entry(id)[:LONGEST]),
    }
    rows = (tag("div", tag("dt", name), tag("dd", value)) for name, value in facts.items())
    return tag("div", tag("dl", *rows), making_of(id, tokenizer), class_="tb-token-card")
