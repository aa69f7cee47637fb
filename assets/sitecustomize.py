"""Let Pyodide start without an event loop, which nothing in the book uses.

Python imports this module by itself. asyncio and what it imports would be a third of the standard
library that a page waits for. Code that asks for asyncio later gets the real one.
"""

import sys
from types import ModuleType

STAND_INS = {name: ModuleType(name) for name in ("asyncio", "pyodide.webloop")}


def step_aside() -> None:
    for name in STAND_INS:
        del sys.modules[name]


vars(STAND_INS["pyodide.webloop"])["_initialize_event_loop"] = step_aside  # Pyodide calls it last.
sys.modules.update(STAND_INS)
