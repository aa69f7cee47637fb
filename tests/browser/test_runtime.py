"""Python in the page: the real runtime, around a host that only evaluates what it is sent."""

import json
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

import tokenbook as tb
from tokenbook.press import runtime

STATIC = Path(__file__).parents[2] / "book" / "static"
SCRIPTS = ("python.js", "interpreter.js", "download.js", "worker.js", "pyodide-private.js")
TRANSLATIONS = {"en": {}, "zh": {"Run": "运行"}}
HOST = """
import json
from tokenbook.data import assets

def start(table, fetch):
    global translations
    translations, assets.fetch = table, fetch

def handle(method, arguments, upload):
    globals()["upload"] = upload
    run = {"eval": eval, "exec": exec}[method]
    return json.dumps(run(json.loads(arguments)["code"], globals()))
"""
PAGE = """<!doctype html><link rel="icon" href="data:,"><main></main><button>After</button>
<script type="module">
import { Python, loadEditor } from "./python.js";
const manifestUrl = "MANIFEST";
window.states = [];
window.make = (options) =>
  new Python({ manifestUrl, language: "en", onState: (state) => states.push(state), ...options });
window.python = make();
window.run = (method, code, upload) =>
  python.call(method, { code }, upload).catch((error) => error.name);
window.editorModule = () => loadEditor(manifestUrl);
</script>"""
# Set by warm_up, and by nothing else before a test's first call.
RESTORED = "'tokenbook.data.vocabularies' in __import__('sys').modules"
SNAPSHOTS = """async () => {
  const [name] = await caches.keys();
  return name ? (await (await caches.open(name)).keys()).map((request) => request.url) : [];
}"""


def publish(folder, host=HOST):
    real_sources = runtime._sources

    def with_test_host(package, skip):
        sources = json.loads(real_sources(package, skip))
        if package.name == "tokenbook":
            sources["tokenbook/hosts/browser.py"] = host
        return json.dumps(sources, sort_keys=True).encode()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(runtime, "_sources", with_test_host)
        manifest = runtime.publish_runtime(folder, TRANSLATIONS)
    for name in SCRIPTS:
        shutil.copy(STATIC / name, folder)
    (folder / "index.html").write_text(PAGE.replace("MANIFEST", manifest), encoding="utf-8")
    return manifest


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if self.server.broken and self.server.broken in self.path:
            self.send_error(503)
        elif self.server.stalled and self.server.stalled in self.path:
            self.server.finished.wait()
        else:
            super().do_GET()

    def copyfile(self, source, target):
        if not (self.server.slow and self.server.slow in self.path):
            return super().copyfile(source, target)
        while part := source.read(20_000):
            target.write(part)
            self.server.finished.wait(0.3)

    def end_headers(self):
        if ".gz" in self.path:  # As some hosts do.
            self.send_header("Content-Encoding", "gzip")
        self.send_header("Cache-Control", "no-store")
        super().end_headers()

    def log_message(self, *args):
        pass


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runtime") / "book"
    publish(folder)
    return folder


@pytest.fixture
def host(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder.parent)) as server:
        server.asked, server.broken, server.stalled, server.slow = [], None, None, None
        server.finished = threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}/book/"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.finished.set()
        server.shutdown()


@pytest.fixture
def tab(browser, host):
    with browser.new_context() as context:
        tab = context.new_page()
        tab.goto(host.url)
        yield tab


def value(tab, expression):
    return tab.evaluate("code => run('eval', code)", expression)


def execute(tab, code):
    return tab.evaluate("code => run('exec', code)", code)


def wait_for_snapshot(tab, other_than=None):
    for _ in range(300):
        if (keys := tab.evaluate(SNAPSHOTS)) and keys != other_than:
            return keys
        tab.wait_for_timeout(200)
    pytest.fail("No snapshot was saved")


def test_publishing_again_rewrites_nothing(folder):
    def times():
        return {path: path.stat().st_mtime_ns for path in folder.glob("*/*")}

    before = times()
    publish(folder)
    assert times() == before


