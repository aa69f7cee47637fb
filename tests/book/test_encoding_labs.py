import re

import pytest

from tokenbook.core.encode import fewest_tokens, longest_match
from tokenbook.core.split import split
from tokenbook.data.corpora import moby_dick, udhr
from tokenbook.data.vocabularies import NAMES, load
from tokenbook.exercises.encoding import merge_by_rank
from tokenbook.labs.encoding import cuts_of, merge_trees, replay_steps, three_rules
from tokenbook.tokenizer import Tokenizer
from tokenbook.tokenizer.training import train
from tokenbook.views.trees import tree_view

SAMPLE = moby_dick()[40_000:42_000] + udhr("cmn_hans")[1]


def main_numbers(lab, **values):
    return [int(n.replace(",", "")) for n in re.findall(r"<b>([\d,]+)</b>", lab.run(**values).html)]


def drawn_ids(html):
    return [int(n) for n in re.findall(r'data-tip="id (\d+)', html)]


def test_lowest_is_two_tokens_unless_two_merges_are_swapped():
    assert [main_numbers(replay_steps, tried=n)[0] for n in range(7)] == [7, 6, 5, 4, 3, 2, 2]
    assert main_numbers(replay_steps, tried=10, swap=True) == [3]
    assert replay_steps.run(tried=10).html.count("skipped") == 5


def test_an_unseen_character_is_shown_as_lost():
    assert "&lt;unk&gt;" in replay_steps.run(text="lowly").html
    assert "&lt;unk&gt;" not in replay_steps.run(text="lowest").html


def test_the_three_rules_count_as_the_chapter_says():
    assert main_numbers(three_rules, text=" harpooneer") == [4, 3, 3]
    assert main_numbers(three_rules, text=" inarticulate") == [4, 4, 3]


@pytest.mark.parametrize("name", NAMES)
def test_merge_order_is_the_real_tokenizer_and_no_rule_beats_the_fewest(name):
    real = load(name)
    merged, longest, fewest = main_numbers(three_rules, text=SAMPLE, tokenizer=name)
    assert fewest <= min(merged, longest)
    assert [merged] == main_numbers(merge_trees, text=SAMPLE, tokenizer=name)
    pieces = split(SAMPLE, real.pattern)
    ids = [i for piece in pieces for i in merge_by_rank.solution(piece.encode(), real.ranks)]
    assert ids == real.encode(SAMPLE)
    assert merged == len(ids)


def test_a_tree_shows_each_token_before_its_two_parts():
    gpt2 = load("gpt2")
    parts = [gpt2.token_bytes(i) for i in drawn_ids(tree_view(b" the", gpt2))]
    assert parts == [b" the", b" t", b" ", b"t", b"he", b"h", b"e"]


def test_a_long_run_opens_each_part_once():
    assert len(drawn_ids(tree_view(b"-" * 128, train("-" * 256)))) == 1 + 2 * 7


def test_tokens_that_no_merge_makes_say_so():
    assert "special token" in tree_view(b"<|endoftext|>", load("gpt2"))
    html = tree_view(b"abc", Tokenizer("gap", [*train("").tokens, b"abc"], None))
    assert drawn_ids(html) == [97, 98, 99]
    assert "cannot make" in html


@pytest.mark.parametrize("name", NAMES)
def test_a_clause_is_searched_in_parts_with_the_same_result(name):
    ranks = load(name).ranks
    for piece in split("".join(udhr("cmn_hant")[:30]) + "，aé的の한😀的", name):
        _merged, longest, fewest = cuts_of(piece, name)
        assert longest == longest_match(piece.encode(), ranks)
        assert len(fewest) == len(fewest_tokens(piece.encode(), ranks))
