import * as z from "zod";
import { type Catalog, Package, type RawEntry } from "../../contracts/plugins.ts";
import { Message } from "../../contracts/serialization.ts";
import { abortable } from "../../core/concurrency.ts";
import { downloadJson } from "../../core/download.ts";
import type { Environment } from "../../core/environment.ts";
import { Reason } from "../../core/errors.ts";
import { isRecord } from "../../core/json-codec.ts";
import { say } from "../../core/messages/say.ts";
import { asProblem, problemOf } from "../../core/problems.ts";
import type { CatalogSource, IntegrationDeps } from "../models.ts";
import { readAcpRegistry } from "./acp-registry.ts";
import { readMarketplace } from "./marketplace.ts";
import { readMcpRegistry } from "./mcp-registry.ts";

export const Checked = z.object({
  key: z.string(),
  package: Package.nullable(),
  problem: z.string().nullable(),
  problemMessage: Message.optional(),
});
export type Checked = z.infer<typeof Checked>;

/** One bad entry is kept with its reason, and the others still count. */
export function checkEntries(listed: readonly RawEntry[]): Checked[] {
  const keys = new Set<string>();
  return listed.map(({ key, read }) => {
    try {
      if (keys.has(key)) throw new Reason(say("integrations.listedTwice"));
      keys.add(key);
      return { key, package: Package.parse(read()), problem: null };
    } catch (error) {
      return { key, package: null, ...asProblem(problemOf(error)) };
    }
  });
}

export const listedAsIs = (packages: readonly unknown[]): RawEntry[] =>
  packages.map((one) => ({ key: isRecord(one) ? String(one.name) : "?", read: () => one }));

export function fetchSource(
  deps: IntegrationDeps,
  { format, url }: CatalogSource,
  env: Environment,
): Promise<RawEntry[]> {
  if (format === "marketplace") return readMarketplace(deps, url, env);
  return { "mcp-registry": readMcpRegistry, "acp-registry": readAcpRegistry, skills: deps.readSkillIndex }[format](
    url,
    env,
  );
}

export async function fetchPluginCatalog(catalog: Catalog, env: Environment): Promise<RawEntry[]> {
  const listing = Promise.resolve(catalog.packages({ env, readJson: (url) => downloadJson(url, env) }));
  return listedAsIs(z.array(z.unknown()).parse(await abortable(listing, AbortSignal.timeout(120_000))));
}
