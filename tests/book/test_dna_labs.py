import random
import re

import pytest
from contents import Markup

from tokenbook.core.kmers import kmer_vocabulary, kmers
from tokenbook.data.corpora import phage_lambda
from tokenbook.exercises.dna import kmer_id, unmask
from tokenbook.labs import dna
from tokenbook.labs.controls import Upload

BASES = dna.LAMBDA_START


def said(lab, **values):
    return Markup(lab.run(**values).html).text


def counts(**values):
    found = re.findall(r"([\d,]+) of ([\d,]+) tokens", said(dna.mutation, **values))
    return [(int(a.replace(",", "")), int(b.replace(",", ""))) for a, b in found]


def test_the_default_is_the_start_of_lambda():
    assert phage_lambda().startswith(BASES)


def test_a_swap_changes_six_overlapping_tokens_and_one_block():
    assert counts(change="swap", position=20)[:2] == [(6, 55), (1, 10)]


def test_an_insertion_changes_every_later_block():
    assert counts(change="insert", position=20)[1] == (8, 11)  # Blocks 4 to 10, and a spare base.


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_fasta_as_people_save_it_gives_the_result_of_bare_bases(encoding):
    fasta = f">phage λ\r\n{BASES[:25].lower()}\r\n{BASES[25:]}\r\n\r\n>second\r\nACGT\r\n"
    file = Upload("lambda.fa", fasta.encode(encoding))
    assert counts(text="", file=file) == counts(text=fasta) == counts(text=BASES)
    assert "first of 2 sequences" in said(dna.mutation, file=file)


def test_what_is_set_aside_or_changed_is_said():
    assert "first 50,000 of its 60,000" in said(dna.mutation, text=BASES * 1000)
    assert "such as N: 2." in said(dna.mutation, text="ACGTnnACGT")
    assert counts(text=BASES.replace("T", "U")) == counts(text=BASES)


@pytest.mark.parametrize("k", [1, 3, 6])
@pytest.mark.parametrize("hidden", [range(1), range(4, 5), range(4, 10), range(7, 15)])
def test_bases_left_to_guess_are_those_that_no_visible_token_shows(k, hidden):
    tokens = ["[MASK]" if i in hidden else t for i, t in enumerate(kmers(BASES[:20], k))]
    assert dna.staircase(BASES[:20], k, hidden)[1] == unmask.solution(tokens, k).count("?")


def test_the_exercise_gives_the_vocabularys_ids():
    assert [kmer_id.solution(kmer) for kmer in kmer_vocabulary(3)[5:]] == list(range(5, 69))


def test_a_mutant_is_cut_near_the_change_as_it_would_be_whole():
    rng = random.Random(0)
    for _ in range(400):
        start = rng.randrange(48_000)
        stretch = phage_lambda()[start : start + rng.choice([1, 2, 9, 200])]
        repeat = rng.choice(["", "", "N", "A" * 150, "CA" * 90])  # A change in one reaches far.
        bases = rng.choice([stretch + repeat, repeat + stretch, stretch + repeat + stretch])
        place = rng.randrange(len(bases))
        mutant = dna.mutate(bases, rng.choice(list(dna.CHANGES)), place)
        assert dna.cut_again(dna.cut(bases, "bpe"), mutant, place) == dna.cut(mutant, "bpe")
