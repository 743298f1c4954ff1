// Dash loads MathJax late and then typesets each formula that waited, even one whose page has been
// left. MathJax cannot measure such an element, so its `typeset` is given only those on the page.
{
  const guard = (library) => {
    let typeset;
    const present = (elements) => {
      const shown = elements.filter((element) => element?.isConnected);
      if (shown.length) typeset(shown);
    };
    return Object.defineProperty(library, "typeset", {
      configurable: true,
      get: () => typeset && present,
      set: (own) => (typeset = own),
    });
  };

  let library;
  Object.defineProperty(window, "MathJax", {
    get: () => library,
    set: (loaded) => (library = loaded === library ? library : guard(loaded)),
  });
}

// MathJax keeps a list of what it has typeset, and through it the whole of every page left.
Lab.on("leave", () => window.MathJax?.typesetClear?.());
