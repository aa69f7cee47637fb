"""Labs of chapter 12."""

from bisect import bisect
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate
from typing import NamedTuple

from tokenbook.core.kmers import BASES, blocks, kmers
from tokenbook.data.corpora import phage_lambda
from tokenbook.data.fasta import parse_fasta
from tokenbook.data.files import decode_file
from tokenbook.errors import InputError
from tokenbook.i18n import _
from tokenbook.labs.controls import Choice, File, Integer, Text, Upload
from tokenbook.labs.lab import lab
from tokenbook.tokenizer import Tokenizer
from tokenbook.tokenizer.training import train
from tokenbook.views.chips import chips
from tokenbook.views.html import Html, tag
from tokenbook.views.layout import note, panel, plural, scrolling, stack, stat, stats

K = 6
MOST_BASES = 50_000  # All of phage lambda.
DRAWN = 8  # Tokens in a row.
NEXT_BASE = dict(zip("ACGT", "CGTA", strict=True))
LAMBDA_START = "GGGCGGCGACCTCGCGGGTTTTCGCTATTTATGAAAATTTTCCGGTTTAAGGCGTTTCCG"
SCHEMES = {
    "overlap": _("Overlapping 6-mers"),
    "blocks": _("6-mers in blocks"),
    "bpe": _("BPE, 1,000 merges"),
}
CHANGES = {"swap": _("Swap a base"), "insert": _("Insert one"), "delete": _("Delete one")}


class Dna(NamedTuple):
    bases: str
    remarks: list[Html]  # Whatever was set aside or changed in reading it.


@lru_cache(maxsize=2)
def read_dna(source: str | Upload) -> Dna:
    """The first sequence of some FASTA, typed or in a file."""
    remarks = []
    if isinstance(source, Upload):
        name = tag("code", source.name)
        remarks.append(note(_("Reading {name} in place of the box."), name=name))
        source = decode_file(source.data).text
    records = [record for record in parse_fasta(source) if record.sequence]
    if not records:
        raise InputError(_("There is no sequence here. Give some bases, such as ATGGCT."))
    bases = records[0].sequence
    if len(records) > 1:
        remarks.append(note(_("This is the first of {n} sequences."), n=f"{len(records):,}"))
    if len(bases) > MOST_BASES:
        template = _("Only the first {limit} of its {n} bases are used.")
        remarks.append(note(template, limit=f"{MOST_BASES:,}", n=f"{len(bases):,}"))
        bases = bases[:MOST_BASES]
    if "U" in bases:
        remarks.append(note(_("RNA's `U` is read as `T`.")))
        bases = bases.replace("U", "T")
    if unsure := len(bases) - sum(map(bases.count, BASES)):
        template = _(
            "Uncertain bases, such as `N`: {n}. A k-mer that holds one is drawn as it is, "
            "but a model would get `[UNK]`."
        )
        remarks.append(note(template, n=f"{unsure:,}"))
    return Dna(bases, remarks)


