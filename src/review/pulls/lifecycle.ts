import type { PullRequest } from "../../contracts/pull-requests.ts";
import { headOf, type PullRecord, type Repair } from "./record.ts";

// A pull request's whole life: it is proposed and opened, may be followed and repaired, and is merged or closed.

type Problem = NonNullable<PullRequest["problem"]>;
type News = PullRecord["news"][number];

export type Signal =
  /** Its tasks have new versions, which come to this head. */
  | {
      type: "revised";
      head: string;
      made: Pick<PullRecord, "title" | "tasks" | "sessionIds" | "versions" | "unrepaired">;
    }
  | ({ type: "described" } & Pick<PullRecord, "opened" | "title" | "body">)
  | ({ type: "seen" } & Pick<PullRecord, "state" | "checks" | "mergeCommit">)
  | { type: "pushed-by-user"; head: string }
  /** Whoever follows again has seen why it stopped. So it goes on from this head, with three repairs more. */
  | { type: "follow"; head: string }
  /** The same, with the repair that was under way. */
  | { type: "go-on" }
  | { type: "unfollow" }
  /** Nothing on the forge calls for a repair. */
  | { type: "quiet"; head: string; activity: string | null }
  /** This passes by itself. */
  | { type: "delayed"; problem: Problem }
  | { type: "unreadable"; problem: Problem }
  | { type: "stopped"; problem: Problem; news: News }
  | { type: "repair-due"; events: string[]; repair: Repair }
  | { type: "repair-made"; repair: Repair }
  | { type: "repair-pushed"; head: string; news: News }
  | { type: "repair-answered" };

const UNFOLLOWED = { isFollowed: false, problem: null };

export function transition(pull: PullRecord, signal: Signal): PullRecord {
  const { heads } = pull;
  switch (signal.type) {
    case "revised":
      return { ...pull, ...signal.made, heads: [...new Set([...heads, signal.head])], repair: null };
    case "described":
      return { ...pull, opened: signal.opened, title: signal.title, body: signal.body };
    case "seen": {
      const { state, checks, mergeCommit } = signal;
      return { ...pull, state, checks, mergeCommit, ...(state !== "OPEN" && UNFOLLOWED) };
    }
    case "pushed-by-user":
      return heads.includes(signal.head) ? pull : { ...pull, heads: [...heads, signal.head] };

    case "follow": {
      const known = signal.head === headOf(pull) ? heads : [...heads, signal.head];
      return { ...pull, heads: known, isFollowed: true, repairs: 0, problem: null, activity: null };
    }
    case "go-on":
      return { ...pull, isFollowed: true, problem: null };
    case "unfollow":
      return pull.isFollowed ? { ...pull, ...UNFOLLOWED } : pull;
    case "quiet":
      return { ...pull, problem: null, activity: signal.head === headOf(pull) ? signal.activity : pull.activity };
    case "delayed":
      return { ...pull, problem: signal.problem };
    case "unreadable":
      return { ...pull, problem: signal.problem, isFollowed: false };
    case "stopped": {
      // With a new token, a repair that was under way can go on.
      const repair = signal.problem.code === "forge_signed_out" ? pull.repair : null;
      return { ...pull, problem: signal.problem, isFollowed: false, news: [...pull.news, signal.news], repair };
    }

    case "repair-due":
      return { ...pull, handled: [...pull.handled, ...signal.events], repair: signal.repair };
    case "repair-made":
      return { ...pull, repair: signal.repair };
    case "repair-pushed": {
      if (signal.head === headOf(pull)) return pull;
      const news = [...pull.news, signal.news];
      return { ...pull, heads: [...heads, signal.head], repairs: pull.repairs + 1, checks: [], news };
    }
    case "repair-answered":
      return { ...pull, repair: null, problem: null };
  }
}
