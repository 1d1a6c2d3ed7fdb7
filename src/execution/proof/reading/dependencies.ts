import { basename } from "node:path/posix";
import { parse as parseToml } from "smol-toml";
import { type Finding, findingOf } from "../../../contracts/findings.ts";
import { isRecord } from "../../../core/json-codec.ts";
import { listed, say } from "../../../core/messages/say.ts";
import type { Trees } from "../../../projects/api.ts";
import type { ReadFile } from "./change.ts";
import { readTable } from "./mixed-files.ts";

const SECTION = /dependenc|^require(-dev)?$/i;
const REQUIREMENT = /^\s*([A-Za-z\d][\w.-]*)/;

const namesBy = (pattern: RegExp) => (text: string) => Array.from(text.matchAll(pattern), ([, name = ""]) => name);

/** A section lists packages as its keys or as requirements, and may sort them into groups first. */
function namesInSection(section: unknown): string[] {
  if (Array.isArray(section)) return section.flatMap((entry) => REQUIREMENT.exec(String(entry))?.[1] ?? []);
  const entries = isRecord(section) ? Object.entries(section) : [];
  return entries.flatMap(([name, value]) => (Array.isArray(value) ? namesInSection(value) : name));
}

function namesInTable(table: unknown): string[] {
  const entries = isRecord(table) ? Object.entries(table) : [];
  return entries.flatMap(([name, value]) => (SECTION.test(name) ? namesInSection(value) : namesInTable(value)));
}

const READERS: [file: RegExp, read: (text: string) => string[]][] = [
  [/^(package|composer)\.json$/, (text) => namesInTable(readTable(JSON.parse, text))],
  [/^(pyproject|Cargo)\.toml$/, (text) => namesInTable(readTable(parseToml, text))],
  [/^requirements.*\.txt$/, namesBy(/^([A-Za-z\d][\w.-]*)/gm)],
  [/^go\.mod$/, namesBy(/^(?:require)?\s+(\S+) v\S+\s*$/gm)],
  [/^Gemfile$/, namesBy(/^\s*gem\s+["']([^"']+)/gm)],
  [/^pom\.xml$/, namesBy(/<artifactId>([^<]+)/g)],
];

export async function dependenciesAmong(trees: Trees, files: readonly ReadFile[]): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const { path, previous, object, added } of files) {
    const read = READERS.find(([file]) => file.test(basename(path)))?.[1];
    if (!read || added.length === 0) continue;
    const had = new Set(read(await trees.text(previous)));
    const names = [...new Set(read(await trees.text(object)))].filter((name) => !had.has(name));
    const [first] = names;
    if (first === undefined) continue;
    const line = added.find(({ text }) => text.includes(first))?.number;
    findings.push(findingOf("dependencies", say("findings.dependencies", { names: listed(names, 5) }), { path, line }));
  }
  return findings;
}
