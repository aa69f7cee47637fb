// Unpack what the published page needs from npm into src/tokenbook/vendor/. Run after `npm ci`.
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { loadPyodide } from "pyodide";
import subsetFont from "subset-font";

const root = join(dirname(fileURLToPath(import.meta.url)), "..");
const npm = (...parts) => join(root, "node_modules", ...parts);
const web = (...parts) => join(root, "src/tokenbook/vendor/web", ...parts);
const licenses = (...parts) => join(root, "src/tokenbook/vendor/licenses", ...parts);
const readText = (path) => readFileSync(path, "utf8");
const EVERY_CHARACTER = Array.from({ length: 0x10000 }, (_, code) => String.fromCharCode(code)).join("");

function write(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

async function copyFonts() {
  // The book has no light weights, and shows code without ligatures. Together they are 35 kB.
  // The serif stays whole: its licence would let no changed copy keep its name.
  const fromRegularTo = (max) => ({ variationAxes: { wght: { min: 400, max } } });
  for (const [name, scope, family, style, part] of [
    ["serif", "@fontsource-variable", "source-serif-4", "wght-normal"],
    ["serif-italic", "@fontsource", "source-serif-4", "400-italic"], // One weight is 31 kB less.
    ["sans", "@fontsource-variable", "inter", "wght-normal", fromRegularTo(900)],
    ["mono", "@fontsource-variable", "jetbrains-mono", "wght-normal", { ...fromRegularTo(800), keepFeatures: ["ccmp", "mark", "mkmk"] }],
  ]) {
    const folder = npm(scope, family);
    const font = readFileSync(join(folder, "files", `${family}-latin-${style}.woff2`));
    write(web("fonts", `${name}.woff2`), part ? await subsetFont(font, EVERY_CHARACTER, part) : font);
    cpSync(join(folder, "LICENSE"), licenses(`${family}.txt`));
  }
}

async function bundleEditor() {
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: ["assets/editor.js"],
    outfile: web("editor.js"),
    bundle: true,
    format: "esm",
    minify: true,
    metafile: true,
  });
  const packageOf = (path) => path.match(/node_modules\/((?:@[^/]+\/)?[^/]+)/)?.[1] ?? [];
  const packages = [...new Set(Object.keys(metafile.inputs).flatMap(packageOf))].sort();
  const texts = packages.map((name) => `${name}\n\n${readText(npm(name, "LICENSE"))}`);
  write(licenses("codemirror.txt"), texts.join("\n\n"));
}

async function unpackPyodide() {
  // Every static host knows what .js is; some do not know .mjs.
  cpSync(npm("pyodide/pyodide.mjs"), web("pyodide/loader.js"));
  cpSync(npm("pyodide/pyodide.asm.mjs"), web("pyodide/runtime.js"));
  write(web("pyodide/python.wasm"), readFileSync(npm("pyodide/pyodide.asm.wasm")));
  const { info } = JSON.parse(readText(npm("pyodide/pyodide-lock.json")));
  write(web("pyodide/lock.json"), JSON.stringify({ info, packages: {} }));
  cpSync(join(root, "assets/licenses"), licenses(), { recursive: true });

  // Bytecode is particular to a Python version, so Pyodide itself has to compile it.
  const pyodide = await loadPyodide({
    // Left to itself, it finds its folder from a stack trace, and fails on a name with brackets.
    indexURL: npm("pyodide"),
    // The columns that tracebacks underline would be a quarter of the bytecode's download.
    env: { PYTHONHASHSEED: "0", PYTHONNODEBUGRANGES: "1" },
    fsInit: (FS, { sitePackages }) => FS.writeFile(`${sitePackages}/sitecustomize.py`, readText(join(root, "assets/sitecustomize.py"))),
  });
  pyodide.runPython(readText(join(root, "assets/split_stdlib.py")));
  const files = pyodide.runPython("split_stdlib()").toJs({ dict_converter: Object.fromEntries });
  for (const [name, content] of Object.entries(files)) write(web(name), content);
}

rmSync(web("modules"), { recursive: true, force: true });
await copyFonts();
await bundleEditor();
await unpackPyodide();
