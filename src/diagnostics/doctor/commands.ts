import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { ProjectConfig } from "../../contracts/settings.ts";
import { say } from "../../core/messages/say.ts";
import { findExecutable } from "../../core/paths.ts";
import { parseShell } from "../../core/shell.ts";
import { type Cause, causeOfFailure, explainMissing } from "../../execution/api.ts";
import { type Diagnosis, fine } from "./findings.ts";

const ASSIGNMENT = /^[A-Za-z_]\w*=/;
/** After one of these, or where a command is only tried, a look at the PATH cannot tell what will be found. */
const UNFORESEEABLE = /^(\.|source|eval|export|cd|command|type|which|hash|alias)$/;

interface Place {
  root: string;
  searchPath: string;
  /** Whether something has run before, which may have made files. */
  isPrepared: boolean;
}

/** Asks the shell that runs the commands. It is given no environment, and so finds nothing to run but itself. */
function askShell(args: string[]): Promise<{ agrees: boolean; complaint: string }> {
  return new Promise((done) => {
    execFile("/bin/sh", args, { env: { PATH: "/dev/null" } }, (error, _, complaint) =>
      done({ agrees: !error, complaint }),
    );
  });
}

async function isMissing(program: string, { root, searchPath, isPrepared }: Place): Promise<boolean> {
  if (/[$`~*?]/.test(program)) return false;
  if (program.includes("/")) return !isPrepared && !existsSync(resolve(root, program));
  if (findExecutable(program, searchPath)) return false;
  const { agrees: isBuiltIn } = await askShell(["-c", 'command -v -- "$0"', program]);
  return !isBuiltIn;
}

/** Looks for what would keep a command from starting. Nothing of it is run, so the project need not be trusted. */
async function whyUnrunnable(line: string, place: Place): Promise<Cause | undefined> {
  const { agrees, complaint } = await askShell(["-n", "-c", line]);
  if (!agrees) {
    return causeOfFailure(complaint, 2) ?? say("doctor.shellComplains", { complaint: complaint.trim() });
  }
  // A function, or a second choice after `||`, makes a missing program no fault.
  if (/\(\s*\)|\|\|/.test(line)) return undefined;
  for (const [index, words] of parseShell(line).commands.entries()) {
    const program = words.find((word) => word.startsWith("PATH=") || !ASSIGNMENT.test(word));
    if (program === undefined) continue;
    if (program.startsWith("PATH=")) return undefined;
    if (await isMissing(program, { ...place, isPrepared: place.isPrepared || index > 0 })) {
      return explainMissing(program);
    }
    if (UNFORESEEABLE.test(program)) return undefined;
  }
  return undefined;
}

/** One finding for the set-up command, and one for each check. */
export function examineCommands(
  { setup, checks }: Pick<ProjectConfig, "setup" | "checks">,
  root: string,
  searchPath: string,
): Promise<Diagnosis[]> {
  async function examineCommand(subject: string, line: string, isPrepared: boolean): Promise<Diagnosis> {
    const failure = await whyUnrunnable(line, { root, searchPath, isPrepared });
    if (!failure) return { subject, ...fine(line) };
    return { subject, level: "warning", ...say("doctor.cannotRun", { line, cause: failure }) };
  }
  const findings = checks.map((check) => examineCommand("check", check, Boolean(setup)));
  if (setup) findings.unshift(examineCommand("set-up", setup, false));
  return Promise.all(findings);
}
