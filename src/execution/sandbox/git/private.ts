import { constants, existsSync } from "node:fs";
import { cp, mkdir, open, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import type { SupervisedProcess } from "../../../contracts/processes.ts";
import { Reason } from "../../../core/errors.ts";
import { entriesOf } from "../../../core/files.ts";
import { joined, say } from "../../../core/messages/say.ts";
import { resolveLinks } from "../../../core/paths.ts";
import { keepEnd } from "../../../core/text.ts";
import { removeFolder } from "../scratch.ts";
import type { ReadGit } from "../worktree-guards.ts";
import { copyLargeFiles } from "./large-files.ts";
import type { RealGit } from "./real.ts";
import { repositorySettings } from "./settings.ts";

const COMMIT_ID = /^[0-9a-f]{40,64}$/;

/** The repository that git works on inside. It borrows the project's objects, and outside git never opens it. */
export interface PrivateGit {
  folder: string;
  /** The project's own git folder. */
  common: string;
  /** As `refs/heads/NAME`. */
  branch: string;
  outside: ReadGit;
  /** Makes the real index follow the branch. */
  resetIndex(): Promise<void>;
  /** Starts git outside, on the real repository. */
  startOutside(args: readonly string[]): SupervisedProcess;
  /** Starts a shell script inside, with no network, and with git on the private repository. */
  startInside(script: string, ...args: string[]): Promise<SupervisedProcess>;
}

export interface RealRefs {
  tip: string;
  /** Lines of `ID NAME`, for the session's branch and the refs that the agent may want to read. */
  listing: string[];
}

export async function readRealRefs({ outside, branch }: PrivateGit): Promise<RealRefs> {
  const all = await outside([
    "for-each-ref",
    "--format=%(if)%(symref)%(then)%(else)%(objectname) %(refname)%(end)",
    "refs/heads",
    "refs/remotes",
    "refs/tags",
  ]);
  const own = all.split("\n").find((line) => line.endsWith(` ${branch}`)) ?? "";
  // Other sessions' branches come and go all the time, and are none of this one's business.
  const others = all.split("\n").filter((line) => line !== "" && line !== own && !line.includes(" refs/heads/giga/"));
  return { tip: own.split(" ")[0] ?? "", listing: others };
}

/** Makes the repository anew. No sandbox may be running, since this writes where the agent can. */
export async function seed(git: PrivateGit, real: RealGit, refs: RealRefs): Promise<void> {
  const { folder, branch } = git;
  await removeFolder(folder);
  const files = {
    HEAD: `ref: ${branch}\n`,
    config: repositorySettings(real),
    "packed-refs": refs.listing.map((line) => `${line}\n`).join(""),
    "objects/info/alternates": `${join(real.common, "objects")}\n`,
    [branch]: `${refs.tip}\n`,
  };
  for (const [name, content] of Object.entries(files)) {
    await mkdir(join(folder, name, ".."), { recursive: true });
    await writeFile(join(folder, name), content);
  }
  const ownEntries = entriesOf(real.own);
  // A split index keeps most of itself in these.
  const indexParts = ownEntries.flatMap(({ name }) => (name.startsWith("sharedindex.") ? name : []));
  const copied = [
    ...["index", "info/sparse-checkout", ...indexParts].map((name) => ({ name, from: real.own })),
    // A commit inside meets the project's hooks as any other does, and a hook manager can install its own.
    ...["info/exclude", "info/attributes", "shallow", "hooks"].map((name) => ({ name, from: real.common })),
  ];
  const options = { preserveTimestamps: true, recursive: true, filter: (path: string) => !path.endsWith(".sample") };
  for (const { name, from } of copied.filter((one) => existsSync(join(one.from, one.name)))) {
    await cp(resolveLinks(join(from, name)), join(folder, name), options);
  }
  // These lead to what a filter such as git-crypt keeps in the checkout's git folder.
  const links = ownEntries.filter((entry) => entry.isSymbolicLink() && !existsSync(join(folder, entry.name)));
  for (const { name } of links) await symlink(join(real.own, name), join(folder, name));
}

async function outputOf(child: SupervisedProcess, input?: string): Promise<string> {
  if (input !== undefined) child.stdin.end(input);
  const [output, complaint, { code }] = await Promise.all([text(child.stdout), text(child.stderr), child.exited]);
  if (code !== 0) throw new Reason(joined([keepEnd(complaint.trim(), 500) || say("sandbox.gitExited", { code })]));
  return output.trim();
}

/** Brings in refs that have moved outside. With `tipMoved` the session's branch follows too, and the files stay. */
export async function catchUp(git: PrivateGit, refs: RealRefs, tipMoved: boolean): Promise<void> {
  const updates = refs.listing.map((line) => `update ${line.split(" ").reverse().join(" ")}\n`).join("");
  const follow = ' && git update-ref "$1" "$2" && git symbolic-ref HEAD "$1" && git reset --quiet';
  await outputOf(
    await git.startInside(`git update-ref --stdin${tipMoved ? follow : ""}`, git.branch, refs.tip),
    updates,
  );
}

/** The agent may have put a link or a pipe there, so this neither follows nor waits. */
async function startOfFile(path: string): Promise<string> {
  const file = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK).catch(
    () => undefined,
  );
  const read = await file?.read(Buffer.alloc(1024)).catch(() => undefined);
  await file?.close();
  return read?.buffer.toString("utf8", 0, read.bytesRead).trim() ?? "";
}

