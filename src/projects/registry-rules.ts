import { existsSync } from "node:fs";
import { join } from "node:path";
import { readTextIfPresent } from "../core/files.ts";

/** The hosts from which a package manager downloads, by the files that show that a project uses it. */
const REGISTRIES = [
  { files: ["package.json"], hosts: ["registry.npmjs.org"] },
  { files: ["yarn.lock"], hosts: ["registry.yarnpkg.com"] },
  { files: ["pyproject.toml", "requirements.txt", "setup.py"], hosts: ["pypi.org", "files.pythonhosted.org"] },
  { files: ["Cargo.toml"], hosts: ["index.crates.io", "static.crates.io"] },
  { files: ["go.mod"], hosts: ["proxy.golang.org", "sum.golang.org"] },
  { files: ["Gemfile"], hosts: ["rubygems.org", "index.rubygems.org"] },
];

function registryHosts(root: string): string[] {
  const used = REGISTRIES.filter(({ files }) => files.some((file) => existsSync(join(root, file))));
  const npmrc = readTextIfPresent(join(root, ".npmrc")) ?? "";
  const own = [...npmrc.matchAll(/^\s*(?:@\S+:)?registry\s*=\s*"?https?:\/\/([\w.:-]+)(?:[/"\s]|$)/gm)].map(
    ([, host = ""]) => host,
  );
  return [...new Set([...used.flatMap(({ hosts }) => hosts), ...own])];
}

/** The end of a proposed config.toml: the sandbox, and the rules that let an install through it. */
export function sandboxProposal(root: string): string {
  const rules = registryHosts(root).map(
    (host) => `[[rules]]\neffect = "allow"\naction = "network"\npattern = "${host}"\n`,
  );
  const profile = '\n# Lets an agent work without questions, inside a sandbox.\n# permissions = "sandbox"\n';
  if (rules.length === 0) return profile;
  return `${profile}\n# Where the package manager downloads from. Any other host asks first.\n${rules.join("\n")}`;
}
