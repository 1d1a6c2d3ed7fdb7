import { basename } from "node:path/posix";
import { parse as parseToml, stringify as stringifyToml } from "smol-toml";
import { isRecord } from "../../../core/json-codec.ts";
import { Scripts, scriptsBehind } from "./definitions.ts";

// Some files hold both the project and what judges it. A trial takes one part from each version.

export interface MixedFile {
  kind: "test" | "check";
  /** The part that judges. It is empty when there is none. */
  judgingPart(text: string): string;
  /** The file `text`, with the judging part of `other`. */
  withPartOf(text: string, other: string): string;
}

type Table = Record<string, unknown>;

const PACKAGE_SECTIONS = ["jest", "mocha", "ava", "eslintConfig", "xo", "c8", "nyc", "tap"];
const PYTHON_TOOLS = ["pytest", "coverage", "tox", "mypy", "pyright", "ruff", "flake8", "pylint"];
const RUST_TESTS = /^#\[cfg\(test\)\]\s*\n\s*mod \w+\s*\{[\s\S]*?^\}\n?/gm;

/** These mostly list sources and packages. Only a line that takes tests away counts. */
const BUILD_FILE = /^(CMakeLists\.txt|meson\.build|pom\.xml|Cargo\.toml|setup\.cfg|build\.gradle(\.kts)?)$/;
const DEFINES_TEST = /\b(add_test|enable_testing|test)\s*\(/i;
const SWITCHES_OFF =
  /test.*(skip|ignore|disable|exclude|false|will_fail)|(skip|ignore|disable|exclude|deselect).*test/i;

const tableOf = (value: unknown): Table => (isRecord(value) ? value : {});

const pick = (table: Table, names: readonly string[]): Table =>
  Object.fromEntries(names.flatMap((name) => (name in table ? [[name, table[name]]] : [])));

const without = (table: Table, names: readonly string[]): Table =>
  Object.fromEntries(Object.entries(table).filter(([name]) => !names.includes(name)));

const textOf = (table: Table): string => (Object.keys(table).length > 0 ? JSON.stringify(table) : "");

/** A file that cannot be parsed has no settings, which differs from any that it had. */
export function readTable(parse: (text: string) => unknown, text: string): Table {
  try {
    return tableOf(parse(text.replace(/^\uFEFF/, "")));
  } catch {
    return {};
  }
}

export const scriptsIn = (packageJson: string) => Scripts.parse(readTable(JSON.parse, packageJson).scripts);

function packageJson(checks: readonly string[]): MixedFile {
  const sectionsOf = (text: string): Table => pick(readTable(JSON.parse, text), PACKAGE_SECTIONS);
  const behind = (text: string) => scriptsBehind(checks, scriptsIn(text));
  return {
    kind: "check",
    judgingPart: (text) => textOf(behind(text)) + textOf(sectionsOf(text)),
    withPartOf(text, other) {
      const scripts = { ...without(scriptsIn(text), Object.keys(behind(text))), ...behind(other) };
      const content = { ...without(readTable(JSON.parse, text), PACKAGE_SECTIONS), scripts, ...sectionsOf(other) };
      // A check may be a formatter's.
      return `${JSON.stringify(content, null, /^[ \t]+/m.exec(text)?.[0] ?? 2)}\n`;
    },
  };
}

const toolsIn = (text: string): Table => tableOf(readTable(parseToml, text).tool);

const PYPROJECT: MixedFile = {
  kind: "check",
  judgingPart: (text) => textOf(pick(toolsIn(text), PYTHON_TOOLS)),
  withPartOf(text, other) {
    const tool = { ...without(toolsIn(text), PYTHON_TOOLS), ...pick(toolsIn(other), PYTHON_TOOLS) };
    return stringifyToml({ ...readTable(parseToml, text), tool });
  },
};

const rustTestsIn = (text: string): string => (text.match(RUST_TESTS) ?? []).join("\n");

const RUST_SOURCE: MixedFile = {
  kind: "test",
  judgingPart: rustTestsIn,
  withPartOf(text, other) {
    const parts = [`${text.replace(RUST_TESTS, "").trimEnd()}\n`, rustTestsIn(other)];
    return parts.filter(Boolean).join("\n");
  },
};

export function mixedFileAt(path: string, checks: readonly string[]): MixedFile | undefined {
  if (basename(path) === "package.json") return packageJson(checks);
  if (basename(path) === "pyproject.toml") return PYPROJECT;
  return path.endsWith(".rs") ? RUST_SOURCE : undefined;
}

export const isBuildFile = (path: string): boolean => BUILD_FILE.test(basename(path));

export function takesTestsAway(before: string, after: string): boolean {
  const linesOf = (text: string): string[] => text.split("\n").map((line) => line.trim());
  const [old, now] = [new Set(linesOf(before)), new Set(linesOf(after))];
  const isLost = (line: string): boolean => !now.has(line) && DEFINES_TEST.test(line);
  const isNewSwitch = (line: string): boolean => !old.has(line) && !line.includes("version") && SWITCHES_OFF.test(line);
  return [...old].some(isLost) || [...now].some(isNewSwitch);
}
