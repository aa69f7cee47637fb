"""Labs of chapter 9."""

from collections import Counter
from functools import cache, lru_cache

from tokenbook.data.corpora import moby_dick
from tokenbook.data.results import recorded
from tokenbook.data.vocabularies import load
from tokenbook.errors import InputError
from tokenbook.i18n import _
from tokenbook.labs.controls import Choice, Integer, Text, Toggle
from tokenbook.labs.lab import lab
from tokenbook.tokenizer import Tokenizer
from tokenbook.tokenizer.training import train
from tokenbook.views.chips import chip, chips
from tokenbook.views.html import Html
from tokenbook.views.layout import note, panel, stack, stat, stats, table, tokens_unit

BYTES = 256
EXCERPT = 10_000
MERGES = 200
PAGE = 8


def excerpt(number: int) -> str:
    return moby_dick()[number * EXCERPT : (number + 1) * EXCERPT]


def with_junk(name: str, copies: int) -> str:
    return excerpt(0) + f" {name}" * copies


@lru_cache(maxsize=64)
def planted(name: str, copies: int) -> Tokenizer:
    return train(with_junk(name, copies), merges=MERGES)


@lab(
    _("Plant a glitch token"),
    name=Text(_("A user name"), _("QuixoticKrill"), rows=1, limit=200),
    copies=Integer(_("Copies in the tokenizer's corpus"), default=30, low=0, high=60, play=True),
    corpus=Choice(
        _("The model learns from"),
        "cleaned",
        {"cleaned": _("Cleaned text"), "same": _("Same text"), "later": _("Later pages")},
    ),
)
def two_corpora(name: str, copies: int, corpus: str) -> Html:
    name = name.strip()
    if not name:
        raise InputError(_("Type a name to plant in the tokenizer's corpus."))
    tokenizer = planted(name, copies)
    text = {"cleaned": excerpt(0), "same": with_junk(name, copies), "later": excerpt(1)}[corpus]
    uses = Counter(tokenizer.encode(text))
    unmet = [i for i in range(BYTES, tokenizer.n_vocab) if not uses[i]]
    ids = tokenizer.encode(f" {name}")
    return stack(
        panel(
            _("The name, and how often the model meets each of its tokens"),
            chips(
                [tokenizer.tokens[i] for i in ids],
                ids,
                under=[uses[i] for i in ids],
                marked=[place for place, i in enumerate(ids) if not uses[i]],
                window=40,
            ),
            count=len(ids),
            unit=tokens_unit(len(ids)),
        ),
        panel(
            _("Merged tokens that the model never meets"),
            chips([tokenizer.tokens[i] for i in unmet], unmet, window=60),
            count=len(unmet),
            unit=_("of {total}").format(total=tokenizer.n_vocab - BYTES),
        ),
        note(
            _("The tokenizer learns from {n} characters of Moby-Dick, followed by the copies."),
            n=f"{EXCERPT:,}",
        ),
    )


@cache
def ranking() -> list[tuple[int, int, bytes]]:
    """Every GPT-2 token as (place, id, bytes in lower case), the most suspect first."""
    gpt2, scores = load("gpt2"), recorded("glitch")["scores"]
    ids = sorted(range(len(scores)), key=scores.__getitem__)
    return [(place, i, gpt2.token_bytes(i).lower()) for place, i in enumerate(ids, 1)]


@cache
def repeat_counts() -> dict[int, str]:
    """For each token that was tested, under how many of the prompts GPT-2 repeated it."""
    glitch = recorded("glitch")
    return {
        row["id"]: f"{sum(reply['repeated'] for reply in row['replies'])}/{len(row['replies'])}"
        for row in glitch["suspects"] + glitch["random"] + glitch["named"]
    }


@lru_cache(maxsize=4)
def matches(query: str, single_bytes: bool) -> list[tuple[int, int, bytes]]:
    wanted, first = query.replace("␣", " ").encode().lower(), 0 if single_bytes else BYTES
    # `find` is several times quicker than `in` on bytes.
    return [row for row in ranking() if row[2].find(wanted) >= 0 and row[1] >= first]


def count_pages(query: str, single_bytes: bool, **_others: object) -> int:
    return -(-len(matches(query, single_bytes)) // PAGE)


SEARCHES = {_("Everything"): ""} | {word: word for word in ("Magikarp", "Nitrome", "practition")}


@lab(
    _("Search GPT-2's vocabulary, most suspect first"),
    query=Text(_("Tokens that contain"), "", SEARCHES, rows=1, limit=10_000),
    single_bytes=Toggle(_("Include single bytes")),
    page=Integer(
        _("Page"),
        default=1,
        low=1,
        high=6283,
        play=True,
        top=count_pages,
        restarts_on=("query", "single_bytes"),
    ),
)
def search_scores(query: str, single_bytes: bool, page: int) -> Html:
    found = matches(query, single_bytes)
    if not found:
        raise InputError(_("No token in the list contains that. Try a shorter part of it."))
    gpt2, scores = load("gpt2"), recorded("glitch")["scores"]
    shown = found[(page - 1) * PAGE : page * PAGE]
    rows = [
        [place, chip(gpt2.token_bytes(i), i), f"{scores[i]:.3f}", repeat_counts().get(i, "–")]
        for place, i, _lower in shown
    ]
    return stack(
        stats(
            stat(len(found), tokens_unit(len(found))),
            stat(f"{scores[shown[0][1]]:.3f}", _("lowest score on this page")),
        ),
        table([_("Place"), _("Token"), _("Score"), _("Said")], rows),
        note(_("“Said” counts the prompts under which GPT-2 repeated it. A dash means untested.")),
    )
