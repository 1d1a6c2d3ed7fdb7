import type { Run, RunSettings } from "../contracts/execution.ts";
import { keepEnd, quoteLines, truncate } from "../core/text.ts";
import type { Message } from "../sessions/api.ts";
import type { RunContext, RunDeps } from "./context.ts";
import { skillsMessage } from "./extensions.ts";

const MAX_HISTORY_LENGTH = 120_000;
const MAX_ENTRY_LENGTH = 12_000;
const SPEAKERS: Record<Message["role"], string> = { user: "User", agent: "Agent", tool: "Agent's tool call" };

const MODE_INSTRUCTIONS = {
  edit: "",
  read: "\n\n(This turn is read-only: do not change any file.)",
  plan: "\n\n(This turn is for planning: do not change any file. Look into the task, then answer with a plan for the user to approve.)",
};

function turnEnded({ status, error }: Run): boolean {
  return status === "succeeded" || error?.code === "check_failed";
}

function earlierRuns({ sessions }: RunDeps, { sessionId, runId }: RunContext): Run[] {
  const { rewound } = sessions.get(sessionId);
  return sessions
    .runsOf(sessionId)
    .filter(({ kind, settings }) => kind === "turn" && settings.agent !== "echo")
    .filter(({ id, startedAt }) => id !== runId && startedAt !== null && !rewound.includes(id));
}

function briefingOf({ notes = [], instructions, givenSkills }: RunSettings): string {
  const told =
    notes.length > 0 && `The user's notes about this project:\n${notes.map(({ text }) => `- ${text}`).join("\n")}`;
  return (
    [told, instructions?.trim()].flatMap((part) => (part ? `${part}\n\n` : [])).join("") + skillsMessage(givenSkills)
  );
}

/** What stands for the whole conversation is said once, and again when it changes. */
function briefing(deps: RunDeps, run: RunContext, resumed: boolean): string {
  const text = briefingOf(run.settings);
  const told =
    text && resumed
      ? earlierRuns(deps, run).findLast((earlier) => turnEnded(earlier) && !earlier.prompt.startsWith("/"))
      : undefined;
  return told && briefingOf(told.settings) === text ? "" : text;
}

/** The earlier runs that the agent's own conversation does not hold. */
function forgottenRuns(deps: RunDeps, run: RunContext, resumed: boolean): Run[] {
  if (resumed && !run.harness.capabilities.forgetsUnfinishedTurns) return [];
  const earlier = earlierRuns(deps, run);
  return resumed ? earlier.slice(earlier.findLastIndex(turnEnded) + 1) : earlier;
}

export function transcript(messages: readonly Message[]): string {
  const entries = messages.map(({ role, text }) => `${SPEAKERS[role]}: ${truncate(text, MAX_ENTRY_LENGTH)}`);
  return quoteLines(keepEnd(entries.join("\n\n"), MAX_HISTORY_LENGTH));
}

/** The first message of a run: its prompt, after any history that the agent lacks. */
export function openingMessage(deps: RunDeps, run: RunContext, resumed: boolean): string {
  const { harness, recorder, prompt, settings } = run;
  // Scripted agents have no use for either addition, and a slash command must stand alone.
  if (harness.kind === "scripted") return briefingOf({ ...settings, notes: [] }) + prompt;
  if (resumed && /^\/[\w:-]+(\s|$)/.test(prompt)) return prompt;

  const forgotten = new Set(forgottenRuns(deps, run, resumed).map(({ id }) => id));
  const { startedIn } = deps.sessions.get(run.sessionId).workspace;
  const place =
    startedIn && !resumed ? `\n\n(You work at the project's root. The user is in its folder ${startedIn}.)` : "";
  const message = briefing(deps, run, resumed) + prompt + place + MODE_INSTRUCTIONS[settings.mode];
  if (forgotten.size === 0) return message;
  if (!resumed) {
    recorder.notice(
      "history_carried_over",
      `${harness.name} has no saved conversation for this session, so a new one was started with the history carried over.`,
    );
  }
  const history = transcript(deps.sessions.messages(run.sessionId).filter(({ runId }) => forgotten.has(runId)));
  return `Earlier in this session, in the same folder:\n\n${history}\n\nThe user's message now:\n\n${message}`;
}
