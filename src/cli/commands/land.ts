import type { Landing, SessionSource } from "../../contracts/landing.ts";
import { GigaError, invalidInput } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import type { Session } from "../../sessions/api.ts";
import { confirmUnseen } from "../changes.ts";
import type { Cli } from "../context.ts";
import { followLandings } from "../following/landing.ts";
import { collect, examples, ID_HELP, seconds, wholeNumber } from "../parser.ts";
import type { Define } from "../registry.ts";
import { confirmingIfNeeded, targetOf } from "../targets.ts";
import { showLandingStatus, showLandings, titleOf } from "../terminal/landings.ts";
import { ago, oneLine } from "../terminal/text.ts";

const PAGE = 1000;

interface LandFlags {
  onto?: string;
  check?: string[];
  fixAttempts?: number;
  batch?: number;
  timeout?: number;
  expect?: string;
  push?: boolean;
  allowSecrets?: boolean;
  detach?: boolean;
  yes?: boolean;
}

/** A person is shown the names of the files that they have not seen, and what they then confirm is what lands. */
async function sourcesOf(cli: Cli, ids: string[], { expect, yes }: LandFlags): Promise<SessionSource[]> {
  if (expect !== undefined && ids.length > 1) {
    throw invalidInput(say("cli.digestNamesOne"));
  }
  if (expect !== undefined || yes || !cli.isInteractive()) return ids.map((sessionId) => ({ sessionId, expect }));
  const sources: SessionSource[] = [];
  for (const sessionId of ids) {
    const agreed = await confirmUnseen(cli, sessionId, {}, ({ title }) => `Land “${oneLine(title)}”?`);
    sources.push({ sessionId, expect: agreed, confirmed: agreed !== undefined });
  }
  return sources;
}

async function queue(cli: Cli, changes: SessionSource[], flags: LandFlags): Promise<Landing[]> {
  const { onto, check: checks, fixAttempts, batch, timeout: timeoutSeconds, push, allowSecrets } = flags;
  const options = { onto, checks, fixAttempts, batch, timeoutSeconds, push, allowSecrets };
  const body = { ...options, changes, ...cli.here() };
  const send = (confirmed?: boolean) => cli.call("POST /api/landings", { body: { ...body, confirmed } });
  return (await confirmingIfNeeded(cli, flags.yes, (why) => `${why} Land all the same?`, send)).items;
}

export async function landSessions(cli: Cli, ids: string[], flags: LandFlags): Promise<void> {
  const landings = await queue(cli, await sourcesOf(cli, ids, flags), flags);
  if (!flags.detach) return followLandings(cli, landings, { isOwner: true });
  cli.out.result({ items: landings, nextCursor: null }, ({ items }) => items.map(({ id }) => id).join("\n"));
}

