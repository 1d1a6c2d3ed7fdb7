import type { CATALOG } from "./catalog/index.ts";
import type { ParamNames } from "./entry.ts";
import { render } from "./render.ts";

/** Something that the service says: its English, and the entry of the catalog that gives it in another language. */
export interface Message {
  message: string;
  remedy?: string | undefined;
  /** Missing in a plugin's words, and in what format 1 stored. */
  id?: string | undefined;
  params?: Record<string, unknown> | undefined;
}

/** It has an id, so it can only have come from the catalog. */
export type Said = Message & { id: string };

export type Advice = Said & { remedy: string };

export type MessageId = keyof typeof CATALOG;

/** A string is shown as it is in every language, so the words of an agent, a person or a program go in one. */
export type Param = string | number | boolean | null | undefined | Message;

type Names<Id extends MessageId> = ParamNames<(typeof CATALOG)[Id]>;
type Params<Id extends MessageId> = [Names<Id>] extends [never] ? [] : [params: Record<Names<Id>, Param>];
type SaidBy<Id extends MessageId> = (typeof CATALOG)[Id] extends { remedy: unknown } ? Advice : Said;

/** False for plain words, and for what another version stored under an entry that has changed since. */
function isInCatalog(message: Message): boolean {
  try {
    return message.id !== undefined && Boolean(render(message, "cli"));
  } catch {
    return false;
  }
}

/** The English of the whole is kept, so a part needs only what renders it again. */
function stored(param: Param): unknown {
  if (typeof param !== "object" || param === null) return param ?? "";
  const { id, params, message, remedy } = param;
  return isInCatalog(param) ? { id, params } : { message, remedy };
}

function inEnglish(id: string, params: Record<string, unknown>): Message {
  const { message, remedy } = render({ id, params }, "cli");
  return { message, ...(remedy !== undefined && { remedy }), id, params };
}

export function say<Id extends MessageId>(id: Id, ...[params]: Params<Id>): SaidBy<Id> {
  const given = Object.entries<Param>(params ?? {});
  return inEnglish(id, Object.fromEntries(given.map(([name, param]) => [name, stored(param)]))) as SaidBy<Id>;
}

/** Several messages as one. Its remedy has each of theirs once. */
export function joined(parts: readonly Param[], separator = " "): Advice {
  return inEnglish("joined", { parts: parts.map(stored), separator }) as Advice;
}

/** What happened, with other remedies in the place of its own. */
export const advised = (what: Param, ...advice: Message[]): Advice =>
  say("general.advised", { what, advice: joined(advice) });

/** The parts of a message that give a remedy, for a caller that passes on only some. */
export function adviceIn(whole: Message): Message[] {
  const parts = whole.id === "joined" && isInCatalog(whole) ? (whole.params?.parts as Param[]) : undefined;
  if (parts) return parts.flatMap((part) => (typeof part === "object" && part ? adviceIn(part) : []));
  const remedy = isInCatalog(whole) ? render(whole, "cli").remedy : whole.remedy;
  return remedy ? [whole] : [];
}

/** "a, b, c and 4 more" */
export function listed(parts: readonly Param[], limit = 10): Message {
  const shown = joined(parts.slice(0, limit), ", ");
  return parts.length > limit ? say("general.andMore", { shown, count: parts.length - limit }) : shown;
}

/** A status or a kind, which English shows as the API spells it. */
export const word = (name: string): Message => say("general.word", { name });
