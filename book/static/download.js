// Files on their way to the page, and from the page to the reader's disk.
//
// A download that fails rejects with an error named:
//   DownloadFailed  it broke off, or stalled
//   Outdated        the file has gone, as it does when the book is published again
//   NeedsServer     the page was opened from a file, where browsers refuse to fetch
const STALL_MS = 30_000;

export const failure = (name, message = name) => Object.assign(new Error(message), { name });

// One clock for all: a request may wait its turn for long, while others use the whole link.
// The page keeps it, for its workers too.
export const running = new Set(); // Each has abort().
let stallTimer;

export function noteActivity() {
  clearTimeout(stallTimer);
  if (self.document && running.size) stallTimer = setTimeout(() => running.forEach((one) => one.abort()), STALL_MS);
}

/**
 * Give a file's bytes, however long they take, provided that some keep arriving.
 * `onProgress` gets { label, received, size }. The remaining options are those of fetch.
 */
export async function download(url, { label, size, onProgress, signal, ...options } = {}) {
  if (location.protocol === "file:") throw failure("NeedsServer");
  const request = new AbortController();
  signal?.addEventListener("abort", () => request.abort());
  running.add(request);
  noteActivity();
  const chunks = [];
  let received = 0;
  let response;
  try {
    onProgress?.({ label, received, size });
    response = await fetch(url, { ...options, signal: request.signal });
    if (!response.ok) throw new Error(response.statusText);
    const reader = response.body.getReader();
    for (let chunk; (chunk = (await reader.read()).value); chunks.push(chunk)) {
      received += chunk.length;
      noteActivity();
      onProgress?.({ label, received, size });
    }
    if (received !== (size ?? received)) throw new Error("Incomplete");
  } catch {
    const error = failure(response?.status === 404 ? "Outdated" : "DownloadFailed", `Could not download ${url}`);
    throw Object.assign(error, { response });
  } finally {
    running.delete(request);
  }
  const content = new Uint8Array(received);
  for (const chunk of chunks.reverse()) content.set(chunk, (received -= chunk.length));
  return content;
}

/** `packed` is for a file of ours in gzip. */
export async function downloadJson(url, { packed, ...options } = {}) {
  const { body } = new Response(await download(url, options));
  return new Response(packed ? body.pipeThrough(new DecompressionStream("gzip")) : body)
    .json()
    .catch(() => Promise.reject(failure("DownloadFailed", `Could not read ${url}`)));
}

export function saveFile(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000); // The browser may first ask where to put it.
}
