import * as z from "zod";
import type { RawEntry } from "../../contracts/plugins.ts";
import { downloadJson } from "../../core/download.ts";
import type { Environment } from "../../core/environment.ts";
import { Reason } from "../../core/errors.ts";
import { isRecord } from "../../core/json-codec.ts";
import { say } from "../../core/messages/say.ts";

const launch = { args: z.array(z.string()).default([]), env: z.record(z.string(), z.string()).default({}) };
const Published = z.object({ package: z.string(), ...launch }).optional();

const Agent = z.object({
  id: z.string(),
  version: z.string(),
  description: z.string().default(""),
  distribution: z.object({
    binary: z
      .record(z.string(), z.object({ archive: z.string(), cmd: z.string(), sha256: z.string().optional(), ...launch }))
      .default({}),
    npx: Published,
    uvx: Published,
  }),
});

const PLATFORM = `${process.platform}-${process.arch.replace("x64", "x86_64").replace("arm64", "aarch64")}`;

function distributionOf({ binary: { [PLATFORM]: binary }, npx, uvx }: z.infer<typeof Agent>["distribution"]): object {
  // npm checks what it downloads, so it comes before a binary that has no checksum.
  if (binary && (binary.sha256 || !npx)) {
    const { archive: url, cmd, sha256, ...rest } = binary;
    const isArchive = /\.(zip|tgz|tbz2?|tar(\.\w+)?)(\?|$)/.test(url);
    return {
      ...rest,
      program: cmd,
      origin: isArchive ? { type: "archive", url, sha256 } : { type: "file", url, sha256, name: cmd },
    };
  }
  if (npx) return { ...npx, origin: { type: "npm", package: npx.package } };
  if (uvx) return { ...uvx, program: "uvx", args: [uvx.package, ...uvx.args] };
  throw new Reason(say("integrations.noBuild", { platform: PLATFORM }));
}

export function listedAgent(entry: unknown): RawEntry {
  return {
    key: isRecord(entry) ? String(entry.id) : "?",
    read() {
      const { id, distribution, ...about } = Agent.parse(entry);
      return { ...about, kind: "agent", name: id, ...distributionOf(distribution) };
    },
  };
}

export async function readAcpRegistry(url: string, env: Environment): Promise<RawEntry[]> {
  return z
    .object({ agents: z.array(z.unknown()) })
    .parse(await downloadJson(url, env))
    .agents.map(listedAgent);
}
