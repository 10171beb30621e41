// Settings for MathJax, which loads next. Its SVG output needs no font files.
window.MathJax = {
  startup: { typeset: false },
  options: { enableMenu: false },
  tex: { packages: { "[-]": ["noundefined"] } }, // an unknown command is an error that tests can find
};

function typeset(span) {
  span.dataset.tex = span.textContent;
  span.replaceChildren(MathJax.tex2svg(span.dataset.tex, { display: span.matches(".display") }));
  // A browser would let the comma after a formula start a line.
  const mark = span.nextSibling?.data?.match(/^[,.;:?)]+/);
  if (mark) {
    span.append(mark[0]);
    span.nextSibling.deleteData(0, mark[0].length);
  }
}

// Resolves when everything has its final size.
window.laidOut = new Promise((resolve) => addEventListener("load", resolve)).then(async () => {
  await Promise.all([MathJax.startup.promise, ...[...document.fonts].map((face) => face.load())]);
  document.head.append(MathJax.svgStylesheet());
  document.querySelectorAll(".math").forEach(typeset);
});
