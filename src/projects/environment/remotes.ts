import type { Git } from "../git/runner.ts";

export interface Remote {
  name: string;
  url: string;
}

interface End {
  name: string;
  /** What git is given to read its branches. */
  source: string;
  /** Its addresses, as git uses them and as they are written. */
  addresses: string[];
}

/** Where a branch is pushed, and where its pull request goes. They differ for a fork. */
export interface Remotes {
  push: End;
  base: End & { repository?: string };
}

/** The order in which `gh` looks for the repository that a pull request is for. */
const BASE_REMOTES = ["upstream", "github", "origin"];

const setting = (git: Git, name: string): Promise<string> => git.read(["config", "--get", name], { allow: [1] });

export async function remoteNames(git: Git): Promise<string[]> {
  return (await git.read(["remote"])).split("\n").filter(Boolean);
}

/** The remote that git itself would push the branch to. */
export async function pushRemote(git: Git, branch: string | null): Promise<Remote | undefined> {
  const all = await remoteNames(git);
  const settings = [`branch.${branch}.pushRemote`, "remote.pushDefault", `branch.${branch}.remote`];
  const preferred = [...(await Promise.all(settings.map((name) => setting(git, name)))), "origin"];
  const name = preferred.find((candidate) => all.includes(candidate)) ?? all[0];
  return name ? { name, url: await git.read(["remote", "get-url", "--push", "--", name]) } : undefined;
}

async function endOf(git: Git, name: string): Promise<End> {
  const addresses = await Promise.all([
    git.read(["remote", "get-url", "--", name]),
    setting(git, `remote.${name}.url`),
  ]);
  return { name, source: name, addresses };
}

/** `gh repo set-default` marks a remote, or names a repository that has none. */
async function baseOf(git: Git, pushedTo: string): Promise<Remotes["base"]> {
  const all = await remoteNames(git);
  const ordered = [...new Set([...BASE_REMOTES.filter((name) => all.includes(name)), pushedTo, ...all])];
  for (const name of ordered) {
    const chosen = await setting(git, `remote.${name}.gh-resolved`);
    if (chosen === "base") return endOf(git, name);
    if (chosen) return { ...(await endOf(git, name)), repository: chosen.split("/").slice(-2).join("/") };
  }
  return endOf(git, ordered[0] ?? pushedTo);
}

export async function remotesFor(git: Git, branch: string | null): Promise<Remotes | undefined> {
  const remote = await pushRemote(git, branch);
  if (!remote) return undefined;
  const { name, addresses } = await endOf(git, remote.name);
  const source = remote.url === addresses[0] ? name : remote.url;
  return { push: { name, source, addresses: [remote.url, ...addresses] }, base: await baseOf(git, name) };
}

/** A base branch as its remote calls it. A session that began from a commit takes the branch that is checked out. */
export async function baseNameOf(git: Git, branch: string | null): Promise<string> {
  const name = branch ?? (await git.read(["branch", "--show-current"]));
  const prefix = (await remoteNames(git)).find((remote) => name.startsWith(`${remote}/`));
  return name.slice(prefix ? prefix.length + 1 : 0);
}