def test_a_new_version_replaces_only_its_own_changed_files(tmp_path):
    old = publish(tmp_path)
    (tmp_path / "python" / "0123456789ab-mine.txt").write_text("mine", encoding="utf-8")
    before = set(tmp_path.glob("python/*"))
    assert publish(tmp_path, HOST + "# changed") != old
    removed = before - set(tmp_path.glob("python/*"))
    assert {path.name[13:] for path in removed} == {"manifest.json", "tokenbook.json"}


def test_calls_run_in_order_with_translations_uploads_and_assets(tab, host):
    tab.evaluate("python = make({language: 'zh', prefetch: ['vendor/data/gpt2.bin.gz']}); 0")
    queue = "Promise.all([run('exec', 'n = 1'), run('exec', 'n /= 0'), run('eval', 'n')])"
    assert tab.evaluate(queue) == [None, "PythonError", 1]
    assert tab.evaluate("states") == ["loading", "ready"]
    assert value(tab, "translations") == TRANSLATIONS["zh"]
    assert tab.evaluate("run('eval', 'upload.hex()', new Uint8Array([0, 255]))") == "00ff"
    assert value(tab, "upload") is None
    for name in ("gpt2", "cl100k_base"):
        ids = value(tab, f"__import__('tokenbook').load('{name}').encode('草莓 strawberry')")
        assert ids == tb.load(name).encode("草莓 strawberry")
        assert sum(name in path for path in host.asked) == 1


def test_the_first_lab_needs_no_module_beyond_the_start_up_set(tab, host):
    code = """
from tokenbook.labs import intuition
from tokenbook.labs.lab import Lab
drawn = [lab.run() for lab in vars(intuition).values() if isinstance(lab, Lab)]
"""
    assert execute(tab, code) is None
    assert value(tab, "len(drawn)") > 0
    modules = {path.name for path in (runtime.WEB / "modules").iterdir()}
    assert [path for path in host.asked if path.partition("-")[2] in modules] == []


def test_other_modules_are_fetched_on_first_import(tab, host):
    assert execute(tab, "import inspect, tokenbook.i18n") is None
    assert "Mark a message" in value(tab, "inspect.getsource(tokenbook.i18n._)")
    assert not any("statistics" in path or "chardet" in path for path in host.asked)
    assert value(tab, "{'asyncio', 'logging', 'ssl'}.isdisjoint(__import__('sys').modules)") is True
    host.broken = "statistics"
    assert execute(tab, "import statistics") == "DownloadFailed"
    host.broken = None
    assert execute(tab, "import asyncio, statistics, xml.dom.minidom, chardet") is None
    assert value(tab, "statistics.median([3, 1, 2])") == 2
    assert value(tab, "asyncio.Queue().empty()") is True
    text = "人人生而自由，在尊严和权利上一律平等。他们赋有理性和良心。"
    assert value(tab, f"chardet.detect('{text}'.encode('gb18030'))['language']") == "zh"
    assert execute(tab, "import no_such_module") == "PythonError"


def test_stop_and_crash_are_followed_by_a_new_interpreter(tab):
    execute(tab, "n = 1")
    stopped = """() => {
      setTimeout(() => python.stop(), 100);
      return Promise.all([run('exec', 'while True: pass'), run('eval', '1')]);
    }"""
    assert tab.evaluate(stopped) == ["Stopped", "Stopped"]
    assert value(tab, "'n' in globals()") is False
    crash = "Promise.all([run('exec', 'import os; os.abort()'), run('eval', '2')])"
    assert tab.evaluate(crash) == ["Crashed", 2]


def test_stop_while_loading_is_not_a_failure(tab):
    calls = "Promise.all([run('eval', '1'), python.stop(), run('eval', '2')])"
    assert tab.evaluate(calls) == ["Stopped", None, 2]
    assert tab.evaluate("states") == ["loading", "loading", "ready"]


