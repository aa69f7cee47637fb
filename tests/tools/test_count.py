import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import tokenizers

import tokenbook as tb
from tokenbook.cli import main
from tokenbook.commands.count import counters, threads
from tokenbook.data.corpora import moby_dick, phage_lambda
from tokenbook.data.export import to_hugging_face

COMMAND = [sys.executable, "-m", "tokenbook", "count", "-t", "gpt2"]
FIVE = b"The capital of France is"


@pytest.fixture
def count(tmp_path, monkeypatch, capfd):
    """Run the command in a folder that holds a.txt; give its status, output and errors."""
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_bytes(FIVE)

    def run(*arguments):
        status = main(["count", *arguments])
        out, err = capfd.readouterr()
        return status, json.loads(out) if "--json" in arguments else out, err

    return run


def test_the_table_has_totals_and_says_how_each_file_was_read(count):
    Path("b.txt").write_bytes(("hello\r\n" * 500).encode("utf-16"))
    assert count("a.txt", "b.txt", "-t", "gpt2,o200k_base") == (
        0,
        " gpt2  o200k_base  characters  read as       file\n"
        "    5           5          24  UTF-8         a.txt\n"
        "1,500       1,000       3,500  UTF-16, CRLF  b.txt\n"
        "1,505       1,005       3,524                total\n",
        "",
    )


def test_json_and_the_default_tokenizer(count):
    record = {"file": "a.txt", "tokenizer": "o200k_base", "tokens": 5}
    details = {"characters": 24, "encoding": "UTF-8", "crlf": False}
    assert count("a.txt", "--json") == (0, [record | details], "")


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_the_encoding_does_not_change_the_count(count, codec):
    Path("zh.txt").write_bytes("为什么天空是蓝色的？".encode(codec))
    _, records, _ = count("zh.txt", "--json", "-t", "gpt2", "-t", "cl100k_base,o200k_base")
    assert [record["tokens"] for record in records] == [21, 13, 7]


def test_an_unclear_encoding_can_be_named(count):
    Path("pt.txt").write_bytes("Conceição".encode("cp1252"))
    status, _, err = count("pt.txt")
    assert status == 1 and "unclear" in err and "--encoding cp1252" in err
    for codec in ("utf-8", "utf-8-sig", "utf-16"):
        Path(f"pt-{codec}.txt").write_bytes("Conceição".encode(codec))
    status, records, _ = count("pt*", "--encoding", "cp1252", "--json")
    assert (status, [record["characters"] for record in records]) == (0, [9] * 4)


@pytest.mark.parametrize(("name", "hint"), [("gpt2", "--tokenizer gpt2"), ("hex", "no text enc")])
def test_a_bad_encoding_is_a_usage_error(count, capfd, name, hint):
    with pytest.raises(SystemExit, match="2"):
        count("a.txt", "--encoding", name)
    assert hint in capfd.readouterr().err


def test_a_folder_is_walked_and_what_cannot_be_counted_is_named(count):
    for folder in ["sub", ".git"]:
        Path(folder).mkdir()
        Path(folder, "empty.txt").touch()
    Path("image.png").write_bytes(b"\x89PNG\0\0")
    Path("loop").symlink_to(".")
    Path("self").symlink_to("self")
    os.mkfifo("pipe")
    status, records, err = count(".", "missing.txt", "--json")
    assert status == 1
    assert [(r["file"], r["tokens"]) for r in records] == [("./a.txt", 5), ("./sub/empty.txt", 0)]
    named = [line.split()[3] for line in err.splitlines()[:-1]]
    assert named == ["./loop:", "./pipe:", "./self:", "missing.txt:"]
    assert err.endswith("Left out 1 binary file.\n")


def test_file_names_cannot_drive_the_terminal(count):
    Path("x\x1b[2J\n.txt").write_bytes(FIVE)
    _, out, err = count(".", "gone\x1b[2J")
    assert r"x\x1b[2J\n.txt" in out and r"gone\x1b[2J" in err


@pytest.mark.parametrize("tiktoken_from", [0, 10**9])
def test_both_encoders_normalize_and_take_special_text_as_ordinary(monkeypatch, tiktoken_from):
    monkeypatch.setattr(counters, "NATIVE_FROM", tiktoken_from)
    text = "<|endoftext|> cafe\u0301 世界\r\n" * 4000
    assert counters.Counter(tb.load("qwen"))(text).total() == len(tb.load("qwen").encode(text))


