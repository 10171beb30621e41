// Turns the cells in <main> into a flat run of blocks, each of which fits on a slide.
const WIDTH = 1208, HEIGHT = 590, GAP = 18; // a slide's body, as in slides.css
const SMALLEST = 20; // pixels: below this a block is split, not shrunk

const heightOf = (block) => block.getBoundingClientRect().height;
const fits = (block) => heightOf(block) <= HEIGHT && block.scrollWidth <= block.clientWidth;

function wrap(element, className) {
  const block = Object.assign(document.createElement("div"), { className });
  element.replaceWith(block);
  block.append(element);
  return block;
}

// Each item becomes a list of its own, so that a slide may end between two of them.
function separateItems(list) {
  list.replaceWith(...[...list.children].map((item, index) => {
    const single = list.cloneNode();
    if (list.matches("ol")) single.start = list.start + index;
    single.append(item);
    return single;
  }));
}

// Makes a picture as large as `zoom` and `height` allow. A tall one does better with its caption beside it.
function fitFigure(figure, zoom, height) {
  const picture = figure.querySelector("img"), { naturalWidth, naturalHeight } = picture;
  const [below, beside] = [false, true].map((side) => {
    figure.classList.toggle("beside", side);
    const widest = Math.min(zoom * naturalWidth, side ? WIDTH - 340 : WIDTH);
    picture.style.width = `${widest}px`;
    const under = [...figure.querySelectorAll(side ? "small" : "small, p")];
    const room = Math.max(0, height - under.reduce((sum, part) => sum + heightOf(part), 0));
    const width = Math.min(widest, room * naturalWidth / naturalHeight);
    picture.style.width = `${width}px`;
    return heightOf(figure) <= height + 0.5 ? width : 0;
  });
  figure.classList.toggle("beside", beside > below);
  picture.style.width = `${Math.max(below, beside)}px`;
}

// A block's two halves, cut between rows, lines or words. Null if it cannot be cut.
function halves(block) {
  const pair = [block, block.cloneNode(true)];
  const half = (items, side) => items.filter((_, index) => index >= items.length / 2 === Boolean(side));
  const tex = block.matches(".formula") && block.querySelector(".math").dataset.tex.trim();
  if (tex) {
    const body = tex.match(/^\\begin\{aligned\}(.*)\\end\{aligned\}$/s)?.[1];
    const pieces = body ? body.split(/\\\\\s*\n/) : tex.split("\\qquad");
    if (pieces.length < 2) return null;
    pair.forEach((part, side) => {
      const span = part.querySelector(".math"), own = half(pieces, side);
      span.textContent = body ? `\\begin{aligned}${own.join("\\\\\n")}\\end{aligned}` : own.join("\\qquad");
      typeset(span);
    });
  } else if (block.querySelectorAll("tbody > tr").length > 1) {
    pair.forEach((part, side) => half([...part.querySelectorAll("tbody > tr")], 1 - side).forEach((row) => row.remove()));
  } else if (block.querySelector("pre")?.textContent.trim().includes("\n")) {
    const lines = block.querySelector("pre").innerHTML.trimEnd().split("\n");
    pair.forEach((part, side) => (part.querySelector("pre").innerHTML = half(lines, side).join("\n")));
  } else {
    const walker = document.createTreeWalker(block, NodeFilter.SHOW_TEXT), spaces = [];
    for (let node; (node = walker.nextNode()); ) {
      for (const space of node.data.matchAll(/\S\s+(?=\S)/g)) spaces.push([node, space.index + 1]);
    }
    if (!spaces.length || block.querySelector("table")) return null;
    const tail = new Range();
    tail.selectNodeContents(block);
    tail.setStart(...spaces[spaces.length >> 1]);
    pair[1].replaceChildren(tail.extractContents());
  }
  pair[1].classList.remove("starts-slide", "starts-step", "starts-answer");
  block.classList.remove("ends-answer");
  block.after(pair[1]);
  return pair;
}

function fit(block) {
  if (block.matches("figure")) return fitFigure(block, 0.95, HEIGHT - 1); // it grows once its slide is known
  block.style.fontSize = "";
  block.classList.remove("wraps");
  // A long table reads better in two parts than in small type.
  if (block.matches(".table") && heightOf(block) > 1.1 * HEIGHT && halves(block)) {
    return [block, block.nextElementSibling].forEach(fit);
  }
  for (let size = parseFloat(getComputedStyle(block).fontSize); !fits(block) && size > SMALLEST; ) {
    block.style.fontSize = `${--size}px`;
  }
  block.classList.add("wraps"); // only now may lines of code wrap
  if (!fits(block)) halves(block)?.forEach(fit);
}

function cutIntoBlocks(main) {
  const all = (selector) => main.querySelectorAll(selector);
  all(".anchor-link").forEach((link) => link.remove());
  all(".markdown > :is(ul, ol), details > :is(ul, ol)").forEach(separateItems);
  all("table").forEach((table) => wrap(table, "table").firstChild.removeAttribute("style"));
  all("pre").forEach((pre) => (pre.closest(".highlight") ?? wrap(pre, pre.className)).classList.add("lines"));
  for (const paragraph of all("p")) {
    const only = paragraph.childNodes.length === 1 && paragraph.firstElementChild;
    if (only && only.matches(".display")) paragraph.className = "formula";
    if (only && only.matches("img")) paragraph.replaceWith(Object.assign(document.createElement("figure"), { innerHTML: only.outerHTML }));
  }
  for (const figure of all("figure")) {
    const next = figure.nextElementSibling ?? figure.parentElement.nextElementSibling?.firstElementChild;
    if (next?.matches("p") && next.firstChild === next.lastChild && next.firstChild.nodeName === "EM") figure.append(next);
  }
  for (const details of all("details")) {
    const summary = details.querySelector("summary");
    summary?.remove();
    for (const node of [...details.childNodes]) if (node.data?.trim()) wrap(node, "");
    const parts = [...details.children];
    parts.forEach((part) => part.classList.add("answer"));
    parts[0]?.classList.add("starts-answer", "starts-step");
    parts[0]?.setAttribute("data-label", summary?.textContent ?? "Answer");
    parts.at(-1)?.classList.add("ends-answer");
    details.replaceWith(...parts);
  }
  for (const cell of all(".cell")) {
    const mark = { slide: "starts-slide", subslide: "starts-slide", fragment: "starts-step" }[cell.dataset.slide];
    if (mark) cell.firstElementChild?.classList.add(mark);
    cell.replaceWith(...cell.children);
  }
  [...main.children].forEach(fit);
  return [...main.children];
}
