import { execFile } from "node:child_process";
import type { IncomingMessage, ServerResponse } from "node:http";
import { text as readText } from "node:stream/consumers";
import { listen } from "../sites.ts";

export const FORGE_PROGRAMS = JSON.parse(process.env.FORGE_PROGRAMS ?? "{}");
export const TOKEN = "made-up-forge-token";

/** Pages are tiny, so that every list has several. */
export const PAGE = 2;

/** Stands in for the service's own way of running `gh`, `glab` and git. */
export function runProgram([program, ...args], { cwd, env, input }) {
  return new Promise((resolve) => {
    const child = execFile(program, args, { cwd, env, maxBuffer: 1e8 }, (error, stdout, tail) =>
      resolve({ exitCode: error?.code ?? 0, stdout, tail }),
    );
    child.stdin.on("error", () => {}).end(input);
  });
}

/** What the stand-ins for GitHub and GitLab hold, and what a test does there as CI or as a colleague. */
export function createStandIn() {
  const pulls = [];
  const issues = [];
  const requests = [];
  const faults = { answer: undefined, dropsAnswers: false };
  const at = (number) => pulls[number - 1];
  let lastId = 100;
  const nextId = () => ++lastId;

  function open(fields) {
    const pull = { ...fields, number: pulls.length + 1, state: "open", checks: [], comments: [] };
    pulls.push({ ...pull, head: stage.tipOf(pull.branch) });
    return pulls.at(-1);
  }
  const stage = {
    pulls,
    issues,
    requests,
    faults,
    open,
    tipOf: (_branch) => "a".repeat(40),
    pushBranch: async () => "a".repeat(40),
    addIssue: async (title, labels, body = "") => void issues.push({ number: issues.length + 1, title, labels, body }),
    report: async (number, name, status, log = "") => {
      at(number).checks = [
        ...at(number).checks.filter((one) => one.name !== name),
        { id: nextId(), name, status, log },
      ];
    },
    comment: async (number, author, text, place = {}) =>
      void at(number).comments.push({ id: nextId(), author, text, ...place }),
    merge: async (number) => void Object.assign(at(number), { state: "merged" }),
    close: async (number) => void Object.assign(at(number), { state: "closed" }),
    textOf: async (number) => ({ title: at(number).title, body: at(number).body }),
  };

  /** `answer` gives a body, or a status with a body and headers. */
  function serve(answer) {
    return listen(async (request: IncomingMessage, response: ServerResponse) => {
      const url = new URL(request.url, "http://stand-in.invalid");
      const body = JSON.parse((await readText(request)) || "{}");
      requests.push({ method: request.method, path: url.pathname, body });
      const token = request.headers["private-token"] ?? request.headers.authorization?.split(" ")[1];
      const refusal = token === TOKEN ? faults.answer : { status: 401, body: { message: "Bad credentials" } };
      const count = pulls.length;
      const given = refusal ?? answer(request.method, url, body) ?? { status: 404, body: { message: "Not Found" } };
      if (faults.dropsAnswers && pulls.length > count) return response.destroy();
      const isText = typeof given.body === "string";
      response
        .writeHead(given.status ?? 200, {
          "content-type": isText ? "text/plain" : "application/json",
          ...given.headers,
        })
        .end(isText ? given.body : JSON.stringify(given.body));
    });
  }
  return { stage, serve };
}
