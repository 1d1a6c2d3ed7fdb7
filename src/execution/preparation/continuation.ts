import { existsSync } from "node:fs";
import { type Attachment, MAX_RUN_ATTACHMENT_BYTES } from "../../contracts/attachments.ts";
import type { Run, RunSettings } from "../../contracts/execution.ts";
import { hasTurnEnded } from "../../contracts/execution.ts";
import { say } from "../../core/messages/say.ts";
import { keepEnd, listOf, quoteLines, truncate } from "../../core/text.ts";
import type { Message } from "../../sessions/api.ts";
import { eventsOf } from "../commands/results.ts";
import type { ExecutionDeps, RunContext } from "../context.ts";
import { WAY_OUT } from "../proof/reading/giving-up.ts";
import { skillsMessage } from "./extensions.ts";
import { reportRepeatedRemarks } from "./notices.ts";

type Deps = Pick<ExecutionDeps, "attachments" | "sessions">;

const MAX_HISTORY_LENGTH = 120_000;
const MAX_ENTRY_LENGTH = 12_000;
const SPEAKERS: Record<Message["role"], string> = { user: "User", agent: "Agent", tool: "Agent's tool call" };

const MODE_INSTRUCTIONS = {
  edit: "",
  read: "\n\n(This turn is read-only: do not change any file.)",
  plan: "\n\n(This turn is for planning: do not change any file. Look into the task, then answer with a plan for the user to approve.)",
};

function turnEnded({ status, error }: Run): boolean {
  return status === "succeeded" || (error !== null && hasTurnEnded(error));
}

function earlierRuns({ sessions }: Deps, { sessionId, runId }: RunContext): Run[] {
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
function briefing(deps: Deps, run: RunContext, resumed: boolean): string {
  const text = briefingOf(run.settings);
  const told =
    text && resumed
      ? earlierRuns(deps, run).findLast((earlier) => turnEnded(earlier) && !earlier.prompt.startsWith("/"))
      : undefined;
  return told && briefingOf(told.settings) === text ? "" : text;
}

/** The runs since the last one whose turn came to its end. */
function unfinishedRuns(deps: Deps, run: RunContext): Run[] {
  const earlier = earlierRuns(deps, run);
  return earlier.slice(earlier.findLastIndex(turnEnded) + 1);
}

/** The earlier runs that the agent's own conversation does not hold. */
function forgottenRuns(deps: Deps, run: RunContext, resumed: boolean): Run[] {
  if (!resumed) return earlierRuns(deps, run);
  return run.harness.capabilities.forgetsUnfinishedTurns ? unfinishedRuns(deps, run) : [];
}

/** Where in the log the agent began its last message of a run. */
function lastAnswerSeq({ sessions }: Deps, run: Run): number {
  let last = { id: "", seq: 0 };
  for (const { type, data, seq } of eventsOf(sessions, run)) {
    if (type === "message.delta" && data.id !== last.id) last = { id: data.id, seq };
  }
  return last.seq;
}

/** What the user added to a turn that was cut short before any answer. An agent may drop a message that it had not read yet. */
function lateRemarks(deps: Deps, run: RunContext): string {
  const unfinished = unfinishedRuns(deps, run);
  const said = unfinished.length > 0 ? deps.sessions.messages(run.sessionId) : [];
  const remarks = unfinished.flatMap((earlier) => {
    const added = said.filter(({ runId, role }) => runId === earlier.id && role === "user").slice(1);
    const answeredUpTo = added.length > 0 ? lastAnswerSeq(deps, earlier) : 0;
    return added.filter(({ seq }) => seq > answeredUpTo);
  });
  if (remarks.length === 0) return "";
  reportRepeatedRemarks(run);
  return `Your last turn was cut short, so you may have missed this:\n\n${transcript(remarks)}\n\nThe user's message now:\n\n`;
}

/** This run's attachments, after those of the turns that the agent's conversation lacks. Past the limit, the oldest are left out. */
export function attachmentsFor(deps: Deps, run: RunContext, resumed: boolean): Attachment[] {
  const earlier = forgottenRuns(deps, run, resumed).flatMap(({ settings }) => settings.attachments ?? []);
  const wanted = new Map([...earlier, ...(run.settings.attachments ?? [])].map((one) => [one.hash + one.name, one]));
  const given: Attachment[] = [];
  const leftOut: string[] = [];
  let room = MAX_RUN_ATTACHMENT_BYTES;
  for (const attachment of [...wanted.values()].reverse()) {
    const isGone = earlier.includes(attachment) && !existsSync(deps.attachments.pathOf(attachment));
    if (isGone || attachment.bytes > room) {
      leftOut.push(attachment.name);
      continue;
    }
    room -= attachment.bytes;
    given.unshift(attachment);
  }
  if (leftOut.length > 0) {
    const message = say("runs.attachmentsLeftOut", { names: listOf(leftOut, 5) });
    run.recorder.notice("attachments_left_out", message);
  }
  return given;
}

export function transcript(messages: readonly Message[]): string {
  const entries = messages.map(({ role, text }) => `${SPEAKERS[role]}: ${truncate(text, MAX_ENTRY_LENGTH)}`);
  return quoteLines(keepEnd(entries.join("\n\n"), MAX_HISTORY_LENGTH));
}

/** The first message of a run: its prompt, after any history that the agent lacks. */
export function openingMessage(deps: Deps, run: RunContext, resumed: boolean): string {
  const { harness, recorder, prompt, settings } = run;
  // Scripted agents have no use for either addition, and a slash command must stand alone.
  if (harness.kind === "scripted") return briefingOf({ ...settings, notes: [] }) + prompt;
  if (resumed && /^\/[\w:-]+(\s|$)/.test(prompt)) return prompt;

  const forgotten = new Set(forgottenRuns(deps, run, resumed).map(({ id }) => id));
  const { startedIn } = deps.sessions.get(run.sessionId).workspace;
  const place =
    startedIn && !resumed ? `\n\n(You work at the project's root. The user is in its folder ${startedIn}.)` : "";
  const wayOut = settings.prove && settings.mode === "edit" && !prompt.endsWith(WAY_OUT) ? `\n\n${WAY_OUT}` : "";
  const message = briefing(deps, run, resumed) + prompt + place + MODE_INSTRUCTIONS[settings.mode] + wayOut;
  if (forgotten.size === 0) return lateRemarks(deps, run) + message;
  if (!resumed) {
    recorder.notice("history_carried_over", say("runs.conversationStartedAnew", { harness: harness.name }));
  }
  const history = transcript(deps.sessions.messages(run.sessionId).filter(({ runId }) => forgotten.has(runId)));
  return `Earlier in this session, in the same folder:\n\n${history}\n\nThe user's message now:\n\n${message}`;
}
