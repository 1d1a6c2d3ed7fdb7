import type { Landing } from "../../contracts/landing.ts";
import { EXIT } from "../../core/errors.ts";
import { countOf } from "../../core/text.ts";
import { isDisconnect } from "../connection.ts";
import type { Cli } from "../context.ts";
import { isInterrupted, showLandingStatus, showLandings, titleOf } from "../terminal/landings.ts";
import { oneLine } from "../terminal/text.ts";
import { attending } from "./approvals.ts";

const FAILED_CHECKS = ["check_failed", "setup_failed", "branch_failing"];

/** For changes that did not land: 1 if a check is to blame, and 50 for the rest. */
export function exitCodeOfUnlanded(changes: readonly Pick<Landing, "error">[]): number {
  return changes.some(({ error }) => FAILED_CHECKS.includes(error?.code ?? "")) ? EXIT.checkFailed : EXIT.conflict;
}

function exitCodeOfLandings(landings: readonly Landing[]): number {
  if (landings.every(({ status, error }) => status === "landed" && !error)) return EXIT.ok;
  return exitCodeOfUnlanded(landings);
}

/** Tells of each round of checks and each repair as it begins, and of each ending that others still go on after. */
function createNarrator({ out }: Cli): (landings: readonly Landing[]) => void {
  const told = new Set<string>();
  function tell(key: string, line: string): void {
    if (!out.json && !told.has(key)) out.note(line);
    told.add(key);
  }
  return (landings) => {
    const { paint } = out.stderr;
    if (landings.every(({ finishedAt }) => finishedAt)) return;
    for (const landing of landings) {
      const { id, status, repairs } = landing;
      if (status === "queued" || status === "checking") continue;
      tell(`${id} ${status} ${repairs}`, `${showLandingStatus(landing, paint)} ${titleOf(landing)}`);
    }
    const checking = landings.filter(({ status }) => status === "checking");
    const [first] = checking;
    if (!first) return;
    const line = `Checking ${countOf(checking.length, "change")} for ${oneLine(first.onto)}: giga logs ${first.checkRunId}`;
    tell(first.checkRunId ?? "", paint.dim(line));
  };
}

/** Goes on over a restart of the service, whose landings then get this terminal's environment again. */
async function untilEnded(cli: Cli, started: Landing[], project: string): Promise<Landing[]> {
  const narrate = createNarrator(cli);
  const ids = started.map(({ id }) => id);
  let landings = started;
  let after: string | undefined;
  while (landings.some(({ finishedAt }) => !finishedAt)) {
    try {
      if (landings.some(isInterrupted)) {
        await cli.call("POST /api/landings/resume", { body: { cwd: project, ids, env: cli.runEnvironment() } });
      }
      const progress = await cli.call("POST /api/landings/progress", { body: { ids, after } });
      landings = progress.items;
      after = progress.revision;
      narrate(landings);
    } catch (error) {
      if (!isDisconnect(error)) throw error;
      cli.reconnect();
    }
  }
  return landings;
}

/** Stays until none of them can go further, and exits as they ended. With `isOwner`, Ctrl-C takes them out. */
export async function followLandings(cli: Cli, started: Landing[], { isOwner }: { isOwner: boolean }): Promise<void> {
  const [first] = started;
  if (!first) return cli.out.result({ items: [], nextCursor: null }, () => "Nothing is in the queue.");
  // One that has landed meanwhile refuses, and the result says that it landed.
  const cancel = () => Promise.all(started.map(({ id }) => cli.call("POST /api/landings/{id}/cancel", { id })));
  const landings = await attending(cli, first, isOwner ? cancel : undefined, () =>
    untilEnded(cli, started, first.project),
  );
  cli.out.result({ items: landings, nextCursor: null }, ({ items }, paint) => showLandings(items, paint));
  process.exitCode = exitCodeOfLandings(landings);
}
