// Ties the tokens of views/spans.py to their text: pointing, selecting, opening, and the keys.
// Python counts characters, and a browser counts an emoji as two, so places are converted here.
(() => {
  if (document.getElementById("tb-marks")) return;
  const layer = (id) => document.body.appendChild(Object.assign(document.createElement("div"), { id, ariaHidden: true }));
  const [marks, mirror] = [layer("tb-marks"), layer("tb-mirror")];
  const PAIRS = /[\ud800-\udbff][\udc00-\udfff]/g;
  const COPIED = ["fontFamily", "fontSize", "lineHeight", "letterSpacing", "padding", "tabSize", "direction", "unicodeBidi", "fontVariantLigatures"];
  const SETTLE_MS = 120;
  let pointed, focused, timer, opening;

  const characters = (text) => text.length - (text.match(PAIRS)?.length ?? 0);
  function units(text, place) {
    for (const { index } of text.matchAll(PAIRS)) {
      if (index >= place) break;
      place++;
    }
    return Math.min(place, text.length);
  }

  const tokenAt = (node) => node?.closest?.(".tb-tokens [data-id]");
  const homeOf = (node) => node.closest(".tb-lab") ?? node.closest("[data-tokens]");
  const nameOf = (token) => token.closest(".tb-tokens").dataset.name;
  const set = (node, name, value) => node.dispatchEvent(new CustomEvent("tokenbook:set", { bubbles: true, detail: { name, value } }));

  function spanOf(token) {
    const start = Number(token.closest(".tb-tokens").dataset.start);
    return token.dataset.span?.split(" ").map((place) => start + Number(place));
  }

  const overlapping = (home, [start, end]) =>
    [...home.querySelectorAll("[data-span]")].filter((token) => {
      const [from, to] = spanOf(token);
      return from < end && to > start;
    });

  function boxesOf(node, start, end) {
    const range = new Range();
    range.setStart(node, units(node.data, start));
    range.setEnd(node, units(node.data, end));
    return [...range.getClientRects()];
  }

  /** A text box cannot say where its characters are, so a hidden copy is laid out like it. */
  function boxesIn(box, [start, end]) {
    const style = getComputedStyle(box);
    for (const name of COPIED) mirror.style[name] = style[name];
    mirror.style.width = `${box.clientWidth}px`;
    if (mirror.copied !== box.value) mirror.textContent = mirror.copied = box.value;
    const found = mirror.firstChild ? boxesOf(mirror.firstChild, start, end) : [];
    const [first] = found;
    if (first && (first.top < box.scrollTop || first.bottom > box.scrollTop + box.clientHeight)) {
      box.scrollTop = first.top - box.clientHeight / 2;
    }
    const { left, top } = box.getBoundingClientRect();
    const [x, y] = [left + box.clientLeft, top + box.clientTop - box.scrollTop];
    return found.map((one) => new DOMRect(one.x + x, one.y + y, one.width, one.height));
  }

  function markText(home, [start, end]) {
    const sources = [...home.querySelectorAll("[data-source]")];
    const source = sources.findLast(({ dataset }) => Number(dataset.source) <= start);
    const box = home.querySelector("textarea");
    const from = Number(source?.dataset.source);
    const found = source ? boxesOf(source.firstChild, start - from, end - from) : box?.offsetParent ? boxesIn(box, [start, end]) : [];
    const inSight = ({ x, y, width, height }) => document.elementFromPoint(x + width / 2, y + height / 2) === (source ?? box);
    // Marks lie above everything, so none is made where a card covers the text, or the box ends.
    for (const { x, y, width, height } of found.filter(inSight)) {
      marks.appendChild(document.createElement("i")).style.cssText = `left:${x}px;top:${y}px;width:${width}px;height:${height}px`;
    }
  }

  function point(token) {
    if (!token && !pointed) return;
    pointed = token;
    marks.replaceChildren();
    for (const old of document.querySelectorAll(".tb-pointed")) old.classList.remove("tb-pointed");
    const span = token && spanOf(token);
    if (!span) return;
    markText(homeOf(token), span);
    for (const same of overlapping(homeOf(token), span)) same.classList.add("tb-pointed");
  }

  function focus(token, options) {
    if (!token) return;
    token.tabIndex = -1;
    if (nameOf(token)) token.setAttribute("role", "button");
    token.focus(options);
  }

  function firstInView(group) {
    const top = group.closest(".tb-result")?.querySelector(".tb-pinned")?.getBoundingClientRect().bottom ?? 0;
    return [...group.querySelectorAll("[data-id]")].find((token) => token.getBoundingClientRect().top >= top);
  }

  /** Left and right stay with one tokenizer. Up and down go to the same text under another. */
  function neighbour(token, key) {
    const group = token.closest("[data-tokens]");
    const step = key === "ArrowLeft" || key === "ArrowUp" ? -1 : 1;
    if (key === "ArrowLeft" || key === "ArrowRight") {
      const row = [...group.querySelectorAll("[data-id]")].filter((other) => nameOf(other) === nameOf(token));
      return row[row.indexOf(token) + step];
    }
    const same = spanOf(token) ? overlapping(group, spanOf(token)) : [];
    const onward = (step < 0 ? same.toReversed() : same).filter((_, i, all) => i > all.indexOf(token));
    return onward.find((other) => nameOf(other) !== nameOf(token));
  }

  function open(token) {
    opening = token.closest(".tb-result");
    if (nameOf(token)) set(token, "token", `${nameOf(token)} ${token.dataset.id}`);
  }

  function press(event) {
    const { target, key } = event;
    if (!target.closest?.("[data-tokens], .tb-open-token")) return;
    const token = tokenAt(target);
    const next = key.startsWith("Arrow") && token && neighbour(token, key);
    if (key === "Escape") set(target, "token", "");
    else if (token && (key === "Enter" || key === " ")) open(token);
    else if (next) focus(next);
    else if (target.matches("[data-tokens]") && ["ArrowRight", "ArrowLeft", "Enter"].includes(key)) focus(firstInView(target));
    else return;
    event.preventDefault();
    event.stopPropagation(); // JupyterLab has its own uses for these keys.
  }

  /** Where one end of a selection in a result lies in the text. `side` is 0 or 1. */
  function placeOf(node, offset, side) {
    const source = node.parentElement?.closest("[data-source]");
    if (source) return Number(source.dataset.source) + characters(node.data.slice(0, offset));
    const token = tokenAt(node.parentElement);
    return token ? spanOf(token)?.[side] : undefined;
  }

  function click({ target }) {
    const range = getSelection().rangeCount ? getSelection().getRangeAt(0) : undefined;
    if (!target.closest?.("[data-tokens]")) return;
    if (range && !range.collapsed) {
      const ends = [placeOf(range.startContainer, range.startOffset, 0), placeOf(range.endContainer, range.endOffset, 1)];
      if (!ends.includes(undefined)) return set(target, "selection", ends.join(" "));
    }
    const token = tokenAt(target);
    if (!token) return set(target, "selection", "");
    focus(token, { preventScroll: true });
    open(token);
  }

  function select() {
    const box = document.activeElement;
    if (!box?.matches(".tb-lab textarea")) return;
    const { selectionStart: start, selectionEnd: end } = box;
    set(box, "selection", start === end ? "" : [start, end].map((n) => characters(box.value.slice(0, n))).join(" "));
  }

  /** A new result has replaced the tokens, and with them the marks and the keyboard's place. */
  function redrawn({ target: result }) {
    point(undefined);
    if (opening === result) opening = void result.querySelector(".tb-open-token")?.scrollIntoView({ block: "nearest" });
    const selected = result.querySelector("[data-selected]")?.dataset.selected;
    if (selected) for (const token of overlapping(result, selected.split(" ").map(Number))) token.classList.add("tb-selected");
    if (focused?.result !== result || focused.node.isConnected || document.activeElement !== document.body) return;
    const { id, name, span } = focused;
    const same = [...result.querySelectorAll(`[data-id="${id}"]`)].find((t) => nameOf(t) === name && `${spanOf(t)}` === span);
    if (same) focus(same, { preventScroll: true });
    else result.querySelector("[data-tokens]")?.focus({ preventScroll: true });
  }

  addEventListener("focusin", ({ target: node }) => {
    const token = tokenAt(node);
    const which = token && { id: token.dataset.id, name: nameOf(token), span: `${spanOf(token)}` };
    focused = { ...focused, ...which, node, result: node.closest?.(".tb-result") };
    point(token);
  });
  addEventListener("pointerdown", ({ target }) => target.closest?.(".tb-result") || (focused = undefined), true);
  addEventListener("pointerover", ({ target }) => point(tokenAt(target)));
  addEventListener("scroll", ({ target }) => pointed?.isConnected && !target.matches?.("textarea") && point(pointed), true);
  addEventListener("keydown", press, true);
  addEventListener("click", click);
  addEventListener("tokenbook:drawn", redrawn);
  addEventListener("input", ({ target: box }) => {
    if (!box.matches(".tb-lab textarea")) return;
    const place = characters(box.value.slice(0, box.selectionEnd));
    box.dispatchEvent(new CustomEvent("tokenbook:typed", { bubbles: true, detail: place }));
  }, true);
  document.addEventListener("selectionchange", () => {
    clearTimeout(timer);
    timer = setTimeout(select, SETTLE_MS);
  }, true);
})();
