import { type Message, say } from "./messages/say.ts";
import type { Redactor } from "./redaction.ts";

export interface FoundSecret {
  line: number;
  what: Message;
}

/** Secrets in a text, by secretlint's rules and by what `redactor` would hide. The rules load on first use. */
export async function scanForSecrets(content: string, redactor: Redactor): Promise<FoundSecret[]> {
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
