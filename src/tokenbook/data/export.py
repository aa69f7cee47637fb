"""Hand a tokenizer to tiktoken or to Hugging Face's `tokenizers`, with the same ids."""

import json
import os
from typing import TYPE_CHECKING, Any

from tokenbook.core.bytemap import to_visible
from tokenbook.core.regex import for_oniguruma
from tokenbook.core.split import PATTERNS, pattern_text
from tokenbook.data.tiktoken_cache import to_tiktoken
from tokenbook.data.writing import write_whole
from tokenbook.errors import InputError
from tokenbook.i18n import _
from tokenbook.tokenizer import Tokenizer
from tokenbook.tokenizer.bpe import BPE
from tokenbook.tokenizer.ranks import Ranks
from tokenbook.tokenizer.settings import steps

if TYPE_CHECKING:
    import tokenizers

__all__ = ["save_tokenizer_json", "to_hugging_face", "to_tiktoken", "tokenizer_json"]

_BYTE_LEVEL = {
    "type": "ByteLevel",
    "add_prefix_space": False,
    "trim_offsets": False,
    "use_regex": False,
}


def to_hugging_face(tokenizer: Tokenizer) -> "tokenizers.Tokenizer":
    """The same tokenizer, run by `tokenizers`, which always allows special tokens."""
    import tokenizers

    return tokenizers.Tokenizer.from_str(tokenizer_json(tokenizer))


def save_tokenizer_json(tokenizer: Tokenizer, path: str | os.PathLike[str]) -> None:
    """Write a Hugging Face `tokenizer.json`, whole or not at all."""
    write_whole(path, tokenizer_json(tokenizer))


def tokenizer_json(tokenizer: Tokenizer) -> str:
    """The text of a Hugging Face `tokenizer.json`."""
    pipeline = tokenizer.pipeline
    added = [token._asdict() for token in pipeline.added]
    description = {"version": "1.0", "added_tokens": added, **pipeline.settings}
    if isinstance(pipeline.model, Ranks):
        cuts = map(_split, steps(pipeline.settings["pre_tokenizer"], "pretokenizers"))
        description["pre_tokenizer"] = {"type": "Sequence", "pretokenizers": [*cuts, _BYTE_LEVEL]}
        description |= {"decoder": _BYTE_LEVEL, "model": _model(tokenizer)}
    else:
        description["model"] = model = dict(pipeline.model.describe())
        if isinstance(pipeline.model, BPE):
            model["dropout"] = None
            if pipeline.model.gap == " ":  # As strings, which `tokenizers` 0.19 reads too.
                model["merges"] = pipeline.model.merges
    return json.dumps(description, ensure_ascii=False)


def _split(step: dict[str, Any]) -> dict[str, Any]:
    if step["type"] != "Pattern":
        return step
    pattern = step["pattern"]
    regex = for_oniguruma(pattern_text(pattern) if pattern in PATTERNS else pattern)
    return {"type": "Split", "pattern": {"Regex": regex}, "behavior": "Isolated", "invert": False}


def _model(tokenizer: Tokenizer) -> dict[str, Any]:
    vocabulary = {to_visible(token): id for token, id in tokenizer.ranks.items()}
    whole = tokenizer.special | tokenizer.added
    if clashes := vocabulary.keys() & whole:
        message = _("A tokenizer.json cannot hold {token!r} as both a special and a plain token.")
        raise InputError(message.format(token=min(clashes)))
    return {
        "type": "BPE",
        "vocab": vocabulary | whole,  # Listed here too, or they would be renumbered.
        # As strings, which `tokenizers` 0.19 reads too.
        "merges": [f"{to_visible(left)} {to_visible(right)}" for left, right in tokenizer.merges],
    }
