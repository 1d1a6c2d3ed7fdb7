import * as z from "zod";
import { Landing } from "../../contracts/landing.ts";
import { abortable, deferred } from "../../core/concurrency.ts";
import { sha256 } from "../../core/security.ts";
import type { Store } from "./store.ts";
import { landingOf } from "./view.ts";

export const LandingProgress = z.object({
  items: z.array(Landing),
  revision: z.string().describe("Pass it as `after` to wait for the next change"),
});
export type LandingProgress = z.infer<typeof LandingProgress>;

export async function awaitProgress(
  store: Store,
  ids: readonly string[],
  after: string | undefined,
  signal: AbortSignal,
): Promise<LandingProgress> {
  for (;;) {
    const items = ids.map((id) => landingOf(store.get(id)));
    const revision = sha256(JSON.stringify(items));
    if (revision !== after || items.every(({ finishedAt }) => finishedAt)) return { items, revision };
    const changed = deferred();
    const stop = store.watch(() => changed.resolve());
    await abortable(changed.promise, signal).finally(stop);
  }
}