/** Oldest first, since that is the order in which the work was asked for. A task lands through its backlog. */
async function everyChanged(cli: Cli): Promise<string[]> {
  const { cwd } = cli;
  const tasks = await cli.call("GET /api/tasks", { query: { cwd } });
  const ofTasks = new Set(tasks.items.map(({ sessionId }) => sessionId));
  const waits = ({ id, changes, workspace, changeState }: Session): boolean =>
    changes.files > 0 && workspace.kind === "worktree" && changeState !== "landed" && !ofTasks.has(id);
  const waiting: Session[] = [];
  let cursor: string | undefined;
  do {
    const page = await cli.call("GET /api/sessions", { query: { cwd, cursor, limit: PAGE } });
    waiting.push(...page.items.filter(waits));
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
  if (waiting.length === 0) throw invalidInput(say("cli.nothingToLand"));
  return waiting.sort((one, other) => one.createdAt.localeCompare(other.createdAt)).map(({ id }) => id);
}

async function chosenSessions(cli: Cli, typed: string[], all: boolean | undefined): Promise<string[]> {
  if (all && typed.length > 0) throw invalidInput(say("cli.allTakesNoIds"));
  if (all) return everyChanged(cli);
  if (typed.length === 0) return [await targetOf(cli, undefined, "changed")];
  return Promise.all(typed.map((id) => targetOf(cli, id, "changed")));
}

export const defineLand: Define = (command, cli) => {
  command
    .argument("[id...]", ID_HELP)
    .option("--all", "every session of this project whose change waits, oldest first")
    .option("--onto <branch>", "default: the branch that the session began from; a new name is created there")
    .option("--check <command>", "run this in place of the project's and the sessions' checks (repeatable)", collect)
    .option("--fix-attempts <n>", "how often a conflict or a failure goes back to its agent (default: 0)", wholeNumber)
    .option("--batch <n>", "how many changes may be checked together; 1 checks every commit (default: 16)", wholeNumber)
    .option("--timeout <seconds>", "the limit for each check (default: limits.check_seconds, or an hour)", seconds)
    .option("--expect <digest>", "refuse unless the change has this digest")
    .option("--push", "push the branch afterwards, never with force")
    .option("--allow-secrets", "land and push although something looks like a secret")
    .option("-d, --detach", "print the landings' ids and leave them in the queue")
    .option("-y, --yes", "do not ask about files that you have not seen, or about having no check");
  examples(command, "giga land", "giga land ses_4f ses_9k --fix-attempts 1", "giga land --all --onto staging --push");
  command.action(async (typed: string[], flags: LandFlags & { all?: boolean }) =>
    landSessions(cli, await chosenSessions(cli, typed, flags.all), flags),
  );
};

/** Takes a landing's id, or a session's for its latest landing. */
async function findLanding(cli: Cli, typed: string): Promise<Landing> {
  if (!/^(ses|run)_/.test(typed)) {
    return cli.call("GET /api/landings/{id}", { id: await targetOf(cli, typed, "latest") });
  }
  const [latest] = (await cli.call("GET /api/landings", { query: { sessionId: typed, limit: 1 } })).items;
  if (latest) return latest;
  throw new GigaError("not_found", say("cli.neverQueued", { typed }));
}

/** With those of the same requests that have ended, since a conflict ends at once. With none, the latest request's. */
async function withEnded(cli: Cli, unfinished: Landing[]): Promise<Landing[]> {
  const { items } = await cli.call("GET /api/landings", { query: { cwd: cli.cwd, limit: PAGE } });
  const requests = new Set([...unfinished, ...items.slice(0, 1)].map(({ createdAt }) => createdAt));
  const asked = [...items.filter(({ createdAt }) => requests.has(createdAt)), ...unfinished];
  return [...new Map(asked.map((landing) => [landing.id, landing])).values()].slice(0, PAGE).reverse();
}

const LANDING_HELP = "a landing's id or the start of one, or its session's id";

export const defineLanding: Define = (command, cli) => {
  command
    .command("list", { isDefault: true })
    .description("List this project's landings, newest first")
    .option("-n, --limit <n>", "how many to list", wholeNumber)
    .action(async ({ limit }: { limit?: number }) =>
      cli.out.list(await cli.call("GET /api/landings", { query: { cwd: cli.cwd, limit } }), {
        row: (landing, paint) => [
          landing.id,
          showLandingStatus(landing, paint),
          oneLine(landing.onto),
          ago(landing.createdAt),
          landing.sessionId,
          titleOf(landing),
        ],
        empty: "Nothing was queued yet. `giga land` puts a session's change on its branch.",
      }),
    );
  command
    .command("show")
    .description("Show what became of a landing, with the output of a check that failed")
    .argument("<id>", LANDING_HELP)
    .action(async (typed: string) =>
      cli.out.result(await findLanding(cli, typed), (landing, paint) => showLandings([landing], paint)),
    );
  command
    .command("wait")
    .description("Wait for landings to end, and exit as `giga land` would. After a restart, this resumes them")
    .argument("[id...]", `${LANDING_HELP} (default: this project's queue, and the latest request)`)
    .action(async (typed: string[]) => {
      const named = await Promise.all(typed.map((id) => findLanding(cli, id)));
      const ids = named.length > 0 ? named.map(({ id }) => id) : undefined;
      const body = { cwd: named[0]?.project ?? cli.cwd, ids, env: cli.runEnvironment() };
      const { items } = await cli.call("POST /api/landings/resume", { body });
      await followLandings(cli, named.length > 0 ? named : await withEnded(cli, items), { isOwner: false });
    });
  command
    .command("cancel")
    .description("Take a landing out of the queue. Its session keeps the change")
    .argument("<id>", LANDING_HELP)
    .action(async (typed: string) => {
      const { id } = await findLanding(cli, typed);
      cli.out.result(await cli.call("POST /api/landings/{id}/cancel", { id }), () => `${id} is canceled.`);
    });
  examples(command, "giga landing list", "giga landing wait", "giga landing cancel ses_4f");
};
