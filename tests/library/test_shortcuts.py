"""Each shortcut of a model, beside `tokenizers`, on vocabularies that are made to trip it."""

import json
from random import Random

import pytest
import tokenizers
from oracle import assert_same
from tokenizers import models, pre_tokenizers

from tokenbook.core.bytemap import CHARACTER_OF, to_visible
from tokenbook.data.export import to_hugging_face
from tokenbook.data.sources import from_files
from tokenbook.errors import InputError
from tokenbook.tokenizer.bpe import BPE
from tokenbook.tokenizer.pipeline import Pipeline

BYTES = [f"<0x{byte:02X}>" for byte in range(256)]
seeds = pytest.mark.parametrize("seed", range(40))


def both(model, cut=None):
    theirs = tokenizers.Tokenizer(model)
    theirs.pre_tokenizer = cut
    return from_files({"tokenizer.json": theirs.to_str().encode()}, "test"), theirs


def random_texts(rng, parts, count=60, longest=14):
    return ["".join(rng.choices(parts, k=rng.randint(1, longest))) for _ in range(count)]


def random_merges(rng, words, count):
    """Merges of neighbours in the words. Half of the lists are shuffled, as no training would."""
    merges = []
    for _ in range(count):
        word = rng.choice(words)
        if len(word) > 1:
            i = rng.randrange(len(word) - 1)
            merges.append((word[i], word[i + 1]))
            word[i : i + 2] = [word[i] + word[i + 1]]
    merges = list(dict.fromkeys(merges))
    return rng.sample(merges, len(merges)) if rng.random() < 0.5 else merges


def bpe(alphabet, merges, **options):
    entries = dict.fromkeys([*alphabet, *map("".join, merges)])
    return models.BPE({entry: id for id, entry in enumerate(entries)}, merges, **options)


def same_ids(ours, theirs, texts):
    assert list(map(ours.encode, texts)) == [theirs.encode(text).ids for text in texts]


@seeds
def test_a_clause_of_bytes_a_word_at_a_time(seed, monkeypatch):
    monkeypatch.setattr("tokenbook.tokenizer.clauses.PATIENCE", 0)
    rng, letters = Random(seed), "a\xe9\u4e29\u4e69\u5929\U00020029"
    # Whole characters merge with each other, and in some lists so do their parts.
    words = [list(map(to_visible, map(str.encode, text))) for text in random_texts(rng, letters)]
    merges = [(c[:i], c[i]) for c in sorted({*sum(words, [])}) for i in range(1, len(c))]
    ragged = [list("".join(word)) for word in words]
    merges += random_merges(rng, words, 30) + random_merges(rng, ragged, seed % 4 * 4)
    merges = list(dict.fromkeys(rng.sample(merges, len(merges)) if seed % 3 else merges))
    model = bpe(CHARACTER_OF.values(), merges, ignore_merges=seed % 5 == 0)
    ours, theirs = both(model, pre_tokenizers.ByteLevel(add_prefix_space=False))
    same_ids(ours, theirs, random_texts(rng, letters, 200))


@seeds
def test_cutting_at_seams(seed):
    rng, known = Random(seed), "▁▁ab1.,é中" + " " * (seed % 7 == 0)
    merges = random_merges(rng, list(map(list, random_texts(rng, known))), seed)
    stand_ins = [[], BYTES, BYTES[:128]][seed % 3]
    options = {"unk_token": "<unk>", "fuse_unk": seed % 4 > 0, "byte_fallback": bool(stand_ins)}
    ours, theirs = both(bpe(["<unk>", *stand_ins, *known], merges, **options))
    assert ours.pipeline.model.words
    same_ids(ours, theirs, random_texts(rng, known + "z! \n文", 200))


@seeds
def test_a_clause_of_characters_a_word_at_a_time(seed, monkeypatch):
    monkeypatch.setattr("tokenbook.tokenizer.clauses.PATIENCE", 0)
    rng, known = Random(seed), "▁a，天地玄黄宇宙"
    merges = random_merges(rng, list(map(list, random_texts(rng, known))), seed)
    stand_ins = BYTES * (seed % 2)
    options = {"unk_token": "<unk>", "fuse_unk": True, "byte_fallback": bool(stand_ins)}
    ours, theirs = both(bpe(["<unk>", *stand_ins, *known], merges, **options))
    same_ids(ours, theirs, random_texts(rng, known, 100) + random_texts(rng, known + "洪荒荒", 100))


