import { join } from "node:path";
import { AGENTS_BIN } from "../../tests/support/agents.ts";
import { GIGA, withWorld } from "../../tests/support/world.ts";
import { interleaved, type Measurement, type Rows, timeCommand } from "../measure.ts";

const PROMPT = "say ok";

function firstTurn(): Promise<Measurement[]> {
  return withWorld(async ({ repo, env }) => {
    const time = (command: string[]) => () => timeCommand(command, { cwd: repo.path, env });
    const { ours, bare } = await interleaved(15, {
      ours: time([process.execPath, GIGA, "run", PROMPT, "--agent", "codex", "--json"]),
      bare: time([join(AGENTS_BIN, "codex"), "exec", "--json", "--sandbox", "workspace-write", PROMPT]),
    });
    const baseline = { label: "codex exec", value: bare };
    return [
      { label: "first turn with Codex, worktree included", value: ours, unit: "ms", baseline, target: { atMost: 1.6 } },
    ];
  });
}

function followUp(agent: string, start: string[], resume: string[]): Promise<Measurement> {
  return withWorld(async ({ giga, repo, env }) => {
    // What spares the bare Gemini a second process and a question about trust.
    const place = {
      cwd: repo.path,
      env: { ...env, GEMINI_CLI_NO_RELAUNCH: "true", GEMINI_CLI_TRUST_WORKSPACE: "true" },
    };
    const program = join(AGENTS_BIN, agent);
    await timeCommand([program, ...start], place);
    await giga.run(agent, PROMPT);
    const { ours, bare } = await interleaved(5, {
      ours: () => timeCommand([process.execPath, GIGA, "run", PROMPT, "--continue", "--json"], { cwd: repo.path, env }),
      bare: () => timeCommand([program, ...resume], place),
    });
    const baseline = { label: `${agent} resuming`, value: bare };
    return { label: `follow-up turn with ${agent}`, value: ours, unit: "ms", baseline, target: { atMost: 0.3 } };
  });
}

export const rows: Rows = {
  "first-turn": firstTurn,
  "follow-up": async () => [
    await followUp("gemini", ["--prompt", PROMPT], ["--resume", "latest", "--prompt", PROMPT]),
    await followUp("opencode", ["run", PROMPT], ["run", "--continue", PROMPT]),
  ],
};
