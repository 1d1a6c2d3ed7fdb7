import type { Git } from "../git/runner.ts";

export interface Remote {
  name: string;
  url: string;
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

/** The `OWNER` of `https://host/OWNER/name` or `git@host:OWNER/name`. A folder has none. */
function ownerIn(url: string): string | undefined {
  return /^(?:\w+:\/\/[^/]+\/|[^/]+:(?!\/\/))\/?([^/]+)\/[^/]+\/?$/.exec(url)?.[1];
}

async function baseOwner(git: Git): Promise<string | undefined> {
  const all = await remoteNames(git);
  const ordered = [...new Set([...BASE_REMOTES.filter((name) => all.includes(name)), ...all])];
  for (const name of ordered) {
    const chosen = await setting(git, `remote.${name}.gh-resolved`);
    if (chosen === "base") return ownerIn(await setting(git, `remote.${name}.url`));
    if (chosen) return chosen.split("/").at(-2);
  }
  return ownerIn(await setting(git, `remote.${ordered[0]}.url`));
}

/** A branch as `gh` must be given it: with its owner, when it is pushed to a fork. */
export async function pullRequestHead(git: Git, remote: Remote, branch: string): Promise<string> {
  const owner = ownerIn(remote.url) ?? ownerIn(await setting(git, `remote.${remote.name}.url`));
  const base = await baseOwner(git);
  return owner && base && owner.toLowerCase() !== base.toLowerCase() ? `${owner}:${branch}` : branch;
}
