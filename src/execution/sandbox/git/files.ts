import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { entriesOf } from "../../../core/files.ts";
import type { Session } from "../../../sessions/api.ts";
import { grantsOf, type View, viewOf } from "../files/view.ts";
import type { Grant } from "../models.ts";
import type { SessionFolder } from "../session-state.ts";
import type { ReadGit } from "../worktree-guards.ts";
import { generatedHooksStandIn, hookFolders } from "./hooks.ts";
import type { RealGit } from "./real.ts";

/** A remote's address can hold a token. */
const SETTINGS = ["config", "config.worktree", "FETCH_HEAD", "modules"];

interface Site {
  session: Session;
  folder: SessionFolder;
  real: RealGit;
  git: ReadGit;
  submodules: readonly string[];
  /** The worktree's files that stay read-only. */
  guarded: readonly string[];
}

async function submoduleGrants({ session, git, submodules }: Site): Promise<Grant[]> {
  const filled = submodules.filter((path) => existsSync(join(session.workspace.path, path, ".git")));
  const query = ["rev-parse", "--path-format=absolute", "--git-common-dir"];
  const folders = await Promise.all(filled.map((path) => git(["-C", path, ...query])));
  return grantsOf(folders, "read").map((grant) => ({ ...grant, except: SETTINGS }));
}

/** The private repository, the project's history that it borrows, and the user's hooks. */
export async function gitView(site: Site): Promise<View> {
  const { session, folder, real, git, guarded } = site;
  const worktree = session.workspace.path;
  await writeFile(folder.gitPointer, `gitdir: ${folder.git}\n`);
  // These lead to what a filter such as git-crypt keeps in the checkout's git folder.
  const filterState = entriesOf(real.own).flatMap((entry) =>
    entry.isSymbolicLink() ? join(real.own, entry.name) : [],
  );
  const borrowed = existsSync(join(real.common, "objects", "info", "alternates"))
    ? [...(await git(["count-objects", "-v"])).matchAll(/^alternate: (.*)$/gm)].map(([, path = ""]) => path)
    : [];
  const history = viewOf([
    ...["objects", "lfs/objects", "hooks"].map((name) => join(real.common, name)),
    ...hookFolders(session.project, real.hooksPath).map((path) => join(session.project, path)),
    ...borrowed,
    ...filterState,
  ]);
  const hooks = hookFolders(worktree, real.hooksPath).find((path) => guarded.includes(path));
  const generated =
    hooks && real.hooksPath ? await generatedHooksStandIn(join(worktree, hooks), real.hooksPath, folder.hooks) : [];
  const grants: Grant[] = [
    ...history.grants,
    ...(await submoduleGrants(site)),
    ...generated,
    ...grantsOf([folder.git], "write"),
    { path: join(worktree, ".git"), access: "read", standIn: folder.gitPointer },
  ];
  return { grants, links: history.links };
}
