"""Labs of chapter 6."""

from collections import Counter
from functools import lru_cache

from tokenbook.core.regex import compile_pattern
from tokenbook.data.results import LetterReading, probe_reading
from tokenbook.data.vocabularies import load
from tokenbook.errors import InputError
from tokenbook.i18n import _
from tokenbook.labs.controls import Choice, Integer, Text, Toggle, tokenizer_choice
from tokenbook.labs.lab import lab
from tokenbook.views.chips import chip, chips, id_chips
from tokenbook.views.html import Html, tag
from tokenbook.views.layout import note, panel, plural, stack, stat, stats, tokens_unit

SHOWN = 100
LONGEST_WORD = 100
SEPARATORS = {"spaces": " ", "hyphens": "-", "commas": ", "}


@lab(
    _("What the model is given"),
    text=Text(
        _("Your text"),
        "How many r's are in strawberry?",
        {
            _("Backwards"): "Is stressed desserts backwards?",
            _("Rhyme"): "A whale, a sail, a veil",
            _("A typo"): "One strawberry, one strawbery",
            _("Chinese"): "草莓",
        },
    ),
    reveal=Toggle(_("Reveal the letters")),
    tokenizer=tokenizer_choice(),
)
def models_view(text: str, reveal: bool, tokenizer: str) -> Html:
    real = load(tokenizer)
    ids = real.encode(text)
    if reveal:
        title, row = _("What the ids stand for"), id_chips(ids, real, show_ids=True, window=SHOWN)
    else:
        # Not `chip`, whose tip would give the bytes of the id's own digits.
        boxes = (tag("code", i, class_="tb-chip tb-grey tb-sealed") for i in ids[:SHOWN])
        more = _("… and {n:,} more").format(n=len(ids) - SHOWN) if len(ids) > SHOWN else None
        rest = more and tag("span", more, class_="tb-more")
        title, row = _("Ids only"), tag("div", Html(" ".join(boxes)), rest, class_="tb-chips")
    return panel(title, row, count=len(ids), unit=tokens_unit(len(ids)))


def count_letters(text: str) -> int:
    """By the split patterns' idea of a letter, which does not change with Python's version."""
    return len(compile_pattern(r"\p{L}").findall(text))


def pull_apart(word: str, letters: int, separator: str) -> str:
    """The word with a separator after each of its first `letters` characters."""
    return separator.join(filter(None, [*word[:letters], word[letters:]]))


@lab(
    _("Pull a word apart"),
    word=Text(
        _("Your word"),
        "strawberry",
        {word: word for word in ("strawberry", "Mississippi", "harpooneer")},
        rows=1,
        limit=LONGEST_WORD,
    ),
    letters=Integer(
        _("Letters pulled off"),
        default=3,
        low=0,
        high=LONGEST_WORD,
        play=True,
        top=lambda word, **_others: len(word.strip()),
    ),
    separator=Choice(
        _("Between them"),
        "spaces",
        {"spaces": _("Spaces"), "hyphens": _("Hyphens"), "commas": _("Commas")},
    ),
    tokenizer=tokenizer_choice(),
)
def respell(word: str, letters: int, separator: str, tokenizer: str) -> Html:
    if not count_letters(word):
        raise InputError(_("Type a word, and its tokens will appear here."))
    real = load(tokenizer)
    word = real.normalize(word.strip())
    ids = real.encode(" " + pull_apart(word, letters, SEPARATORS[separator]))
    tokens = [real.token_bytes(i) for i in ids]
    alone = [count_letters(token.decode("utf-8", "ignore")) == 1 for token in tokens]
    score = _("{some} of {all}").format(some=sum(alone), all=count_letters(word))
    in_view = plural(count_letters(word), _("letter in plain view"), _("letters in plain view"))
    return stack(
        stats(stat(score, in_view), stat(len(ids), tokens_unit(len(ids)))),
        chips(tokens, ids, under=ids, colours=[2 if one else None for one in alone]),
        note(_("A green token holds exactly one letter. The word is encoded after a space.")),
    )


@lru_cache(maxsize=1)
def probed_ids(text: str) -> list[int]:
    """The text's GPT-2 tokens that are made of the letters A to Z, with or without a space."""
    gpt2 = load("gpt2")
    return [i for i in gpt2.encode(text) if gpt2.token_bytes(i).removeprefix(b" ").isalpha()]


def letter_bars(reading: dict[str, LetterReading], truth: Counter[str]) -> Html:
    """A bar for each letter of the alphabet, coloured if the token really holds it."""
    bars = (
        tag(
            "div",
            tag("span", tag("i", style=f"height:{read.probability:.0%}")),
            tag("b", letter),
            class_="tb-held" if truth[letter] else None,
            title=f"{letter}: {read.probability:.2f}",
        )
        for letter, read in reading.items()
    )
    scores = ", ".join(f"{letter} {read.probability:.2f}" for letter, read in reading.items())
    return tag("div", *bars, class_="tb-letters", role="img", aria_label=scores)


@lab(
    _("What the probe reads"),
    text=Text(
        _("Your text"),
        "A strawberry",
        {
            "strawberry": "A strawberry",
            "banana": "A banana",
            "queen": "The queen",
            "harpooneer": "The harpooneer was unbelievably calm.",
        },
        rows=1,
    ),
    position=Integer(
        _("Which token"),
        default=2,
        low=1,
        high=60,
        play=True,
        top=lambda text, **_others: len(probed_ids(text)),
    ),
)
def read_a_token(text: str, position: int) -> Html:
    ids = probed_ids(text)
    if not ids:
        raise InputError(_("The probe reads only GPT-2 tokens made of the letters A to Z."))
    token = load("gpt2").token_bytes(ids[position - 1])
    truth = Counter(token.decode().strip().lower())
    reading = probe_reading(ids[position - 1])
    found = "".join(letter * read.copies for letter, read in reading.items())
    score = _("{some} of {all}").format(some=len(set(found) & set(truth)), all=len(truth))
    return stack(
        id_chips(ids, load("gpt2"), marked=[position - 1], window=60),
        stats(
            stat(score, plural(len(truth), _("letter found"), _("different letters found"))),
            stat(len(set(found) - set(truth)), _("found but not there")),
        ),
        panel(_("The probe's score for each letter"), letter_bars(reading, truth)),
        note(
            _("Blue letters are really in {token}. A bar above the dashed line counts as found."),
            token=chip(token, ids[position - 1]),
        ),
        note(
            _("With repeats, in alphabetical order: it holds {truth}, and the probe reads {read}."),
            truth=tag("code", "".join(sorted(truth.elements()))),
            read=tag("code", found) if found else _("nothing"),
        ),
    )
