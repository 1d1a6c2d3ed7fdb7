import { createRedactor } from "../../../core/redaction.ts";

const SECRET_WORD =
  /(token|secret|password|passwd|passphrase|credential|username)s?($|[^a-z])|(api|access|private|secret|signing|ssh)[-_.]?key|(^|[^a-z])(key|pass|pat|pwd|auth|authident|authorization|cookie|dsn|otp|headers?)($|[^a-z])/i;
const HARMLESS_NAME = /MAX_\w*TOKENS$/i;
const SECRET_IN_VALUE = /"api_?key"\s*:|authorization:|-D[\w.]*(password|token|secret)\w*=/i;
const SIGN_IN_PART = /(?<=\b[a-z][\w+.-]*:\/\/)(?!git@)[^\s/"'<>]+@/gi;

const keyShapes = createRedactor([]);

/** For the name of a variable or a setting, in any spelling: `NPM_TOKEN`, `_authToken`, `repoPassword`. */
export function namesSecret(name: string): boolean {
  return SECRET_WORD.test(name.replace(/([a-z])([A-Z])/g, "$1_$2")) && !HARMLESS_NAME.test(name);
}

export const holdsSecret = (value: string): boolean => SECRET_IN_VALUE.test(value) || keyShapes.text(value) !== value;

/** The same text, with no user or password in its URLs. */
export const withoutSignIns = (text: string): string => text.replace(SIGN_IN_PART, "");
