import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseShell } from "../../src/core/shell.ts";
import { reachOf, touchesCommand } from "../../src/runtime/approvals/commands.ts";
import { temporaryFolder } from "../support/storage.ts";

fc.configureGlobal({ seed: 20_261_226, numRuns: 100 });

/** A real shell whose only programs, `one` and `two`, write down how they were called. */
function recordingShell(shell: string) {
  const root = temporaryFolder();
  const [bin, calls, cwd] = ["bin", "calls", "cwd"].map((name) => join(root, name));
  mkdirSync(bin);
  for (const name of ["one", "two"]) {
    writeFileSync(join(bin, name), `#!/bin/sh\nprintf '%s\\0' ${name} "$@" > '${calls}'/$$\n`, { mode: 0o755 });
  }
  return (line: string) => {
    for (const folder of [calls, cwd]) {
      rmSync(folder, { recursive: true, force: true });
      mkdirSync(folder);
    }
    // Descriptor 3 stays open in background jobs, so this returns only once they have ended too.
    spawnSync(shell, ["-c", line], { cwd, env: { PATH: bin }, stdio: ["ignore", "pipe", "pipe", "pipe"] });
    const ran = readdirSync(calls).map((name) => readFileSync(join(calls, name), "utf8").split("\0").slice(0, -1));
    return { ran, files: readdirSync(cwd) };
  };
}

const joined = (...parts) => fc.tuple(...parts).map((pieces) => pieces.join(""));
const pieces = (choices: string[], maxLength: number) =>
  fc.array(fc.constantFrom(...choices), { maxLength }).map((chosen) => chosen.join(""));

const WORD_PIECES = ["a", " ", " ", "'b c'", '"d;e"', "\\ ", "\\;", "''", '"\\""', "'\\'", "\\\n", "é", "=", "x#", "*"];
const TRICKS = ["'", '"', "\\", "`", "$(", ")", "$x", " #", "\n", " >f", " 2>&1", " &>/dev/null ", " two ", "$'", "\r"];
const program = fc.constantFrom("one ", "two ", "'one' ", 't"w"o ', "o\\ne ", "tw\\\no ");
const separator = fc.constantFrom(";", " && ", " || ", "|", "\n", " & ");

test.each(["/bin/sh", "/bin/bash"])("%s does nothing with a plain line but run the commands found in it", (shell) => {
  const run = recordingShell(shell);
  const command = joined(program, pieces(WORD_PIECES, 5), pieces(TRICKS, 2), pieces(WORD_PIECES, 2));
  let compared = 0;

  fc.assert(
    fc.property(joined(command, separator, command), (line) => {
      const { commands, plain } = parseShell(line);
      fc.pre(plain);
      const { ran, files } = run(line);

      for (const words of ran) expect(commands).toContainEqual(words);
      expect(files).toEqual([]);
      compared += ran.length;
    }),
  );
  expect(compared).toBeGreaterThan(50);
});

const quoted = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;
const DISGUISES = [
  (line) => `one; ${line}`,
  (line) => `one "$( ${line}\n)"`,
  (line) => `one \`${line.replace(/[\\`$]/g, "\\$&")}\``,
  (line) => `one \${x:-$( ${line}\n)}`,
  (line) => `( ${line}\n)`,
  (line) => `{ ${line}\n}`,
  (line) => `if one; then ${line}\nfi`,
  (line) => `for x in 1; do ${line}\ndone`,
  (line) => `case a in a) ${line}\n;; esac`,
  (line) => `f${line.length}() { ${line}\n}; f${line.length}`,
  (line) => `eval ${quoted(line)}`,
  (line) => `/bin/sh -e -c ${quoted(line)}`,
  (line) => `/bin/sh <<'END${line.length}'\n${line}\nEND${line.length}`,
  (line) => `one # it's\n${line}`,
  (line) => `one &>/dev/null ${line}`,
  (line) => `${line}\none 'never closed`,
];

test.each(["/bin/sh", "/bin/bash"])("a deny rule stops every line with which %s runs the command", (shell) => {
  const run = recordingShell(shell);
  const denied = fc.constantFrom("two a", "X=1 two a b", "command 'two' \\a", "2>/dev/null t\\\nwo a", "! two a");
  let caught = 0;

  fc.assert(
    fc.property(denied, fc.array(fc.constantFrom(...DISGUISES), { maxLength: 6 }), (command, disguises) => {
      const line = disguises.reduce((inner, disguise) => disguise(inner), command);
      if (!run(line).ran.some(([name]) => name === "two")) return;

      expect(touchesCommand("two a", line), line).toBe(true);
      caught += 1;
    }),
  );
  expect(caught).toBeGreaterThan(30);
});

test.each(["echo 'git push'", "cat <<'END'\ngit push\nEND", "ls # git push", "git pushed"])(
  "denying `git push` leaves %j alone, which only mentions it",
  (line) => expect(touchesCommand("git push", line)).toBe(false),
);

test("redirected files and the lists of loops count as files that a line names", () => {
  expect(reachOf("cat <a >b; for f in c; do sh -c 'cat d'; done").operands).toEqual(
    expect.arrayContaining(["a", "b", "c", "d"]),
  );
});

test("nesting too deep to read is never plain, and still meets a deny rule", () => {
  const line = `${"echo $(".repeat(5000)}git push${")".repeat(5000)}`;

  expect(parseShell(line).plain).toBe(false);
  expect(touchesCommand("git push", line)).toBe(true);
});
