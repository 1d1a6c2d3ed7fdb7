import * as z from "zod";
import type { Environment } from "../core/environment.ts";
import type { FailedCheck } from "./landing.ts";
import { ErrorDetail, Message } from "./serialization.ts";

export const MAX_REPAIRS = 3;

export const PullRequestCheck = z.object({
  name: z.string(),
  status: z.enum(["pending", "passed", "failed"]),
  url: z.string().nullable(),
});
export type PullRequestCheck = z.infer<typeof PullRequestCheck>;

/** A pull request, as its forge last showed it. */
export const PullRequest = z.object({
  url: z.string(),
  state: z.enum(["OPEN", "CLOSED", "MERGED"]),
  checks: z.array(PullRequestCheck).describe("Those of its newest commit. Having none is not passing"),
  isFollowed: z.boolean(),
  repairs: z.int().describe("How many were pushed since following began"),
  problem: ErrorDetail.nullable().describe("Why following has stopped, or is held up"),
});
export type PullRequest = z.infer<typeof PullRequest>;

/** A branch that was pushed for review, with its pull request if its remote is a forge. */
export const Proposal = z.object({
  id: z.string(),
  title: z.string(),
  branch: z.string(),
  sessionIds: z.array(z.string()),
  tasks: z.array(z.string()),
  versions: z.array(z.string()).describe("The landings and commits that it was last made from"),
  pullRequest: PullRequest.nullable(),
  mergeCommit: z.string().nullable(),
  news: z.array(z.object({ time: z.string(), text: Message })).describe("What following has done, oldest first"),
});
export type Proposal = z.infer<typeof Proposal>;

export const ProposalOptions = z.object({
  draft: z.boolean().optional(),
  allowSecrets: z.boolean().optional(),
  follow: z.boolean().optional().describe("Hand failed CI jobs, conflicts and review comments back to the agent"),
});
export type ProposalOptions = z.infer<typeof ProposalOptions>;

export interface Caller {
  env: Environment;
  signal: AbortSignal;
}

/** One commit of the staging branch, or several of one task that go as one. */
export interface StagedChange {
  from: string;
  to: string;
  /** The commit whose message it takes. */
  wordedAs: string;
}

export interface Description {
  summary: string;
  checks: string[];
  findings: string[];
  /** The issues that a merge closes. */
  closes: number[];
}

export interface StagedProposal extends ProposalOptions, Caller, Pick<Proposal, "tasks" | "sessionIds" | "versions"> {
  project: string;
  /** While its pull request is open, the same key updates that. */
  key: string;
  branch: string;
  base: string;
  baseTip: string;
  changes: StagedChange[];
  /** It builds on work that was merged on the forge, which the local base branch may lack. */
  needsRemoteBase: boolean;
  title: string;
  /** A person gave it, so it also replaces that of an open pull request. */
  isTitleChosen: boolean;
  description: Description;
  check(tree: string, parent: string): Promise<FailedCheck | undefined>;
}

export interface Issue {
  number: number;
  title: string;
  body: string;
}

/** Follows the pull requests of one project. Repairs go on between its looks. */
export interface Follower {
  /** Asks the forge once and starts what is to be done. Gives the base branches' tips, and how long to pause. */
  look(): Promise<{ tips: string; pauseMs: number }>;
  /** Resolves once no repair is under way. */
  settled(): Promise<void>;
}

export interface PullRequests {
  /** Oldest first. */
  list(project: string): Proposal[];
  /** What following has to tell, of all projects. */
  news(): { id: string; project: string; proposal: Proposal; time: string; text: Message }[];
  /** Pushes staged changes, checked on the forge's base branch, and opens or updates their pull request. */
  propose(proposal: StagedProposal): Promise<Proposal>;
  /** Asks the forge how the open ones stand. */
  refresh(project: string, caller: Caller): Promise<void>;
  /** Marks a session's pull request as followed. */
  followSession(typed: string, caller: Caller): Promise<{ project: string; proposal: Proposal }>;
  /** By default all of the project's. */
  unfollow(project: string, ids?: readonly string[]): void;
  /** Deletes our record of one, unless it is followed. Nothing changes on the forge. */
  remove(id: string): void;
  follower(project: string, caller: Caller): Follower;
  watch(listener: () => void): () => void;
  /** The open issues that have all of these labels. */
  issues(project: string, labels: readonly string[], caller: Caller): Promise<Issue[]>;
}
