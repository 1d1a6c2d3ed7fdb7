import { MAX_REPAIRS } from "../../contracts/pull-requests.ts";
import type { Check, Comment, Pull } from "../forges/models.ts";
import { headOf, type PullRecord } from "./record.ts";

// What to do next about a pull request. Nothing here asks a forge, git or the clock.

export interface Sight {
  pull: Pick<Pull, "state" | "head" | "checks">;
  comments: readonly Comment[];
  /** The base branch's tip, if the head conflicts with it. */
  conflictsWith: string | null;
}

export type Next =
  | { do: "wait" | "end" }
  | { do: "stop"; why: "foreignPush" | "tooManyRepairs" }
  | { do: "repair"; events: string[]; failures: Check[]; comments: Comment[]; conflictsWith: string | null };

/** Our answers go out under the user's own name, so this is how they are known. No forge shows it. */
export const markOf = (commentId: string): string => `<!-- gigaloom answers ${commentId} -->`;

const isOurs = ({ text }: Comment): boolean => /^<!-- gigaloom answers \S+ -->\s*$/m.test(text);

export const isAnswered = (id: string, comments: readonly Comment[]): boolean =>
  comments.some(({ text }) => text.includes(markOf(id)));

function openComments(comments: readonly Comment[], handled: readonly string[]): Comment[] {
  return comments
    .filter((comment) => comment.isFromWriter && !comment.isResolved && comment.text.trim() && !isOurs(comment))
    .filter(({ id }) => !handled.includes(`comment ${id}`) && !isAnswered(id, comments.filter(isOurs)));
}

export function decideNext(known: Pick<PullRecord, "heads" | "handled" | "repairs">, sight: Sight): Next {
  const { state, head, checks } = sight.pull;
  if (state !== "OPEN") return { do: "end" };
  // A forge can take a while to show a push. What it says meanwhile is about the commit before.
  if (head !== headOf(known))
    return !head || known.heads.includes(head) ? { do: "wait" } : { do: "stop", why: "foreignPush" };

  const isNew = (event: string): boolean => !known.handled.includes(event);
  const hasEnded = checks.every(({ status }) => status !== "pending");
  const failures = hasEnded
    ? checks.filter(({ name, status }) => status === "failed" && isNew(`check ${head} ${name}`))
    : [];
  const conflictsWith = isNew(`conflict ${head}`) ? sight.conflictsWith : null;
  const comments = openComments(sight.comments, known.handled);
  const events = [
    ...failures.map(({ name }) => `check ${head} ${name}`),
    ...(conflictsWith ? [`conflict ${head}`] : []),
    ...comments.map(({ id }) => `comment ${id}`),
  ];
  if (events.length === 0) return { do: "wait" };
  if (known.repairs >= MAX_REPAIRS) return { do: "stop", why: "tooManyRepairs" };
  return { do: "repair", events, failures, comments, conflictsWith };
}
