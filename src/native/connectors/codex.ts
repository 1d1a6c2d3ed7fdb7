import { join } from "node:path";
import * as z from "zod";
import { isRecord } from "../../core/json-codec.ts";
import { type Connector, callFrom, entriesOf, messageFrom, unknownFormat } from "../contracts.ts";

const Meta = z.object({ type: z.literal("session_meta"), payload: z.object({ id: z.string(), cwd: z.string() }) });

export const codexHistory: Connector = {
  files: (home) => entriesOf(join(home, "sessions"), { recursive: true }).filter((path) => path.endsWith(".jsonl")),
  folderIn: (first) => Meta.safeParse(first).data?.payload.cwd,
  wanted: /"(session_meta|response_item)"/,
  read(rows) {
    const meta = Meta.safeParse(rows[0]).data?.payload;
    if (!meta) throw unknownFormat();
    const messages = rows.flatMap(({ type, payload, timestamp }) => {
      if (type !== "response_item" || !isRecord(payload)) return [];
      if (payload.type === "function_call" || payload.type === "custom_tool_call") {
        return callFrom(payload.name, payload.arguments ?? payload.input, timestamp);
      }
      if (payload.role !== "user" && payload.role !== "assistant") return [];
      return messageFrom(payload.role === "user" ? "user" : "agent", payload.content, timestamp);
    });
    return { id: meta.id, folder: meta.cwd, messages };
  },
};
