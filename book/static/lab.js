// One lab: it sends its controls' values to Python, and draws the HTML that comes back.
import { Controls } from "./controls.js";
import { downloadJson, saveFile } from "./download.js";
import { describeProgress, element, failureNotice, notice, words } from "./settings.js";

const DIM_AFTER_MS = 300; // Not a delay in the style sheet, with which each key would paint every token twice.
const REHEARSALS = 8;
const PAUSE_MS = 250; // Between two, so that the browser has time to optimize what the last one used.
const SAMPLE_LENGTH = 1500; // Characters: few enough that a key hardly waits behind them.
const PLAIN = "It's 42 whales, said the mate.\n";
const MIXED = `${PLAIN}“我们今天吃草莓，鱼叉手冷静得令人难以置信。”`;

export class Lab {
  onChange = () => {};
  own; // the tokenizer that the reader has opened, from own.js
  #inFlight = false;
  #changed = false; // since the request in flight was sent
  #stopWaiting; // ends a wait for a file that the new values may not need
  #failure; // the message that says why Python is not running
  #beforeReset;
  #presetsUrl;
  #presets; // a promise of [values, result] pairs that the build computed
  #progress = element("span", { className: "tb-download" });
  #dimming; // the timer for a result that has gone stale
  #rehearsal; // the timer of the next
  #rehearsed = 0;

