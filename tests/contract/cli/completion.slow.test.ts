import { execFile } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { spawn as spawnPty } from "@lydell/node-pty";
import { expect, onTestFinished } from "vitest";
import { test } from "../../support/fixtures.ts";
import { GIGA } from "../../support/world.ts";

const { zsh, fish, pwsh } = JSON.parse(process.env.SHELLS);

test("real shells complete commands, flags, agents and ids", async ({ giga, world }) => {
  const { sessionId } = await giga.run("echo", "hello");
  mkdirSync(join(world.home, "bin"));
  symlinkSync(GIGA, join(world.home, "bin/giga"));
  const options = {
    cwd: world.repo.path,
    env: {
      ...world.env,
      PATH: `${world.home}/bin:${world.env.PATH}`,
      PS1: "ready>",
      POWERSHELL_TELEMETRY_OPTOUT: "1",
      POWERSHELL_UPDATECHECK: "Off",
      DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: "1",
      DOTNET_ROOT: join(dirname(pwsh), "../lib/dotnet"),
    },
  };
  const cases = {
    "giga integr": "integration",
    "giga run --fix": "--fix-attempts",
    "giga run --agent gem": "gemini",
    "giga run --mode pl": "plan",
    "giga diff ses": sessionId,
    "giga mcp prob": "probe",
  };
  const print = async (program, ...args) => (await promisify(execFile)(program, args, options)).stdout;

  for (const [line, word] of Object.entries(cases)) {
    expect(
      await print(fish, "--no-config", "-c", `giga completion fish | source; complete -C '${line}'`),
      line,
    ).toContain(word);
    expect(
      await print(
        pwsh,
        "-NoProfile",
        "-Command",
        `giga completion powershell | Out-String | Invoke-Expression; (TabExpansion2 '${line}' ${line.length}).CompletionMatches.CompletionText`,
      ),
      line,
    ).toContain(word);
  }
  for (const [name, program, args, setUp] of [
    ["bash", "bash", ["--norc"], ""],
    ["zsh", zsh, ["-f"], "autoload compinit; compinit -u; "],
  ]) {
    const pty = spawnPty(program, args, { ...options, cols: 200 });
    onTestFinished(() => pty.kill("SIGKILL"));
    let screen = "";
    pty.onData((text) => {
      screen += text;
    });
    pty.write(`${setUp}eval "$(giga completion ${name})"; echo loaded$?\r`);
    await expect.poll(() => screen).toMatch(/loaded0.*ready>/s);
    for (const [line, word] of Object.entries(cases)) {
      screen = "";
      pty.write(`\x15${line}\t`);
      await expect.poll(() => screen, { message: `${name}: ${line}` }).toContain(word.slice(-2));
    }
  }
});
