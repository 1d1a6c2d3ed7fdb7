import * as z from "zod";
import { Landing } from "../../contracts/landing.ts";
import { Profile } from "../../contracts/permissions.ts";
import { ErrorDetail } from "../../contracts/serialization.ts";
import type { Logger } from "../../core/instrumentation.ts";
import type { Environments } from "../../execution/api.ts";
import type { ReviewDeps } from "../models.ts";

export interface LandingDeps extends ReviewDeps {
  logger: Logger;
  environments: Environments;
}

/** A session's change as it was queued. Later turns do not alter it. */
export const FrozenChange = z.object({
  from: z.string(),
  to: z.string().describe("Its only parent is `from`, and the step between them is what lands"),
  base: z.string().describe("The session's base then"),
  whole: z.string().describe("All of the session's change on that base, also what had landed before"),
  content: z.string().describe("The commit of the session's files"),
  digest: z.string(),
  passed: z.array(z.string()).describe("The checks that passed on those files in the session"),
  findings: Landing.shape.findings.default([]),
});
export type FrozenChange = z.infer<typeof FrozenChange>;

/** What was asked for. Changes are checked together only when they agree in it. */
const Terms = z.object({
  givenChecks: z.array(z.string()).nullable(),
  batch: z.int(),
  timeoutSeconds: z.number(),
  credentials: z.string().describe("A digest of the secrets in the caller's environment"),
});

/** A change as it was admitted to the queue, with all that was asked for it. */
export const Order = z.object({
  ...Landing.pick({ id: true, sessionId: true, project: true, title: true, onto: true, createdAt: true }).shape,
  ...Landing.pick({ reviewed: true, repairs: true, sourceId: true, rebuildId: true }).shape,
  change: FrozenChange,
  terms: Terms,
  follows: z.string().nullable().describe("The branch that its own is built on"),
  message: z.string(),
  subject: z.string().nullable().default(null).describe("A person's own first line for the message"),
  ownChecks: z.array(z.string()),
  keptChecks: z.array(z.string()).default([]).describe("Those that a person gave for its session's last landing"),
  branchChecks: z
    .array(z.string())
    .describe("Those given, else the project's and those of what landed while it waited"),
  permissions: Profile,
  noInput: z.boolean(),
  fixAttempts: z.int(),
  repairsOnlyConflicts: z.boolean().optional(),
  unreviewed: z.boolean(),
  isPinned: z.boolean().describe("The caller named its digest, so nothing else may land in its place"),
  push: z.boolean(),
  allowSecrets: z.boolean(),
  place: z.number().describe("Orders the queue"),
});
export type Order = z.infer<typeof Order>;

export const Rebuild = z.object({
  id: z.string(),
  project: z.string(),
  onto: z.string(),
  from: z.string().describe("The branch's tip when this began"),
  base: z.string(),
  landingIds: z.array(z.string()),
  tip: z.string().nullable().describe("The branch's tip once this has ended"),
  error: ErrorDetail.nullable(),
});
export type Rebuild = z.infer<typeof Rebuild>;

/** One branch's queue. */
export type Target = Pick<Order, "project" | "onto">;

export const keyOf = ({ project, onto }: Target): string => `${project}\n${onto}`;

/** Whoever holds this lock has the queue's worktree. */
export const worktreeKeyOf = (target: Target): string => `worktree\n${keyOf(target)}`;

export const branchRef = (name: string): string => `refs/heads/${name}`;

export const rebuildRef = (rebuildId: string): string => `refs/gigaloom/rebuilds/${rebuildId}`;

export const unique = <T>(items: readonly T[]): T[] => [...new Set(items)];

/** The checks that a person chose for it. They hold for the session's next landing too, unless others are given. */
export const chosenChecksOf = ({ terms, keptChecks }: Order): string[] => terms.givenChecks ?? keptChecks;

export function checksOf(entries: readonly Order[]): string[] {
  return unique([
    ...entries.flatMap(({ branchChecks }) => branchChecks),
    ...entries.flatMap(({ ownChecks }) => ownChecks),
  ]);
}

const STRICTEST_FIRST = ["sandbox", "ask", "workspace", "full"] as const;

export function strictestProfile(entries: readonly Order[]): Profile {
  return STRICTEST_FIRST.find((profile) => entries.some(({ permissions }) => permissions === profile)) ?? "workspace";
}
