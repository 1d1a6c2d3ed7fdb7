import { existsSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { readTextIfPresent, writeAtomically } from "../../core/files.ts";
import { parseJson } from "../../core/json-codec.ts";
import { matcherOf } from "../../core/path-patterns.ts";
import type { Range } from "../git/diffs.ts";
import { settleIndex } from "../git/index-entries.ts";
import { findWorktreeGitDir, gitDirOf } from "../git/layout.ts";
import type { GitAt } from "../git/runner.ts";
import type { Snapshots } from "../git/snapshots.ts";
import {
  type CheckProducts,
  noteCheckProducts,
  readBaseline,
  readCheckProducts,
  saveBaselineAfterSetup,
} from "../workspace/left-out.ts";
import { folderOf, revisionsOf, type WorkspaceOwner } from "../workspace/owner.ts";
import type { Trash } from "../workspace/trash.ts";
import { anyDiffers, Footprint, type Inputs, observeFootprint, sourcesOf, unseen } from "./provenance.ts";

/** Empty while the first set-up runs, and then the tree that the latest one left. */
const markOf = (owner: WorkspaceOwner): string => join(gitDirOf(folderOf(owner)), "gigaloom-set-up");

const begin = (owner: WorkspaceOwner): void => writeFileSync(markOf(owner), "");

function sinceSetUp(owner: WorkspaceOwner, tree: string): Range {
  return { from: readTextIfPresent(markOf(owner)) || revisionsOf(owner).start, to: tree };
}

/** It lies in git's folder, which no sandboxed command can write. */
const TERMS_FILE = "gigaloom-set-up-terms.json";

/** How set-up was run, which is how teardown will be. */
const SetUpTerms = z.object({
  sessionId: z.string().describe("Whose log has its output. For a trial's worktree, that is not the owner"),
  isSandboxed: z.boolean(),
  port: z.int().nullable(),
});
export type SetUpTerms = z.infer<typeof SetUpTerms>;

const OUTCOME_FILE = "gigaloom-set-up-outcome.json";

const Outcome = z.object({
  footprint: Footprint.prefault({}),
  origin: z.enum(["own", "copy", "renewed"]).default("own").describe("A renewed one is a copy on which set-up has run"),
  output: z.array(z.string()).default([]).describe("What the first set-up changed that a diff would show"),
  isDue: z.boolean().default(false).describe("It has to run again whatever the files are, as after a failure"),
  hasRebuilt: z.boolean().default(false).describe("It ran again for a source, and may since read any file"),
  putAside: z.array(z.string()).default([]).describe("The folders that were removed until they are needed again"),
});
export type Outcome = z.infer<typeof Outcome>;

export function readRecord(owner: WorkspaceOwner, name: string): unknown {
  const gitDir = existsSync(owner.workspace.path) && existsSync(owner.project) && findWorktreeGitDir(folderOf(owner));
  return gitDir ? parseJson(readTextIfPresent(join(gitDir, name)) ?? "") : undefined;
}

export function writeRecord(owner: WorkspaceOwner, name: string, record: object): void {
  writeAtomically(join(gitDirOf(folderOf(owner)), name), JSON.stringify(record));
}

export function readOutcome(owner: WorkspaceOwner): Outcome {
  const stored = owner.workspace.kind === "worktree" ? readRecord(owner, OUTCOME_FILE) : undefined;
  return Outcome.safeParse(stored).data ?? Outcome.parse({});
}

/** What is known of the set-up command's work in a worktree. */
export interface SetUps {
  begin(owner: WorkspaceOwner): void;
  /** Call it before the command starts, since one that fails or is cut short may have started something too. */
  noteTerms(owner: WorkspaceOwner, terms: SetUpTerms): void;
  /** Nothing for a worktree that is gone, or was never set up. */
  termsOf(owner: WorkspaceOwner): SetUpTerms | undefined;
  /** Notes what the checks have written, so that it is not named as left out. Gives what was not known yet. */
  noteCheckProducts(owner: WorkspaceOwner, products: CheckProducts): CheckProducts;
  checkProducts(owner: WorkspaceOwner): CheckProducts;
  /** Whether the first set-up failed or was cut short. */
  isHalfDone(owner: WorkspaceOwner): boolean;
  outcomeOf(owner: WorkspaceOwner): Outcome;
  noteOutcome(owner: WorkspaceOwner, news: Partial<Outcome>): void;
  /** Notes which files the first set-up of a new worktree uses. */
  observe(owner: WorkspaceOwner, setUp: () => Promise<void>): Promise<void>;
  /** Notes what the first set-up has made, so that it is not named as left out. */
  noteProducts(owner: WorkspaceOwner): Promise<void>;
  finish(owner: WorkspaceOwner, tree: string, changed: readonly string[]): void;
  /** For a later set-up, which starts on this tree. */
  beginAgain(owner: WorkspaceOwner, tree: string, inputs: Inputs): Promise<void>;
  finishAgain(owner: WorkspaceOwner, tree: string): void;
  /** Whether a file that the set-up depends on differs in this tree. */
  isStale(owner: WorkspaceOwner, tree: string, inputs: Inputs): Promise<boolean>;
  /** Removes the ignored folders that the first set-up made. False when there are none. */
  removeProducts(owner: WorkspaceOwner): Promise<boolean>;
  /** Removes them until they are needed again. */
  putAside(owner: WorkspaceOwner): Promise<void>;
}

export function createSetUps(gitAt: GitAt, snapshots: Snapshots, trash: Trash): SetUps {
  const noteOutcome: SetUps["noteOutcome"] = (owner, news) =>
    writeRecord(owner, OUTCOME_FILE, { ...readOutcome(owner), ...news });

  async function productsIn(owner: WorkspaceOwner): Promise<string[]> {
    const folder = folderOf(owner);
    const flags = ["-z", "--others", "--ignored", "--exclude-standard", "--directory"];
    const ignored = await snapshots.gitIn(folder).fields(["ls-files", ...flags]);
    const made = readBaseline(folder).filter((path) => path.endsWith("/") && ignored.includes(path));
    const products = made.filter((path) => !owner.workspace.localFiles.some((file) => file.startsWith(path)));
    return products.map((path) => path.slice(0, -1));
  }

  async function remove(owner: WorkspaceOwner, products: readonly string[]): Promise<boolean> {
    for (const path of products) await trash.take(join(owner.workspace.path, path));
    return products.length > 0;
  }

  return {
    begin,
    termsOf: (owner) => SetUpTerms.safeParse(readRecord(owner, TERMS_FILE)).data,
    noteTerms: (owner, terms) => writeRecord(owner, TERMS_FILE, terms),
    outcomeOf: readOutcome,
    noteOutcome,
    async observe(owner, setUp) {
      const folder = folderOf(owner);
      // Otherwise a set-up that asks git what has changed would seem to read every file.
      await settleIndex(folder);
      begin(owner);
      await setUp();
      const footprint = await observeFootprint(snapshots.gitIn(folder), folder.path, statSync(markOf(owner)).mtimeMs);
      noteOutcome(owner, { footprint });
    },
    noteCheckProducts: (owner, products) => noteCheckProducts(folderOf(owner), products),
    checkProducts: (owner) => readCheckProducts(folderOf(owner)),
    isHalfDone: (owner) => readTextIfPresent(markOf(owner)) === "",
    noteProducts: (owner) => saveBaselineAfterSetup(snapshots.gitIn(folderOf(owner)), folderOf(owner)),
    finish(owner, tree, changed) {
      const folders = readBaseline(folderOf(owner)).filter((path) => path.endsWith("/"));
      const output = changed.map((path) => folders.find((folder) => path.startsWith(folder))?.slice(0, -1) ?? path);
      if (output.length > 0) noteOutcome(owner, { output: [...new Set(output)] });
      writeFileSync(markOf(owner), tree);
    },
    async beginAgain(owner, tree, inputs) {
      const { footprint, hasRebuilt } = readOutcome(owner);
      const isRebuild = await anyDiffers(gitAt(owner.project), sinceSetUp(owner, tree), sourcesOf(footprint, inputs));
      noteOutcome(owner, { isDue: true, hasRebuilt: hasRebuilt || isRebuild });
    },
    finishAgain(owner, tree) {
      writeFileSync(markOf(owner), tree);
      const origin = readOutcome(owner).origin === "own" ? "own" : "renewed";
      noteOutcome(owner, { origin, isDue: false, putAside: [] });
    },
    async isStale(owner, tree, wanted) {
      const { footprint, isDue, hasRebuilt } = readOutcome(owner);
      const isInput = matcherOf(wanted.inputs);
      const isSource = sourcesOf(hasRebuilt ? unseen(footprint) : footprint, wanted);
      return (
        isDue || anyDiffers(gitAt(owner.project), sinceSetUp(owner, tree), (path) => isInput(path) || isSource(path))
      );
    },
    removeProducts: async (owner) => remove(owner, await productsIn(owner)),
    async putAside(owner) {
      const products = await productsIn(owner);
      if (products.length > 0) noteOutcome(owner, { putAside: products });
      await remove(owner, products);
    },
  };
}
