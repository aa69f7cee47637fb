"""What every lab does, shown on the first one."""

import json
import shutil

import pytest
from contents import AWKWARD_TEXTS
from driving import result, run
from playwright.sync_api import expect

import tokenbook as tb
from tokenbook.data.vocabularies import NAMES

CHAPTER = "en/01-intuition.html"
LAB = '[data-lab="intuition.three_cuts"]'


def ids_shown(root):
    return [int(i) for i in result(root).locator(".tb-chip small").all_inner_texts()]


def test_typing_before_python_is_ready_is_not_lost(newcomer):
    held = []
    newcomer.context.route("**/*manifest.json", lambda route: held.append(route), times=1)
    root = newcomer.open(CHAPTER).locator(LAB)
    expect(root.locator(".tb-chip").first).to_be_visible()
    root.locator("textarea").fill("typed early")
    expect(root).to_contain_text("Starting Python")
    expect(root).to_have_attribute("aria-busy", "true")
    held[0].continue_()
    assert ids_shown(root) == tb.load("o200k_base").encode("typed early")


def test_a_reader_who_saves_data_gets_python_on_first_touch(newcomer):
    newcomer.save_data()
    root = newcomer.open(CHAPTER).locator(LAB)
    expect(root).to_contain_text("Touch to start")
    assert not [url for url in newcomer.requests if "/python/" in url]
    root.locator("textarea").tap()
    expect(root).to_have_attribute("data-state", "live")


@pytest.mark.parametrize("broken", ["python.wasm", "o200k_base"])
def test_a_failed_download_says_so_and_can_be_retried(newcomer, broken):
    newcomer.context.route(f"**/*{broken}*", lambda route: route.abort())
    root = newcomer.open(CHAPTER).locator(LAB)
    expect(root).to_contain_text("A download failed")
    expect(root.locator(".tb-chip").first).to_be_visible()
    newcomer.context.unroute_all()
    root.get_by_role("button", name="Try again").click()
    expect(root).to_have_attribute("data-state", "live")
    newcomer.faults.clear()


def test_fast_typing_and_an_input_method_end_on_the_right_result(reader):
    tab = reader.open(CHAPTER)
    root = tab.locator(LAB)
    root.locator("textarea").fill("")
    tab.keyboard.type("the quick brown whale ")
    keyboard = reader.context.new_cdp_session(tab)
    for draft in ("j", "jing", "jing yu"):
        place = {"selectionStart": len(draft), "selectionEnd": len(draft)}
        keyboard.send("Input.imeSetComposition", {"text": draft} | place)
        result(root)
    keyboard.send("Input.insertText", {"text": "鲸鱼"})
    assert ids_shown(root) == tb.load("o200k_base").encode("the quick brown whale 鲸鱼")


def test_a_chip_shows_its_id_and_bytes_on_hover_focus_and_tap(newcomer):
    newcomer.save_data()
    tab = newcomer.open(CHAPTER)
    chips, tip = tab.locator(".tb-flow .tb-chip"), tab.locator("#tb-tip")
    chips.nth(0).hover()
    expect(tip).to_have_text("id 464 · 54 68 65")
    chips.nth(0).focus()
    tab.keyboard.press("ArrowRight")
    expect(tip).to_contain_text("id 3139 · 20 63")
    chips.nth(3).tap()
    expect(tip).to_contain_text("id 4881")


def test_presets_and_options_answer_to_a_click(reader):
    root = reader.open(CHAPTER).locator(LAB)
    root.get_by_role("button", name="Chinese").click()
    root.locator("select").select_option(label="GPT-2")
    assert ids_shown(root) == tb.load("gpt2").encode("今天天气真好，适合出去散步")


def test_a_stepper_steps_and_plays_by_keyboard(reader):
    root = reader.open(CHAPTER).locator('[data-lab="intuition.token_to_row"]')
    root.get_by_label("Back").press("Enter")
    expect(result(root)).to_contain_text("id 286")
    root.get_by_role("button", name="Play").press("Enter")
    expect(result(root)).to_contain_text("id 318")
    expect(root.get_by_role("button", name="Play")).to_be_visible()


def test_a_page_opened_as_a_file_says_how_to_open_it(browser, site, tmp_path):
    shutil.copytree(site, tmp_path / "site")
    with browser.new_context() as context:
        tab = context.new_page()
        tab.goto((tmp_path / "site" / CHAPTER).as_uri())
        expect(tab.locator(LAB)).to_contain_text("tokenbook read")


SAME_IDS = """
import hashlib, json, random
from tokenbook.data.corpora import udhr, udhr_languages

chance = random.Random(0)
tops = [0x7F, 0x2FF, 0xFFFF, 0x3FFFF]
texts = ["".join(chr(chance.randint(0, chance.choice(tops))) for i in range(9)) for j in range(999)]
texts += json.loads(AWKWARD) + [udhr(code, raw=True)[1] for code in udhr_languages()]
ids = [tb.load(name).encode(text) for name in NAMES for text in texts]
for tok in map(tb.load, ["deepseek", "tekken", "mistral-7b", "bert"]):
    ids += [(tok.stages(text), tok.offsets(text)) for text in texts[::3]]
digest = hashlib.sha256(ascii(ids).encode()).hexdigest()
"""


def test_the_browser_gives_cpythons_ids_in_every_language(reader):
    short = json.dumps([text for text in AWKWARD_TEXTS if len(text) < 500])
    code = SAME_IDS.replace("AWKWARD", repr(short)).replace("NAMES", repr(NAMES))
    here = {"tb": tb}
    exec(code, here)
    cell = reader.open(CHAPTER).locator("[data-cell]").first
    assert run(cell, code + "print(digest)").inner_text() == here["digest"]


SPY_ON_REQUESTS = """{
  const post = Worker.prototype.postMessage;
  window.texts = [];
  Worker.prototype.postMessage = function (message, ...rest) {
    if (message.args?.name === "intuition.three_cuts") texts.push(message.args.values.text);
    post.call(this, message, ...rest);
  };
}"""


def test_an_idle_lab_rehearses_unseen_and_then_rests(newcomer):
    newcomer.context.add_init_script(SPY_ON_REQUESTS)
    tab = newcomer.open(CHAPTER)
    root = tab.locator(LAB)
    expect(root).to_have_attribute("data-state", "live")
    root.locator("textarea").fill("my own words")
    rehearsals = "texts.filter((text) => text.length > 1000).length"
    tab.wait_for_function(f"{rehearsals} === 8")
    tab.wait_for_timeout(600)
    assert tab.evaluate(rehearsals) == 8
    expect(root.locator("textarea")).to_have_value("my own words")
    assert ids_shown(root) == tb.load("o200k_base").encode("my own words")
