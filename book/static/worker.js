// Runs Python off the page's thread. It fetches Python unasked, so that a page can start it before
// its own scripts run. Then interpreter.js sends "start", and one call at a time. Other files,
// which the page downloads, come at any moment.
const PROGRESS_MS = 250; // Each report has the page drawn again.

const given = JSON.parse(self.name); // { manifestUrl, language, scripts }
const manifestUrl = new URL(given.manifestUrl, location).href;
let files; // the manifest: plain name -> { url, size, label }
let host; // the Python module tokenbook.hosts.worker
let call = { used: [] }; // what the present call has asked for
const supplied = new Map(); // plain name -> bytes

/** Give Python a file, or undefined, which it sees as None. */
function fileForPython(name) {
  if (supplied.has(name)) {
    call.used.push(name);
    return supplied.get(name);
  }
  // A library that is broken off as it imports a standard module may not import again.
  if (!call.pure || /^modules\/.*\.json$/.test(name)) return downloadNow(name);
  call.needs ??= name;
  return undefined;
}

/** Download while Python waits. This kind of request reports no progress. */
function downloadNow(name) {
  const { url, size } = files[name];
  const request = new XMLHttpRequest();
  request.open("GET", new URL(url, manifestUrl), false);
  request.responseType = "arraybuffer";
  request.timeout = 30_000 + size; // a kilobyte a second is as good as a stall
  postMessage({ fetching: name });
  try {
    request.send();
  } catch {
    return undefined;
  } finally {
    postMessage({ fetching: null });
  }
  call.outdated ||= request.status === 404;
  const whole = request.status === 200 && request.response.byteLength === size;
  return whole ? new Uint8Array(request.response) : undefined;
}

const decode = (content) => new TextDecoder().decode(content);
const addressOf = (content, type) => URL.createObjectURL(new Blob([content], { type }));
const importScript = (content) => import(addressOf(content, "text/javascript"));
const importOurs = (url) =>
  import(new URL(url, location)).catch(({ message }) => {
    throw Object.assign(new Error(message), { name: "DownloadFailed" });
  });

function gunzip(content) {
  const stream = new Response(content).body.pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).arrayBuffer();
}

/** Begin to download what Python starts from. Each part is a promise, and is made ready as it comes. */
async function prepare() {
  const [{ download, downloadJson }, shortcuts] = await Promise.all(given.scripts.map(importOurs));
  const snapshot = shortcuts.readSnapshot(manifestUrl);
  files = await downloadJson(manifestUrl);
  const progress = { label: "Python", received: 0, size: 0 };
  const downloads = [];
  let reported = performance.now();

  function get(name) {
    const { url, size } = files[name];
    let counted = 0;
    const onProgress = ({ received }) => {
      progress.received += received - counted;
      counted = received;
      if (performance.now() < reported + PROGRESS_MS) return;
      reported = performance.now();
      postMessage({ progress });
    };
    progress.size += size;
    downloads.push(download(new URL(url, manifestUrl), { size, onProgress }));
    return downloads.at(-1);
  }

  const wasm = get("pyodide/python.wasm");
  const table = `translations/${given.language}.json`;
  const parts = {
    wasm,
    compiled: wasm.then(WebAssembly.compile),
    runtime: get("pyodide/runtime.js").then(importScript),
    stdlib: get("pyodide/stdlib.zip.gz").then(gunzip),
    sources: get("tokenbook.json").then(decode).then(JSON.parse),
    loader: get("pyodide/loader.js").then(importScript),
    lock: get("pyodide/lock.json").then(decode),
    translations: table in files ? get(table).then(decode) : "{}",
    snapshot,
  };
  return { shortcuts, parts, downloaded: Promise.all(downloads) };
}

/** With Pyodide's documented options alone. It appends a file name to indexURL, hence the #. */
async function loadPlainly({ loadPyodide, createModule, settings }, { wasm, stdlib }) {
  const indexURL = `${addressOf(await wasm, "application/wasm")}#`;
  return loadPyodide({ ...settings, indexURL, stdLibURL: addressOf(await stdlib), createPyodideModule: createModule });
}

/** Put the book's package in a new interpreter. Tell whether it came from a snapshot. */
async function install(pyodide, { sources, translations }) {
  const folder = pyodide.pyimport("site").getsitepackages().get(0);
  for (const [name, source] of Object.entries(await sources)) {
    const path = `${folder}/${name}`;
    pyodide.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    pyodide.FS.writeFile(path, new TextEncoder().encode(source)); // Its own encoder is slow.
  }
  host = pyodide.pyimport("tokenbook.hosts.worker");
  host.connect(fileForPython);
  return { restored: host.start(JSON.stringify(Object.keys(files)), await translations) };
}

async function boot(shortcuts, parts, saveSnapshot) {
  const [{ loadPyodide }, runtime, lockFileContents] = await Promise.all([parts.loader, parts.runtime, parts.lock]);
  const settings = { lockFileContents, env: { PYTHONDONTWRITEBYTECODE: "1" }, stdin: () => null };
  const means = { loadPyodide, createModule: runtime.default, settings };
  if (saveSnapshot) {
    // This worker does nothing else, so a snapshot never holds a reader's text or code.
    const pyodide = await shortcuts.loadQuickly(means, { ...parts, snapshot: undefined }, true);
    await install(pyodide, parts);
    host.warm_up();
    host.connect(undefined); // a snapshot cannot refer to a JavaScript function
    return shortcuts.saveSnapshot(manifestUrl, pyodide);
  }
  try {
    return await install(await shortcuts.loadQuickly(means, parts), parts);
  } catch (error) {
    console.warn("Python's quick start failed, so it starts the plain way.", error);
    return install(await loadPlainly(means, parts), parts);
  }
}

let preparing = prepare();

async function start({ avoidWasmGc, saveSnapshot }) {
  const { shortcuts, parts, downloaded } = await preparing;
  preparing = undefined; // or the files and the snapshot would stay in memory
  const work = () => boot(shortcuts, parts, saveSnapshot);
  const [result] = await Promise.all([
    avoidWasmGc ? shortcuts.withoutWasmGc(work) : work(),
    downloaded.then(() => postMessage({ files })),
    ...Object.values(parts), // Pyodide would wait for ever for one that failed.
  ]);
  return result;
}

function nameOf(error) {
  if (["DownloadFailed", "Outdated"].includes(error.name)) return error.name;
  if (error.type === "ConnectionError") return call.outdated ? "Outdated" : "DownloadFailed";
  const survived = error.type && error.type !== "MemoryError" && !error.pyodide_fatal_error;
  return survived ? "PythonError" : "Crashed";
}

async function answer(request) {
  try {
    if (request.start) return { result: await start(request.start) };
    return { result: host.handle(request.method, JSON.stringify(request.args), request.upload ?? undefined) };
  } catch (error) {
    return { error: { name: nameOf(error), message: error.message } };
  }
}

self.onunhandledrejection = (event) => event.preventDefault(); // "start" reports them, when it comes.
self.onmessage = async ({ data }) => {
  if (data.file) return void supplied.set(data.file, data.content);
  call = { pure: data.pure, used: [] };
  const reply = await answer(data);
  if (call.needs && reply.error?.name !== "Crashed") return postMessage({ needs: call.needs });
  for (const name of call.used) supplied.delete(name);
  postMessage({ ...reply, dropped: call.used });
};
