import { execFile } from "node:child_process";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { AGENTS_BIN, MADE_UP_KEY, writeFile } from "./agents.ts";
import type { World } from "./world.ts";

/** Has an agent's own command hold a conversation, with no GigaLoom in between. */
export async function talkDirectly({ env, repo }: World, agent: string, prompt: string, cwd = repo.path) {
  const args = {
    codex: ["exec", prompt],
    claude: ["-p", prompt],
    gemini: ["-m", "scripted", "-p", prompt],
    opencode: ["run"],
  }[agent];
  const talk = promisify(execFile)(join(AGENTS_BIN, agent), args, {
    cwd,
    env: { ...env, PWD: cwd, GEMINI_CLI_TRUST_WORKSPACE: "true" },
  });
  talk.child.stdin.end(agent === "opencode" ? prompt : "");
  await talk;
}

/** Answers in advance what each agent's terminal UI asks on a first visit. */
export function skipWelcomes({ home, repo }: World, workspace: string) {
  appendFileSync(join(home, ".codex/config.toml"), `\n[projects."${repo.path}"]\ntrust_level = "trusted"\n`);
  const projects = Object.fromEntries([repo.path, workspace].map((path) => [path, { hasTrustDialogAccepted: true }]));
  writeFile(
    join(home, ".claude/.claude.json"),
    JSON.stringify({
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [MADE_UP_KEY.slice(-20)] },
      projects,
    }),
  );
  writeFile(join(home, ".gemini/trustedFolders.json"), JSON.stringify({ [workspace]: "TRUST_FOLDER" }));
}
