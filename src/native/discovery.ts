import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod";
import type { NativeMessage, Transcript } from "../contracts/native.ts";
import { Message } from "../contracts/serialization.ts";
import { createKeyedLock } from "../core/concurrency.ts";
import type { Environment } from "../core/environment.ts";
import { whyOf } from "../core/errors.ts";
import { readTextIfPresent, writeAtomically } from "../core/files.ts";
import { theOnly } from "../core/ids.ts";
import { parseJson } from "../core/json-codec.ts";
import { say } from "../core/messages/say.ts";
import { isInside } from "../core/paths.ts";
import { createRedactor, type Redactor, secretsIn } from "../core/redaction.ts";
import { sha256 } from "../core/security.ts";
import { truncate } from "../core/text.ts";
import { NativeConversation, type NativeDeps, type NativeListing } from "./models.ts";
import { readMessages, type Source, sourcesOf } from "./sources.ts";

const Seen = z.strictObject({
  stamp: z.string(),
  conversation: NativeConversation.optional(),
  why: Message.optional(),
});
type Seen = z.infer<typeof Seen>;

export interface ListFilter {
  q?: string | undefined;
  agent?: string | undefined;
  limit: number;
  cursor?: string | undefined;
}

async function summarize(
  agent: string,
  { path, read }: Source,
  root: string,
  redactor: Redactor,
): Promise<Omit<Seen, "stamp">> {
  const { id, folder = root, messages } = await read();
  const prompts = messages.filter(({ role }) => role === "user");
  if (!prompts[0] || !isInside(root, folder)) return {};
  return {
    conversation: {
      agent,
      id,
      path,
      prompt: truncate(redactor.text(prompts[0].text), 300),
      turns: prompts.length,
      updatedAt: messages.at(-1)?.time ?? "",
    },
  };
}

/** Remembers each conversation by its stamp, so that only new and changed ones are read. */
export function createDiscovery({ folder, agents }: NativeDeps) {
  const lock = createKeyedLock();
  let latest: { root: string; seen: Record<string, Seen> } | undefined;

  async function scan(root: string, env: Environment): Promise<Record<string, Seen>> {
    const cache = join(folder.cache, "native", `${sha256(root)}.json`);
    const known =
      latest?.root === root
        ? latest.seen
        : (z.record(z.string(), Seen).safeParse(parseJson(readTextIfPresent(cache) ?? "")).data ?? {});
    const seen: Record<string, Seen> = {};
    const redactor = createRedactor(secretsIn(env));
    let changed = false;
    for (const { id: agent, terminal } of agents()) {
      for (const source of terminal ? sourcesOf(agent, terminal.home(env), root) : []) {
        const { key, stamp } = source;
        const before = known[key];
        if (before?.stamp === stamp) {
          seen[key] = before;
          continue;
        }
        const summary = await summarize(agent, source, root, redactor).catch((error) => ({ why: whyOf(error) }));
        seen[key] = { stamp, ...summary };
        changed = true;
      }
    }
    latest = { root, seen };
    if (changed) {
      mkdirSync(dirname(cache), { recursive: true });
      writeAtomically(cache, JSON.stringify(seen));
    }
    return seen;
  }

  async function everything(root: string, env: Environment): Promise<Omit<NativeListing, "nextCursor">> {
    const seen = Object.entries(await lock("", () => scan(root, env)));
    const items = seen
      .flatMap(([, { conversation }]) => conversation ?? [])
      .sort((a, b) => (a.updatedAt < b.updatedAt ? 1 : -1));
    return {
      items,
      skipped: seen.flatMap(([path, { why }]) => (why ? { path, reason: why.message, reasonMessage: why } : [])),
    };
  }

  const read = ({ agent, path, id }: NativeConversation): Promise<NativeMessage[]> => readMessages(agent, path, id);

  return {
    async list(root: string, env: Environment, { q = "", agent, limit, cursor }: ListFilter): Promise<NativeListing> {
      const { items: all, skipped } = await everything(root, env);
      const words = q.toLowerCase().split(/\s+/).filter(Boolean);
      const items: NativeConversation[] = [];
      let position = Number(cursor) || 0;
      for (const conversation of all.slice(position)) {
        if (items.length === limit) break;
        position += 1;
        if (agent && conversation.agent !== agent) continue;
        const said =
          words.length > 0 ? (await read(conversation)).map(({ text }) => text.toLowerCase()).join("\n") : "";
        if (words.every((word) => said.includes(word))) items.push(conversation);
      }
      return { items, skipped, nextCursor: position < all.length ? String(position) : null };
    },

    /** Takes an id, or the start of one. */
    async transcript(root: string, env: Environment, typed: string): Promise<Transcript> {
      const found = (await everything(root, env)).items.filter(({ id }) => id.startsWith(typed));
      // One conversation can be in several files.
      const { agent, id } = theOnly(
        [...new Map(found.toReversed().map((one) => [one.id, one])).values()],
        (isAmbiguous) => say("native.unknownConversation", { typed, isAmbiguous }),
      );
      const messages = (await Promise.all(found.toReversed().map(read))).flat();
      return { agent, id, messages: createRedactor(secretsIn(env)).value(messages) };
    },
  };
}

export type Discovery = ReturnType<typeof createDiscovery>;
