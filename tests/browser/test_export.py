import base64
import io
import re
from urllib.parse import urldefrag

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image

from lecturetools import install
from lecturetools.cli import main
from lecturetools.site import export_lessons

LESSONS = sorted((install.course_folder() / "notebooks").glob("[0-9][0-9]_*.ipynb"))

# Faults that a page and a deck can share.
FAULTS = r"""() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const prose = document.body.cloneNode(true);
  prose.querySelectorAll(".math, pre, code, td span").forEach((part) => part.remove());
  return [
    ...all(".math").filter((m) => !m.querySelector("svg") || m.querySelector("[data-mjx-error]"))
      .map((m) => `not typeset: ${m.dataset.tex}`),
    ...(prose.textContent.match(/\$\$|\$[^$\s\d][^$]{0,60}\$|\\[a-z]+\{/g) ?? []).map((t) => `raw TeX: ${t}`),
    ...all("img").filter((picture) => !picture.naturalWidth).map(() => "a broken picture"),
  ];
}"""

# Steps through a deck as it is drawn, and measures against the screen rather than the exporter's own sums.
SLIDE_FAULTS = """() => Reveal.getSlides().flatMap((slide, number) => {
  Reveal.slide(number);
  const faults = new Set(), floor = document.querySelector("nav").getBoundingClientRect().top;
  for (const part of slide.querySelectorAll(":not(mjx-container *), svg")) {
    const box = part.getBoundingClientRect();
    const spills = part.clientWidth && part.scrollWidth > part.clientWidth + 2;
    const outside = box.left < 0 || box.top < 0 || box.right > 1280 || box.bottom > floor;
    if (spills || outside) faults.add("overflows");
    if (parseFloat(getComputedStyle(part).fontSize) < 20) faults.add("has small type");
    if (part.matches("img") && box.width < 0.75 * part.naturalWidth) faults.add("has a shrunken picture");
  }
  if (!slide.querySelector(".body").getBoundingClientRect().width) faults.add("is not shown");
  return [...faults].map((fault) => `slide ${number + 1} ${fault}: ${slide.textContent.slice(0, 100)}`);
})"""


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    """The course, moved after it was written, as when it is copied to the hall's computer."""
    folder = tmp_path_factory.mktemp("export")
    assert main(["export", "--out", str(folder / "new" / "site")]) == 0
    return (folder / "new" / "site").rename(folder / "讲义 #1")


@pytest.fixture(scope="module")
def visit(browser):
    """Opens a file with every request blocked but those for files in its own folder."""
    page = browser.new_page(viewport={"width": 1280, "height": 720}, offline=True)
    problems, requests = [], []
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("requestfailed", lambda request: problems.append(request.url))
    page.on("request", lambda request: requests.append(request.url))

    def visit(path):
        problems.clear()
        requests.clear()
        page.goto(path.as_uri())
        page.evaluate("window.laidOut")
        assert problems == []
        assert [url for url in requests if not url.startswith(("data:", f"{path.parent.as_uri()}/"))] == []
        return page

    yield visit
    page.close()


def local_links(page):
    links = page.evaluate("[...document.links].map((link) => link.href)")
    return {urldefrag(link).url for link in links if link.startswith("file:")}


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_is_whole_typeset_and_legible(lesson, exported, visit):
    cells = nbformat.read(lesson, as_version=4).cells
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    pictures = sum("image/png" in out.get("data", {}) for cell in cells for out in cell.get("outputs", []))
    files = {path.as_uri() for path in exported.iterdir()}

    for suffix, answers in [("html", ".markdown details"), ("slides.html", ".starts-answer")]:
        page = visit(exported / f"{lesson.stem}.{suffix}")
        assert page.evaluate(FAULTS) == []
        assert page.locator(".display svg").count() >= prose.count("$$") / 2
        assert page.locator("figure img").count() >= pictures
        assert page.locator(answers).count() == prose.count("<details")
        for colour in set(re.findall(r"\\color\{(#\w+)\}", prose)):
            assert page.locator(f'svg [fill="{colour}"]').count()
        assert local_links(page) <= files
    assert page.evaluate(SLIDE_FAULTS) == []
    # An answer either opens a slide or waits for a key.
    assert page.locator(".body > * + .starts-answer").count() == 0


def test_links_and_keys_lead_from_the_index_through_the_lessons(exported, visit):
    page = visit(exported / "index.html")
    assert local_links(page) == {
        (exported / f"{lesson.stem}.{suffix}").as_uri()
        for lesson in LESSONS
        for suffix in ("html", "slides.html")
    }
    page.get_by_role("link", name="slides").first.click()
    page.wait_for_selector(".reveal.ready")
    page.keyboard.press("End")
    page.locator(".present a", has_text="→").click()
    page.wait_for_url(f"**/{LESSONS[1].stem}.slides.html")
    page.get_by_role("link", name="Whole lesson").click()
    page.get_by_role("link", name="←").click()
    page.wait_for_url(f"**/{LESSONS[0].stem}.html")


def export_cells(folder, *cells):
    nbformat.write(new_notebook(cells=list(cells)), folder / "01_test.ipynb")
    export_lessons(folder, folder / "out")
    return folder / "out" / "01_test.html", folder / "out" / "01_test.slides.html"


def prose(text, slide_type=None):
    return new_markdown_cell(text, metadata={"slideshow": {"slide_type": slide_type}} if slide_type else {})


def printed(text, code="print(x)"):
    return new_code_cell(code, outputs=[new_output("stream", text=text)])


