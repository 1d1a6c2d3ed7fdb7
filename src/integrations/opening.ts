import { existsSync } from "node:fs";
import type { IntegrationDeps } from "./models.ts";
import { unfinishedChange } from "./models.ts";
import type { Integrations } from "./service.ts";

/** Nothing is loaded until it is asked for, unless a crash left an install to take back. */
export async function openIntegrations(deps: IntegrationDeps): Promise<() => Promise<Integrations>> {
  let loaded: Promise<Integrations> | undefined;
  function get(): Promise<Integrations> {
    loaded ??= import("./service.ts").then(({ createIntegrations }) => createIntegrations(deps));
    return loaded;
  }
  if (existsSync(unfinishedChange(deps.folder))) {
    await (await get())
      .recover()
      .catch((error) => deps.logger.error("Could not take back an unfinished install", error));
  }
  return get;
}
