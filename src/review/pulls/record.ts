import * as z from "zod";
import { Proposal, PullRequest } from "../../contracts/pull-requests.ts";

const Question = z.object({
  id: z.string(),
  author: z.string(),
  isReview: z.boolean(),
  text: z.string(),
  path: z.string().nullable(),
  line: z.int().nullable(),
  url: z.string(),
  thread: z.string().nullable(),
});

/** It is stored before anything is done, and after each step, so a restart goes on where it stood. */
const Repair = z.object({
  /** Names its turn. */
  key: z.string(),
  sessionId: z.string(),
  failures: z.array(z.object({ name: z.string(), log: z.string() })),
  comments: z.array(Question),
  /** The commit of the base branch to merge first, if there is a conflict with it. */
  conflictsWith: z.string().nullable(),
  /** The findings that the pull request had already. */
  known: z.array(z.string()),
  outcome: z.object({ commit: z.string().nullable(), answer: z.string() }).nullable().default(null),
});
export type Repair = z.infer<typeof Repair>;

export const PullRecord = z.object({
  ...Proposal.pick({ id: true, title: true, branch: true, sessionIds: true, tasks: true }).shape,
  project: z.string(),
  key: z.string(),
  base: z.string(),
  /** The commits that were ours to push, oldest first. Each is stored before it is pushed. */
  heads: z.array(z.string()),
  versions: Proposal.shape.versions.default([]),
  /** The commit that those came to, without any repair. */
  unrepaired: z.string().nullable().default(null),
  /** A digest of the body that we last wrote. */
  body: z.string().default(""),
  opened: z.object({ number: z.int(), url: z.string() }).nullable().default(null),
  state: PullRequest.shape.state.default("OPEN"),
  checks: PullRequest.shape.checks.default([]),
  mergeCommit: z.string().nullable().default(null),
  isFollowed: z.boolean().default(false),
  repairs: z.int().default(0),
  problem: PullRequest.shape.problem.default(null),
  /** The forge's stamp when all comments were last found handled. */
  activity: z.string().nullable().default(null),
  handled: z.array(z.string()).default([]),
  repair: Repair.nullable().default(null),
  news: Proposal.shape.news.default([]),
});
export type PullRecord = z.infer<typeof PullRecord>;

export const headOf = ({ heads }: Pick<PullRecord, "heads">): string => heads.at(-1) ?? "";

export function proposalOf(record: PullRecord): Proposal {
  const { id, title, branch, sessionIds, tasks, versions, mergeCommit, news } = record;
  const { opened, state, checks, isFollowed, repairs, problem } = record;
  const pullRequest = opened && { url: opened.url, state, checks, isFollowed, repairs, problem };
  return { id, title, branch, sessionIds, tasks, versions, pullRequest, mergeCommit, news };
}
