import { join } from "node:path";
import { AGENTS_BIN } from "../../tests/support/agents.ts";
import { GIGA, withWorld } from "../../tests/support/world.ts";
import { interleaved, type Rows, timeCommand } from "../measure.ts";

const ROUNDS = 41;
const NODE = process.execPath;

function againstNode(label: string, atMost: number, args: string[], subtract?: string[]) {
  return withWorld(async ({ giga, repo, env }) => {
    await giga.run("echo", "hello");
    const time = (command: string[]) => () => timeCommand(command, { cwd: repo.path, env });
    const { ours, bare, node } = await interleaved(ROUNDS, {
      ours: time([NODE, GIGA, ...args]),
      bare: subtract ? time(subtract) : async () => 0,
      node: time([NODE, "-e", "0"]),
    });
    return [
      { label, value: ours - bare, unit: "ms", baseline: { label: "node -e 0", value: node }, target: { atMost } },
    ];
  });
}

export const rows: Rows = {
  version: () => againstNode("giga --version", 1.2, ["--version"]),
  ps: () => againstNode("giga ps --json, service up", 2, ["ps", "--json"]),
  passthrough: () =>
    againstNode(
      "time added by giga codex --version",
      1.4,
      ["codex", "--version"],
      [join(AGENTS_BIN, "codex"), "--version"],
    ),
};
