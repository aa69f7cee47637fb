"""Labs in the page, from an input to the laid-out result. Each input is new to the lab."""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

from playwright.sync_api import Locator, Page, expect

from benchmarks.browser import PATIENCE, returning_reader, settle, time_inputs
from benchmarks.table import Row, clock, compared, listed
from tokenbook.data.corpora import moby_dick, phage_lambda, udhr
from tokenbook.labs.controls import Text
from tokenbook.labs.lab import Lab, find_lab
from tokenbook.press.project import pages

LONG, KEYS = 10_000, 5
READING = 3  # Seconds from a lab coming into view to the first key.
INPUTS = (
    "A key in a lab's own text",
    "First paste of 10,000 characters",
    "The same in Chinese",
)
WATCH = """(box) => {
  const lab = box.closest("[data-lab]");
  window.timed = new Promise((done) => box.addEventListener("beforeinput", ({ timeStamp }) => {
    const stop = () => done(document.body.offsetHeight && (performance.now() - timeStamp) / 1000);
    if (!lab) return box.addEventListener("input", stop, { once: true });
    new MutationObserver((_, watcher) => lab.ariaBusy || stop(watcher.disconnect()))
      .observe(lab, { attributeFilter: ["aria-busy"] });
  }, { once: true }));
}"""
FILL = """(box, text) => {
  box.value = text;
  box.setSelectionRange(text.length >> 1, text.length >> 1);
  box.dispatchEvent(new Event("input", { bubbles: true }));
}"""


def live(root: Locator) -> Locator:
    root.scroll_into_view_if_needed()
    expect(root).to_have_attribute("data-state", "live", timeout=PATIENCE)
    settle(root.page)
    return root


def labs_of(tab: Page, address: str) -> Iterator[tuple[Locator, Lab]]:
    """Each lab that has a text box and no model, the moment that it is live."""
    for page in pages():
        tab.goto(f"{address}en/{page}.html")
        for root in tab.locator("[data-lab]:not([data-slow]):has(textarea)").all():
            yield live(root), find_lab(str(root.get_attribute("data-lab")))


def measure(root: Locator, lab: Lab, pause: int) -> list[list[float]]:
    """The times for each of `INPUTS`, in the lab's first text box."""
    name, box = next((n, c) for n, c in lab.controls.items() if isinstance(c, Text))
    typed = [box.default + box.default[-1:] * n for n in range(1, KEYS + 1)]
    english = phage_lambda() if lab.name.startswith("dna") else moby_dick()[500_000:]
    chinese = "".join(udhr("cmn_hans") + udhr("cmn_hant") + udhr("yue") + udhr("wuu"))
    root.page.wait_for_timeout(pause * 1000)
    return [time_inputs(root, name, texts) for texts in (typed, [english[:LONG]], [chinese[:LONG]])]


def every_lab(tab: Page, address: str, pause: int) -> list[str]:
    """For each of `INPUTS`, the median lab's time and the slowest's."""
    print(f"In each lab, {pause} s after it is live:", file=sys.stderr)
    times: dict[str, dict[str, float]] = {work: {} for work in INPUTS}
    for root, lab in labs_of(tab, address):
        for work, samples in zip(INPUTS, measure(root, lab, pause), strict=True):
            times[work] |= {lab.name: median(samples)} if samples else {}
        each = (clock(of[lab.name]) if lab.name in of else "-" for of in times.values())
        print(lab.name, *each, sep="\t", file=sys.stderr)
    return list(map(summary, times.values()))


def summary(labs: dict[str, float]) -> str:
    slowest = max(labs, key=labs.__getitem__)
    return f"{listed([median(labs.values()), labs[slowest]])} (`{slowest}`)"


def key_in_a_novel(box: Locator) -> list[float]:
    """From the browser's own event, since it is slow to edit so long a text too."""
    box.evaluate(FILL, moby_dick())
    box.focus()
    settle(box.page)

    def timed(enter: Callable[[str], None], key: str) -> float:
        box.page.wait_for_timeout(150)
        box.evaluate(WATCH)
        enter(key)
        return float(box.page.evaluate("timed"))

    ways = box.page.keyboard.press, box.page.keyboard.insert_text
    return [median(timed(enter, key) for key in "a pale whale ") for enter in ways]


def rows(site: Path) -> Iterator[Row]:
    with returning_reader(site) as (tab, address):
        tab.add_init_script("sessionStorage.clear()")  # Or a lab would start with its last paste.
        at_once, later = (every_lab(tab, address, pause) for pause in (0, READING))
        for work, first, second in zip(INPUTS, at_once, later, strict=True):
            yield Row(f"{work}: the median lab; the slowest", first, f"{READING} s later: {second}")
        tab.goto(f"{address}en/playground.html")
        ours = key_in_a_novel(
            live(tab.locator('[data-lab="playground.compare"]')).locator("textarea")
        )
        tab.goto("about:blank")
        tab.set_content('<textarea spellcheck="false" style="width:500px;height:550px">')
        bare = key_in_a_novel(tab.locator("textarea"))
    work = "In the playground, amid Moby-Dick: a key; a character from an input method"
    yield compared(work, ours, "A bare text box", bare)
