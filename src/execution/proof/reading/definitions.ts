import { normalize } from "node:path/posix";
import * as z from "zod";
import { matcherOf } from "../../../core/path-patterns.ts";

const SETTINGS = [
  "/.giga/config.toml",
  "/.github/workflows/*",
  "/.gitlab-ci.yml",
  "{jest,vitest,playwright,cypress,ava,eslint}.config.*",
  "{.mocharc,.eslintrc,.nycrc,.c8rc}*",
  "{tsconfig*.json,biome.json*,.eslintignore}",
  "{pytest.ini,tox.ini,noxfile.py,conftest.py,mypy.ini,ruff.toml,.flake8,.coveragerc}",
  "{.rspec,.rubocop.yml,phpunit.xml*,.golangci.*}",
];

/** These count only where a check calls their program. */
const RECIPES: Record<string, string> = {
  make: "{Makefile,GNUmakefile,makefile}",
  just: "{Justfile,justfile}",
  rake: "Rakefile",
  task: "Taskfile.yml",
};

// A command's program, or the script that it gives to an interpreter.
const SCRIPT = /(?:^|[;&|(]\s*)(?:(?:(?:ba|z)?sh|node|tsx|python3?|ruby|perl|php)\s+(?:-\S+\s+)*)?["']?([^\s"';&|)]+)/g;

export const Scripts = z.record(z.string(), z.string()).catch({});
type Scripts = z.infer<typeof Scripts>;

const wordsIn = (command: string): string[] => command.split(/[\s"';&|()]+/).map((word) => word.replace(/^npm:/, ""));

function calls(word: string, name: string): boolean {
  if (word.endsWith(":*")) return name.startsWith(word.slice(0, -1));
  const called = word === "t" ? "test" : word;
  return [called, `pre${called}`, `post${called}`].includes(name);
}

/** The scripts of a package.json that these commands run, directly or through another. */
export function scriptsBehind(commands: readonly string[], scripts: Scripts): Scripts {
  const reached: Scripts = {};
  const words = new Set(commands.flatMap(wordsIn));
  for (const word of words) {
    for (const [name, command] of Object.entries(scripts).filter(([name]) => calls(word, name))) {
      reached[name] = command;
      for (const next of wordsIn(command)) words.add(next);
    }
  }
  return reached;
}

/** Tells the files that say what these commands do: a tool's settings, a recipe, or a script that one runs. */
export function definesCheck(commands: readonly string[]): (path: string) => boolean {
  const recipes = commands.flatMap(wordsIn).flatMap((word) => (Object.hasOwn(RECIPES, word) && RECIPES[word]) || []);
  const isUsual = matcherOf([...SETTINGS, ...recipes]);
  const scripts = commands.flatMap((command) =>
    Array.from(command.matchAll(SCRIPT), ([, word = ""]) => normalize(word)),
  );
  return (path) => isUsual(path) || scripts.includes(path);
}
