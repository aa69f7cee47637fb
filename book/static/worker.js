// Runs Python off the page's thread. interpreter.js sends "prepare", then "start", then one call
// at a time. Files that it has downloaded come at any moment.
let options; // what "prepare" and "start" brought
let shortcuts; // the module pyodide-private.js
let snapshot; // a promise of one, or of undefined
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
  const { url, size } = options.files[name];
  const request = new XMLHttpRequest();
  request.open("GET", new URL(url, options.manifestUrl), false);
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

function take(name) {
  const content = supplied.get(name);
  supplied.delete(name);
  return content;
}

const takeText = (name) => new TextDecoder().decode(take(name));
const addressOf = (content, type) => URL.createObjectURL(new Blob([content], { type }));
const takeScript = (name) => import(addressOf(take(name), "text/javascript"));

function gunzip(content) {
  const stream = new Response(content).body.pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).arrayBuffer();
}

/** With Pyodide's documented options alone. It appends a file name to indexURL, hence the #. */
async function loadPlainly({ loadPyodide, createModule, wasm, stdlib, settings }) {
  const indexURL = `${addressOf(wasm, "application/wasm")}#`;
  return loadPyodide({ ...settings, indexURL, stdLibURL: addressOf(await stdlib), createPyodideModule: createModule });
}

/** Put the book's package in a new interpreter. Tell whether it came from a snapshot. */
function install(pyodide, sources, translations) {
  const folder = pyodide.pyimport("site").getsitepackages().get(0);
  for (const [name, source] of Object.entries(sources)) {
    const path = `${folder}/${name}`;
    pyodide.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    pyodide.FS.writeFile(path, source);
  }
  host = pyodide.pyimport("tokenbook.hosts.worker");
  host.connect(fileForPython);
  return { restored: host.start(JSON.stringify(Object.keys(options.files)), translations) };
}

async function boot() {
  const stdlib = gunzip(take("pyodide/stdlib.zip.gz"));
  const [loader, runtime] = await Promise.all(["pyodide/loader.js", "pyodide/runtime.js"].map(takeScript));
  const parts = {
    loadPyodide: loader.loadPyodide,
    createModule: runtime.default,
    wasm: take("pyodide/python.wasm"),
    stdlib,
    settings: { lockFileContents: takeText("pyodide/lock.json"), env: { PYTHONDONTWRITEBYTECODE: "1" }, stdin: () => null },
  };
  const ours = [JSON.parse(takeText("tokenbook.json")), takeText(options.table) || "{}"];
  if (options.saveSnapshot) {
    // This worker does nothing else, so a snapshot never holds a reader's text or code.
    const pyodide = await shortcuts.loadQuickly(parts, undefined, true);
    install(pyodide, ...ours);
    host.warm_up();
    host.connect(undefined); // a snapshot cannot refer to a JavaScript function
    return shortcuts.saveSnapshot(options.manifestUrl, pyodide);
  }
  try {
    return install(await shortcuts.loadQuickly(parts, snapshot), ...ours);
  } catch (error) {
    console.warn("Python's quick start failed, so it starts the plain way.", error);
    return install(await loadPlainly(parts), ...ours);
  } finally {
    snapshot = undefined;
  }
}

async function prepare(given) {
  options = given;
  shortcuts = await import(options.shortcutsUrl).catch(({ message }) => {
    throw Object.assign(new Error(message), { name: "DownloadFailed" });
  });
  if (!options.saveSnapshot) snapshot = shortcuts.readSnapshot(options.manifestUrl);
}

function start(given) {
  Object.assign(options, given);
  return options.avoidWasmGc ? shortcuts.withoutWasmGc(boot) : boot();
}

function nameOf(error) {
  if (error.name === "DownloadFailed" || error.type === "ConnectionError") return call.outdated ? "Outdated" : "DownloadFailed";
  const survived = error.type && error.type !== "MemoryError" && !error.pyodide_fatal_error;
  return survived ? "PythonError" : "Crashed";
}

async function answer(request) {
  try {
    if (request.prepare) return { result: await prepare(request.prepare) };
    if (request.start) return { result: await start(request.start) };
    return { result: host.handle(request.method, JSON.stringify(request.args), request.upload ?? undefined) };
  } catch (error) {
    return { error: { name: nameOf(error), message: error.message } };
  }
}

self.onmessage = async ({ data }) => {
  if (data.file) return void supplied.set(data.file, data.content);
  call = { pure: data.pure, used: [] };
  const reply = await answer(data);
  if (call.needs && reply.error?.name !== "Crashed") return postMessage({ needs: call.needs });
  call.used.forEach(take);
  postMessage({ ...reply, dropped: call.used });
};
