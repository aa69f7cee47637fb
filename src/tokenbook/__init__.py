"""An interactive textbook on how language models tokenize text, and its small library."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tokenbook.data.saved import save
    from tokenbook.data.vocabularies import load
    from tokenbook.errors import InputError
    from tokenbook.exercises.checker import check
    from tokenbook.exercises.examples import check_examples
    from tokenbook.hosts.jupyter import notebook, prepare
    from tokenbook.model.loading import load_model
    from tokenbook.tokenizer import Tokenizer
    from tokenbook.tokenizer.training import extend, train
    from tokenbook.views.values import show

__all__ = [
    "InputError",
    "Tokenizer",
    "check",
    "check_examples",
    "extend",
    "load",
    "load_model",
    "notebook",
    "prepare",
    "save",
    "show",
    "train",
]

# Imported on first use: the browser has no ipywidgets, and a command should start at once.
_MODULES = {
    "InputError": "tokenbook.errors",
    "Tokenizer": "tokenbook.tokenizer",
    "check": "tokenbook.exercises.checker",
    "extend": "tokenbook.tokenizer.training",
    "check_examples": "tokenbook.exercises.examples",
    "load": "tokenbook.data.vocabularies",
    "load_model": "tokenbook.model.loading",
    "notebook": "tokenbook.hosts.jupyter",
    "prepare": "tokenbook.hosts.jupyter",
    "save": "tokenbook.data.saved",
    "show": "tokenbook.views.values",
    "train": "tokenbook.tokenizer.training",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'tokenbook' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
