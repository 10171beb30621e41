// Settings for MathJax, which follows. Students wrote the formulas, so these packages leave out links,
// styles, and macros that would reach into the next student's answer.
window.MathJax = {
  options: { enableMenu: false },
  tex: { packages: ["base", "ams", "boldsymbol", "color", "cancel", "textmacros", "noundefined"] },
  startup: {
    typeset: false,
    pageReady() {
      document.head.append(MathJax.svgStylesheet());
      for (const span of document.querySelectorAll(".math")) {
        try {
          MathJax.texReset();
          const formula = MathJax.tex2svg(span.textContent, { display: span.matches(".display") });
          if (!formula.querySelector("[data-mjx-error]")) span.replaceChildren(formula);
        } catch {} // a faulty formula stays as it was typed
      }
    },
  },
};
