"""Split Pyodide's standard library into what every page needs and what is fetched on import.

browser.mjs runs this inside Pyodide.
"""

import importlib
import importlib.util
import io
import json
import marshal
import sys
import zipfile
import zlib
from pathlib import Path

# What labs import beyond Pyodide's own needs. A module missing here costs one more request.
COMMON = ["contextvars", "heapq", "html", "random", "string", "tempfile"]
COMMON += ["encodings.cp437", "encodings.latin_1", "encodings.utf_16", "encodings.utf_16_le"]
# Docstrings are a heavy download. These keep theirs: readers ask for help() on them.
DOCUMENTED = {"collections", "functools", "heapq", "json", "pathlib", "random", "re", "textwrap"}


def bytecode(source: bytes, path: str, docstrings: bool) -> bytes:
    """Return the content of a .pyc file that is never checked against its source."""
    code = compile(source, path, "exec", dont_inherit=True, optimize=0 if docstrings else 2)
    flags = (1).to_bytes(4, "little")
    header = importlib.util.MAGIC_NUMBER + flags + importlib.util.source_hash(source)
    return header + marshal.dumps(code)


def split_stdlib() -> dict[str, bytes | str]:
    """Return one zip of start-up bytecode, and the remaining sources by top-level module."""
    for name in COMMON:
        importlib.import_module(name)
    loaded = {getattr(module, "__file__", None) for module in sys.modules.values()}
    archive = next(path for path in sys.path if path.endswith(".zip"))
    startup = io.BytesIO()
    modules: dict[str, dict[str, str]] = {}
    with zipfile.ZipFile(archive) as stdlib, zipfile.ZipFile(startup, "w") as compiled:
        own = Path(str(sys.modules["sitecustomize"].__file__))
        content = bytecode(own.read_bytes(), own.name, docstrings=False)
        compiled.writestr(zipfile.ZipInfo(own.name + "c"), content)
        for name in sorted(name for name in stdlib.namelist() if name.endswith(".py")):
            source, path = stdlib.read(name), f"{archive}/{name}"
            top = name.partition("/")[0].removesuffix(".py")
            if path in loaded:
                content = bytecode(source, path, docstrings=top in DOCUMENTED)
                # A ZipInfo has a fixed date, so the same input gives the same bytes.
                compiled.writestr(zipfile.ZipInfo(name + "c"), content)
            else:
                modules.setdefault(top, {})[name] = source.decode("utf-8")
    files = {f"modules/{top}.json": json.dumps(sources) for top, sources in modules.items()}
    packed = zlib.compress(startup.getvalue(), 9, wbits=31)  # In gzip's format.
    return {"pyodide/stdlib.zip.gz": packed, **files}
