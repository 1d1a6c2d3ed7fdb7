import { basename, join } from "node:path";
import * as z from "zod";
import { isRecord } from "../../core/json-codec.ts";
import { type Connector, callFrom, entriesOf, messageFrom, unknownFormat } from "../contracts.ts";

const NEWEST_MAJOR = 2;
const MAX_FOLDER_NAME = 200;

export const claudeHistory: Connector = {
  files(home, folder) {
    const name = folder.replace(/[^a-zA-Z0-9]/g, "-").slice(0, MAX_FOLDER_NAME);
    const projects = entriesOf(join(home, "projects")).filter(
      (path) => basename(path) === name || basename(path).startsWith(`${name}-`),
    );
    return projects.flatMap((path) => entriesOf(path)).filter((path) => path.endsWith(".jsonl"));
  },
  wanted: /"type":\s*"(user|assistant)"/,
  read(rows, path) {
    if (
      rows.some(({ type, version }) => typeof type !== "string" || Number.parseInt(String(version), 10) > NEWEST_MAJOR)
    ) {
      throw unknownFormat();
    }
    const said = rows.filter(
      ({ type, isSidechain, isMeta, isCompactSummary }) =>
        (type === "user" || type === "assistant") && !isSidechain && !isMeta && !isCompactSummary,
    );
    const messages = said.flatMap(({ type, message, timestamp }) => {
      const content = isRecord(message) ? message.content : undefined;
      const calls = [content]
        .flat()
        .flatMap((part) =>
          isRecord(part) && part.type === "tool_use" ? callFrom(part.name, part.input, timestamp) : [],
        );
      return [...messageFrom(type === "user" ? "user" : "agent", content, timestamp), ...calls];
    });
    return { id: basename(path, ".jsonl"), folder: z.string().safeParse(said[0]?.cwd).data, messages };
  },
};
