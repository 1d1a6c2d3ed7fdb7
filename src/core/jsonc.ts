import { say } from "./messages/say.ts";
// Its default build loads its own parts in a way that cannot be bundled.

import { applyEdits, modify, type ParseError, parse, printParseErrorCode } from "jsonc-parser/lib/esm/main.js";
import { refuseFence } from "./config.ts";
import { faultAt } from "./errors.ts";

/** Reads JSON that a user wrote, with comments and trailing commas. An error names the line. */
export function parseJsonc(path: string, text: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return value;
  refuseFence(path, text);
  const line = text.slice(0, first.offset).split("\n").length;
  throw faultAt(path, line, say("input.notJson", { detail: printParseErrorCode(first.error) }));
}

/** Sets a value, or removes it when that is undefined. */
export function editJsonc(text: string, key: (string | number)[], value: unknown): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.startsWith("\t"), tabSize: indent.length };
  const edits = modify(text, key, value, { formattingOptions });
  // A removal takes along the comments between the value and its neighbour, which are the user's.
  return applyEdits(
    text,
    value === undefined
      ? edits.map((edit) => ({
          ...edit,
          content: commentsIn(text.slice(edit.offset, edit.offset + edit.length)) + edit.content,
        }))
      : edits,
  );
}

function commentsIn(json: string): string {
  const tokens = json.match(/"(?:[^"\\]|\\.)*"|\/\/.*|\/\*[\s\S]*?\*\//g) ?? [];
  return tokens.flatMap((token) => (token.startsWith("/") ? ` ${token}\n` : [])).join("");
}