/** The commit that the agent has checked out. Most turns make none, and then no process is started. */
async function headInside(git: PrivateGit, known: string): Promise<string> {
  const [head, tip] = await Promise.all(["HEAD", git.branch].map((name) => startOfFile(join(git.folder, name))));
  if (head === `ref: ${git.branch}` && tip === known) return known;
  const answer = await outputOf(await git.startInside("git rev-parse --verify 'HEAD^{commit}' | head -c 100"), "");
  if (!COMMIT_ID.test(answer)) throw new Reason(say("sandbox.headIsNoCommit"));
  return answer;
}

/** Objects cross as a pack, which git outside checks as it would a stranger's. */
async function copyObjects(git: PrivateGit, head: string, known: string): Promise<void> {
  const packing = await git.startInside("git pack-objects --revs --local --stdout --quiet");
  const unpacking = git.startOutside(["unpack-objects", "--strict", "-q"]);
  packing.stdin.end(`${head}\n^${known}\n`);
  packing.stderr.resume();
  packing.stdout.pipe(unpacking.stdin);
  await outputOf(unpacking);
}

/**
 * Moves the session's real branch to the agent's commits, and gives the new tip. It refuses commits that would drop
 * history from before the session, or that add a submodule, whose settings git outside would then obey.
 */
export async function takeIn(git: PrivateGit, known: string, keep: { base: string; ref: string }): Promise<string> {
  const { outside, branch } = git;
  const head = await headInside(git, known);
  if (head === known) return known;
  await copyObjects(git, head, known);
  const dropped = (await outside(["rev-list", known, `^${head}`])).split("\n").filter(Boolean);
  const sessionsOwn = dropped.length > 0 ? (await outside(["rev-list", known, `^${keep.base}`])).split("\n") : [];
  if (dropped.some((commit) => !sessionsOwn.includes(commit))) {
    throw new Reason(say("sandbox.commitsLeaveOut"));
  }
  if (/^:(?!160000)\d+ 160000 /m.test(await outside(["diff-tree", "-r", known, head]))) {
    throw new Reason(say("sandbox.commitsAddSubmodule"));
  }
  await copyLargeFiles(git);
  if (dropped.length > 0) await outside(["update-ref", `${keep.ref}/${known}`, known]);
  await outside(["update-ref", branch, head, known]);
  await git.resetIndex();
  return head;
}