def test_failed_downloads_are_reported_and_tried_again(tab, host):
    for host.broken in (
        "manifest",
        "worker.js",
        "private",
        "runtime.js",
        ".wasm",
        "tokenbook.json",
    ):
        assert value(tab, "1") == "DownloadFailed", host.broken
        assert tab.evaluate("states.splice(0)") == ["loading", "failed"]
    host.broken = "gpt2"
    assert value(tab, "__import__('tokenbook').load('gpt2').n_vocab") == "DownloadFailed"
    host.broken = None
    assert value(tab, "__import__('tokenbook').load('gpt2').n_vocab") == 50257


def test_a_stalled_download_fails(tab, host):
    host.stalled = ".wasm"
    tab.evaluate("{ const real = setTimeout; setTimeout = (f, ms) => real(f, ms / 60); } 0")
    assert value(tab, "1") == "DownloadFailed"


def test_a_slow_download_is_no_stall_shows_progress_and_holds_up_no_other_call(tab, host):
    tab.evaluate("heard = []; python = make({onProgress: (p) => heard.push(p)}); python.start()")
    host.slow = "gpt2"  # It takes 3 s, and from here on 2 s of silence is a stall.
    tab.evaluate("{ const real = setTimeout; setTimeout = (f, ms) => real(f, ms / 15); } 0")
    both = """async () => {
      const order = [];
      const ask = async (code) => order.push(await python.callPure("eval", { code }));
      await Promise.all([ask("__import__('tokenbook').load('gpt2').n_vocab"), ask("1")]);
      return order;
    }"""
    assert tab.evaluate(both) == [1, 50257]
    heard = tab.evaluate(
        "heard.filter((p) => p?.label === 'GPT-2').map((p) => p.received / p.size)"
    )
    assert heard == sorted(heard)
    assert heard[0] == 0 and heard[-1] == 1 and len(set(heard)) > 2
    assert tab.evaluate("heard.at(-1)") is None


def test_after_the_book_is_published_again_a_missing_file_is_called_outdated(tab, folder):
    publish(folder, HOST + "# changed")
    try:
        assert value(tab, "1") == "Outdated"
    finally:
        publish(folder)


def before_the_worker(tab, code):
    script = code + (STATIC / "worker.js").read_text(encoding="utf-8")
    tab.route("**/worker.js*", lambda r: r.fulfill(body=script, content_type="text/javascript"))


def test_python_starts_the_public_way_when_a_private_part_fails(tab):
    script = (STATIC / "pyodide-private.js").read_text(encoding="utf-8")
    script = script.replace("if (memory) module._malloc(", "module._renamed(")
    assert "_renamed" in script
    tab.route("**/*private.js", lambda r: r.fulfill(body=script, content_type="text/javascript"))
    with tab.expect_console_message(lambda line: "the plain way" in line.text):
        assert value(tab, "__import__('tokenbook').load('gpt2').encode('hello')") == [31373]


# Notes each module with wasm-gc that gets as far as running, by what it exports.
SPY = """
self.running = [];
const note = (module) => running.push(...WebAssembly.Module.exports(module).map((e) => e.name));
const { instantiate, Instance } = WebAssembly;
const construct = (_, given) => (note(given[0]), new Instance(...given));
WebAssembly.instantiate = (m, imports) => (imports || note(m), instantiate(m, imports));
WebAssembly.Instance = new Proxy(Instance, { construct });
"""


@pytest.mark.parametrize(("touch_points", "guarded"), [(0, False), (5, True)])
def test_an_ipad_but_not_a_mac_runs_without_wasm_gc(tab, touch_points, guarded):
    facts = {"platform": {"value": "MacIntel"}, "maxTouchPoints": {"value": touch_points}}
    tab.add_init_script(f"Object.defineProperties(navigator, {json.dumps(facts)})")
    before_the_worker(tab, SPY)
    tab.reload()
    assert value(tab, "1 / 0") == "PythonError"
    running = set(tab.workers[0].evaluate("running"))
    assert len(running & {"trampoline_call", "JsvError_Check"}) == (0 if guarded else 2)
    if guarded:
        wait_for_snapshot(tab)
        tab.reload()
        assert value(tab, RESTORED) is True
        assert value(tab, "__import__('tokenbook').load('gpt2').encode('hello')") == [31373]


