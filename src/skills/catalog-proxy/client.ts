import * as z from "zod";
import { ExtensionName } from "../../contracts/extensions.ts";
import type { RawEntry } from "../../contracts/plugins.ts";
import { downloadJson } from "../../core/download.ts";
import type { Environment } from "../../core/environment.ts";
import { isRecord } from "../../core/json-codec.ts";
import { complaint } from "../../core/problems.ts";

export const INDEX_PATH = "/.well-known/agent-skills/index.json";

export const IndexedSkill = z.object({
  name: ExtensionName,
  type: z.enum(["skill-md", "archive"]),
  description: z.string().default(""),
  url: z.string(),
  digest: z.string().regex(/^sha256:[0-9a-f]{64}$/, complaint("complaint.digest")),
});

/** Reads an Agent Skills discovery index. Takes its address, or that of its site. */
export async function fetchIndex(address: string, env: Environment): Promise<{ url: string; skills: unknown[] }> {
  const url = address.endsWith(".json") ? address : address.replace(/\/$/, "") + INDEX_PATH;
  return { url, ...z.object({ skills: z.array(z.unknown()) }).parse(await downloadJson(url, env)) };
}

export async function readSkillIndex(address: string, env: Environment): Promise<RawEntry[]> {
  const index = await fetchIndex(address, env);
  return index.skills.map((entry, position) => ({
    key: isRecord(entry) ? String(entry.name) : String(position),
    read() {
      const { name, type, description, url, digest } = IndexedSkill.parse(entry);
      const file = { url: new URL(url, index.url).href, sha256: digest.slice("sha256:".length) };
      const origin = type === "archive" ? { type, ...file } : { type: "file", name: "SKILL.md", ...file };
      return { kind: "skill", name, description, version: file.sha256.slice(0, 8), origin };
    },
  }));
}
