import type { Environment } from "../../core/environment.ts";
import { messageOf } from "../../core/errors.ts";
import type { Planner } from "../flows/planning.ts";
import { fetchPackage } from "../packages/fetching.ts";

const MAX_CHECKED = 100;

/** Lists a catalog, then fetches and checks its first packages. It installs none. */
export async function checkCatalog(
  planner: Planner,
  source: string,
  env: Environment,
): Promise<{ name: string; problem: string | null }[]> {
  const [status] = await planner.catalog.sync([source], env);
  const results = [
    { name: "lists its packages", problem: status?.problem ?? (status?.entries ? null : "it lists none") },
  ];
  for (const { key, package: wanted, problem } of planner.catalog.entriesOf(source).slice(0, MAX_CHECKED)) {
    const origin = wanted && "origin" in wanted ? wanted.origin : undefined;
    const fetched = wanted && origin && fetchPackage(planner, planner.store, wanted, origin, { env });
    results.push({ name: key, problem: problem ?? (await fetched?.then(() => null, messageOf)) ?? null });
  }
  return results;
}
