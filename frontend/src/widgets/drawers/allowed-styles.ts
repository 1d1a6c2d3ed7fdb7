// xterm styles itself with inline attributes and sheets, which the content security policy forbids.
// Both are turned into calls on the CSS object model, which it allows.

HTMLSpanElement.prototype.setAttribute = function (name, value) {
  if (name === "style") this.style.cssText = value;
  else Element.prototype.setAttribute.call(this, name, value);
};

/** Covers the sheets that `work` makes. The function that it gives removes them. */
export function withAdoptedSheets(work: () => void): () => void {
  const sheets: CSSStyleSheet[] = [];
  const create = document.createElement.bind(document);

  function createElement(tag: string): HTMLElement {
    if (tag !== "style") return create(tag);
    const sheet = new CSSStyleSheet();
    sheets.push(sheet);
    document.adoptedStyleSheets.push(sheet);
    return Object.defineProperty(create("template"), "textContent", { set: (css: string) => sheet.replaceSync(css) });
  }

  Object.assign(document, { createElement });
  try {
    work();
  } finally {
    Reflect.deleteProperty(document, "createElement");
  }
  return () => {
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter((sheet) => !sheets.includes(sheet));
  };
}
