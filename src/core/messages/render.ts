import { IntlMessageFormat } from "intl-messageformat";
import { CATALOG } from "./catalog/index.ts";
import type { Action, Entry, FullEntry, TerminalEntry } from "./entry.ts";

/** The command line, whose English is also stored and sent as JSON, or the Cockpit in one of its languages. */
export type Reader = "cli" | "en" | "ru";

type Params = Record<string, unknown>;
type Part = "message" | "remedy";

interface Source {
  id?: string | undefined;
  params?: Params | undefined;
  message?: string | undefined;
  remedy?: string | undefined;
}

export interface Offer {
  action: Action;
  /** The session or run that the message is about. */
  id: string | undefined;
}

export interface Rendered {
  message: string;
  remedy: string | undefined;
  actions: Offer[];
}

const isSource = (param: unknown): param is Source => typeof param === "object" && param !== null;

function entryOf(id: string): FullEntry | (TerminalEntry & { actions?: undefined }) {
  const entry = (CATALOG as Record<string, Entry | TerminalEntry>)[id];
  if (!entry) throw new Error(`The catalog has no message ${id}`);
  return "length" in entry ? { message: entry } : entry;
}

function templateOf(wording: NonNullable<FullEntry["remedy"]> | string, reader: Reader): string {
  if (typeof wording === "string") return wording;
  if (!("cli" in wording)) return wording[reader === "ru" ? 1 : 0];
  if (reader === "cli") return wording.cli;
  return wording.cockpit ? templateOf(wording.cockpit, reader) : "";
}

const formats = new Map<string, IntlMessageFormat>();

function formatOf(template: string, locale: "en" | "ru"): IntlMessageFormat {
  const key = locale + template;
  const format = formats.get(key) ?? new IntlMessageFormat(template, locale, undefined, { ignoreTag: true });
  formats.set(key, format);
  return format;
}

/** A remedy that ends in a command is followed by a new line, so that the command can be copied. */
function joinRemedies(remedies: string[]): string {
  const spaced = [...new Set(remedies)].map((remedy) => remedy + (/[.`]$/.test(remedy) ? " " : "\n"));
  return spaced.join("").trimEnd();
}

/** Throws if the id or the parameters do not fit the catalog, as those of another version may not. */
export function render(source: Source, reader: Reader): Rendered {
  const offers = new Map<string, Offer>();

  function offer(actions: readonly Action[], { sessionId, runId }: Params): void {
    const id = [sessionId, runId].find((param) => typeof param === "string");
    for (const action of actions) offers.set(`${action} ${id}`, { action, id });
  }

  /** A part is rendered only if the template uses it, so a remedy that is left out brings no actions. */
  function valuesOf(params: Params): Record<string, string> {
    const values = {};
    for (const [name, param] of Object.entries(params)) {
      Object.defineProperty(values, name, { get: () => (isSource(param) ? textOf(param, "message") || "" : param) });
      Object.defineProperty(values, `${name}Remedy`, { get: () => (isSource(param) && textOf(param, "remedy")) || "" });
    }
    return values;
  }

  function join({ parts, separator }: Params, part: Part): string {
    const sources = (parts as unknown[]).map((one) => (isSource(one) ? one : { message: String(one) }));
    const texts = sources.flatMap((one) => textOf(one, part) || []);
    return part === "message" ? texts.join(String(separator)) : joinRemedies(texts);
  }

  function textOf({ id, params = {}, ...prose }: Source, part: Part): string | undefined {
    if (!id) return prose[part];
    if (id === "joined") return join(params, part);
    const entry = entryOf(id);
    const wording = entry[part];
    if (!wording) return undefined;
    if (part === "remedy" || !entry.remedy) offer(entry.actions ?? [], params);
    const format = formatOf(templateOf(wording, reader), reader === "ru" ? "ru" : "en");
    return String(format.format(valuesOf(params))).trim();
  }

  return { message: textOf(source, "message") ?? "", remedy: textOf(source, "remedy"), actions: [...offers.values()] };
}