  constructor(root, python, presetsUrl = undefined) {
    this.root = root;
    this.python = python;
    this.name = root.dataset.lab;
    this.controls = new Controls(root.querySelector("form"), this);
    this.output = root.querySelector("[data-lab-output]");
    this.output.before(element("div", { className: "tb-progress" }, this.#progress));
    // A shorter result must not pull the page up under the reader's eyes.
    this.output.style.minHeight = `min(${this.output.offsetHeight}px, 60vh)`;
    this.resetButton = root.querySelector("[data-reset]");
    this.resetButton.onclick = () => (this.#beforeReset ? this.#undoReset() : this.reset());
    for (const button of root.querySelectorAll("[data-export]")) button.onclick = () => this.#export(button);
    this.#presetsUrl = presetsUrl;
    // A reader who comes near is about to press something.
    for (const event of ["pointerover", "focusin"]) this.controls.form.addEventListener(event, () => this.#loadPresets());
  }

  get edited() {
    return Boolean(this.controls.file) || Object.keys(this.controls.edits).length > 0;
  }

  get busy() {
    return this.root.hasAttribute("aria-busy");
  }

  set busy(busy) {
    if (busy) this.root.setAttribute("aria-busy", "true");
    else this.root.removeAttribute("aria-busy");
  }

  /** Whether the result belongs to values that have gone. */
  get #stale() {
    return this.root.hasAttribute("data-stale");
  }

  setState(state, word = words[state]) {
    this.root.dataset.state = state;
    this.root.querySelector(".tb-status").textContent = word;
  }

  showProgress(progress) {
    this.#progress.textContent = progress ? describeProgress(progress) : "";
    this.#progress.style.setProperty("--tb-done", `${(100 * progress?.received) / progress?.size || 0}%`);
  }

  say(...messages) {
    const box = this.root.querySelector(".tb-notice");
    if (box.contains(document.activeElement)) [...this.controls.form.elements].find((one) => one.name && one.offsetParent)?.focus(); // "Try again" is about to go.
    box.replaceChildren(...messages);
  }

  refuse(message) {
    this.say(notice(message));
  }

  /** Say why something failed, and clear the message when it is tried again. */
  fail(error, retry) {
    const again = () => {
      this.say();
      retry();
    };
    const message = failureNotice(error, again);
    this.say(message);
    return message;
  }

  /** Show these values, and the book's for the rest. */
  show(values, file = undefined) {
    this.controls.values = values;
    this.controls.file = file;
    this.changed();
  }

  /** One slip of the mouse must not lose a budget, so the same button undoes a reset. */
  reset() {
    const before = [this.controls.values, this.controls.file];
    this.show({});
    this.#beforeReset = before;
    this.#showResetButton();
  }

  #undoReset() {
    this.show(...this.#beforeReset);
  }

  #showResetButton() {
    this.resetButton.textContent = this.#beforeReset ? words.undo : words.reset;
    this.resetButton.classList.toggle("tb-offered", Boolean(this.#beforeReset) || this.edited);
  }

  changed() {
    this.root.setAttribute("data-stale", "");
    this.#dimming ??= setTimeout(() => this.output.classList.add("tb-dimmed"), DIM_AFTER_MS);
    this.#beforeReset = undefined;
    this.#showResetButton();
    this.controls.fitSliders();
    if (!this.#failure?.isConnected) this.say();
    this.update();
    this.onChange();
  }

  /** Redraw. One request is in flight at a time, and the latest values win. */
  async update() {
    this.#changed = this.busy = true;
    this.#stopWaiting?.();
    clearTimeout(this.#rehearsal);
    if (this.root.dataset.state !== "live") this.#drawPreset();
    if (this.#inFlight) return;
    this.#inFlight = true;
    if (this.root.dataset.state !== "live") this.setState("loading");
    try {
      while (this.#changed) {
        this.#changed = false;
        const result = await this.#ask("lab", {}, () => this.#waitForChange());
        // A late answer is better than an older one, but must not replace the right one.
        if (result && (this.#stale || !this.#changed)) this.#draw(result, !this.#changed);
      }
      this.setState("live");
      if (this.#failure?.isConnected) this.say();
    } catch (error) {
      this.setState("failed");
      this.controls.pause();
      this.#failure = this.fail(error, () => this.update());
    }
    this.#inFlight = this.busy = false;
    this.#planRehearsal();
  }

  /**
   * While the reader is idle, run on nonsense and drop the result, so that a first paste is quick.
   * Python builds its tables for text beyond ASCII on first use, and a browser optimizes only
   * WebAssembly that has been busy.
   */
  #planRehearsal() {
    clearTimeout(this.#rehearsal);
    const { form, defaults, edits, file } = this.controls;
    const box = form.querySelector("textarea[name]");
    if (!box || !this.#presetsUrl || "slow" in this.root.dataset) return; // A reader's own lab has no presets.
    // Not at the price of a download, or of what Python keeps of a long text.
    if ("tokenizer" in edits || file || box.textLength > SAMPLE_LENGTH) return;
    if (this.#rehearsed === REHEARSALS || this.busy || this.root.dataset.state !== "live") return;
    this.#rehearsal = setTimeout(async () => {
      const letters = [...([MIXED, PLAIN, box.defaultValue][this.#rehearsed++ % 3] || MIXED)]; // A lab on DNA takes only its own.
      const sample = Array.from({ length: SAMPLE_LENGTH }, () => letters[Math.floor(Math.random() * letters.length)]).join("");
      await this.python.callPure("lab", { name: this.name, values: { ...defaults, [box.name]: sample } }).catch(() => {});
      this.#planRehearsal();
    }, this.#rehearsed && PAUSE_MS);
  }

  async #ask(method, more, onWait) {
    const request = { name: this.name, ...this.controls.request, own: this.own?.key, ...more };
    const answer = await this.python.callPure(method, request, this.controls.file?.bytes, onWait);
    if (!answer?.lacksTokenizer) return answer;
    const { bytes, ...facts } = this.own ?? {};
    if (bytes) await this.python.callPure("open_tokenizer", facts, bytes);
    return this.#ask(method, more, onWait);
  }

  #waitForChange() {
    this.setState("loading", words.fetching);
    this.#drawPreset();
    return new Promise((resolve) => (this.#changed ? resolve() : (this.#stopWaiting = resolve)));
  }

  #draw({ html, tops, encodings = {} }, current) {
    // Drawing the same again would take away the reader's focus and selection.
    if (html !== this.output.drawn) redraw(this.output, (this.output.drawn = html));
    if (!current) return;
    this.root.removeAttribute("data-stale");
    this.#dimming = clearTimeout(this.#dimming);
    this.output.classList.remove("tb-dimmed");
    this.controls.fitSliders(tops);
    for (const options of Object.values(encodings)) this.controls.offerEncodings(options);
  }

  #loadPresets() {
    if (!this.#presetsUrl) return [];
    this.#presets ??= downloadJson(this.#presetsUrl, { packed: true, priority: "high" }).catch(() => {
      this.#presets = undefined; // Python gives the same results, and reports its own failures.
      return [];
    });
    return this.#presets;
  }

  /** While Python cannot answer, draw the result that the build computed, if there is one. */
  async #drawPreset() {
    const presets = this.#stale ? await this.#loadPresets() : [];
    const now = Object.entries(this.controls.values);
    const found = presets.find(([values]) => now.every(([name, value]) => values[name] === value));
    if (!found || !this.#stale || this.controls.file || this.own) return;
    this.#draw(found[1], true);
    this.busy = false;
  }

  async #export(button) {
    if (button.hasAttribute("aria-busy")) return;
    button.setAttribute("aria-busy", "true");
    const making = this.#ask("export", { export: button.dataset.export });
    const { file } = button.dataset;
    const copied = !file && copy(making.then(({ text, problem }) => text ?? Promise.reject(new Error(problem))));
    try {
      const { text, problem } = await making;
      if (problem) this.refuse(problem);
      else if (file) saveFile(file, text);
      else if (await copied) this.say(notice(words.textCopied));
      else this.say(notice(words.copyByHand), element("textarea", { value: text, readOnly: true, ariaLabel: button.textContent }));
    } catch (error) {
      this.fail(error, () => this.#export(button));
    }
    button.removeAttribute("aria-busy");
  }
}

/** A key changes few of a long result's tokens. Those that stay need not be laid out again. */
function redraw(output, html) {
  if (output.querySelector(":scope > .tb-scrolled")) mend(output, element("template", { innerHTML: html }).content);
  else output.innerHTML = html;
}

function mend(parent, model) {
  const [olds, news] = [[...parent.childNodes], [...model.childNodes]];
  olds.slice(news.length).forEach((old) => old.remove());
  news.forEach((fresh, n) => {
    const old = olds[n];
    if (!old) return parent.append(fresh);
    const alike = old.nodeName === "DIV" && `${old.getAttributeNames()}` === `${fresh.getAttributeNames?.()}` && old.className === fresh.className;
    // The counts are always replaced, which is how window.js knows of a new result.
    if (!alike || !old.closest(".tb-scrolled")) return old.replaceWith(fresh);
    for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
    if (!old.matches(".tb-tokens")) mend(old, fresh);
    else if (!old.isEqualNode(fresh)) old.replaceWith(fresh);
  });
}

/** Copy text that is still on its way: Safari lets a page copy only during the click. */
export async function copy(promisedText) {
  const blob = promisedText.then((text) => new Blob([text], { type: "text/plain" }));
  blob.catch(() => {});
  try {
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
    return true;
  } catch {
    return false; // Refused, or plain http.
  }
}
