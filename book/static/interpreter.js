// One worker, from its start to its end. The worker fetches Python itself. The page downloads any
// other file, since it alone can show progress while Python is busy.
import { download, failure, noteActivity, running } from "./download.js";

// An iPad calls itself a Mac, and a worker cannot see that it has a touch screen.
const onIos = () =>
  /iPhone|iPad|iPod/.test(navigator.platform) || (navigator.platform === "MacIntel" && navigator.maxTouchPoints > 1);

/** A page with labs has made one already: see page.html. */
function takeWorker(manifestUrl, language) {
  // Import maps, which give each script its version, do not reach into a worker.
  const scripts = ["./download.js", "./pyodide-private.js"].map((name) => import.meta.resolve(name));
  const name = JSON.stringify({ manifestUrl, language, scripts });
  const worker = window.earlyWorker ?? new Worker(import.meta.resolve("./worker.js"), { type: "module", name });
  delete window.earlyWorker;
  return worker;
}

export class Interpreter {
  #worker;
  #request;
  #manifestUrl;
  #files; // the manifest: plain name -> { url, size, label }
  #prefetch;
  #stall = { abort: () => this.end(failure("DownloadFailed", "Python's download has stalled")) };
  #supplies = new Map(); // plain name -> a promise that the worker has the file
  #progress = []; // of the downloads since there was last none
  #ending = new AbortController();
  #listeners;
  ended; // the error that ended it

  constructor(listeners = {}) {
    this.#listeners = listeners;
  }

  async start({ manifestUrl, language, prefetch = [], saveSnapshot }) {
    if (location.protocol === "file:") throw failure("NeedsServer");
    this.#manifestUrl = manifestUrl;
    this.#prefetch = prefetch;
    this.#worker = takeWorker(manifestUrl, language);
    // A script that did not load gives a bare event; one that threw gives a message.
    this.#worker.onerror = ({ message }) => this.end(failure(message ? "Crashed" : "DownloadFailed", message));
    this.#worker.onmessage = ({ data }) => this.#receive(data);
    running.add(this.#stall);
    noteActivity();
    return (await this.ask({ start: { saveSnapshot, avoidWasmGc: onIos() } })).result;
  }

  /** One request at a time. The answer has a `result`, or else `needs` a file. */
  ask(message) {
    return new Promise((resolve, reject) => {
      if (this.ended) throw this.ended;
      this.#request = { resolve, reject };
      this.#worker.postMessage(message);
    });
  }

  /** Download a file and hand it to the worker, unless it is there or on its way. */
  supply(name, label = this.#labelOf(name)) {
    if (!this.#supplies.has(name)) this.#supplies.set(name, this.#download(name, label));
    return this.#supplies.get(name);
  }

  end(error) {
    this.ended ??= error;
    this.#worker?.terminate();
    this.#ending.abort();
    running.delete(this.#stall);
    this.#request?.reject(error);
    this.#listeners.onProgress?.(undefined);
  }

  /** The worker has all that Python starts from. */
  #downloaded(files) {
    this.#files = files;
    running.delete(this.#stall);
    // These come while Python starts, and not sooner, when they would take its share of a slow link.
    // One that fails is tried again, and reported, by the call that needs it.
    for (const name of this.#prefetch) if (name in files) this.supply(name, "Python").catch(() => {});
    this.#showProgress();
  }

  #labelOf(name) {
    return this.#files[name].label ?? name.split("/").pop().split(".")[0];
  }

  async #download(name, label) {
    const { url, size } = this.#files[name];
    const part = { label, size, received: 0 };
    this.#progress.push(part);
    const onProgress = ({ received }) => {
      part.received = received;
      this.#showProgress();
    };
    try {
      const options = { size, onProgress, signal: this.#ending.signal };
      const content = await download(new URL(url, this.#manifestUrl), options);
      this.#worker.postMessage({ file: name, content }, [content.buffer]);
    } catch (error) {
      this.#supplies.delete(name);
      throw this.ended ?? error;
    } finally {
      part.over = true;
      this.#showProgress();
    }
  }

  #showProgress() {
    if (this.ended) return;
    const labels = new Set(this.#progress.filter(({ over }) => !over).map(({ label }) => label));
    if (!labels.size) this.#progress = [];
    const total = (key) => this.#progress.reduce((sum, part) => sum + part[key], 0);
    const progress = { label: [...labels].join(", "), received: total("received"), size: total("size") };
    this.#listeners.onProgress?.(labels.size ? progress : undefined);
  }

  #receive(data) {
    if (typeof data === "string") return this.#listeners.onReport?.(JSON.parse(data));
    const { progress, files, fetching, dropped = [], error } = data;
    if (progress) {
      noteActivity();
      return this.#listeners.onProgress?.(progress);
    }
    if (files) return this.#downloaded(files);
    if (fetching) return this.#listeners.onProgress?.({ label: this.#labelOf(fetching) });
    this.#showProgress();
    if (fetching === null) return;
    for (const name of dropped) this.#supplies.delete(name);
    if (!error) this.#request.resolve(data);
    else if (error.name === "Crashed") this.end(failure(error.name, error.message));
    else this.#request.reject(failure(error.name, error.message));
  }
}
