"""The lab of chapter 13."""

from functools import lru_cache
from typing import Any, NamedTuple

from tokenbook.data.corpora import moby_dick, phage_lambda, udhr
from tokenbook.data.files import decode_file
from tokenbook.data.vocabularies import load
from tokenbook.errors import InputError
from tokenbook.i18n import _
from tokenbook.labs.controls import TOKENIZERS, Choice, File, Integer, Text, Upload
from tokenbook.labs.lab import Export, lab
from tokenbook.tokenizer import Tokenizer
from tokenbook.tokenizer.training import train
from tokenbook.views.chips import id_chips
from tokenbook.views.html import Html, tag
from tokenbook.views.layout import bars, columns, note, panel, stack, stat, stats, tokens_unit

PATTERN = "o200k_base"  # It keeps combining marks with their letters, which many scripts need.
LARGEST = 4000
MOST_BYTES = 250_000  # With the most English mixed in, a corpus stays under a megabyte.
FEWEST, MOST_SCORED = 20, 5000  # Characters.

SAMPLES = {"lao": _("Lao"), "amh": _("Amharic"), "cmn_hans": _("Chinese"), "dna": _("A genome")}
LOG = "".join(f"INFO lookout={n % 3} whale_sighted bearing={n * 37 % 360}\n" for n in range(60))
PRESETS = {_("A log"): LOG, _("Clear"): ""}


class Corpus(NamedTuple):
    seen: str
    held_out: str
    shortened: bool


@lru_cache(maxsize=2)
def read_corpus(sample: str, text: str, file: Upload | None) -> Corpus:
    """The reader's file, or else their text, or else a sample, with its last fifth held out."""
    if file:
        text = decode_file(file.data).text
    elif not text:
        text = phage_lambda() if sample == "dna" else "\n".join(udhr(sample))
    data = text.replace("\r\n", "\n").encode()
    text = data[:MOST_BYTES].decode(errors="ignore")
    if len(text) < FEWEST:
        message = _("A corpus needs at least {n} characters, and a few pages are better.")
        raise InputError(message.format(n=FEWEST))
    cut = len(text) * 4 // 5
    return Corpus(text[:cut], text[cut : cut + MOST_SCORED], len(data) > MOST_BYTES)


@lru_cache(maxsize=1)
def english() -> tuple[bytes, str]:
    """The novel: most of it to mix in, and its end to be scored on."""
    return moby_dick()[:-MOST_SCORED].encode(), moby_dick()[-MOST_SCORED:]


def mixed(seen: str, share: int) -> str:
    """Add enough English to make up `share` per cent of the bytes."""
    size = len(seen.encode()) * share // (100 - share)
    return seen + "\n" + english()[0][:size].decode(errors="ignore") if size else seen


@lru_cache(maxsize=16)
def all_tokens(seen: str, share: int) -> list[bytes]:
    """Train once, to the largest size: every smaller vocabulary is the start of this one."""
    return train(mixed(seen, share), LARGEST - 256, PATTERN).tokens


@lru_cache(maxsize=2)
def trained(seen: str, share: int, size: int) -> Tokenizer:
    return Tokenizer("yours", all_tokens(seen, share)[:size], PATTERN)


@lru_cache(maxsize=16)
def encoded(tokenizer: Tokenizer, text: str) -> list[int]:
    return tokenizer.encode(text)


def comparison(title: str, yours: Tokenizer, text: str) -> Html:
    real = [(model, len(encoded(load(name), text))) for name, model in TOKENIZERS.items()]
    return panel(title, bars([(_("Yours"), len(encoded(yours, text))), *real], marked=[0]))


def training_text(sample: str, text: str, file: Upload | None, share: int, **_others: Any) -> str:
    return mixed(read_corpus(sample, text, file).seen, share)


def python_line(size: int, **_others: Any) -> str:
    """What trains the same tokenizer on `training_text`. `newline` keeps each byte as it is."""
    text = 'open("corpus.txt", encoding="utf-8", newline="").read()'
    return f'yours = tb.train({text}, merges={size - 256}, pattern="{PATTERN}")'


def chosen(
    sample: str, text: str, file: Upload | None, size: int, share: int, **_others: Any
) -> Tokenizer:
    return trained(read_corpus(sample, text, file).seen, share, size)


def as_our_file(**values: Any) -> str:
    from tokenbook.data.saved import to_text  # Late, so that the lab starts sooner.

    return to_text(chosen(**values))


def as_tokenizer_json(**values: Any) -> str:
    from tokenbook.data.export import tokenizer_json

    return tokenizer_json(chosen(**values))


@lab(
    _("Train your own"),
    exports={
        "saved": Export(_("Download for tb.load"), as_our_file, "yours.json"),
        "hugging_face": Export(_("Download tokenizer.json"), as_tokenizer_json, "tokenizer.json"),
        "corpus": Export(_("Download corpus.txt"), training_text, "corpus.txt"),
        "python": Export(_("Copy the Python"), python_line),
    },
    sample=Choice(_("A sample corpus"), "lao", SAMPLES),
    text=Text(_("Or paste your own"), "", PRESETS, limit=2_000_000),
    file=File(_("Or open a file")),
    size=Integer(_("Vocabulary size"), default=1000, low=300, high=LARGEST, step=100),
    share=Integer(_("English mixed in (%)"), default=0, low=0, high=80, step=10),
    trial=Text(_("A sentence to try"), "The harpooneer was unbelievably calm."),
)
def train_your_own(
    sample: str, text: str, file: Upload | None, size: int, share: int, trial: str
) -> Html:
    corpus = read_corpus(sample, text, file)
    yours = trained(corpus.seen, share, size)
    rate = len(corpus.held_out.encode()) / len(encoded(yours, corpus.held_out))
    ids = yours.encode(trial)
    ran_out = _("Training stopped short of {size}, since no pair was left that is used twice.")
    too_long = _("This is a long text, so only its first {size} bytes are used.")
    return stack(
        stats(
            stat(f"{rate:.2f}", _("bytes per token, held out")),
            stat(yours.n_vocab, _("tokens in your vocabulary")),
        ),
        columns(
            comparison(_("Tokens for the held-out text"), yours, corpus.held_out),
            comparison(_("Tokens for the end of Moby-Dick"), yours, english()[1]),
        ),
        panel(_("The held-out text"), id_chips(encoded(yours, corpus.held_out), yours, window=24)),
        panel(
            _("Your sentence"),
            id_chips(ids, yours, show_ids=True, window=60),
            count=len(ids),
            unit=tokens_unit(len(ids)),
        ),
        note(
            _("Trained on {seen} characters of {source}, and scored on the next {held_out}."),
            seen=f"{len(corpus.seen):,}",
            source=file.name if file else _("your text") if text else _("the sample"),
            held_out=f"{len(corpus.held_out):,}",
        ),
        note(ran_out, size=f"{size:,}") if yours.n_vocab < size else None,
        note(too_long, size=f"{MOST_BYTES:,}") if corpus.shortened else None,
        panel(_("The same training in Python"), tag("div", python_line(size), class_="tb-plain")),
    )
