import { type Message, say } from "./messages/say.ts";
import { KEY_START, type Redactor } from "./redaction.ts";

/** A key that was plainly made up for a test or a manual. Chance gives no real key such a run of letters. */
const SAMPLE_KEY = new RegExp(`${KEY_START}\\w{0,12}(?:EXAMPLE|abcdefghijkl|x{12}|X{12})\\w{0,40}`, "g");

export interface FoundSecret {
  line: number;
  what: Message;
}

/** Secrets in a text, by secretlint's rules and by what `redactor` would hide. The rules load on first use. */
export async function scanForSecrets(text: string, redactor: Redactor): Promise<FoundSecret[]> {
  // After an underscore nothing has the shape of a key, so only a secret that is known by its value is hidden.
  const isKnown = (key: string): boolean => redactor.text(`_${key}`) !== `_${key}`;
  const content = text.replace(SAMPLE_KEY, (key) => (isKnown(key) ? key : ""));
  const [{ lintSource }, { creator }] = await Promise.all([
    import("@secretlint/core"),
    import("@secretlint/secretlint-rule-preset-recommend"),
  ]);
  // A comment in the text could switch the rules off, and the text is an agent's.
  const rules = [{ id: "@secretlint/secretlint-rule-filter-comments", disabled: true }];
  const config = { rules: [{ id: "recommended", rule: creator, rules }] };
  const { messages } = await lintSource({
    source: { content, filePath: "text", contentType: "text" },
    options: { config, noPhysicFilePath: true },
  });
  const found = new Map<number, Message>(
    messages.map(({ loc, messageId }) => [loc.start.line, { message: messageId.replace(/_/g, " ") }]),
  );
  for (const [index, line] of content.split("\n").entries()) {
    if (!found.has(index + 1) && redactor.text(line) !== line) found.set(index + 1, say("input.keyOrToken"));
  }
  return [...found].map(([line, what]) => ({ line, what })).sort((a, b) => a.line - b.line);
}
