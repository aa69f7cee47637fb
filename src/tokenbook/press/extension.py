"""The Sphinx extension that makes notebooks into live pages."""

import json
import re
import sys
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Any

import nbformat
from docutils import nodes
from latex2mathml.converter import convert
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator

from tokenbook.catalogues import label_translations
from tokenbook.data.vocabularies import NAMES
from tokenbook.i18n import _, use_translations
from tokenbook.press import search, static
from tokenbook.press.anchors import former_anchors
from tokenbook.press.document import Document, Heading, read_document
from tokenbook.press.presets import publish_presets
from tokenbook.press.project import chapter_number, editions, pages, parts
from tokenbook.press.repository import repository
from tokenbook.press.site import cache_folder
from tokenbook.press.to_page import page_notebook
from tokenbook.press.work import publish_notebook, work_settings

LAB_TAG = re.compile(r"<[^<>]* data-lab=[^<>]*>")

labels_of = cache(label_translations)


@cache
def document_of(language: str, page: str) -> Document:
    return read_document(language, page, labels_of(language))


def document(app: Sphinx, docname: str) -> Document:
    return document_of(app.config.language, PurePosixPath(docname).name)


def start(app: Sphinx) -> None:
    if app.builder.name not in ("html", "linkcheck"):
        # The others would report success, and leave out the figures and labs, which are HTML.
        sys.exit(
            f"This book does not support the {app.builder.name!r} builder. For a PDF, run "
            "'tokenbook build DIR --pdf'. For a site, run 'tokenbook build DIR', or use the "
            "'html' builder."
        )
    use_translations(labels_of(app.config.language))
    setattr(app.builder, "search", False)  # noqa: B010  The book has an index of its own.


def prepare_notebook(app: Sphinx, docname: str, source: list[str]) -> None:
    """Give MyST-NB the page, with the outputs of the notebook that it was about to read."""
    stored = nbformat.reads(source[0], as_version=4)  # type: ignore[no-untyped-call]
    source[0] = json.dumps(page_notebook(document(app, docname), stored))


def set_anchors(app: Sphinx, doctree: nodes.document) -> None:
    """Sphinx would name a section after its title, which differs between editions."""
    page = document(app, app.env.docname)
    headings = [part for part in page.parts if isinstance(part, Heading)]
    for section, heading in zip(doctree.findall(nodes.section), headings, strict=True):
        section["ids"] = [heading.anchor, *former_anchors(page.name, heading.anchor)]
    for link in list(doctree.findall(pending_xref)):
        if link.get("refdomain") == "doc":  # Checked already, when the source was read.
            anchor = f"#{link['reftargetid']}" if link["reftargetid"] else ""
            address = f"{PurePosixPath(link['reftarget']).name}.html{anchor}"
            link.replace_self(
                nodes.reference("", "", *link.children, refuri=address, internal=True)
            )


def write_maths(writer: HTML5Translator, node: nodes.Element) -> None:
    """Browsers draw MathML themselves, so pages need no typesetting script."""
    if isinstance(node, nodes.math_block):
        formula = convert(node.astext(), display="block")
        writer.body.append(f'<div class="tb-scroll tb-formula" tabindex="0">{formula}</div>')
    else:
        writer.body.append(convert(node.astext()))
    raise nodes.SkipNode


def keep_names_whole(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """A browser would end a line at the hyphen of GPT-2 or UTF-8."""
    for text in list(doctree.findall(nodes.Text)):
        runs = re.split(r"((?:GPT|UTF)-\d[\do]*)", text)
        if len(runs) > 1 and isinstance(text.parent, nodes.paragraph | nodes.reference):
            pieces = [
                nodes.inline(text=run, classes=["whole-name"]) if i % 2 else nodes.Text(run)
                for i, run in enumerate(runs)
            ]
            text.parent.replace(text, pieces)


def add_context(
    app: Sphinx,
    docname: str,
    template: str,
    context: dict[str, Any],
    doctree: nodes.document | None,
) -> None:
    path = PurePosixPath(docname)
    titles = {PurePosixPath(name).name: title.astext() for name, title in app.env.titles.items()}
    links = {
        page: {
            "url": f"{page}.html",
            "title": title,
            "topic": document(app, page).topic,
            "number": chapter_number(page),
        }
        for page in pages()
        if (title := titles.get(page))
    }
    order = [None, *links.values(), None]
    place = order.index(links[path.name])
    shared = app.config.tokenbook_shared_static
    sections = doctree.next_node(nodes.section).children if doctree else []
    # Fetching the first lab's vocabulary need not wait for Python.
    chosen = re.search(f'value="({"|".join(NAMES)})" (?:checked|selected)', context["body"])
    context.update(
        # Sphinx has no words of its own for a language called "zh".
        body=context["body"].replace("Link to this heading", _("Link to this heading")),
        tr=_,
        page=path.name,
        here=links[path.name],
        before=order[place - 1],
        after=order[place + 1],
        parts={_(part): [links[p] for p in ps if p in links] for part, ps in parts().items()},
        sections={s["ids"][0]: s[0].astext() for s in sections if isinstance(s, nodes.section)},
        editions={c: n for c, n in editions().items() if shared and c != app.config.language},
        static=shared or "../" * docname.count("/") + "_static",
        files=static.versioned_names(),
        manifest=static.manifest_name(),
        prefetch=f"vendor/data/{chosen[1]}.bin.gz" if chosen else "",
        starts_python=any("data-slow" not in tag for tag in LAB_TAG.findall(context["body"])),
        repository=repository(),
        work=work_settings(path.name),
    )


def finish(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    documents = sorted(app.env.found_docs)
    index = [
        entry
        for name in documents
        for entry in search.entries(name, document(app, name).topic, app.env.get_doctree(name))
    ]
    folder = Path(app.outdir, app.config.root_doc).parent
    (folder / "search.json").write_text(json.dumps(index, ensure_ascii=False), encoding="utf-8")
    language = app.config.language
    publish_presets(folder, labels_of(language), cache_folder() / "tokenbook-presets" / language)
    for name in documents:
        publish_notebook(document_of(app.config.language, name), folder)
    if not app.config.tokenbook_shared_static:
        static.publish_static(Path(app.outdir, "_static"))


def setup(app: Sphinx) -> dict[str, Any]:
    # Where the files are that the editions share. Empty when this edition stands alone.
    app.add_config_value("tokenbook_shared_static", "", "html")
    app.add_config_value("comments_config", {}, "")  # Jupyter Book sets it for an unused extension.
    app.add_html_theme("tokenbook", str(static.TEMPLATES))
    app.add_html_math_renderer("mathml", (write_maths, None), (write_maths, None))
    app.connect("builder-inited", start)
    # Labs are drawn as a page is read, by code whose changes Sphinx cannot see.
    app.connect("env-get-outdated", lambda app, env, *_changes: env.found_docs)
    app.connect("source-read", prepare_notebook)
    app.connect("doctree-read", set_anchors, priority=100)
    app.connect("doctree-resolved", keep_names_whole)
    app.connect("html-page-context", add_context)
    app.connect("build-finished", finish)
    return {"parallel_read_safe": False}
