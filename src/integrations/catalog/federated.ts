import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod";
import type { Listed, PackageKind } from "../../contracts/plugins.ts";
import type { Page } from "../../contracts/serialization.ts";
import { timestamp } from "../../core/clock.ts";
import type { Environment } from "../../core/environment.ts";
import { GigaError } from "../../core/errors.ts";
import { readTextIfPresent, writeAtomically } from "../../core/files.ts";
import { parseJson } from "../../core/json-codec.ts";
import { openJsonStore } from "../../core/json-store.ts";
import { problemOf } from "../../core/problems.ts";
import { type CatalogEntry, CatalogSource, type IntegrationDeps, type SourceStatus } from "../models.ts";
import { BUNDLED, DEFAULT_SOURCES } from "./local.ts";
import { Checked, checkEntries, fetchPluginCatalog, fetchSource, listedAsIs } from "./sync.ts";

const STALE_MS = 24 * 60 * 60 * 1000;
const MAX_FAULTS = 20;

const Snapshot = z.object({
  url: z.string(),
  fetchedAt: z.string().nullable(),
  problem: z.string().nullable(),
  entries: z.array(Checked),
});
type Snapshot = z.infer<typeof Snapshot>;

interface Source extends Pick<SourceStatus, "id" | "format" | "url"> {
  fetch?(env: Environment): Promise<Listed[]>;
}

interface Indexed extends Snapshot {
  /** For each entry, in lower case: its name, and all that a search looks at. */
  names: string[];
  texts: string[];
}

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

function indexed(snapshot: Snapshot): Indexed {
  const names = snapshot.entries.map((entry) => entry.package?.name ?? "");
  return {
    ...snapshot,
    names,
    texts: snapshot.entries.map((entry, at) =>
      `${names[at]} ${entry.key} ${entry.package?.description ?? ""}`.toLowerCase(),
    ),
  };
}

function searchIn(
  snapshots: [id: string, Indexed, stale: boolean][],
  { q, kind, limit, cursor = 0 }: SearchFilter,
): Page<CatalogEntry> {
  const words = q.toLowerCase().split(/\s+/).filter(Boolean);
  const has = (text = ""): boolean => words.every((word) => text.includes(word));
  const [byName, byText]: [CatalogEntry[], CatalogEntry[]] = [[], []];
  const enough = cursor + limit + 1;
  for (const [source, { entries, names, texts }, stale] of snapshots) {
    for (let at = 0; at < texts.length && byName.length < enough; at++) {
      const entry = has(texts[at]) ? entries[at] : undefined;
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
        stale,
      });
    }
  }
  const all = [...byName, ...byText];
  return { items: all.slice(cursor, cursor + limit), nextCursor: all.length >= enough ? String(cursor + limit) : null };
}

const unknownSource = (id: string): GigaError =>
  new GigaError("not_found", {
    message: `There is no catalog named ${id}.`,
    remedy: "See `giga integration source list`.",
  });

export function createFederation(deps: IntegrationDeps): Federation {
  const { folder, clock } = deps;
  const store = openJsonStore(folder.catalogs, z.array(CatalogSource), DEFAULT_SOURCES);
  const bundled = indexed({ url: "", fetchedAt: null, problem: null, entries: checkEntries(listedAsIs(BUNDLED)) });
  const loaded = new Map<string, Indexed>();
  const pathOf = (id: string): string => join(folder.cache, "catalogs", `${id}.json`);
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

  function snapshotOf({ id, url, fetch }: Source): Indexed {
    const known = fetch ? loaded.get(id) : bundled;
    if (known?.url === url) return known;
    const cached = Snapshot.safeParse(parseJson(readTextIfPresent(pathOf(id)) ?? "")).data;
    const snapshot = indexed(cached?.url === url ? cached : { url, fetchedAt: null, problem: null, entries: [] });
    loaded.set(id, snapshot);
    return snapshot;
  }

  const isStale = ({ fetchedAt, problem }: Snapshot): boolean =>
    problem !== null || !fetchedAt || clock.now() - Date.parse(fetchedAt) > STALE_MS;

  function statusOf(source: Source): SourceStatus {
    const [{ id, format, url, fetch }, snapshot] = [source, snapshotOf(source)];
    const { entries, fetchedAt, problem } = snapshot;
    const faults = entries
      .flatMap((entry) => (entry.problem ? `${entry.key}: ${entry.problem}` : []))
      .slice(0, MAX_FAULTS);
    return {
      id,
      format,
      url,
      entries: entries.length,
      fetchedAt,
      problem,
      faults,
      stale: Boolean(fetch) && isStale(snapshot),
    };
  }

  async function sync(source: Source, env: Environment): Promise<SourceStatus> {
    if (!source.fetch) return statusOf(source);
    const snapshot = await source.fetch(env).then(
      (listed): Snapshot => ({
        url: source.url,
        fetchedAt: timestamp(clock),
        problem: null,
        entries: checkEntries(listed),
      }),
      (error) => Snapshot.parse({ ...snapshotOf(source), problem: problemOf(error) }),
    );
    mkdirSync(dirname(pathOf(source.id)), { recursive: true });
    writeAtomically(pathOf(source.id), JSON.stringify(snapshot));
    loaded.set(source.id, indexed(snapshot));
    return statusOf(source);
  }

  function configure(id: string, sources: CatalogSource[]): void {
    store.write([...store.read().filter((source) => source.id !== id), ...sources]);
    configured = store.read();
  }

  return {
    sources: () => all().map(statusOf),
    addSource(source) {
      if (source.id === "bundled" || source.id === "own")
        throw new GigaError("invalid_input", { message: `The name ${source.id} is taken.`, remedy: "Choose another." });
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
