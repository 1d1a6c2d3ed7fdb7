import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeFile } from "../support/agents.ts";
import { exportedTypes, typeBreaks } from "../support/exported-types.ts";
import { temporaryFolder } from "../support/storage.ts";

const ROOT = join(import.meta.dirname, "../..");

// The file holds what `exportedTypes` gives for the latest release, and changes only with a release.
test("every type that the release exported is still there, with all that it had", () => {
  const released = JSON.parse(readFileSync(join(ROOT, "schemas/released-types.json"), "utf8"));

  expect(typeBreaks(released, exportedTypes(ROOT))).toEqual([]);
});

function typesOf(source) {
  const root = temporaryFolder();
  writeFile(join(root, "tsconfig.json"), '{"compilerOptions": {"strict": true, "noLib": true, "types": []}}');
  writeFile(join(root, "src/types.ts"), source);
  writeFile(join(root, "src/index.ts"), 'export type { Harness, Run } from "./types";');
  return exportedTypes(root);
}

test("a lost field, another type and a new demand are breaks, and an addition is none", () => {
  const breaks = (harness, run) =>
    typeBreaks(
      typesOf("export interface Harness { start(launch: { cwd: string }): void } export interface Run { id: string }"),
      typesOf(`export interface Harness { ${harness} } export interface Run { ${run} }`),
    );

  expect(breaks("start(launch: { cwd: string; more: 1 }): void; stop?(): void", "id: string; more: 1")).toEqual([]);
  expect(breaks("start(launch: { cwd: number }): void; stop(): void", "id?: string")).toEqual([
    "Harness lost .start.(0).cwd: string",
    "Harness now needs .stop",
    "Run lost .id: always there",
  ]);
});
