/**
 * xterm styles itself with inline sheets and attributes, which the content security policy forbids.
 * This document turns both into calls that the policy allows. `release` removes the sheets.
 */
export function strictDocument(): { proxy: Document; release(): void } {
  const sheets: CSSStyleSheet[] = [];

  function createElement(tag: string): HTMLElement {
    if (tag === "style") {
      const sheet = new CSSStyleSheet();
      sheets.push(sheet);
      document.adoptedStyleSheets.push(sheet);
      return Object.defineProperty(document.createElement("template"), "textContent", {
        set: (css: string) => sheet.replaceSync(css),
      });
    }
    const element = document.createElement(tag);
    element.setAttribute = (name, value) => {
      if (name === "style") element.style.cssText = value;
      else Element.prototype.setAttribute.call(element, name, value);
    };
    return element;
  }

  return {
    proxy: new Proxy(document, {
      get(target, name) {
        const value: unknown = name === "createElement" ? createElement : Reflect.get(target, name);
        return typeof value === "function" ? value.bind(target) : value;
      },
    }),
    release() {
      document.adoptedStyleSheets = document.adoptedStyleSheets.filter((sheet) => !sheets.includes(sheet));
    },
  };
}
