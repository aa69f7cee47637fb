"""Let Pyodide start without its event loop and its installer, which nothing in the book uses.

Python imports this module by itself. Those two would bring in a third of the standard library that
a page waits for. This leans on Pyodide's private parts, as book/static/pyodide-private.js does.
"""

import site
import sys
from pathlib import Path
from types import ModuleType

held: list[object] = []


def stand_in(name: str, **members: object) -> None:
    sys.modules[name] = ModuleType(name)
    vars(sys.modules[name]).update(members)


def finish() -> None:
    del sys.modules["asyncio"]  # Code that asks for it later gets the real one.
    # A snapshot must hold the JavaScript objects that the real modules import, in their order.
    held.append(__import__("pyodide_js._api", fromlist=["scheduleCallback"]).scheduleCallback)
    held.append(__import__("pyodide_js").loadedPackages)


stand_in("asyncio")
stand_in("pyodide.webloop", _initialize_event_loop=finish)
stand_in(
    "pyodide._package_loader",
    SITE_PACKAGES=Path(site.getsitepackages()[0]),
    DSO_DIR=Path("/usr/lib"),
    init_loaded_packages=lambda: None,
)
