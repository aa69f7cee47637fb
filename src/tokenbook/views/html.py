"""HTML that is escaped by construction: a plain string is always text, never markup."""

from html import escape
from pathlib import Path
from typing import ClassVar


class Html(str):
    """Markup that is safe to show. As the value of a cell, it draws itself."""

    __slots__ = ()
    # Off once a notebook or the page holds the styles, so that outputs do not repeat them.
    carries_styles: ClassVar[bool] = True

    def _repr_html_(self) -> str:
        return (styles_and_script() if self.carries_styles else "") + f"{self}"

    def __repr__(self) -> str:
        return "<HTML>"


def join(*parts: object) -> Html:
    """Put parts end to end, escaping all that are not `Html`. `None` leaves no trace."""
    shown = [p if isinstance(p, Html) else escape(str(p)) for p in parts if p is not None]
    return Html("".join(shown))


def tag(element: str, /, *children: object, **attributes: object) -> Html:
    """Build an element. `class_` stands for `class`, and `data_tip` for `data-tip`."""
    written = "".join(
        f' {name.rstrip("_").replace("_", "-")}="{"" if value is True else escape(str(value))}"'
        for name, value in attributes.items()
        if value is not None and value is not False
    )
    closing = "" if element in ("input", "br") else f"{join(*children)}</{element}>"
    return Html(f"<{element}{written}>{closing}")


def sentence(template: str, /, **parts: object) -> Html:
    """Fill a sentence of ours with text or markup. Backticks in the template mark code."""
    runs = template.split("`")
    marked = join(*(tag("code", run) if i % 2 else run for i, run in enumerate(runs)))
    return Html(marked.format_map({name: join(part) for name, part in parts.items()}))


def styles() -> str:
    """The style sheet of everything in this package."""
    sheets = sorted(Path(__file__).with_name("styles").glob("*.css"))
    return "".join(sheet.read_text(encoding="utf-8") for sheet in sheets)


def token_scripts() -> str:
    """What only a lab that draws `spans` or a `window` needs."""
    scripts = sorted(Path(__file__).with_name("scripts").glob("*.js"))
    return "".join(script.read_text(encoding="utf-8") for script in scripts)


def styles_and_script() -> str:
    """What a notebook needs once, to draw chips and show their ids."""
    script = Path(__file__).with_name("chips.js").read_text(encoding="utf-8")
    return f"<style>{styles()}</style><script>{script}</script>"
