import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod";
import type { RawEntry } from "../../contracts/plugins.ts";
import { Message } from "../../contracts/serialization.ts";
import { timestamp } from "../../core/clock.ts";
import type { Environment } from "../../core/environment.ts";
import { readTextIfPresent, writeAtomically } from "../../core/files.ts";
import { parseJson } from "../../core/json-codec.ts";
import { asProblem, problemOf } from "../../core/problems.ts";
import type { IntegrationDeps, SourceStatus } from "../models.ts";
import { BUNDLED } from "./local.ts";
import { Checked, checkEntries, listedAsIs } from "./sync.ts";

const STALE_MS = 24 * 60 * 60 * 1000;
const MAX_FAULTS = 20;

const Snapshot = z.object({
  url: z.string(),
  fetchedAt: z.string().nullable(),
  problem: z.string().nullable(),
  problemMessage: Message.optional(),
  entries: z.array(Checked),
});
type Snapshot = z.infer<typeof Snapshot>;

export interface Source extends Pick<SourceStatus, "id" | "format" | "url"> {
  fetch?(env: Environment): Promise<RawEntry[]>;
}

export interface Indexed extends Snapshot {
  /** For each entry, in lower case: its name, and all that a search looks at. */
  names: string[];
  texts: string[];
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

/** Each source as it was last fetched. One that fails keeps its entries, and is marked. */
export function createCatalogCache({ folder, clock }: IntegrationDeps) {
  const bundled = indexed({ url: "", fetchedAt: null, problem: null, entries: checkEntries(listedAsIs(BUNDLED)) });
  const loaded = new Map<string, Indexed>();
  const pathOf = (id: string): string => join(folder.cache, "catalogs", `${id}.json`);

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
    const { id, format, url, fetch } = source;
    const snapshot = snapshotOf(source);
    const { entries, fetchedAt, problem, problemMessage } = snapshot;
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
      problemMessage,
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
      (error) => Snapshot.parse({ ...snapshotOf(source), ...asProblem(problemOf(error)) }),
    );
    mkdirSync(dirname(pathOf(source.id)), { recursive: true });
    writeAtomically(pathOf(source.id), JSON.stringify(snapshot));
    loaded.set(source.id, indexed(snapshot));
    return statusOf(source);
  }

  return { snapshotOf, statusOf, isStale, sync };
}
