"""Every tokenizer is the same row of stages, each in its own file.

    added -> normalizers -> pretokenizers -> a model -> postprocessors, and back by decoders

The models are `ranks`, `bpe`, `wordpiece` and `unigram`. `pipeline` runs the row, and `interface`
is what everything else calls. `chat` turns a conversation into the text that goes in. `training`
is not imported here, since most pages would compile it for nothing.
"""

from tokenbook.tokenizer.added import AddedToken, Allowed
from tokenbook.tokenizer.interface import Tokenizer

__all__ = ["AddedToken", "Allowed", "Tokenizer"]
