import { type Advice, type Param, type Said, say } from "../../core/messages/say.ts";

/** Why a command could not do its work, as opposed to doing it and failing. */
export type Cause = Advice;

export const inFull = (cause: Cause): Said => say("general.inFull", { cause });

const COMMAND_NOT_FOUND = 127;

// As dash, BusyBox and bash begin a complaint: `/bin/sh: 1: `, `/bin/sh: ` and `/bin/sh: line 1: `.
const COMPLAINT = /^(?<shell>\/bin\/sh|sh): (?:(?:line )?\d+: )?(?<text>.*)$/gm;
const NOT_FOUND = /^(?<program>\S+): (?:command )?not found$/;
const BASH_SYNTAX = /^(Bad substitution|set: Illegal option -o pipefail|Syntax error: (?:"\("|redirection) unexpected)/;
const BASH_BUILTINS = new Set(["[[", "declare", "pushd", "popd", "shopt", "function"]);

const needsBash = (what: Param): Cause => say("commands.needsBash", { what });

export function explainMissing(program: string): Cause {
  if (program === "source") {
    return say("commands.noSource");
  }
  if (BASH_BUILTINS.has(program)) return needsBash(`\`${program}\``);
  if (program.includes("/")) {
    return say("commands.scriptMissing", { program });
  }
  return say("commands.programMissing", { program });
}

/**
 * Reads the shell's own complaints in a command's output. Our shell is always named `/bin/sh`. A complaint of another,
 * such as a package script's, counts only when it ended the command, since scripts also probe for optional programs.
 */
export function causeOfFailure(output: string, exitCode: number): Cause | undefined {
  for (const { groups: { shell, text = "" } = {} } of output.matchAll(COMPLAINT)) {
    if (shell !== "/bin/sh" && exitCode !== COMMAND_NOT_FOUND) continue;
    const program = NOT_FOUND.exec(text)?.groups?.program;
    if (program && (exitCode !== 0 || program === "source" || BASH_BUILTINS.has(program))) {
      return explainMissing(program);
    }
    if (BASH_SYNTAX.test(text)) return needsBash(say("commands.bashSyntax"));
  }
  return undefined;
}
