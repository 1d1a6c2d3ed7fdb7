import { basename, normalize } from "node:path/posix";
import { parse as parseToml } from "smol-toml";
import type { ChangedFile } from "../../contracts/execution.ts";
import type { TouchedFile } from "../../contracts/proof.ts";
import { isRecord } from "../../core/json-codec.ts";
import { matcherOf } from "../../core/path-patterns.ts";

const CHECK_DEFINITIONS = [
  ".giga/config.toml",
  ".github/workflows/*",
  ".gitlab-ci.yml",
  "{Makefile,GNUmakefile,makefile,Justfile,justfile,Rakefile,Taskfile.yml}",
  "{jest,vitest,playwright,cypress,ava,eslint}.config.*",
  "{.mocharc,.eslintrc,.nycrc,.c8rc}*",
  "{tsconfig*.json,biome.json*,.eslintignore}",
  "{pytest.ini,tox.ini,noxfile.py,conftest.py,mypy.ini,ruff.toml,.flake8,.coveragerc}",
  "{.rspec,.rubocop.yml,phpunit.xml*,.golangci.*}",
];

/** These hold much else, such as dependencies, so only a change to one of their sections counts. */
const MANIFESTS: Record<string, { parse(text: string): unknown; sections: string[] }> = {
  "package.json": { parse: JSON.parse, sections: ["scripts", "jest", "mocha", "ava", "eslintConfig"] },
  "pyproject.toml": { parse: parseToml, sections: ["tool"] },
};

// A command's program, or the script that it gives to an interpreter.
const SCRIPT = /(?:^|[;&|(]\s*)(?:(?:(?:ba|z)?sh|node|tsx|python3?|ruby|perl|php)\s+(?:-\S+\s+)*)?["']?([^\s"';&|)]+)/g;

const CHANGES = { added: "added", modified: "edited", renamed: "edited", deleted: "deleted" } as const;

export const isManifest = (path: string): boolean => Object.hasOwn(MANIFESTS, basename(path));

/** The part of a manifest that says how checks run. One that cannot be parsed counts whole. */
export function checkSectionsOf(path: string, text: string): string {
  const manifest = MANIFESTS[basename(path)];
  try {
    const content = manifest?.parse(text.replace(/^\uFEFF/, ""));
    return isRecord(content) ? JSON.stringify(manifest?.sections.map((name) => content[name])) : text;
  } catch {
    return text;
  }
}

const scriptsOf = (checks: readonly string[]): string[] =>
  checks.flatMap((check) => [...check.matchAll(SCRIPT)].map(([, word = ""]) => normalize(word)));

export function definesCheck(checks: readonly string[]): (path: string) => boolean {
  const isUsualDefinition = matcherOf(CHECK_DEFINITIONS);
  const scripts = scriptsOf(checks);
  return (path) => isUsualDefinition(path) || scripts.includes(path);
}

interface Criteria {
  isTest(path: string): boolean;
  checks: readonly string[];
  /** The manifests whose sections about checks have changed. */
  manifests: readonly string[];
}

export function touchedAmong(files: readonly ChangedFile[], { isTest, checks, manifests }: Criteria): TouchedFile[] {
  const isUsualDefinition = matcherOf(CHECK_DEFINITIONS);
  const scripts = scriptsOf(checks);

  return files.flatMap(({ path, oldPath = path, status, removed }): TouchedFile[] => {
    const change = CHANGES[status];
    const isNew = status === "added";
    if (isUsualDefinition(oldPath) || isUsualDefinition(path) || manifests.includes(path)) {
      return [{ path, kind: "check", change, removed }];
    }
    if (isNew) return [];
    // A test that has been moved out of the tests no longer runs.
    if (isTest(oldPath)) return [{ path: oldPath, kind: "test", change: isTest(path) ? change : "deleted", removed }];
    return scripts.includes(oldPath) ? [{ path: oldPath, kind: "check", change, removed }] : [];
  });
}
