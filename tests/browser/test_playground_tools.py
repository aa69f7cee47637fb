"""Pointing, scrolling, keys, and the reader's own tokenizer, in the playground's page."""

import json

import pytest
from driving import as_parsed, result, settled
from hub_mock import hub  # noqa: F401
from playwright.sync_api import expect
from test_every_page_in_view import AUDIT, AXE, OVERFLOW

import tokenbook as tb
from tokenbook.data.corpora import moby_dick
from tokenbook.data.export import tokenizer_json

PAGE = "en/playground.html"
MINE = tb.train("narwhal " * 9, 20)
DROP = """(root, [name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  root.dispatchEvent(new DragEvent("drop", { dataTransfer, cancelable: true }));
}"""
# The characters of the box that lie under the mark, by a copy of the box with a span round them.
MARK_IS_ON = """(box, [start, end]) => {
  const copy = document.getElementById("tb-mirror").cloneNode();
  const [chars, inside] = [[...box.value], document.createElement("span")];
  inside.textContent = chars.slice(start, end).join("");
  copy.append(chars.slice(0, start).join(""), inside, chars.slice(end).join(""));
  document.body.append(copy);
  const mark = document.querySelector("#tb-marks i");
  const [a, b, frame] = [inside, mark, box].map((node) => node.getBoundingClientRect());
  copy.remove();
  const gaps = [a.x + frame.x - b.x, a.y + frame.y - box.scrollTop - b.y, a.width - b.width];
  return gaps.every((gap) => Math.abs(gap) < 2) && b.top > frame.top && b.bottom < frame.bottom;
}"""


def lab_in(tab, name="compare"):
    return tab.locator(f'[data-lab="playground.{name}"]')


@pytest.fixture
def root(reader):
    root = lab_in(reader.open(PAGE))
    expect(root).to_have_attribute("data-state", "live")
    return root


def expect_ids(root, ids):
    expect(root.locator(".tb-scrolled [data-id]")).to_have_count(len(ids))
    shown = (
        result(root)
        .locator(".tb-scrolled [data-id]")
        .evaluate_all("all => all.map(t => +t.dataset.id)")
    )
    assert shown == ids


def test_the_tool_fits_a_laptop_and_fetches_only_the_chosen_vocabulary(newcomer):
    root = lab_in(newcomer.open(PAGE))
    root.page.set_viewport_size({"width": 1280, "height": 640})
    expect(root).to_have_attribute("data-state", "live")
    expect(root).to_be_in_viewport(ratio=1)
    text, tokens = root.locator("textarea").bounding_box(), result(root).bounding_box()
    assert text["x"] + text["width"] < tokens["x"] and tokens["height"] > 350
    assert not [url for url in newcomer.requests if "bert" in url or "gpt2" in url]


def test_pointing_selecting_and_the_keys(root):
    tab, box = root.page, root.get_by_label("Your text")
    box.fill("🐋\n\tThe harpooneer")
    root.get_by_label("BERT").check()
    ours, berts = (result(root).locator(f"[data-name={name}]") for name in ("o200k_base", "bert"))
    expect(berts).to_be_visible()
    berts.get_by_text("harp", exact=True).hover()
    expect(ours.locator(".tb-pointed")).to_have_text([" har", "po"])
    assert box.evaluate(MARK_IS_ON, [7, 11])

    box.press("End")
    for _letter in "eer":
        box.press("Shift+ArrowLeft")
    expect(root.locator("mark")).to_have_text(["2", "1"])
    expect(ours.locator(".tb-selected")).to_have_text(["one", "er"])

    root.get_by_role("button", name="Copy a link").focus()
    for key in ("Tab", "ArrowRight", "ArrowDown", "ArrowRight", "Enter"):
        tab.keyboard.press(key)
    expect(root.locator(".tb-open-token dd")).to_have_text(["1996", "74 68 65", "the"])
    expect(berts.get_by_text("the", exact=True)).to_be_focused()
    tab.add_script_tag(path=AXE)
    for scheme, width in ("light", 1280), ("dark", 375):
        tab.emulate_media(color_scheme=scheme)
        tab.set_viewport_size({"width": width, "height": 800})
        assert (tab.evaluate(AUDIT), tab.evaluate(OVERFLOW)) == ([], 0)
    tab.keyboard.press("Escape")
    expect(root.locator(".tb-open-token")).to_have_count(0)


def test_text_under_a_tokens_card_is_not_marked(root):
    root.get_by_label("Your text").fill("a\n" * 13 + "harpooneer")
    tokens, marks = root.locator(".tb-scrolled [data-id]"), root.page.locator("#tb-marks i")
    expect(tokens.last).to_have_text("er")
    tokens.last.hover()
    place = marks.bounding_box()["y"]
    tokens.get_by_text("one", exact=True).click()
    card = root.locator(".tb-open-token").bounding_box()
    assert card["y"] < place < card["y"] + card["height"]
    tokens.last.hover()
    expect(tokens.last).to_contain_class("tb-pointed")
    expect(marks).to_have_count(0)