@cache
def lambda_bpe() -> Tokenizer:
    genome = phage_lambda()
    return train(genome[: len(genome) * 4 // 5], merges=1000, pattern=None)


def cut(bases: str, scheme: str) -> list[str]:
    if scheme == "bpe":
        return [token.decode() for token in lambda_bpe().tokenize(bases)]
    return kmers(bases, K) if scheme == "overlap" else blocks(bases, K)


remembered_cut = lru_cache(maxsize=6)(cut)  # The original's cuts outlast a move of the slider.


def cut_again(before: list[str], mutant: str, place: int) -> list[str]:
    """BPE's cut of a mutant, from the original's and the tokens near the change.

    A row of tokens is BPE's cut if each two neighbours are. So a new stretch fits into the old row
    once it begins and ends with the same tokens as the stretch that it replaces.
    """
    edges = list(accumulate(map(len, before), initial=0))
    changed, growth = bisect(edges, place) - 1, len(mutant) - edges[-1]
    reach = 4
    while True:
        first, stop = max(0, changed - reach), min(len(before), changed + reach)
        new = cut(mutant[edges[first] : edges[stop] + growth], "bpe")
        if (not first or new[0] == before[first]) and (
            stop == len(before) or new[-1] == before[stop - 1]
        ):
            return before[:first] + new + before[stop:]
        reach *= 4


def mutate(bases: str, change: str, place: int) -> str:
    """Change the sequence at an index. A new base always differs from the one that stood there."""
    new = NEXT_BASE.get(bases[place], "A")
    middle = {"swap": new, "insert": new + bases[place], "delete": ""}[change]
    return bases[:place] + middle + bases[place + 1 :]


def shared_start(one: Sequence[str], other: Sequence[str]) -> int:
    differences = (i for i, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))


def differing(before: list[str], after: list[str]) -> tuple[range, range]:
    """The places in each list that are left when their shared start and end are set aside."""
    start = shared_start(before, after)
    end = shared_start(before[start:][::-1], after[start:][::-1])
    return range(start, len(before) - end), range(start, len(after) - end)


def token_row(label: str, tokens: list[str], changed: range, colour: int) -> Html:
    first = max(0, changed.start - 1)
    places = range(first, min(first + DRAWN, len(tokens)))
    colours = [colour if i in changed else None for i in places]
    row = chips(tokens[first : places.stop], colours=colours)
    return tag("div", tag("span", label), row, class_="tb-dna-row")


def base_row(label: str, bases: str, place: int, is_marked: bool) -> Html:
    start, end = max(0, place - 11), place + 12
    here = bases[place : place + 1]
    text = tag(
        "code",
        "…" if start else None,
        bases[start:place],
        tag("mark", here) if is_marked else here,
        bases[place + 1 : end],
        "…" if end < len(bases) else None,
        class_="tb-bases",
    )
    return tag("div", tag("span", label), text, class_="tb-dna-row")


@lab(
    _("Change one base"),
    text=Text(
        _("Bases, or FASTA"),
        LAMBDA_START,
        {
            _("FASTA with an N"): (
                ">lambda, with one base unread\n"
                "gggcggcgacctcgcgggttttcgcNattt\natgaaaattttccggtttaaggcgtttccg"
            ),
            _("A repeat"): "CA" * 30,
        },
        rows=3,
        limit=1_000_000,
    ),
    file=File(_("Or a FASTA file"), limit=10_000_000),
    change=Choice(_("Change"), "insert", CHANGES),
    position=Integer(
        _("At base"),
        default=10,
        low=1,
        high=MOST_BASES,
        play=True,
        top=lambda text, file, **_others: len(read_dna(file or text).bases),
    ),
)
def mutation(text: str, file: Upload | None, change: str, position: int) -> Html:
    bases, remarks = read_dna(file or text)
    mutant = mutate(bases, change, position - 1)
    panels = []
    for scheme, title in SCHEMES.items():
        before = remembered_cut(bases, scheme)
        after = cut_again(before, mutant, position - 1) if scheme == "bpe" else cut(mutant, scheme)
        old, new = differing(before, after)
        changed = plural(len(after), _("of {n:,} token changed"), _("of {n:,} tokens changed"))
        panels.append(
            panel(
                title,
                token_row(_("Before"), before, old, 0),
                token_row(_("After"), after, new, 1),
                count=len(new),
                unit=changed.format(n=len(after)),
            )
        )
    return stack(
        panel(
            _("The sequence"),
            base_row(_("Before"), bases, position - 1, change != "insert"),
            base_row(_("After"), mutant, position - 1, change != "delete"),
            count=len(bases),
            unit=plural(len(bases), _("base"), _("bases")),
        ),
        *panels,
        note(_("Only tokens near the change are drawn. Grey ones are the same in both rows.")),
        *remarks,
    )


def staircase(bases: str, k: int, hidden: range) -> tuple[Html, int]:
    """Hidden k-mers between their neighbours, and the number of bases that neither one shows."""
    count = len(bases) - k + 1
    rows = range(max(0, hidden.start - 1), min(count, hidden.stop + 1))
    colours = {  # For each base that can be read, the neighbour that shows it.
        i: int(row > hidden.start) for row in rows if row not in hidden for i in range(row, row + k)
    }

    def cell(i: int, row: int) -> Html:
        if row not in hidden:
            return tag("span", bases[i], class_=f"tb-c{int(row > hidden.start)}")
        if i in colours:
            return tag("span", bases[i], class_=f"tb-c{colours[i]} tb-leaked")
        return tag("span", "?", class_="tb-grey tb-secret")

    lines = (
        tag(
            "div",
            tag("code", "[MASK]" if row in hidden else bases[row : row + k]),
            " ",
            tag("div", *(cell(i, row) for i in range(row, row + k)), style=f"--at:{step}"),
            " ",
        )
        for step, row in enumerate(rows)
    )
    secret = sum(i not in colours for i in range(hidden.start, hidden.stop + k - 1))
    return scrolling(tag("div", *lines, class_="tb-stairs")), secret


@lab(
    _("Read a masked k-mer"),
    text=Text(_("Bases, or FASTA"), "ATGCGTACGTTAGCCATGAC", rows=1),
    k=Integer(_("Bases in a k-mer"), default=6, low=1, high=6),
    masks=Integer(_("Masks in a row"), default=1, low=1, high=8),
    first=Integer(
        _("First masked token"),
        default=4,
        low=1,
        high=MOST_BASES,
        top=lambda text, k, masks, **_others: len(read_dna(text).bases) - k - masks + 2,
    ),
)
def masking(text: str, k: int, masks: int, first: int) -> Html:
    bases, remarks = read_dna(text)
    covered = k + masks - 1
    if len(bases) < covered:
        raise InputError(_("These settings need at least {n} bases.").format(n=covered))
    drawing, secret = staircase(bases, k, range(first - 1, first - 1 + masks))
    to_guess = _("base left to guess") if secret == 1 else _("bases left to guess")
    masked = _("base under the mask") if covered == 1 else _("bases under the masks")
    return stack(
        stats(stat(secret, to_guess), stat(covered, masked)),
        drawing,
        note(_("The model gets the left column. Dashed bases are copied from a neighbour.")),
        *remarks,
    )
