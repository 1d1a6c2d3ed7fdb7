import { join } from "node:path";
import { readTextIfPresent } from "../../core/files.ts";
import { isRecord } from "../../core/json-codec.ts";
import { isInside } from "../../core/paths.ts";
import { type Connector, callFrom, entriesOf, messageFrom, unknownFormat } from "../contracts.ts";

export const geminiHistory: Connector = {
  files: (home, folder) =>
    entriesOf(join(home, "tmp"))
      .filter((path) => isInside(folder, readTextIfPresent(join(path, ".project_root"))?.trim() ?? "/"))
      .flatMap((path) => entriesOf(join(path, "chats")))
      .filter((path) => /\.jsonl?$/.test(path)),
  read([header, ...rows]) {
    if (typeof header?.sessionId !== "string" || header.messages) throw unknownFormat();
    // A message is written again under the same id each time that it grows.
    const latest = new Map(
      rows
        .flatMap((row) =>
          isRecord(row.$set) && Array.isArray(row.$set.messages) ? row.$set.messages.filter(isRecord) : [row],
        )
        .map((row) => [row.id, row]),
    );
    const messages = [...latest.values()].flatMap(({ type, content, toolCalls, timestamp }) => {
      if (type !== "user" && type !== "gemini") return [];
      const calls = [toolCalls]
        .flat()
        .flatMap((call) => (isRecord(call) ? callFrom(call.name, call.args, timestamp) : []));
      return [...messageFrom(type === "user" ? "user" : "agent", content, timestamp), ...calls];
    });
    return { id: header.sessionId, messages: header.kind === "subagent" ? [] : messages };
  },
};
