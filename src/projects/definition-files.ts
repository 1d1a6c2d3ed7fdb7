import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { readTextIfPresent } from "../core/files.ts";

// Any field that runs code or widens permissions has one of these in its name. A backslash could spell one in disguise.
const MAY_NEED_TRUST = /check|command|run\b|permission|mcp|setup|\\/;

/** The YAML files of one kind under `.giga/`, relative to the project. */
export function definitionFiles(root: string, kind: string): string[] {
  const folder = join(".giga", kind);
  if (!statSync(join(root, folder), { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(join(root, folder))
    .filter(
      (name) => /^[^.].*\.ya?ml$/.test(name) && statSync(join(root, folder, name), { throwIfNoEntry: false })?.isFile(),
    )
    .sort()
    .map((name) => join(folder, name));
}

/** Every schedule, since it starts work by itself, and the other files that could run something. */
export function definitionsNeedingTrust(root: string): string[] {
  const others = ["agents", "workflows", "evals"].flatMap((kind) => definitionFiles(root, kind));
  return [
    ...definitionFiles(root, "schedules"),
    ...others.filter((path) => MAY_NEED_TRUST.test(readTextIfPresent(join(root, path)) ?? "")),
  ];
}