def test_a_page_opened_from_a_file_needs_a_server(tab, folder):
    tab.goto((folder / "index.html").as_uri())
    # A file may not import another as a module, but it may import text.
    script = (STATIC / "download.js").read_text(encoding="utf-8")
    attempt = """async (script) => {
      const { download } = await import(`data:text/javascript,${encodeURIComponent(script)}`);
      return download("m.json").catch((error) => error.name);
    }"""
    assert tab.evaluate(attempt, script) == "NeedsServer"


def test_a_snapshot_is_clean_checked_and_replaced_by_a_new_version(tab, folder):
    assert value(tab, RESTORED) is False
    execute(tab, "secret = 1")
    keys = wait_for_snapshot(tab)

    draws = set()
    for _ in range(2):
        tab.reload()
        assert value(tab, RESTORED) is True
        draws.add(value(tab, "__import__('random').random()"))
    assert len(draws) == 2
    tab.evaluate("python = make({language: 'zh'}); 0")
    assert value(tab, RESTORED) is True
    assert value(tab, "translations") == TRANSLATIONS["zh"]
    assert value(tab, "'tokenbook.labs.intuition' in __import__('sys').modules") is False
    assert value(tab, "'secret' in globals()") is False
    assert value(tab, "__import__('tokenbook').load('gpt2').encode('hello')") == [31373]
    assert value(tab, "str(__import__('fractions').Fraction(2, 4))") == "1/2"

    tab.evaluate("""async () => {
      const cache = await caches.open((await caches.keys())[0]);
      const [key] = await cache.keys();
      const saved = await cache.match(key);
      const memory = new Uint8Array(await saved.arrayBuffer());
      memory[memory.length >> 1] ^= 1;
      await cache.put(key, new Response(memory, { headers: saved.headers }));
    }""")
    tab.reload()
    assert value(tab, RESTORED) is False

    publish(folder, HOST + "version = 2")
    try:
        tab.reload()
        assert value(tab, "version") == 2
        assert len(wait_for_snapshot(tab, other_than=keys)) == 1
    finally:
        publish(folder)


def test_python_starts_with_storage_blocked(tab):
    blocked = "Object.defineProperty(self, 'caches', { get() { throw new Error('denied'); } });"
    before_the_worker(tab, blocked)
    assert value(tab, "1 + 1") == 2
    assert tab.workers[0].evaluate("try { caches } catch (error) { error.message }") == "denied"


def test_the_editor_highlights_completes_runs_and_lets_go_of_tab(tab, host):
    host.broken = "editor"
    assert tab.evaluate("editorModule().catch((error) => error.name)") == "DownloadFailed"
    host.broken = None
    tab.evaluate("""async () => {
      window.editor = (await editorModule()).createEditor(document.querySelector("main"), {
        text: "", label: "Code",
        onRun: () => (window.ran = true),
        onChange: (text) => (window.changed = text),
        names: async (prefix) => (prefix.startsWith("tok.") ? ["encode"] : []),
      });
      editor.focus();
    }""")
    tab.keyboard.type("if x:\ntok.enc")
    tab.get_by_role("option", name="encode").click()
    tab.keyboard.press("Control+Enter")
    assert tab.evaluate("[editor.getText(), changed, ran]") == ["if x:\n    tok.encode"] * 2 + [
        True
    ]
    assert tab.get_by_label("Code").locator(".tok-keyword").inner_text() == "if"
    tab.keyboard.press("Home")
    tab.keyboard.press("Tab")
    assert tab.evaluate("changed") == "if x:\n        tok.encode"
    tab.keyboard.press("Escape")
    tab.keyboard.press("Tab")
    assert tab.evaluate("document.activeElement.textContent") == "After"
