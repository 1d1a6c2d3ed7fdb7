import * as z from "zod";
import { Run } from "../../contracts/execution.ts";
import { Finding } from "../../contracts/findings.ts";
import { ActionKind, Decision } from "../../contracts/permissions.ts";
import { Message } from "../../contracts/serialization.ts";
import type { Change } from "../../projects/api.ts";

const FileStep = z.object({
  path: z.string(),
  oldPath: z.string().optional(),
  mode: z.string(),
  before: z.string(),
  after: z.string(),
});

export const ReceiptEntry = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("session"),
    id: z.string(),
    title: z.string(),
    project: z.string(),
    base: z.string(),
    issuedAt: z.string(),
    issuer: z.string(),
  }),
  z.object({
    kind: z.literal("run"),
    ...Run.pick({
      id: true,
      prompt: true,
      agent: true,
      status: true,
      createdAt: true,
      settings: true,
      checks: true,
      usage: true,
    }).shape,
    agentVersion: z.string().nullable(),
    model: z.string().nullable(),
    steering: z.array(z.string()),
    rewound: z.boolean(),
    sandboxed: z.boolean().optional().describe("The operating system confined it, with its set-up and checks"),
    notEnforced: z
      .array(ActionKind)
      .optional()
      .describe("What its agent could do with neither the rules nor the sandbox deciding"),
    tools: z.array(z.object({ kind: z.string(), target: z.string() })),
    approvals: z.array(z.object({ time: z.string(), kind: z.string(), target: z.string(), decision: Decision })),
  }),
  z.object({
    kind: z.literal("change"),
    digest: z.string(),
    reviewed: z.boolean().describe("Every file was shown as it is here"),
    tree: z.string().describe("The worktree's content"),
    commitTree: z.string().describe("The tree that a commit of it on the base has"),
    files: z.array(FileStep.extend({ reviewed: z.boolean().optional().describe("It was shown as it is here") })),
    /** Of the latest round of checks. */
    checks: z.object({ tree: z.string(), passed: z.boolean() }).nullable(),
    findings: z.array(Finding).optional(),
    judgedTree: z.string().optional().describe("The tree that the findings are about"),
  }),
  z.object({
    kind: z.literal("landing"),
    way: z.enum(["apply", "commit", "land"]),
    tree: z.string(),
    commit: z.string().nullable(),
    pullRequest: z.string().nullable(),
    branch: z.string().optional(),
    remote: z.string().optional().describe("Where the commit was pushed"),
    checked: z
      .object({ tree: z.string(), checks: z.array(z.string()), flaky: z.boolean() })
      .optional()
      .describe("What passed in the landing queue. That tree also holds the rest of the commit's batch"),
  }),
  z.object({
    kind: z.literal("summary"),
    landedTreeWasChecked: z.boolean().nullable().describe("Null until it lands"),
    warnings: z.array(z.string()),
    warningMessages: z.array(Message).optional(),
  }),
]);
export type ReceiptEntry = z.infer<typeof ReceiptEntry>;

export type Entry<Kind> = Extract<ReceiptEntry, { kind: Kind }>;

export const Receipt = z.strictObject({
  format: z.literal("gigaloom-receipt/1"),
  entries: z
    .array(
      z.strictObject({
        entry: ReceiptEntry,
        hash: z.string().describe("SHA-256 of the previous hash and this entry's JSON"),
      }),
    )
    .min(1),
  publicKey: z.string().describe("Ed25519, as base64 SPKI"),
  signature: z.string().describe("Of the last hash"),
});
export type Receipt = z.infer<typeof Receipt>;

export const Verified = z.object({
  valid: z.literal(true),
  key: z.string().describe("The signer's fingerprint"),
  sessionId: z.string(),
  title: z.string(),
  commit: z.string().nullable().describe("The commit that was proved to be this change"),
  warnings: z.array(z.string()),
  warningMessages: z.array(Message),
});
export type Verified = z.infer<typeof Verified>;

export function entriesOf<Kind extends ReceiptEntry["kind"]>({ entries }: Receipt, kind: Kind): Entry<Kind>[] {
  return entries.flatMap(({ entry }) => (entry.kind === kind ? (entry as Entry<Kind>) : []));
}

export const fileSteps = (changes: readonly Change[]): z.infer<typeof FileStep>[] =>
  changes.map(({ file, mode, previous, object }) => ({
    path: file.path,
    ...(file.oldPath && { oldPath: file.oldPath }),
    mode,
    before: previous,
    after: object,
  }));
