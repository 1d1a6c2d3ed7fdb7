import type { Caller } from "../../contracts/pull-requests.ts";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { fetchWith, reasonOf } from "../../core/network.ts";
import { findExecutable } from "../../core/paths.ts";
import type { ProgramOptions, ProgramResult } from "../../execution/api.ts";
import { type Answer, signedOut, type Transport, unreachable } from "./client.ts";

const TIMEOUT_MS = 60_000;
const MAX_ANSWER_LENGTH = 128 * 1024 * 1024;
const GH_WANTS_LOGIN = 4;

export const QUIET = {
  NO_COLOR: "1",
  CLICOLOR_FORCE: "0",
  GH_FORCE_TTY: "",
  GH_PROMPT_DISABLED: "1",
  GH_NO_UPDATE_NOTIFIER: "1",
  GLAB_CHECK_UPDATE: "false",
  GLAB_SEND_TELEMETRY: "false",
};

export interface Place extends Caller {
  cwd: string;
  runProgram(command: readonly string[], options: ProgramOptions): Promise<ProgramResult>;
}

const inTime = (signal: AbortSignal): AbortSignal => AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]);

/** Both programs print the status line and the headers, an empty line, and the body. */
function answerIn(output: string): Answer | undefined {
  const [whole, status, lines = ""] = /^HTTP\/\S+ (\d+).*\r?\n((?:[^\r\n]+\r?\n)*)\r?\n/.exec(output) ?? [];
  if (!whole) return undefined;
  const headers = new Headers();
  for (const [, name = "", value = ""] of lines.matchAll(/^([\w-]+): ([ -~]*)/gm)) headers.append(name, value);
  return { status: Number(status), headers, text: output.slice(whole.length) };
}

/** Through the user's own `gh` or `glab`, which keeps their sign-in. */
export function throughProgram(program: "gh" | "glab", host: string, place: Place): Transport {
  const { cwd, env, signal, runProgram } = place;
  const signIn = say("forges.signInWith", { program, host });
  return {
    host,
    signIn,
    async send(method, path, body) {
      if (!findExecutable(program, env.PATH)) {
        throw new GigaError("not_found", say("forges.programMissing", { program }));
      }
      const withBody = body ? ["--input=-", "--header=Content-Type: application/json"] : [];
      const command = [program, "api", `--hostname=${host}`, "--include", `--method=${method}`, ...withBody, path];
      const { exitCode, stdout, tail } = await runProgram(command, {
        cwd,
        env: { ...env, ...QUIET },
        signal: inTime(signal),
        input: body ? JSON.stringify(body) : "",
        maxStdoutLength: MAX_ANSWER_LENGTH,
      }).catch((error) => {
        signal.throwIfAborted();
        throw unreachable(host, reasonOf(error));
      });
      const answer = answerIn(stdout);
      if (answer) return answer;
      const wantsLogin = (program === "gh" && exitCode === GH_WANTS_LOGIN) || /auth login/.test(tail);
      throw wantsLogin ? signedOut({ host, signIn }) : unreachable(host, tail);
    },
  };
}

export function withToken(api: string, variable: string, { env, signal }: Caller): Transport {
  const { host } = new URL(api);
  const signIn = say("forges.exportToken", { variable });
  return {
    host,
    signIn,
    async send(method, path, body) {
      const token = env[variable]?.trim() ?? "";
      if (!/^[!-~]+$/.test(token)) throw signedOut({ host, signIn });
      try {
        const response = await fetchWith(env, TIMEOUT_MS)(`${api}/${path}`, {
          method,
          headers: { authorization: `token ${token}`, "content-type": "application/json" },
          body: body ? JSON.stringify(body) : null,
          // A redirect could carry the token to another host.
          redirect: "manual",
          signal: inTime(signal),
        });
        return { status: response.status, headers: response.headers, text: await response.text() };
      } catch (error) {
        signal.throwIfAborted();
        throw unreachable(host, reasonOf(error));
      }
    },
  };
}
