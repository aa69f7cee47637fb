"""Which files a count covers: wildcards, folders, and what a project ignores."""

import glob
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

STDIN = "-"
Rules = list[tuple[Path, "GitIgnoreSpec"]]  # Each .gitignore with its folder, the nearest first.


class Found(NamedTuple):
    name: str
    in_folder: bool = False  # Met in a folder, and not asked for by name.
    problem: str | None = None  # Why it cannot be counted.


class Finder:
    """Lists the files to count. With `ignore`, it leaves some out, and keeps their number."""

    def __init__(self, ignore: bool) -> None:
        self.ignore = ignore
        self.ignored = 0

    def find(self, arguments: list[str]) -> Iterator[Found]:
        for name in (name for argument in arguments for name in _expand(argument)):
            if name == STDIN or not os.path.isdir(name):  # noqa: PTH112 - Path raises if forbidden.
                yield Found(name)  # Even a pipe, as in `tokenbook count <(git diff)`.
                continue
            folder = Path(name).resolve()
            rules = _rules_above(folder) if self.ignore else []
            empty = "This folder has no files, apart from any hidden or ignored ones."
            yield from list(self._walk(name, folder, rules)) or [Found(name, problem=empty)]

    def _walk(self, name: str, folder: Path, rules: Rules) -> Iterator[Found]:
        try:
            entries = sorted(os.scandir(name), key=lambda entry: entry.name)
        except OSError as error:
            yield Found(name, problem=f"{error.strerror}.")
            return
        if self.ignore:
            inherited = [] if os.path.lexists(folder / ".git") else rules  # Another repository.
            rules = _rules_in(folder) + inherited
        for entry in entries:
            if entry.name.startswith("."):
                continue
            is_folder = entry.is_dir(follow_symlinks=False)
            ignored = rules and _is_ignored(folder / entry.name, is_folder, rules)
            may_be_installed = self.ignore and (is_folder or entry.is_symlink())
            if ignored or (may_be_installed and _is_installed(folder / entry.name)):
                self.ignored += sum(len(names) for *_, names in os.walk(entry)) if is_folder else 1
            elif is_folder:
                yield from self._walk(entry.path, folder / entry.name, rules)
            elif os.path.isfile(entry.path):  # noqa: PTH113 - as above.
                yield Found(entry.path, in_folder=True)
            elif entry.is_symlink():  # A link to a folder may loop, or count files twice.
                yield Found(entry.path, problem="This link does not lead to a file.")
            else:  # Reading a pipe could wait for ever.
                yield Found(entry.path, problem="This is not an ordinary file.")


def _expand(argument: str) -> list[str]:
    """Windows leaves wildcards to the program. A file that really has the name comes first."""
    if os.path.lexists(argument):
        return [argument]
    matches = sorted(glob.glob(argument, recursive=True))  # noqa: PTH207 - it may be absolute.
    if "**" in argument and not argument.endswith(("/", os.sep)):
        # It matches folders and their files alike, which would be counted twice.
        matches = [match for match in matches if not Path(match).is_dir()]
    return matches or [argument]


def _is_installed(path: Path) -> bool:
    """Other people's code, which many a folder holds with no .gitignore to say so."""
    marks = (os.path.lexists(path / mark) for mark in ("pyvenv.cfg", "conda-meta"))
    return path.name in ("node_modules", "__pycache__") or any(marks)


def _is_ignored(path: Path, is_folder: bool, rules: Rules) -> bool:
    for folder, spec in rules:
        name = path.relative_to(folder).as_posix()
        if is_folder:  # `check_file` would miss the second line of "*", "!*/".
            matches = (p for p in reversed(spec.patterns) if p.match_file(f"{name}/"))
            verdict = next((pattern.include for pattern in matches), None)
        else:
            verdict = spec.check_file(name).include
        if verdict is not None:
            return verdict
    return False


def _rules_in(folder: Path) -> Rules:
    files = (folder / ".gitignore", folder / ".git" / "info" / "exclude")
    return [(folder, _read_rules(file)) for file in files if os.path.isfile(file)]  # noqa: PTH113


def _read_rules(file: Path) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    patterns: list[Any] = []
    for line in file.read_text(encoding="utf-8-sig", errors="surrogateescape").splitlines():
        # To git, "logs/**" is what the folder holds. pathspec would take the folder too.
        exact = f"{line}/*" if line.endswith("/**") else line
        with suppress(ValueError, re.error):  # git, too, passes over a line that makes no sense.
            patterns += GitIgnoreSpec.from_lines([exact]).patterns
    return GitIgnoreSpec(patterns)


def _rules_above(folder: Path) -> Rules:
    """The rules that reach a folder from higher in its repository, unless they ignore it whole."""
    rules: Rules = []
    for depth, parent in enumerate(folder.parents, 1):
        if os.path.lexists(parent / ".git"):
            rules = [rule for above in folder.parents[:depth] for rule in _rules_in(above)]
            break
    return [] if _is_ignored(folder, True, rules) else rules
