import type { Environment } from "./environment.ts";
import { GigaError, messageOf } from "./errors.ts";
import { readTextIfPresent } from "./files.ts";
import { joined, type Message, say } from "./messages/say.ts";
import { createRedactor, REDACTED } from "./redaction.ts";

type Reference = { env: string } | { file: string } | { keychain: string };

export function describeSecret(reference: Reference): Message {
  if ("env" in reference) return say("input.secretVariable", { name: reference.env });
  const place =
    "file" in reference
      ? say("input.secretFile", { file: reference.file })
      : say("input.secretKeychain", { name: reference.keychain });
  return joined([place, say("input.putKeyThere")]);
}

async function lookUp(reference: Reference, env: Environment): Promise<string | null | undefined> {
  if ("env" in reference) return env[reference.env];
  if ("file" in reference) return readTextIfPresent(reference.file);
  const { Entry } = await import("@napi-rs/keyring");
  return new Entry("gigaloom", reference.keychain).getPassword();
}

export async function resolveSecret(reference: Reference, env: Environment): Promise<string> {
  let detail: string | undefined;
  const found = await lookUp(reference, env).catch((error) => {
    [detail] = messageOf(error).split("\n");
  });
  const secret = found?.trim();
  if (secret && !/[^\x20-\x7e]/.test(secret)) return secret;
  const absence = detail === undefined ? "unset" : "unreadable";
  const place = describeSecret(reference);
  throw new GigaError(
    "secret_unavailable",
    say("input.secretUnavailable", { place, fault: secret ? "malformed" : absence, detail }),
  );
}

/** A well-known kind of key, or a long run of letters and digits that nobody would type as a name. */
function looksLikeKey(name: string): boolean {
  const isRandom = (part: string): boolean => part.length >= 20 && /[a-z]/.test(part) && /\d.*\d.*\d/.test(part);
  return createRedactor([]).text(name) !== name || name.split("_").some(isRandom);
}

/** A key that is pasted where its variable's name belongs would be stored and shown. The message leaves it out. */
export function refuseKeysAsNames(names: readonly string[]): void {
  if (!names.some(looksLikeKey)) return;
  throw new GigaError("invalid_input", say("input.keyAsName"));
}

const SECRET_WORD = "key|token|secret|password|passwd|credentials?|authorization|cookie|[_-]pat";
const SECRET_NAME = new RegExp(`(${SECRET_WORD})$`, "i");
const SECRET_PAIR = new RegExp(`(?<![\\w-])([\\w-]*(?:${SECRET_WORD}))=[^\\s&$/][^\\s&]*`, "gi");
// In a web address, a token can stand alone in the place of the user's name.
const USER_INFO = /(\b[a-z][\w+.-]{0,30}:\/\/[^\s:/@]*:)([^\s/?]+)(?=@)|(\bhttps?:\/\/)([\w.~%-]{20,})(?=@)/gi;

export const namesSecret = (name: string): boolean => SECRET_NAME.test(name);

/** Replaces each password in an address, and each value of a `NAME=VALUE` whose name says that it is a secret. */
export function replaceSecrets(text: string, replacement: (name: string) => string): string {
  return text
    .replace(USER_INFO, (whole, start, password, scheme) =>
      password?.startsWith("${") ? whole : (start ?? scheme) + replacement("password"),
    )
    .replace(SECRET_PAIR, (_, name: string) => `${name}=${replacement(name)}`);
}

/** An address is stored and shown, so it may hold no secret. The message leaves it out. */
export function refuseSecretsIn(addresses: readonly string[]): void {
  const redactor = createRedactor([]);
  if (addresses.every((address) => redactor.text(replaceSecrets(address, () => REDACTED)) === address)) return;
  throw new GigaError("invalid_input", say("input.secretInAddress"));
}
