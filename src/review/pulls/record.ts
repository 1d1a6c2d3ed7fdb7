import { EventEmitter } from "node:events";
import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { Proposal, PullRequest } from "../../contracts/pull-requests.ts";
import type { Records } from "../../runtime/api.ts";

const KIND = "pull-request";
const MAX_RECORDS = 20_000;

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

export type PullStore = ReturnType<typeof openPullStore>;

/** The service is their only writer, so they are read from storage once. */
export function openPullStore(records: Records) {
  const changes = new EventEmitter<{ change: [] }>().setMaxListeners(0);
  let loaded: Map<string, PullRecord> | undefined;

  function byId(): Map<string, PullRecord> {
    loaded ??= new Map(
      records
        .list(KIND, { limit: MAX_RECORDS })
        .flatMap((stored) => PullRecord.safeParse(stored).data ?? [])
        .reverse()
        .map((record) => [record.id, record]),
    );
    return loaded;
  }

  function put(record: PullRecord): PullRecord {
    if (isDeepStrictEqual(record, byId().get(record.id))) return record;
    records.put(KIND, record.id, { project: record.project, active: record.isFollowed }, record);
    byId().set(record.id, record);
    changes.emit("change");
    return record;
  }

  function get(id: string): PullRecord {
    const record = byId().get(id);
    if (!record) throw new Error(`${id} is not stored`);
    return record;
  }

  const all = (): PullRecord[] => [...byId().values()];
  return {
    get,
    put,
    /** Oldest first. */
    all,
    of: (project: string) => all().filter((record) => record.project === project),
    latest: (project: string, key: string) => all().findLast((one) => one.project === project && one.key === key),
    update: (id: string, change: Partial<PullRecord>) => put({ ...get(id), ...change }),
    watch(listener: () => void) {
      changes.on("change", listener);
      return () => void changes.off("change", listener);
    },
  };
}
