"""A lab never passes off an old result as the answer, whatever the network does."""

import pytest
from contents import in_language
from driving import as_parsed
from playwright.sync_api import expect

from tokenbook.labs.lab import find_lab

CHAPTER = "01-intuition.html"
NAME = "intuition.three_cuts"
LAB = f'[data-lab="{NAME}"]'


def expect_result(root, **values):
    (html,) = as_parsed(root.page, [find_lab(NAME).run(**values).html])
    expect(root.locator("[data-lab-output]")).to_have_js_property("innerHTML", html)
    expect(root.locator("[data-lab-output] > *")).to_have_css("opacity", "1")


def expect_dimmed(root):
    expect(root.locator("[data-lab-output] > *")).to_have_css("opacity", "0.35")


def choose(root, tokenizer):
    root.locator("select").select_option(tokenizer)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_presets_and_tokenizers_answer_where_python_never_arrives(newcomer, language):
    newcomer.context.route("**/*python.wasm", lambda route: route.abort())
    root = newcomer.open(f"{language}/{CHAPTER}").locator(LAB)
    expect(root).to_have_attribute("data-state", "failed")
    assert not [url for url in newcomer.requests if "/presets/" in url]
    with in_language(language):
        controls = find_lab(NAME).controls
        for label, text in controls["text"].presets.items():
            root.get_by_role("button", name=label, exact=True).click()
            expect_result(root, text=text)
        for tokenizer in controls["tokenizer"].options:
            choose(root, tokenizer)
            expect_result(root, text=text, tokenizer=tokenizer)
    root.locator("textarea").fill("no preset")
    expect_dimmed(root)
    newcomer.faults.clear()


def test_a_result_is_dimmed_while_its_vocabulary_comes_and_returns_with_the_network(newcomer):
    held = []
    newcomer.context.route("**/python/*qwen*", lambda route: held.append(route), times=1)
    root = newcomer.open(f"en/{CHAPTER}").locator(LAB)
    expect(root).to_have_attribute("data-state", "live")
    root.locator("textarea").fill("一角鲸")
    choose(root, "qwen")
    expect(root.get_by_text("Downloading Qwen3… 0%")).to_be_visible()
    expect(root).not_to_contain_text("Live")
    expect_dimmed(root)
    choose(root, "o200k_base")
    expect_result(root, text="一角鲸")

    choose(root, "qwen")
    expect(root).to_have_attribute("data-state", "loading")
    newcomer.context.set_offline(True)
    held[0].abort()
    expect(root).to_contain_text("A download failed")
    expect_dimmed(root)
    newcomer.context.set_offline(False)
    expect_result(root, text="一角鲸", tokenizer="qwen")
    expect(root.locator(".tb-notice")).to_be_empty()
    newcomer.faults.clear()


def test_a_page_from_before_the_book_was_published_again_offers_a_reload(newcomer):
    gone = "**/python/*manifest.json"
    newcomer.context.route(gone, lambda route: route.fulfill(status=404))
    newcomer.save_data()
    root = newcomer.open(f"en/{CHAPTER}").locator(LAB)
    root.locator("textarea").fill("kept")
    expect(root).to_contain_text("updated since you opened")
    newcomer.context.unroute_all()
    with root.page.expect_navigation():
        root.get_by_role("button", name="Reload the page").click()
    expect_result(root, text="kept")
    newcomer.faults.clear()


def test_python_downloads_before_the_scripts_come_and_only_once(newcomer):
    held = []
    newcomer.context.route("**/page.js*", lambda route: held.append(route), times=1)
    tab = newcomer.context.new_page()
    with newcomer.context.expect_event("requestfinished", lambda asked: ".wasm" in asked.url):
        tab.goto(f"{newcomer.book_url}zh/{CHAPTER}", wait_until="commit")
    held[0].continue_()
    root = tab.locator(LAB)
    root.locator("textarea").fill("一角鲸")
    with in_language("zh"):
        expect_result(root, text="一角鲸")
    assert sum(".wasm" in url for url in newcomer.requests) == 1


@pytest.mark.parametrize("lost", ["**/worker.js*", "**/*python.wasm"])
def test_a_download_that_fails_before_the_scripts_come_is_not_waited_for(newcomer, lost):
    held = []
    newcomer.context.route("**/page.js*", lambda route: held.append(route), times=1)
    newcomer.context.route(lost, lambda route: route.abort())
    tab = newcomer.context.new_page()
    with newcomer.context.expect_event("requestfailed"):
        tab.goto(f"{newcomer.book_url}en/{CHAPTER}", wait_until="commit")
    tab.wait_for_timeout(300)
    held[0].continue_()
    root = tab.locator(LAB)
    expect(root).to_contain_text("A download failed", timeout=20_000)  # Sooner than a stall.
    newcomer.context.unroute_all()
    root.get_by_role("button", name="Try again").click()
    expect(root).to_have_attribute("data-state", "live")
    newcomer.faults.clear()


def test_a_script_that_fails_to_load_leaves_no_dead_buttons(newcomer):
    newcomer.context.route("**/controls.js*", lambda route: route.abort())
    tab = newcomer.open(f"en/{CHAPTER}")
    expect(tab.locator(".tb-banner")).to_contain_text("did not load")
    expect(tab.locator(".tb-banner")).to_be_in_viewport()
    expect(tab.locator("[data-action=run]").first).to_be_disabled()
    newcomer.context.unroute_all()
    newcomer.save_data()
    tab.locator(".tb-banner button").click()
    expect(tab.locator(LAB)).to_contain_text("Touch to start")
    expect(tab.locator(".tb-banner")).to_have_count(0)
    newcomer.faults.clear()


def test_search_shows_its_download_and_carries_on_when_the_network_returns(newcomer):
    held = []
    newcomer.context.route("**/search.json", lambda route: held.append(route), times=1)
    tab = newcomer.open("en/glossary.html")
    tab.locator("[data-open-search]").click()
    dialog = tab.locator("#search")
    dialog.locator("input").fill("merge")
    expect(dialog).to_contain_text("Downloading")
    newcomer.context.set_offline(True)
    held[0].abort()
    expect(dialog).to_contain_text("A download failed")
    newcomer.context.set_offline(False)
    expect(dialog.locator("li").first).to_be_visible()
    expect(dialog.get_by_role("status")).to_be_empty()
    dialog.locator("input").evaluate("""(box) => box.dispatchEvent(
      new KeyboardEvent("keydown", { key: "Enter", keyCode: 229 })
    )""")
    expect(dialog).to_be_visible()  # That was Safari's Enter at the end of Chinese input.
    newcomer.faults.clear()
