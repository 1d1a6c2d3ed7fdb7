import { isRecord } from "./json-codec.ts";
import { characterBoundary } from "./text.ts";

export const REDACTED = "[redacted]";

const SECRET_NAME = /(^|_)(API)?(KEY|TOKEN|SECRET|PASSWORD|PASSWD|PASS|PAT|CREDENTIAL)S?($|_)/i;
const NAMES_NO_SECRET = /_(FILE|PATH|DIR|ID|URL|NAME|LIMIT)$|^GIT_CONFIG_KEY_|MAX_\w*TOKENS$/i;
const URL_PASSWORD = /\w:\/\/[^\s:/@]*:([^\s/@]+)@/;
// Hiding a shorter value would blank ordinary words.
const MIN_SECRET_LENGTH = 8;

// One word that can be said, such as a local database's password "postgres". Hiding it would blank it in all prose.
const ORDINARY_WORD = /^(?!.*[^aeiouy]{5})[A-Za-z][a-z]{0,11}$/;

const KEY_PREFIXES = [
  "sk-",
  "sk_live_",
  "ghp_",
  "gho_",
  "ghu_",
  "ghs_",
  "ghr_",
  "github_pat_",
  "glpat-",
  "xoxb-",
  "xoxp-",
  "AKIA",
  "AIza",
  "gsk_",
  "xai-",
];
export const KEY_START = `(?<![\\w-])(?:${KEY_PREFIXES.join("|")})`;
const PEM_START = "-----BEGIN ";
const PEM_HEADER = `${PEM_START}[A-Z ]{0,24}PRIVATE KEY-----`;
const KEY_SHAPES = [`${KEY_START}[\\w-]{16,512}`, `${PEM_HEADER}[\\w\\s+/=\\\\]{0,8192}`];
const UNFINISHED_KEY = new RegExp(
  `(?:${KEY_START}[\\w-]{0,512}|${PEM_START}[A-Z -]{0,40}|${PEM_HEADER}[\\w\\s+/=\\\\]{0,8192})$`,
  "g",
);

export interface RedactingStream {
  /** Returns what is safe to show now, holding back text that may be the start of a secret. */
  push(chunk: string): string;
  end(): string;
}

export interface Redactor {
  text(text: string): string;
  /** A copy of JSON-like data with every string redacted. */
  value<T>(value: T): T;
  stream(): RedactingStream;
}

/** The values of an environment that must never be stored. */
export function secretsIn(env: Record<string, string | undefined>): string[] {
  return Object.entries(env).flatMap(([name, value = ""]) => {
    const named = SECRET_NAME.test(name) && !NAMES_NO_SECRET.test(name);
    const secret = named ? value.trim() : URL_PASSWORD.exec(value)?.[1];
    return secret && secret.length >= MIN_SECRET_LENGTH && !ORDINARY_WORD.test(secret) ? [secret] : [];
  });
}

/** Hides the given values, and anything shaped like a well-known kind of key. */
export function createRedactor(secrets: readonly string[]): Redactor {
  const known = [...new Set(secrets)].sort((a, b) => b.length - a.length);
  const literals = known.map((secret) => secret.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const pattern = new RegExp([...literals, ...KEY_SHAPES].join("|"), "g");
  const openings = [...known, ...KEY_PREFIXES, PEM_START];
  const text = (input: string): string => input.replace(pattern, REDACTED);

  function value(input: unknown): unknown {
    if (typeof input === "string") return text(input);
    if (Array.isArray(input)) return input.map(value);
    if (!isRecord(input)) return input;
    return Object.fromEntries(Object.entries(input).map(([key, entry]) => [key, value(entry)]));
  }

  return { text, value: <T>(input: T) => value(input) as T, stream: () => createStream(pattern, openings) };
}

function createStream(pattern: RegExp, openings: readonly string[]): RedactingStream {
  // Starts with the last character already released, which decides whether a key begins a word.
  let buffer = " ";

  function release(upTo: number): string {
    let output = "";
    let position = 1;
    let end = upTo;
    pattern.lastIndex = 1;
    for (let match = pattern.exec(buffer); match && match.index < end; match = pattern.exec(buffer)) {
      if (pattern.lastIndex > end) {
        end = match.index;
        break;
      }
      output += buffer.slice(position, match.index) + REDACTED;
      position = pattern.lastIndex;
    }
    output += buffer.slice(position, end);
    buffer = buffer.slice(end - 1);
    return output;
  }

  return {
    push(chunk) {
      buffer += chunk;
      return release(Math.max(1, characterBoundary(buffer, startOfUnfinishedSecret(buffer, openings))));
    },
    end: () => release(buffer.length),
  };
}

function startOfUnfinishedSecret(text: string, openings: readonly string[]): number {
  UNFINISHED_KEY.lastIndex = 1;
  let start = UNFINISHED_KEY.exec(text)?.index ?? text.length;
  for (const opening of openings) {
    const first = opening.charAt(0);
    let index = text.indexOf(first, Math.max(1, text.length - opening.length + 1));
    while (index !== -1 && index < start) {
      if (opening.startsWith(text.slice(index))) start = index;
      index = text.indexOf(first, index + 1);
    }
  }
  return start;
}
