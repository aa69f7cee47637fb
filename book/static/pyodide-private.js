// Everything that leans on Pyodide's private parts, for worker.js. Read it again, and run
// tests/browser/test_runtime.py, before the pin on Pyodide moves.
//
// The shortcuts make Python start several times as fast on a later visit. If one fails, the worker
// starts Python the public way.

/** Replace some of an object's properties while `work` runs. */
async function patched(object, replacements, work) {
  const originals = Object.fromEntries(Object.keys(replacements).map((name) => [name, object[name]]));
  Object.assign(object, replacements);
  try {
    return await work();
  } finally {
    Object.assign(object, originals);
  }
}

/** Start from our own downloads, where Pyodide would fetch them again, and from a snapshot if there is one. */
export async function loadQuickly({ loadPyodide, createModule, settings }, { compiled, stdlib, snapshot }, makeSnapshot) {
  const instantiateStreaming = async (_response, imports) => {
    const module = await compiled;
    return { module, instance: await WebAssembly.instantiate(module, imports) };
  };
  const memory = await snapshot;
  const load = () =>
    loadPyodide({
      ...settings,
      indexURL: new URL(".", location).href,
      _loadSnapshot: memory,
      _makeSnapshot: makeSnapshot,
      async createPyodideModule(options) {
        const module = await createModule(options);
        if (memory) module._malloc(memory.length); // Pyodide does not make room for it
        return module;
      },
    });
  const fetch = async () => new Response(await stdlib);
  return patched(self, { fetch }, () => patched(WebAssembly, { instantiateStreaming }, load));
}

// Snapshots: a started interpreter's memory, kept in the browser for later visits

/** Several books can share an origin, so each has a cache of its own. */
const openCache = (manifestUrl) => caches.open(`tokenbook ${new URL(".", manifestUrl)}`);

/** Guards against damage on disk. SHA-256 would take five times as long. */
function checksum(memory) {
  const words = new Int32Array(memory.buffer);
  let sum = words.length;
  for (let i = 0; i < words.length; i++) sum = Math.imul(sum ^ (sum >>> 15) ^ words[i], 0x2c1b3c6d);
  return String(sum);
}

/** Return nothing if there is no sound snapshot, or no storage (blocked, or plain http). */
export async function readSnapshot(manifestUrl) {
  try {
    const response = await (await openCache(manifestUrl)).match(manifestUrl);
    const memory = new Uint8Array(Number(response.headers.get("size")));
    const reader = response.body.getReader();
    for (let chunk, filled = 0; (chunk = (await reader.read()).value); filled += chunk.length) memory.set(chunk, filled);
    return checksum(memory) === response.headers.get("checksum") ? memory : undefined;
  } catch {
    return undefined;
  }
}

export async function saveSnapshot(manifestUrl, pyodide) {
  const cache = await openCache(manifestUrl);
  for (const request of await cache.keys()) await cache.delete(request);
  const memory = pyodide.makeMemorySnapshot();
  const headers = { size: memory.length, checksum: checksum(memory) };
  await cache.put(manifestUrl, new Response(memory, { headers }));
}

/**
 * On iOS and iPadOS 18, wasm-gc crashes the tab (Pyodide's issues 5428 and 5670). Pyodide uses it
 * in two small modules, known here by what they export. For a browser that cannot compile them, it
 * has JavaScript that does the same, so be such a browser.
 */
export function withoutWasmGc(work) {
  const { compile, Module } = WebAssembly;
  const vetted = (bytes) => {
    const text = bytes.byteLength < 1000 ? new TextDecoder().decode(bytes) : "";
    if (/trampoline_call|Jsv_GetError_import/.test(text)) throw new WebAssembly.CompileError("No wasm-gc");
    return bytes;
  };
  const replacements = {
    compile: async (bytes) => compile(vetted(bytes)),
    Module: new Proxy(Module, { construct: (_target, [bytes]) => new Module(vetted(bytes)) }),
  };
  return patched(WebAssembly, replacements, work);
}
