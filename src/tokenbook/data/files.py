"""Turn a reader's file into text, and say how it was read."""

import codecs
import re
from pathlib import Path
from typing import BinaryIO, NamedTuple

from tokenbook.errors import InputError
from tokenbook.i18n import _

MAX_BYTES = 100_000_000
SMALL = 100_000  # Making room for the largest file takes longer than reading a small one.
SAMPLE = 200_000  # Bytes that decide the encoding.
SURE = 0.3  # Below this confidence, chardet is sometimes wrong.

_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_PDF, _OLD_OFFICE = b"%PDF-", b"\xd0\xcf\x11\xe0"
_ISO_2022 = re.compile(rb"\x1b\$")  # Japanese or Korean in seven bits, which passes for UTF-8.
_ASCII = re.compile(rb"[\0-\x7f]*")
_NEAR_NON_ASCII = re.compile(rb"[\0-\x7f]{0,40}+(?:[\x80-\xff]+[\0-\x7f]{0,40})++")
_NAMES = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "utf-32": "UTF-32",
    "gb18030": "GB18030",
}


class TextFile(NamedTuple):
    text: str  # With its line ends as they were, and no byte-order mark.
    encoding: str  # To show to the reader, such as "UTF-8 with BOM".
    crlf: bool  # Whether any line ends in CR LF.


class BinaryFile(InputError):
    """The file is not text."""


class Document(BinaryFile):
    """The file holds text, but in a format such as PDF."""


class EncodingUnclear(InputError):
    """The file may well be text, but any reading of it would be a guess."""

    def __init__(self, message: str, data: bytes = b"", guess: str = "cp1252") -> None:
        super().__init__(message)
        self.data, self.guess = data, guess


def read_file(path: str | Path, encoding: str | None = None) -> TextFile:
    """Read a file as `decode_file` does."""
    with open(path, "rb") as file:  # noqa: PTH123 - making a Path takes as long as opening.
        return read_stream(file, encoding)


def read_stream(stream: BinaryIO, encoding: str | None = None) -> TextFile:
    """Read an open binary stream, never far past the size limit."""
    data = stream.read(SMALL)
    if len(data) == SMALL:
        data += stream.read(MAX_BYTES + 1 - SMALL)
    return decode_file(data, encoding)


def decode_file(data: bytes, encoding: str | None = None, limit: int = MAX_BYTES) -> TextFile:
    """Read a text file. `encoding` is for one that has no byte-order mark and is not UTF-8."""
    if len(data) > limit:
        message = _("This file is too large: the limit is {megabytes:g} MB.")
        binary = b"\0" in data[:SAMPLE] and not data.startswith(_MARKS)
        raise (BinaryFile if binary else InputError)(message.format(megabytes=limit / 1e6))
    codec = _choose_codec(data, encoding)
    try:
        text = data.decode(codec)
    except UnicodeError as error:
        raise _not_valid(data, codec, error) from None
    # Bytes are searched far sooner than text, and most files have neither of these.
    if b"\0" in data and "\0" in text:
        raise _not_text()
    crlf = b"\r" in data and "\r\n" in text
    name = codec if codec == encoding else _NAMES.get(codec, codec)
    if data.startswith(codecs.BOM_UTF8):
        name = "UTF-8 with BOM"
    return TextFile(text.lstrip("\ufeff"), name, crlf)


def _choose_codec(data: bytes, given: str | None) -> str:
    try:
        wide = codecs.lookup(given or "utf-8").name.startswith(("utf-16", "utf-32"))
    except LookupError:
        message = _("There is no text encoding called {name}.")
        raise InputError(message.format(name=repr(given))) from None
    if data.startswith(codecs.BOM_UTF8):
        return "utf-8"
    if data.startswith((*_MARKS, _PDF)):
        return _detect(data, data)
    if b"\0" in data:
        return given if given and wide else _detect(data, data)
    if data.isascii():
        if given and not wide:
            return given
        escape = _ISO_2022.search(data)
        return _detect(data, data[escape.start() :]) if escape else "utf-8"
    ascii_start = _ASCII.match(data)
    start = max(0, ascii_start.end() - 40) if ascii_start else 0
    part = data[start : start + SAMPLE]
    if _is_utf8(part):  # Most files end here, and the page need not download chardet.
        return "utf-8"
    # Shown a whole English text with one Russian line, chardet is sure that it is all Western.
    # It also believes a "charset=", which often outlives a change of encoding.
    return given or _detect(data, b" ".join(_NEAR_NON_ASCII.findall(part)).replace(b"charset", b""))


def _is_utf8(part: bytes) -> bool:
    """Even with a few bad bytes, so that the reader is told where they are."""
    sound = part.decode(errors="ignore")
    bad = len(part.decode(errors="replace")) - len(sound)
    return len(sound) - len(sound.encode("ascii", "ignore")) >= 3 * bad


def _detect(data: bytes, sample: bytes) -> str:
    import chardet

    found = chardet.detect(sample, prefer_superset=True, compat_names=False, max_bytes=SAMPLE)
    codec, kind = found["encoding"], found["mime_type"] or ""
    if data.startswith(_PDF):
        raise Document(_("This is a PDF, not a text file. Copy its text, or export it as text."))
    if data.startswith(_OLD_OFFICE) or "officedocument" in kind or "opendocument" in kind:
        raise Document(_("This is an Office file, not a text file. Save it as plain text or CSV."))
    if b"\0" in sample and not (codec or "").startswith(("utf-16", "utf-32")):
        raise _not_text()
    if codec and found["confidence"] >= SURE:
        return codec
    # With little to go on, it names some old Macintosh encoding, which is seldom right.
    guess = codec if codec and not codec.startswith("mac") else "cp1252"
    message = _("The text encoding of this file is unclear. It may be {guess}.")
    raise EncodingUnclear(message.format(guess=guess), data, guess)


def _not_text() -> BinaryFile:
    return BinaryFile(_("This file is binary, or is UTF-16 with no byte-order mark."))


def _not_valid(data: bytes, codec: str, error: UnicodeError) -> InputError:
    if b"\0" in data and not data.startswith(_MARKS):
        return _not_text()
    at = getattr(error, "start", 0)
    line = data[:at].decode(codec, "ignore").count("\n") + 1
    message = _(
        "This file is not valid {encoding}: see line {line:,}, at byte {at:,} of the file. "
        "Mend it there, and save it as UTF-8."
    )
    return InputError(message.format(encoding=_NAMES.get(codec, codec), line=line, at=at + 1))
