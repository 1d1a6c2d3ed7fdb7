import { join } from "node:path";
import type { Environment } from "../../../core/environment.ts";
import { holdsSecret, withoutSignIns } from "../tools/credentials.ts";
import { type GitSetting, type RealGit, settingOf } from "./real.ts";

/** What decides how git behaves and what a commit holds. Credentials, signing and helper programs are not among it. */
const CARRIED = new RegExp(
  `^(${[
    "user\\.(name|email)",
    "core\\.(autocrlf|eol|safecrlf|filemode|ignorecase|symlinks|precomposeunicode|quotepath|whitespace|commentchar)",
    "core\\.(hookspath|excludesfile|attributesfile|sparsecheckout\\w*)",
    "index\\.sparse|extensions\\.objectformat|init\\.defaultbranch|safe\\.\\w+|protocol\\..*",
    "(filter|diff|merge|pull|rebase|status|apply)\\..*",
    "remote\\..*\\.(url|fetch)|branch\\..*\\.(remote|merge)|url\\..*\\.insteadof|http\\.sslcainfo",
  ].join("|")})$`,
);
// A collection would only copy the project's objects.
const OWN_SETTINGS = "[core]\nrepositoryformatversion = 1\nbare = false\n[gc]\nauto = 0\n";

function textOf(settings: readonly GitSetting[]): string {
  const carried = settings.filter(({ name, value }) => CARRIED.test(name) && !holdsSecret(`${name} ${value}`));
  const lines = carried.map(({ name, value }) => {
    const [, section, subsection, key] = /^([^.]+)\.(?:(.*)\.)?([^.]+)$/.exec(name) ?? [];
    const heading = subsection === undefined ? section : `${section} ${JSON.stringify(subsection)}`;
    return `[${heading}]\n${key} = ${JSON.stringify(value)}\n`;
  });
  return withoutSignIns(lines.join(""));
}

const isOfRepository = ({ scope }: GitSetting): boolean => scope === "local" || scope === "worktree";

/** For the private home's `.gitconfig`. */
export const globalSettings = ({ settings }: RealGit): string => textOf(settings.filter((one) => !isOfRepository(one)));

export const repositorySettings = ({ settings }: RealGit): string =>
  textOf(settings.filter(isOfRepository)) + OWN_SETTINGS;

/** The user's own hooks, attributes and ignore rules, without which a commit inside would hold other files. */
export function filesNamedInGit({ settings }: RealGit, { HOME = "/", XDG_CONFIG_HOME }: Environment): string[] {
  const named = ["core.hookspath", "core.excludesfile", "core.attributesfile", "http.sslcainfo"].flatMap(
    (name) => settingOf(settings, name)?.replace(/^~(?=\/)/, HOME) ?? [],
  );
  const usual = ["ignore", "attributes"].map((name) => join(XDG_CONFIG_HOME ?? join(HOME, ".config"), "git", name));
  return [...named.filter((path) => path.startsWith("/")), ...usual];
}
