// The page's handle on Python, which runs in worker.js.
//
// A call that fails rejects with one of download.js's errors, and the next call tries again. Or:
//   Stopped      stop() was called
//   Crashed      the interpreter died; the next call starts another
//   PythonError  an exception escaped; the message is its traceback
import { download, downloadJson, failure } from "./download.js";
import { Interpreter } from "./interpreter.js";

const SNAPSHOT_DELAY_MS = 3000;

const absolute = (url) => new URL(url, document.baseURI).href;

export async function loadEditor(manifestUrl, onProgress) {
  const { url, size } = (await downloadJson(manifestUrl))["editor.js"];
  const script = await download(new URL(url, absolute(manifestUrl)), { label: "CodeMirror", size, onProgress });
  return import(URL.createObjectURL(new Blob([script], { type: "text/javascript" })));
}

/** Arguments that every Python gets. model.js puts the addresses of GPT-2's files here. */
export const withEveryCall = {};

let snapshotPlanned = false;

/** Make later starts faster, once this one has had time to draw. Nothing depends on it. */
function planSnapshot({ manifestUrl }) {
  if (snapshotPlanned || !isSecureContext) return;
  snapshotPlanned = true;
  setTimeout(async () => {
    const interpreter = new Interpreter();
    await interpreter.start({ manifestUrl, saveSnapshot: true }).catch(() => {});
    interpreter.end();
  }, SNAPSHOT_DELAY_MS);
}

export class Python {
  #options;
  #listeners;
  #onState;
  #interpreter;
  #started;
  #calls = []; // the first is running

  /**
   * `prefetch` lists assets to download while Python starts. `onProgress` hears of downloads, and gets
   * undefined when they are over. `onReport` gets any JSON that Python posts during a call.
   */
  constructor({ manifestUrl, language, prefetch, onState = () => {}, onProgress, onReport }) {
    this.#options = { manifestUrl: absolute(manifestUrl), language, prefetch };
    this.#listeners = { onProgress, onReport };
    this.#onState = onState;
  }

  /** Start unless started. The promise may be ignored: onState and calls report failure too. */
  start() {
    if (!this.#interpreter || this.#interpreter.ended) {
      this.#interpreter = new Interpreter(this.#listeners);
      this.#started = this.#load(this.#interpreter);
      this.#started.catch(() => {});
      this.#onState("loading");
    }
    return this.#started;
  }

  /** Resolve with what tokenbook.hosts.browser.handle returns. `upload` is a Uint8Array. */
  async call(method, args = {}, upload = undefined) {
    return JSON.parse((await this.#enqueue({ method, args: { ...args, ...withEveryCall }, upload })).result);
  }

  /**
   * The same, for a call that can be repeated. Python cannot wait for a file and report progress
   * too, so it gives up, and is asked again once the file is there. Other calls go on meanwhile.
   * `onWait` is called before each such wait. If the promise that it returns comes first, the call
   * resolves with undefined, and the download carries on.
   */
  async callPure(method, args, upload, onWait) {
    const message = { method, args: { ...args, ...withEveryCall }, upload, pure: true };
    for (;;) {
      const { result, needs } = await this.#enqueue(message);
      if (!needs) return JSON.parse(result);
      const arrived = this.#interpreter.supply(needs).then(() => true);
      if (!(await Promise.race([arrived, onWait?.().then(() => false) ?? arrived]))) return undefined;
    }
  }

  stop() {
    const error = failure("Stopped");
    this.#interpreter?.end(error);
    this.#rejectCalls(error);
  }

  async #load(interpreter) {
    try {
      const { restored } = await interpreter.start(this.#options);
      if (!restored) planSnapshot(this.#options);
    } catch (error) {
      if (!interpreter.ended) interpreter.end(error);
      if (interpreter.ended.name !== "Stopped") {
        this.#rejectCalls(interpreter.ended);
        this.#onState("failed");
      }
      throw interpreter.ended;
    }
    this.#onState("ready");
  }

  #enqueue(message) {
    return new Promise((resolve, reject) => {
      if (this.#calls.push({ message, resolve, reject }) === 1) this.#runCalls(this.#calls);
    });
  }

  async #runCalls(calls) {
    while (calls.length) {
      const { message, resolve, reject } = calls[0];
      try {
        const started = this.start();
        const interpreter = this.#interpreter;
        await started;
        resolve(await interpreter.ask(message));
      } catch (error) {
        reject(error);
      }
      calls.shift();
    }
  }

  #rejectCalls(error) {
    for (const { reject } of this.#calls.splice(0)) reject(error);
    this.#calls = []; // a new queue, out of reach of the loop that served the old one
  }
}
