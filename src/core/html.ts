/** Markup that `html` made, and so needs no escaping. */
class Markup {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

type Part = Markup | string | number | false | null | undefined | readonly Part[];

function render(part: Part): string {
  if (part instanceof Markup) return part.text;
  if (Array.isArray(part)) return part.map(render).join("");
  // XML forbids most control characters even when escaped, so they go.
  const text = part === false ? "" : String(part ?? "").replace(/(?![\t\n])\p{Cc}/gu, "");
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A template for HTML or XML in which every value stays text. */
export function html(strings: TemplateStringsArray, ...parts: Part[]): Markup {
  return new Markup(strings.map((string, index) => string + render(parts[index])).join(""));
}

/** A page that needs nothing else: no script, font or image. */
export function reportPage(title: string, body: Part, language = "en"): string {
  return html`<!doctype html>
<html lang="${language}"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="content-security-policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title>
<style>
:root { color-scheme: light dark } body { font: 15px/1.5 system-ui, sans-serif; max-width: 52rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse; width: 100%; margin: 1rem 0 } th, td { border-top: 1px solid #8884; padding: .35rem .75rem .35rem 0; text-align: left; vertical-align: top }
td, blockquote { overflow-wrap: anywhere; white-space: pre-wrap } blockquote { margin: 1rem 0; padding: .6rem 1rem; border-radius: .5rem; background: #8882 }
.good { color: light-dark(#146c36, #62cf8a) } .bad { color: light-dark(#b8232c, #ff8f8f) }
</style>
<h1>${title}</h1>
${body}
`.text;
}
