"""One measurement, in a process of its own so that every cache is cold.

A job sets itself up, then returns the work to be timed. `subject` is a tokenizer's name or file.
"""

import hashlib
import json
import sys
import time
import tracemalloc
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path

Work = Callable[[], object]
MERGES = 8000


def documents(text: str) -> Iterator[str]:
    """Runs of whole lines, of about 4,000 characters."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + 4000) + 1 or len(text)
        yield text[start:end]
        start = end


def train(library: str, text: str, subject: str) -> Work:
    """The compiled trainers are made for a stream, not for one string."""
    from tokenbook.core.split import pattern_text

    module = import_module(library)
    if library == "tokenbook":
        learn = module.train
        return lambda: learn(text, MERGES, subject)
    if library == "rustbpe":
        return lambda: module.Tokenizer().train_from_iterator(
            documents(text), 256 + MERGES, buffer_size=64, pattern=pattern_text(subject)
        )
    tokenizer = module.Tokenizer(module.models.BPE())
    tokenizer.pre_tokenizer = module.pre_tokenizers.ByteLevel(add_prefix_space=False)
    trainer = module.trainers.BpeTrainer(
        vocab_size=256 + MERGES,
        initial_alphabet=module.pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    return lambda: tokenizer.train_from_iterator(documents(text), trainer)


def encode(library: str, text: str, subject: str) -> Work:
    module = import_module(library)
    if library == "tokenbook":
        method = module.load(subject).encode
    else:
        method = module.get_encoding(subject).encode_ordinary
    return lambda: method(text)


def encode_parts(library: str, text: str, subject: str) -> Work:
    module, parts = import_module(library), list(documents(text))
    if library == "tokenbook":
        ours = module.load(subject)
        return lambda: list(map(ours.encode, parts))
    theirs = module.Tokenizer.from_file(subject)
    theirs.encode_special_tokens = True  # As ours does: code may well hold a "<s>".
    return lambda: [part.ids for part in theirs.encode_batch_fast(parts, add_special_tokens=False)]


def load(library: str, text: str, subject: str) -> Work:
    import tokenbook.data.sources  # Imports are not timed.

    if library == "tokenbook":
        return lambda: tokenbook.load(subject)
    return lambda: json.loads(Path(subject).read_bytes())


def main(job: str, library: str, path: str, subject: str, trace: str) -> None:
    jobs = {job.__name__: job for job in (train, encode, encode_parts, load)}
    work = jobs[job](library, Path(path).read_bytes().decode(), subject)
    if trace == "True":
        tracemalloc.start()
    began = time.process_time()
    result = work()
    seconds, memory = time.process_time() - began, tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    ids = ascii(result) if job.startswith("encode") else ""
    print(json.dumps([seconds, memory, hashlib.sha256(ids.encode()).hexdigest()]))


if __name__ == "__main__":
    main(*sys.argv[1:])
