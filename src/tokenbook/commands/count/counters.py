"""Count with our encoder, which starts sooner, until there is enough text for a native library."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from tokenbook.commands.count.threads import Threads
from tokenbook.fast.merge import merge_in_windows
from tokenbook.fast.split import BLOCK, blocks
from tokenbook.tokenizer import Tokenizer
from tokenbook.tokenizer.ranks import Ranks

if TYPE_CHECKING:
    import tiktoken
    import tokenizers

NATIVE_FROM = 250_000  # Bytes. With fewer, starting tiktoken costs more than it saves.
HUGGING_FACE_FROM = 10_000_000  # `tokenizers` has to read the whole vocabulary again.
HUGGING_FACE_MOST = 1_000_000  # Characters at once. It needs over a hundred bytes for each.
NUMPY_FROM = 10_000_000  # By now an array of ids, in place of a list, pays for importing NumPy.
LARGEST = 16 * BLOCK  # Characters in a block that may wait for a thread.
# On one long piece, such as a line of DNA, tiktoken slows down and needs 60 bytes for each.
_LONG_RUN = re.compile(rf"(?<!\S)\S{{{BLOCK}}}|(?<!\s)\s{{{BLOCK}}}")


class Count(NamedTuple):
    done: int
    unknown: int = 0
    under_way: Sequence[Callable[[], "Count"]] = ()

    def total(self) -> int:
        return self.done + sum(block().done for block in self.under_way)

    def total_unknown(self) -> int:
        return self.unknown + sum(block().unknown for block in self.under_way)


class Counter:
    """Counts a text's tokens, taking special-token text as ordinary text."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        self.bytes_seen = 0
        self.threads = Threads[Count]()  # Both libraries let go of Python's lock.

    def __call__(self, text: str, job_size: int = 0) -> Count:
        tokenizer = self.tokenizer
        self.bytes_seen += len(text.encode(errors="replace"))
        job_size = max(job_size, self.bytes_seen)
        if isinstance(tokenizer.pipeline.model, Ranks):
            if tokenizer.pattern and job_size >= NATIVE_FROM:
                return self._in_blocks(text, tokenizer.pattern)
        elif job_size >= HUGGING_FACE_FROM and len(text) <= HUGGING_FACE_MOST:
            # It would look up T5's "</s>" as an ordinary entry, whatever it is told.
            normal = tokenizer.normalize(text)
            if not any(special in normal for special in tokenizer.special):
                count = partial(self._by_hugging_face, self._theirs)
                return Count(0, 0, [self.threads.start(count, text)])
        return self._tally(tokenizer.encode(text))

    def _tally(self, ids: list[int]) -> Count:
        unknown = self.tokenizer.unknown
        return Count(len(ids), 0 if unknown is None else ids.count(unknown))

    def _in_blocks(self, text: str, pattern: str) -> Count:
        pipeline, done, under_way = self.tokenizer.pipeline, 0, []
        count = partial(self._by_tiktoken, self._encoding)
        for section in pipeline.sections(text, frozenset()):
            if isinstance(section, int):
                done += 1
                continue
            # A block at a time, or the ids would take far more memory than the text.
            for block in blocks(section, pattern):
                if len(block) > 2 * BLOCK and _LONG_RUN.search(block):
                    pieces = map(str.encode, pipeline.pretokenizers[0](block))
                    done += sum(len(merge_in_windows(piece, self._merge)) for piece in pieces)
                elif len(block) > LARGEST:
                    done += count(block).done
                else:
                    under_way.append(self.threads.start(count, block))
        return Count(done, 0, under_way)

    def _by_tiktoken(self, encoding: "tiktoken.Encoding", block: str) -> Count:
        encode = encoding.encode if self.bytes_seen < NUMPY_FROM else encoding.encode_to_numpy
        try:  # Where its regex gives up, `encode_ordinary` would panic. This raises.
            return Count(len(encode(block, disallowed_special=())))
        except ValueError:
            return self._tally(self.tokenizer.encode(block))

    def _by_hugging_face(self, theirs: "tokenizers.Tokenizer", text: str) -> Count:
        try:
            return self._tally(theirs.encode_batch_fast([text], add_special_tokens=False)[0].ids)
        except Exception:  # It raises nothing more exact. Ours will name the cause.
            return self._tally(self.tokenizer.encode(text))

    def _merge(self, piece: bytes) -> list[bytes]:
        ids = self._encoding._encode_single_piece(piece)
        return list(map(self.tokenizer.tokens.__getitem__, ids))

    @cached_property
    def _encoding(self) -> "tiktoken.Encoding":
        from tokenbook.data.tiktoken_cache import to_tiktoken

        # With no special token to look for, it would stop at every character. This one stays text.
        tokens, pattern = self.tokenizer.tokens, self.tokenizer.pattern
        return to_tiktoken(Tokenizer("plain", tokens, pattern, {"\0": len(tokens)}))

    @cached_property
    def _theirs(self) -> "tokenizers.Tokenizer":
        from tokenbook.data.export import to_hugging_face

        theirs = to_hugging_face(self.tokenizer)
        theirs.encode_special_tokens = True
        return theirs
