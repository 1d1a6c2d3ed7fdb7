import { createRedactor } from "../../../../src/core/redaction.ts";

const SIGNS = [
  // A header, a query or JSON.
  /(key|token|secret|password|authorization|cookie)["']?\s*[=:]/i,
  // A command's flag.
  /-(key|token|secret|password)\s/i,
  // An environment variable.
  /\b[A-Z][A-Z\d_]+=/,
  // A user's name or token in a URL.
  /:\/\/[^\s/]*@/,
];

const wellKnownKeys = createRedactor([]);

export const holdsKey = (text: string): boolean => wellKnownKeys.text(text) !== text;

export const mayHoldSecret = (text: string): boolean => SIGNS.some((sign) => sign.test(text)) || holdsKey(text);
