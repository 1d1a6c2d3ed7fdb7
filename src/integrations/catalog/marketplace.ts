import { existsSync, mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, isAbsolute, join } from "node:path";
import * as z from "zod";
import type { RawEntry } from "../../contracts/plugins.ts";
import type { Environment } from "../../core/environment.ts";
import { Reason } from "../../core/errors.ts";
import { readUsersText } from "../../core/files.ts";
import { isRecord } from "../../core/json-codec.ts";
import { parseJsonc } from "../../core/jsonc.ts";
import { say } from "../../core/messages/say.ts";
import { isInside } from "../../core/paths.ts";
import type { IntegrationDeps } from "../models.ts";

const LISTINGS = [".claude-plugin/marketplace.json", ".agents/plugins/marketplace.json"];

const text = z.string().optional();
const Entry = z.looseObject({
  name: z.string(),
  version: text,
  strict: z.boolean().default(true),
  source: z.union([
    z.string(),
    z.object({
      source: z.string(),
      repo: text,
      url: text,
      path: text,
      ref: text,
      sha: text,
      package: text,
      sha256: text,
    }),
  ]),
});
type Source = z.infer<typeof Entry>["source"];

function originOf(source: Source, market: string): object {
  const within = (path: string): object => {
    if (!isInside("/market", join("/market", path))) throw new Reason(say("integrations.sourceLeaves", { path }));
    return isAbsolute(market) ? { type: "folder", path: join(market, path) } : { type: "git", url: market, path };
  };
  if (typeof source === "string") return within(source);
  const { url = "", repo, path, ref, sha, sha256 } = source;
  if (source.source === "local" || url.startsWith("./")) return within(path ?? url);
  if (source.source === "npm") return { type: "npm", package: source.package };
  if (source.source === "archive") return { type: "archive", url, sha256 };
  if (source.source === "command") throw new Reason(say("integrations.sourceIsCommand"));
  const address = repo ?? url;
  return {
    type: "git",
    url: /^[\w.-]+\/[\w.-]+$/.test(address) ? `https://github.com/${address}.git` : address,
    ref: sha ?? ref,
    path,
  };
}

/** `market` is the marketplace's git URL or folder, which relative sources start from. */
export function listedPlugins(listing: unknown, market: string): RawEntry[] {
  return z
    .object({ plugins: z.array(z.unknown()) })
    .parse(listing)
    .plugins.map((entry) => ({
      key: isRecord(entry) ? String(entry.name) : "?",
      read() {
        const { source, strict: _, category: __, policy: ___, ...manifest } = Entry.parse(entry);
        const version = manifest.version ?? (typeof source === "string" ? "" : source.sha?.slice(0, 8));
        return {
          kind: "plugin",
          name: manifest.name,
          description: manifest.description,
          version,
          manifest,
          origin: originOf(source, market),
        };
      },
    }));
}

export async function readMarketplace(
  { folder, fetchCommit }: IntegrationDeps,
  url: string,
  env: Environment,
): Promise<RawEntry[]> {
  const stage = mkdtempSync(join(folder.scratch, "market-"));
  try {
    if (!isAbsolute(url)) await fetchCommit(url, "HEAD", stage, env);
    const path = LISTINGS.map((name) => join(isAbsolute(url) ? url : stage, name)).find(existsSync);
    if (!path) throw new Reason(say("integrations.lacksFile", { path: LISTINGS[0] }));
    return listedPlugins(parseJsonc(basename(path), readUsersText(path) ?? ""), url);
  } finally {
    await rm(stage, { recursive: true, force: true });
  }
}
