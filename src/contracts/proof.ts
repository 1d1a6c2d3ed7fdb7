import * as z from "zod";

export const TestsVerdict = z
  .enum(["proven", "unproven", "none"])
  .describe("Whether the change's tests fail without the rest of it; `none` when it adds or edits no test");
export type TestsVerdict = z.infer<typeof TestsVerdict>;

/** A file through which a change could have made its own checks easier to pass. */
export const TouchedFile = z.object({
  path: z.string(),
  kind: z.enum(["test", "check"]).describe("A test that was there before, or a file that defines a check"),
  change: z.enum(["added", "edited", "deleted"]),
  removed: z.int().describe("Lines that it no longer has"),
});
export type TouchedFile = z.infer<typeof TouchedFile>;

export const Proof = z.object({
  tests: TestsVerdict,
  testFiles: z.array(z.string()).describe("The test files that the change adds or edits"),
  touched: z.array(TouchedFile),
});
export type Proof = z.infer<typeof Proof>;