@pytest.mark.parametrize("name", ["o200k_base", "tekken"])
def test_threads_keep_each_file_apart_and_a_line_of_dna_exact(count, monkeypatch, name):
    monkeypatch.setattr(counters, "NATIVE_FROM", 0)
    monkeypatch.setattr(counters, "NUMPY_FROM", 50_000)
    monkeypatch.setattr(threads, "BACKLOG", 2)
    monkeypatch.setattr(threads, "BATCH", 20_000)
    texts = [moby_dick()[: 20_000 * n] for n in range(5)] + [f"Two: {phage_lambda() * 2}, 世界"]
    for n, text in enumerate(texts):
        Path(f"{n}.md").write_bytes(text.encode())
    _, records, _ = count("*.md", "-t", name, "--json")
    assert [row["tokens"] for row in records] == [len(tb.load(name).encode(t)) for t in texts]


@pytest.mark.parametrize("native_from", [0, 10**9])
def test_unknown_tokens_are_shown(count, monkeypatch, native_from):
    monkeypatch.setattr(counters, "HUGGING_FACE_FROM", native_from)
    Path("lao.txt").write_text("ສະບາຍດີ whale ໂລກ", encoding="utf-8")
    _, records, _ = count("a.txt", "lao.txt", "-t", "bert", "--json")
    assert [(row["tokens"], row.get("unknown")) for row in records] == [(5, None), (3, 2)]
    heading, _, _, total = count("a.txt", "lao.txt", "-t", "bert")[1].splitlines()
    assert "unknown to bert" in heading and total.split()[:2] == ["8", "2"]


def test_a_million_spaces_which_tiktoken_cannot_encode(count):
    tok = tb.train("x" * 9, pattern="o200k_base")  # No merges of spaces, which keeps this quick.
    tb.save(tok, "mine.json")
    Path("spaces.txt").write_bytes(b" " * 1_000_000 + b"a")
    status, records, err = count("spaces.txt", "-t", "mine.json", "--json")
    assert (status, records[0]["tokens"], err) == (0, 1_000_001, "")


def test_a_tokenizer_json_counts_the_text_and_nothing_else(count):
    text = "the cat and the hat <|end|> " * 5
    tok = tb.Tokenizer("mine", tb.train(text).tokens, "gpt2", {"<|end|>": 999})
    theirs = to_hugging_face(tok)
    theirs.enable_truncation(4)
    theirs.enable_padding(length=512)
    theirs.model.dropout = 0.9
    theirs.post_processor = tokenizers.processors.BertProcessing(("<|end|>", 999), ("<|end|>", 999))
    theirs.save("tokenizer.json")
    tb.save(tok, "a,b.json")
    Path("a.txt").write_text(text, encoding="utf-8")
    _, records, _ = count("a.txt", "-t", "tokenizer.json", "-t", "a,b.json", "--json")
    assert [record["tokens"] for record in records] == [len(tok.encode(text))] * 2


@pytest.mark.parametrize(
    ("name", "message"),
    [("gpt9", "o200k_base"), ("a.txt", "not a tokenizer"), ("cut.json", "readable tokenizer.json")],
)
def test_a_bad_tokenizer_stops_the_command(count, name, message):
    Path("cut.json").write_bytes(b'{"model": {')
    status, out, err = count("a.txt", "-t", name)
    assert (status, out) == (1, "") and name in err and message in err


def test_standard_input_and_a_chinese_name_in_an_ascii_terminal(tmp_path):
    (tmp_path / "天.txt").write_bytes(FIVE)
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    out = subprocess.check_output([*COMMAND, "-", tmp_path], input=FIVE, env=environment)
    assert rb"\u5929.txt" in out and out.splitlines()[-1].split() == [b"10", b"48", b"total"]


def test_a_closed_pipe_ends_quietly():
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(COMMAND, **pipes) as process:
        process.stdout.close()
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == (b"", 1)


def test_ctrl_c_ends_quietly():
    with subprocess.Popen(
        [*COMMAND, "missing", "-"],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        # A test run in the background would hand down an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stderr.readline()  # It has passed over the first file, so it is under way.
        process.send_signal(signal.SIGINT)
        assert (process.stderr.read().strip(), process.wait()) == (b"Stopped.", 130)