def test_a_merge_that_is_listed_twice_keeps_its_later_rank_when_exported():
    model = {"vocab": {"a": 0, "b": 1, "ab": 2, "ba": 3}, "merges": ["a b", "b a", "a b"]}
    ours = from_files({"tokenizer.json": json.dumps({"model": model}).encode()}, "test")
    assert ours.encode("aba") == to_hugging_face(ours).encode("aba").ids == [0, 3]


@pytest.mark.parametrize("place", [0, 999, 1000, 2500])
@pytest.mark.parametrize("bad", ["aa", "a a a", "a b", 7])
def test_a_bad_merge_is_found_wherever_it_stands(place, bad):
    merges = ["a a"] * 2500
    merges.insert(place, bad)
    model = {"vocab": {"a": 0, "aa": 1, "aaa": 2}, "merges": merges}
    with pytest.raises(InputError, match="merges|lacks 'ab'"):
        from_files({"tokenizer.json": json.dumps({"model": model}).encode()}, "test")


@pytest.mark.parametrize("stand_in", ["<unk>", "<0x7A>"])
def test_a_stand_in_that_merges_leaves_no_seams(stand_in):
    options = {"unk_token": "<unk>", "byte_fallback": stand_in != "<unk>"}
    same_ids(*both(bpe(["<unk>", *BYTES, "▁"], [(stand_in, "▁")], **options)), ["z▁z▁"])


@seeds
def test_a_long_piece_in_windows(seed, monkeypatch):
    monkeypatch.setattr("tokenbook.fast.merge.WINDOW", 5 + seed)
    rng = Random(seed)
    merges = random_merges(rng, list(map(list, random_texts(rng, "ab"))), 30)
    same_ids(*both(bpe("ab", merges)), random_texts(rng, "ab", 20, 200))


@seeds
def test_the_tree_of_entries(seed):
    """Scores tie, and x and y are unknown alone but known within longer entries."""
    rng = Random(seed)
    entries = ["<unk>", "a", "b", *random_texts(rng, "abxy", 25, 4)]
    entries = [entry for entry in dict.fromkeys(entries) if entry not in ("x", "y")]
    entries += BYTES * (seed % 4 == 0)
    scored = [(entry, -rng.choice([0.1, 0.2, 0.3, 1.0, 30.0])) for entry in entries]
    ours, theirs = both(models.Unigram(scored, 0, byte_fallback=seed % 4 == 0))
    assert_same(ours, theirs, random_texts(rng, "aabxyz"))


@pytest.mark.parametrize(
    "model", [bpe("ab", [("a", "b")]), models.Unigram([("a", -2), ("b", -2), ("ab", -1)], 0)]
)
def test_a_model_can_be_built_again_from_its_settings(model):
    ours = both(model)[0].pipeline.model
    again = Pipeline(type(ours)(ours.settings), [], {})
    assert again.encode("abb", frozenset()) == [2, 1]


def test_unknown_characters_do_not_fuse_into_a_special_token():
    theirs = tokenizers.Tokenizer(models.Unigram([("<unk>", 0), ("<s>", 0), ("a", -1)], 0))
    theirs.add_special_tokens(["<s>"])
    assert from_files({"tokenizer.json": theirs.to_str().encode()}, "test").encode("<s>") == [0]


def test_trimming_offsets_does_not_encode_a_long_word_again_for_each_token(monkeypatch):
    theirs = tokenizers.Tokenizer(bpe(CHARACTER_OF.values(), [("a", "b")]))
    theirs.pre_tokenizer = pre_tokenizers.ByteLevel()
    theirs.post_processor = tokenizers.processors.ByteLevel(trim_offsets=True)
    ours = from_files({"tokenizer.json": theirs.to_str().encode()}, "test")
    calls, encode = [], BPE.encode
    monkeypatch.setattr(BPE, "encode", lambda *given: calls.append(given) or encode(*given))
    assert ours.offsets("ab" * 500) == theirs.encode("ab" * 500).offsets
    assert 0 < len(calls) <= 2
