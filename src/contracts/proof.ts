import * as z from "zod";
import { Finding } from "./findings.ts";
import { Message } from "./serialization.ts";

export const TestsVerdict = z
  .enum(["proven", "unproven", "unknown", "none"])
  .describe(
    "Whether the change's tests fail without the rest of it. It is `unknown` when they lie inside source files, and `none` when it adds or edits no test",
  );
export type TestsVerdict = z.infer<typeof TestsVerdict>;

/** A file through which a change could have made its own checks easier to pass. */
export const TouchedFile = z.object({
  path: z.string(),
  kind: z.enum(["test", "check"]).describe("A test that was there before, or a file that defines a check"),
  change: z.enum(["added", "edited", "deleted"]),
  removed: z.int().describe("Lines that it no longer has"),
});
export type TouchedFile = z.infer<typeof TouchedFile>;

export const Claim = z.object({
  path: z.string().nullish(),
  line: z.int().nullish(),
  text: z.string().trim().min(1),
  repro: z.string().nullish().describe("A command that should fail because of the fault"),
});
export type Claim = z.infer<typeof Claim>;

/** What a second agent said of a change. Its claims become findings once their commands have run. */
export const Review = z.object({
  agent: z.string(),
  runIds: z.array(z.string()).describe("The reviewer's own runs, with its log and its cost"),
  tree: z.string().describe("The files that it was shown"),
  failure: Message.nullable().describe("Why there is no answer"),
  done: z.boolean(),
  claims: z.array(Claim),
  files: z.string().nullable().describe("A commit that adds the files which it wrote"),
});
export type Review = z.infer<typeof Review>;

/** What was found out about a change, beyond whether its checks pass. */
export const Proof = z.object({
  tests: TestsVerdict,
  testFiles: z.array(z.string()).describe("The test files that the change adds or edits"),
  touched: z.array(TouchedFile),
  findings: z.array(Finding).describe("The gravest first"),
  judgedTree: z.string().describe("The git tree that the findings are about"),
  review: Review.optional(),
});
export type Proof = z.infer<typeof Proof>;