def picture(width, height):
    png = io.BytesIO()
    Image.new("RGB", (width, height)).save(png, "png")
    output = new_output("display_data", {"image/png": base64.b64encode(png.getvalue()).decode()})
    return new_code_cell("plt.plot(x)", outputs=[output])


def screens(page):
    """The words in view at first, and after each press of the space bar."""
    seen = [page.locator("section.present").inner_text().split()]
    while page.evaluate("!Reveal.isLastSlide() || Reveal.availableFragments().next"):
        page.keyboard.press("Space")
        page.evaluate("document.getAnimations().forEach((animation) => animation.finish())")
        seen.append(page.locator("section.present").inner_text().split())
    return [" ".join(words) for words in seen]


def test_answers_wait_for_their_questions(tmp_path, visit):
    formula = r"$$\begin{aligned} a &< {\color{#0072B2}{v}} \\ &= 2 \end{aligned}$$"
    answer = f"<details><summary>Answer</summary>\n\nBecause.\n\n{formula}\n\n</details>"
    text, slides = export_cells(tmp_path, prose(f"Why?\n\n{answer}\n\n> **Predict.** What?"), printed("42"))
    page = visit(text)
    blue = page.locator('details [data-mml-node=mtable] [fill="#0072B2"]')
    assert not blue.is_visible()
    page.click("summary")
    assert blue.is_visible()
    seen = screens(visit(slides))
    assert [screen[:13] for screen in seen[:2]] == ["Why?", "Why? Because."]
    assert seen[2:] == ["Predict. What?", "Predict. What? print(x) 42"]


def test_slide_metadata_is_honoured(tmp_path, visit):
    set_up = new_code_cell("import os", metadata={"slideshow": {"slide_type": "-"}})
    kinds = {"a": None, "b": "fragment", "c": "skip", "d": "notes", "e": "slide", "f": "subslide"}
    text, slides = export_cells(
        tmp_path, *map(prose, kinds, kinds.values()), new_code_cell("import re"), set_up
    )
    assert screens(visit(slides)) == ["a", "a b", "e", "f import os"]
    assert visit(text).inner_text("main").split() == "a b c d e f import re import os".split()


def test_what_is_too_long_is_cut_and_nothing_is_lost(tmp_path, visit):
    words = [f"w{n}" for n in range(900)]
    steps = "\\\\\n".join(rf"&= \frac{{x}}{{{n}}}" for n in range(20))
    cells = [
        prose("## " + "A long title " * 7 + "\n\n" + " ".join(words[:700])),
        prose("\n".join(f"1. {word}" for word in words[700:730])),
        prose("| head |\n| - |\n" + "\n".join(f"| {word} |" for word in words[730:780])),
        new_code_cell("\n".join(words[780:840])),
        printed("\n".join(words[840:]) + " wide" * 100),
        prose(rf"$$\begin{{aligned}}{steps}\end{{aligned}}$$"),
        prose("$$" + r"\qquad ".join(["a + b + c + d + e + f + g"] * 6) + "$$"),
        picture(600, 700),
        prose("*The caption.*"),
    ]
    page = visit(export_cells(tmp_path, *cells)[1])
    assert page.evaluate(FAULTS) + page.evaluate(SLIDE_FAULTS) == []
    assert re.findall(r"w\d+", page.text_content(".slides")) == words
    assert page.locator("[data-mml-node=mfrac]").count() == 20
    assert page.locator("ol").last.get_attribute("start") == "30"
    assert page.text_content("figure:has(img)") == "The caption."


def test_the_checks_notice_what_cannot_be_mended(tmp_path, visit):
    cells = prose(r"$\nosuch x$"), prose("$$" + "x + " * 90 + "x$$", "slide"), picture(600, 2000)
    page = visit(export_cells(tmp_path, *cells)[1])
    faults = " ".join(page.evaluate(FAULTS) + page.evaluate(SLIDE_FAULTS))
    assert all(fault in faults for fault in ["not typeset", "overflows", "shrunken picture"])


def test_printed_text_stays_text_and_dead_links_are_dropped(tmp_path, visit):
    text = r"<i>a</i> $\frac$ 词"
    for path in export_cells(tmp_path, printed(text), prose("[sheet](homework/hw1.ipynb)")):
        page = visit(path)
        assert page.text_content("pre.printed") == text
        assert page.inner_html("p") == "sheet"


def test_an_export_replaces_only_an_export(tmp_path):
    export_cells(tmp_path, prose("first"))
    text, _ = export_cells(tmp_path, prose("second"))
    (tmp_path / "out" / "index.html").write_bytes(b"mine")
    with pytest.raises(FileExistsError, match="index.html is not from an earlier export"):
        export_cells(tmp_path, prose("third"))
    assert (tmp_path / "out" / "index.html").read_bytes() == b"mine"
    assert b"second" in text.read_bytes()


def test_mistakes_are_named(tmp_path, capsys):
    with pytest.raises(FileNotFoundError, match="no lessons"):
        export_lessons(tmp_path, tmp_path / "out")
    (tmp_path / "01_cut.ipynb").write_bytes(b'{"cells": [')
    with pytest.raises(ValueError, match="01_cut.ipynb is not a Jupyter notebook"):
        export_lessons(tmp_path, tmp_path / "out")
    assert not (tmp_path / "out").exists()
    assert main(["export", "--out", str(tmp_path / "01_cut.ipynb")]) == 1
    assert "is a file. Name a folder." in capsys.readouterr().err
