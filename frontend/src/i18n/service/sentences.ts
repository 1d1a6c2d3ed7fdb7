// The service writes English, and stores it with each run. A sentence is recognised by its template, where `{}` stands
// for a parameter, so the same catalog also serves what an earlier version stored.

/** By the service's template. A wording takes the parameters in order as `{}`, or by number as `{2}`. `{~}` is a word. */
export type Catalog = Record<string, string>;

const MAX_LENGTH = 20_000;
const MAX_DEPTH = 4;
// A template with fewer letters would fit too much, so a parameter at its start has to be one word or a name.
const TELLING_LETTERS = 12;
const COMPLAINT = /^The (\S+) (.+)\.$/;
const PLACE = /^(?:\S+: )+/;
/** The templates that end in the words of an agent, a person or a program. Those are never reworded. */
const QUOTING =
  /(:\n|(answered|opinion|--no-input|provider|rate limit|^\{\} failed|failed in \{\}): |(denied|exited with \{\})\. )\{\}$/;

/** What stands between the template's fixed parts, if the text has them all. */
function parametersOf(text: string, [first = "", ...parts]: string[]): string[] | undefined {
  const last = parts.pop() ?? "";
  const end = text.length - last.length;
  if (!text.startsWith(first) || !text.endsWith(last)) return undefined;
  const found: string[] = [];
  let position = first.length;
  for (const part of parts) {
    const index = text.indexOf(part, position);
    if (index === -1) return undefined;
    found.push(text.slice(position, index));
    position = index + part.length;
  }
  return position <= end ? [...found, text.slice(position, end)] : undefined;
}

/** Gives a function that rewords what the catalog knows, and leaves any other text as it is. */
export function createReworder(catalog: Catalog, words: Catalog = {}): (text: string) => string {
  const whole = new Map(Object.entries(catalog));
  const vocabulary = new Map(Object.entries(words));
  const templates = [...whole]
    .filter(([template]) => template.includes("{}"))
    .map(([template, wording]) => ({
      parts: template.split("{}"),
      wording,
      letters: template.replace(/\W/g, "").length,
      quotes: QUOTING.test(template),
    }))
    // What a template quotes could fit any other, so those are tried first.
    .sort(
      (one, other) =>
        Number(other.quotes) - Number(one.quotes) ||
        other.letters - one.letters ||
        other.parts.length - one.parts.length,
    );

  function fill(wording: string, parameters: string[], quotes: boolean, depth: number): string {
    let next = 0;
    return wording.replace(/\{(~?)(\d?)\}/g, (_, isWord: string, number: string, offset: number) => {
      const index = number ? Number(number) - 1 : next++;
      const value = parameters[index] ?? "";
      if (quotes && index === parameters.length - 1) return value;
      if (isWord) return vocabulary.get(value) ?? value;
      const isCode = wording.slice(0, offset).split("`").length % 2 === 0;
      return value.includes(" ") && !isCode ? reword(value, depth + 1) : value;
    });
  }

  function byTemplate(text: string, depth: number): string | undefined {
    for (const { parts, wording, letters, quotes } of templates) {
      // The service trims a sentence whose last parameter is empty.
      const parameters = parametersOf(text, parts) ?? parametersOf(`${text} `, parts);
      const opening = parts[0] === "" ? (parameters?.[0] ?? "") : "";
      const isLoose = letters < TELLING_LETTERS && /\s[^A-Z]/.test(opening);
      const takesEarlierSentence = /\n|[.:] /.test(opening) && !/^ [A-Z]/.test(parts[1] ?? "");
      if (!parameters || isLoose || takesEarlierSentence) continue;
      return fill(wording, parameters, quotes, depth).trimEnd();
    }
    return undefined;
  }

  function reword(text: string, depth: number): string {
    if (depth > MAX_DEPTH || text.length > MAX_LENGTH) return text;
    const place = PLACE.exec(text)?.[0] ?? "";
    const known = whole.get(text) ?? (place ? whole.get(text.slice(place.length)) : undefined);
    if (known) return whole.has(text) ? known : place + known;
    const [, field, complaint = ""] = COMPLAINT.exec(text) ?? [];
    if (whole.has(complaint)) return `${field}: ${whole.get(complaint)}.`;
    const filled = byTemplate(text, depth);
    if (filled) return filled;
    if (place) return place + reword(text.slice(place.length), depth);
    // Several sentences, or a sentence and then a program's own output.
    const [, head, gap, rest] = /^(.+?)(\n|(?<=\.) |; )(.+)$/s.exec(text) ?? [];
    if (head && rest) return reword(head, depth) + gap + (gap === "\n" ? rest : reword(rest, depth + 1));
    return text.endsWith(".") ? `${reword(text.slice(0, -1), depth + 1)}.` : text;
  }

  return (text) => reword(text, 0);
}
