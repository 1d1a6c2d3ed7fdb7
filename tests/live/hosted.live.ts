import { spawnSync } from "node:child_process";
import { expect, onTestFinished, test } from "vitest";
import { REAL_AGENTS } from "../support/agents.ts";
import { createRepository } from "../support/repository.ts";
import { temporaryFolder } from "../support/storage.ts";
import { GIGA } from "../support/world.ts";

// Opt-in, and it spends money: `LIVE_MODELS=openai/MODEL,anthropic/MODEL LIVE_AGENTS=codex npm run test:live`.
// It uses this shell's keys and logins, with a throwaway data folder and repository.
const listed = (name: string) => process.env[name]?.split(",").filter(Boolean) ?? [];
const TASK = "Create a file named hello.txt that holds the word hello. Do nothing else.";

function giga(data: string, cwd: string, ...args: string[]) {
  return JSON.parse(
    spawnSync(process.execPath, [GIGA, "--json", ...args], {
      cwd,
      env: { ...process.env, GIGALOOM_DATA_DIR: data },
      encoding: "utf8",
    }).stdout,
  );
}

function doesTheTask(prepare: string[], ...flags: string[]) {
  const data = temporaryFolder();
  const { path } = createRepository(temporaryFolder(), process.env, { "README.md": "" });
  onTestFinished(() => void giga(data, path, "service", "stop"));
  giga(data, path, ...prepare);
  expect(giga(data, path, "run", TASK, "--no-input", "--check", "grep -qi hello hello.txt", ...flags).error).toBeNull();
}

test.for(listed("LIVE_AGENTS"))("%s works with its own login", (agent) => doesTheTask(["ps"], "--agent", agent));

test.for(listed("LIVE_MODELS").flatMap((model) => REAL_AGENTS.map((agent) => [agent, model])))(
  "%s works on %s",
  ([agent, name]) => {
    const [preset, ...model] = name.split("/");
    doesTheTask(["provider", "add", preset], "--agent", agent, "--provider", preset, "--model", model.join("/"));
  },
);
