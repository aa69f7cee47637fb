"""Let Pyodide start without its event loop and its installer, which nothing in the book uses.

Python imports this module by itself. Those two would bring in half of the standard library that
a page waits for. Code that asks for asyncio later gets the real one.
"""

import site
import sys
from pathlib import Path
from types import ModuleType


def stand_in(name: str, **members: object) -> None:
    sys.modules[name] = ModuleType(name)
    vars(sys.modules[name]).update(members)


stand_in("asyncio")
stand_in("pyodide.webloop", _initialize_event_loop=lambda: sys.modules.pop("asyncio"))
stand_in(
    "pyodide._package_loader",
    SITE_PACKAGES=Path(site.getsitepackages()[0]),
    DSO_DIR=Path("/usr/lib"),
    init_loaded_packages=lambda: None,
)
