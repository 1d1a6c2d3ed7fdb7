import * as z from "zod";
import type { PackageKind } from "../../contracts/plugins.ts";
import type { Page } from "../../contracts/serialization.ts";
import type { Environment } from "../../core/environment.ts";
import { GigaError } from "../../core/errors.ts";
import { openJsonStore } from "../../core/json-store.ts";
import { say } from "../../core/messages/say.ts";
import { refuseSecretsIn } from "../../core/secrets.ts";
import { type CatalogEntry, CatalogSource, type IntegrationDeps, type SourceStatus } from "../models.ts";
import { createCatalogCache, type Indexed, type Source } from "./cache.ts";
import { DEFAULT_SOURCES } from "./local.ts";
import { type Checked, fetchPluginCatalog, fetchSource } from "./sync.ts";

export interface SearchFilter {
  q: string;
  kind?: PackageKind | undefined;
  limit: number;
  cursor?: number | undefined;
}

/** Every source as one catalog. Only `sync` uses the network. */
export interface Federation {
  sources(): SourceStatus[];
  addSource(source: CatalogSource): void;
  removeSource(id: string): void;
  sync(ids: readonly string[], env: Environment): Promise<SourceStatus[]>;
  search(filter: SearchFilter): Page<CatalogEntry>;
  entriesOf(id: string): Checked[];
  /** The entries with this id, else those with this name. */
  find(typed: string): (Checked & { id: string })[];
}

function searchIn(
  snapshots: [id: string, Indexed, stale: boolean][],
  { q, kind, limit, cursor = 0 }: SearchFilter,
): Page<CatalogEntry> {
  const words = q.toLowerCase().split(/\s+/).filter(Boolean);
  const has = (text = ""): boolean => words.every((word) => text.includes(word));
  const byName: CatalogEntry[] = [];
  const byText: CatalogEntry[] = [];
  const enough = cursor + limit + 1;
  for (const [source, { entries, names, texts }, stale] of snapshots) {
    for (let at = 0; at < texts.length && byName.length < enough; at++) {
      // Once enough match by their text, only a name can change the page.
      const searched = byText.length < enough ? texts : names;
      const entry = has(searched[at]) ? entries[at] : undefined;
      if (!entry || (kind && entry.package?.kind !== kind)) continue;
      const found = entry.package && has(names[at]) ? byName : byText;
      if (found.length >= enough) continue;
      const { name = entry.key, version = "", description = "" } = entry.package ?? {};
      found.push({
        id: `${source}/${entry.key}`,
        kind: entry.package?.kind ?? null,
        name,
        version,
        description,
        problem: entry.problem,
        problemMessage: entry.problemMessage,
        stale,
      });
    }
  }
  const all = [...byName, ...byText];
  return { items: all.slice(cursor, cursor + limit), nextCursor: all.length >= enough ? String(cursor + limit) : null };
}

const unknownSource = (id: string): GigaError => new GigaError("not_found", say("integrations.unknownCatalog", { id }));

export function createFederation(deps: IntegrationDeps): Federation {
  const { folder } = deps;
  const { snapshotOf, statusOf, isStale, sync } = createCatalogCache(deps);
  const store = openJsonStore(folder.catalogs, z.array(CatalogSource), DEFAULT_SOURCES);
  let configured = store.read();

  const all = (): Source[] => [
    { id: "bundled", format: "bundled", url: "" },
    ...configured.map((source) => ({ ...source, fetch: (env: Environment) => fetchSource(deps, source, env) })),
    ...deps.pluginCatalogs().map((catalog) => ({
      id: catalog.id,
      format: "plugin",
      url: "",
      fetch: (env: Environment) => fetchPluginCatalog(catalog, env),
    })),
  ];

  function configure(id: string, sources: CatalogSource[]): void {
    store.write([...store.read().filter((source) => source.id !== id), ...sources]);
    configured = store.read();
  }

  return {
    sources: () => all().map(statusOf),
    addSource(source) {
      if (source.id === "bundled" || source.id === "own") {
        throw new GigaError("invalid_input", say("input.nameTaken", { name: source.id }));
      }
      refuseSecretsIn([source.url]);
      configure(source.id, [source]);
    },
    removeSource(id) {
      if (!configured.some((source) => source.id === id)) throw unknownSource(id);
      configure(id, []);
    },
    sync(ids, env) {
      const missing = ids.find((id) => !all().some((source) => source.id === id));
      if (missing) throw unknownSource(missing);
      return Promise.all(
        all().flatMap((source) => (ids.length === 0 || ids.includes(source.id) ? sync(source, env) : [])),
      );
    },
    search: (filter) =>
      searchIn(
        all().map((source) => [source.id, snapshotOf(source), Boolean(source.fetch) && isStale(snapshotOf(source))]),
        filter,
      ),
    entriesOf: (id) => all().flatMap((source) => (source.id === id ? snapshotOf(source).entries : [])),
    find(typed) {
      const entries = all().flatMap((source) =>
        snapshotOf(source).entries.map((entry) => ({ ...entry, id: `${source.id}/${entry.key}` })),
      );
      const exact = entries.find(({ id }) => id === typed);
      return exact ? [exact] : entries.filter((entry) => (entry.package?.name ?? entry.key) === typed);
    },
  };
}
