// Shares the blocks among slides by their measured heights, then starts reveal.js.
const HEADING = "h1, h2, h3";
const asks = (block) => block.matches("blockquote") && block.textContent.trim().startsWith("Predict");

// What it costs to end a slide between two blocks, where a wholly empty slide costs 1.
function costOfBreak(before, after) {
  if (before.matches("h4, h5, h6")) return 5;
  if (after.matches(".starts-answer")) return 3;
  if (after.matches(".formula") || /:$/.test(before.textContent.trim())) return 1.5;
  if (after.matches("p") && /^[a-z]/.test(after.firstChild?.data ?? "")) return 1.5; // the sentence goes on
  if (before.matches(".printed") && after.matches(".table, figure")) return 0.8;
  if (before.matches(".lines") && after.matches(".lines, .table, figure")) return 0.45;
  if (after.matches(".table, .lines, ul, ol")) return 0.4;
  if (before.matches(".table, figure")) return 0.3; // the next words are about it
  if (before.matches(".formula, .lines")) return 0.2;
  return 0;
}

// The cheapest way to cut a run of blocks, as TeX cuts a paragraph into lines.
function share(blocks) {
  const heights = blocks.map(heightOf), best = [{ cost: 0, slides: [] }];
  for (let end = 1; end <= blocks.length; end++) {
    for (let start = end - 1, used = -GAP; start >= 0; start--) {
      used += heights[start] + GAP;
      if (used > HEIGHT && start < end - 1) break;
      const cut = start ? costOfBreak(blocks[start - 1], blocks[start]) : 0;
      const cost = best[start].cost + cut + (1 - used / HEIGHT) ** 2;
      if (!best[end] || cost < best[end].cost) best[end] = { cost, slides: [...best[start].slides, blocks.slice(start, end)] };
    }
  }
  return best.at(-1).slides;
}

// Runs of blocks that share a title, and that no heading, answer or author's mark divides.
function runsOf(blocks) {
  const runs = [{ title: "", blocks: [] }];
  let section = "";
  blocks.forEach((block, index) => {
    const before = blocks[index - 1], title = runs.at(-1).title;
    if (block.matches(HEADING)) {
      if (!block.matches("h3")) section = block.matches("h2") ? `<small>${block.innerHTML}</small> ` : "";
      runs.push({ title: (block.matches("h3") ? section : "") + block.innerHTML, blocks: [] });
      return;
    }
    // What follows a question gives the answer away, so it waits for a key.
    if (before && asks(before)) block.classList.add("starts-step");
    if (block.matches(".starts-slide") || before?.matches(".ends-answer")) runs.push({ title, blocks: [] });
    runs.at(-1).blocks.push(block);
  });
  return runs;
}

function enlargePictures(blocks) {
  for (const figure of blocks.filter((block) => block.matches("figure"))) {
    const spare = blocks.reduce((left, block) => left - heightOf(block) - GAP, HEIGHT + GAP);
    fitFigure(figure, 1.3, heightOf(figure) + spare);
  }
}

function slideOf(title, blocks) {
  const slide = document.createElement("section");
  slide.innerHTML = `<header>${title}</header><div class="body"></div>`;
  let holder = slide.lastChild;
  blocks.forEach((block, index) => {
    if (index && block.matches(".starts-step")) {
      holder = slide.lastChild.appendChild(Object.assign(document.createElement("div"), { className: "body fragment" }));
    }
    holder.append(block);
  });
  return slide;
}

window.laidOut = window.laidOut.then(async () => {
  const main = document.querySelector("main");
  const plan = runsOf(cutIntoBlocks(main)).flatMap((run) => share(run.blocks).map((blocks) => [run.title, blocks]));
  plan.forEach(([, blocks]) => enlargePictures(blocks));
  const deck = Object.assign(document.createElement("div"), { className: "reveal", innerHTML: '<div class="slides"></div>' });
  deck.firstChild.append(...plan.map(([title, blocks]) => slideOf(title, blocks)));
  for (const header of deck.querySelectorAll("header")) {
    main.replaceChildren(header.cloneNode(true));
    if (!fits(main.firstChild)) main.querySelector("small")?.remove();
    fit(main.firstChild);
    header.replaceWith(main.firstChild);
  }
  main.replaceWith(deck);
  await Reveal.initialize({
    width: 1280, height: 720, margin: 0, maxScale: 10, center: false, transition: "none",
    hash: true, slideNumber: "c/t", controls: false, scrollActivationWidth: null,
  });
});
