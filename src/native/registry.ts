import { createReadStream, statSync } from "node:fs";
import { basename } from "node:path";
import type { NativeMessage } from "../contracts/native.ts";
import { Reason } from "../core/errors.ts";
import { isRecord, parseJson } from "../core/json-codec.ts";
import { createLineSplitter } from "../core/lines.ts";
import { say } from "../core/messages/say.ts";
import { isInside } from "../core/paths.ts";
import { claudeHistory } from "./connectors/claude.ts";
import { codexHistory } from "./connectors/codex.ts";
import { geminiHistory } from "./connectors/gemini.ts";
import { opencodeDatabase, opencodeMessages } from "./connectors/opencode.ts";
import { type Connector, type Row, unknownFormat } from "./contracts.ts";

const MAX_FILE_BYTES = 256 * 2 ** 20;

export const CONNECTORS: Record<string, Connector | undefined> = {
  codex: codexHistory,
  claude: claudeHistory,
  gemini: geminiHistory,
};

/** With `within`, a file that starts in another folder is not read further, and has no messages. */
export async function readHistoryFile(
  connector: Connector,
  path: string,
  within?: string,
): Promise<ReturnType<Connector["read"]>> {
  const rows: Row[] = [];
  let last = "";
  const lines = createLineSplitter({
    maxBytes: 32 * 2 ** 20,
    onOverflow() {},
    onLine(line) {
      const row = (rows.length === 0 || connector.wanted?.test(line) !== false) && parseJson(line);
      if (isRecord(row)) rows.push(row);
      if (line.trim()) last = line;
    },
  });
  const stream = createReadStream(path);
  for await (const chunk of stream) {
    lines.push(chunk);
    const folder = within && rows[0] && connector.folderIn?.(rows[0]);
    if (folder && !isInside(within, folder)) return { id: "", folder, messages: [] };
    if (stream.bytesRead === chunk.length && statSync(path).size > MAX_FILE_BYTES) {
      throw new Reason(say("system.downloadTooLarge", { max: MAX_FILE_BYTES / 2 ** 20 }));
    }
  }
  lines.end();
  if (last && !isRecord(parseJson(last))) throw rows.length > 0 ? new Reason(say("native.cutShort")) : unknownFormat();
  return last ? connector.read(rows, path) : { id: "", messages: [] };
}

/** What a conversation that ran in `folder` holds now. Gives nothing when the agent does not have it. */
export async function messagesOf(
  agent: string,
  home: string,
  folder: string,
  id: string,
): Promise<NativeMessage[] | undefined> {
  const connector = CONNECTORS[agent];
  if (!connector) return agent === "opencode" ? opencodeMessages(opencodeDatabase(home), id) : undefined;
  // Gemini's file names hold only the start of the id, and one conversation can have several files.
  const paths = connector
    .files(home, folder)
    .filter((path) => basename(path).includes(id) || path.endsWith(`-${id.slice(0, 8)}.jsonl`));
  const found = (await Promise.all(paths.sort().map((path) => readHistoryFile(connector, path)))).filter(
    (one) => one.id === id,
  );
  return found.length > 0 ? found.flatMap(({ messages }) => messages) : undefined;
}