def test_a_long_text_scrolls_and_its_tokens_follow_the_typing(root):
    text, box = moby_dick()[:100_000], root.get_by_label("Your text")
    box.fill(text + " Queequeg")
    expect(root.locator(f'.tb-block[data-to="{len(text) + 9}"] [data-id]').last).to_be_in_viewport()
    result(root).evaluate("pane => pane.scrollTop = pane.scrollHeight / 2")
    expect(root.locator(".tb-undrawn")).to_have_count(2)
    token = settled(root).locator(".tb-block").nth(2).locator("[data-id]").nth(5)
    token.hover()
    start = int(token.locator("xpath=ancestor::*[@data-start]").get_attribute("data-start"))
    assert 30_000 < start < 70_000
    assert box.evaluate(
        MARK_IS_ON, [start + int(n) for n in token.get_attribute("data-span").split()]
    )
    with root.page.expect_download() as download:
        root.get_by_role("button", name="Download CSV").click()
    rows = download.value.path().read_text(encoding="utf-8").count("\no200k_base,")
    assert rows == len(tb.load("o200k_base").encode(text + " Queequeg"))


def test_a_tall_screen_is_filled_and_a_key_draws_what_python_gave(root):
    root.page.set_viewport_size({"width": 1920, "height": 1300})
    box = root.get_by_label("Your text")
    box.fill(moby_dick()[100_000:130_000])
    box.press("ControlOrMeta+Home")
    box.press_sequentially("So\n")
    expect(root.locator(".tb-block [data-id]").first).to_have_text("So")
    expect(root.locator(".tb-undrawn")).not_to_be_in_viewport()
    drawn, given = result(root).evaluate("pane => [pane.innerHTML, pane.drawn]")
    assert [drawn] == as_parsed(root.page, [given])


def test_an_opened_tokenizer_serves_every_lab_until_it_is_closed(root):
    root.get_by_label("Your text").fill("a narwhal")
    file = {"name": "tokenizer.json", "mimeType": "", "buffer": b'{"model": {'}
    root.locator("[name=own]").set_input_files(file)
    expect(root).to_contain_text("cut short")
    root.evaluate(DROP, ["tokenizer.json", tokenizer_json(MINE)])
    expect(root.locator(".tb-scores")).to_contain_text("tokenizer.json")
    expect_ids(root, MINE.encode("a narwhal"))
    decoding = lab_in(root.page, "decode")
    decoding.locator("textarea").fill(json.dumps(MINE.encode(" narwhal")))
    expect(decoding.locator(".tb-plain")).to_have_text(" narwhal")
    decoding.get_by_role("button", name="Close it").click()
    expect(root.get_by_label("GPT-4o")).to_be_checked()
    expect_ids(root, tb.load("o200k_base").encode("a narwhal"))
    root.evaluate(DROP, ["notes.json", '{"a": 1}'])
    expect_ids(root, tb.load("o200k_base").encode('{"a": 1}'))


def test_a_chat_is_edited_by_role_or_as_json(reader):
    root = reader.open(PAGE).locator('[data-lab="playground_chat.chat"]')
    root.get_by_role("button", name="With a tool").click()
    root.get_by_role("button", name="Remove the message").first.click()
    root.get_by_role("button", name="Add a message").click()
    root.page.keyboard.type("Very.")
    root.get_by_label("Role").last.select_option("user")
    root.get_by_role("button", name="JSON").click()
    request = json.loads(root.get_by_label("Your chat").input_value())
    assert request["messages"][1:] == [{"role": "user", "content": "Very."}]
    expect(root).to_have_attribute("data-state", "live")
    expect_ids(root, tb.load("qwen").encode_chat(request["messages"], request["tools"]))
    root.get_by_label("Your chat").fill('{"messages": [')
    expect(result(root)).to_contain_text("cut short")
    expect(root.get_by_role("button", name="By role")).to_be_disabled()
    root.get_by_role("button", name="Reset").click()
    root.get_by_role("button", name="By role").click()
    expect(root.get_by_label("Content").last).to_have_value("Who was calm?")


def test_only_the_button_asks_hugging_face_and_it_sends_only_the_name(browser, book_url, hub):  # noqa: F811
    with browser.new_context() as context:
        asked = []
        context.on("request", lambda request: asked.append(request.url))
        tab = context.new_page()
        tab.goto(f"{book_url}{PAGE}#lab=playground.compare&text=Queequeg&tokenizer=own&own=a/b&v=1")
        root = lab_in(tab)
        button = root.get_by_role("button", name="Fetch from huggingface.co")
        button.evaluate("(button, address) => button.dataset.hub = address", hub.address)
        expect(result(root)).to_contain_text("Open a tokenizer")
        name = root.get_by_label("name on Hugging Face")
        name.fill("org/open")
        assert [url for url in asked if not url.startswith((book_url, "blob:"))] == []
        for model, message in {
            "org/gated": "is gated",
            "org/missing": "no public model",
            "org/bare": "has no tokenizer.json",
            "org/cut": "broke off",
            "org/cut-config": "broke off",
            "../x?y": "Name a model",
        }.items():
            root.locator(".tb-notice").evaluate("notice => notice.replaceChildren()")
            name.fill(model)
            button.click()
            expect(root.locator(".tb-notice")).to_contain_text(message)
        name.fill("org/open")
        button.click()
        expect(root.locator(".tb-scores")).to_contain_text("org/open")
        expect_ids(root, hub.tokenizer.encode("Queequeg"))
        assert "Queequeg" not in str(hub.requests) and "Referer" not in str(hub.requests)
        assert all(url.startswith((book_url, "blob:", hub.address)) for url in asked)
