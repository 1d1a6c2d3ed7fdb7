import { GigaError } from "../core/errors.ts";
import { say } from "../core/messages/say.ts";
import type { Cli } from "./context.ts";
import { askLine, confirm, declined } from "./terminal/prompts.ts";
import { ago, oneLine, table } from "./terminal/text.ts";

/** For a command that takes an id and then text: a first word that no id could be begins the text. */
export function splitId(first: string | undefined, rest: string[]): { typed: string | undefined; text: string } {
  const isText = first !== undefined && /\W/.test(first);
  return { typed: isText ? undefined : first, text: (isText ? [first, ...rest] : rest).join(" ") };
}

/** The id that was typed, else the one session that fits. With several, the user chooses. */
export async function targetOf(
  cli: Cli,
  typed: string | undefined,
  purpose: "latest" | "active" | "changed",
): Promise<string> {
  if (typed === "") {
    throw new GigaError("invalid_input", say("cli.emptyId"));
  }
  if (typed !== undefined) return typed;
  const { items } = await cli.call("GET /api/candidates", { query: { cwd: cli.cwd, purpose } });
  if (items.length === 1 && items[0]) return items[0].id;

  const why = `${items.length} sessions ${purpose === "active" ? "are at work" : "have changes"} in this project`;
  const rows = items
    .slice(0, 20)
    .map((session) => [session.id, session.changeState, ago(session.updatedAt), oneLine(session.title)]);
  if (!cli.isInteractive()) {
    throw new GigaError("ambiguous_id", say("cli.sessionUnclear", { why, sessions: table(rows) }));
  }
  cli.out.note(`${why}:\n${table(rows.map((row, index) => [`${index + 1}.`, ...row]))}`);
  const chosen = items[Number(await askLine("Which one? ")) - 1];
  if (!chosen) throw declined();
  return chosen.id;
}

/** Goes on only with `--yes` or a person's yes. */
export async function requireConfirmation(cli: Cli, yes: boolean | undefined, question: string): Promise<void> {
  if (yes) return;
  if (!cli.isInteractive()) {
    throw new GigaError("confirmation_required", say("cli.cannotAsk", { question }));
  }
  if (!(await confirm(question))) throw declined();
}

export function refusePathsWithUndo(paths: readonly string[], step: string): void {
  if (paths.length === 0) return;
  throw new GigaError("invalid_input", say("cli.undoTakesNoPaths", { step }));
}

/** If the service refuses for want of a person's word, this gets it and sends the request again. */
export async function confirmingIfNeeded<T>(
  cli: Cli,
  yes: boolean | undefined,
  question: (why: string) => string,
  request: (confirmed: boolean | undefined) => Promise<T>,
): Promise<T> {
  try {
    return await request(yes);
  } catch (error) {
    const isQuestion = error instanceof GigaError && error.code === "confirmation_required";
    if (!isQuestion || yes || !cli.isInteractive()) throw error;
    await requireConfirmation(cli, false, question(oneLine(error.message)));
    return request(true);
  }
}
