import { readFileSync } from "node:fs";
import { request } from "node:http";
import { expect } from "vitest";
import { test } from "../support/fixtures.ts";
import { pidsWith } from "../support/processes.ts";

const SERVER = `require("node:http").createServer((request, response) => {
  if (request.url === "/crash") throw new Error("the plums are off, " + process.env.APP_TOKEN);
  response.setHeader("x-frame-options", "DENY").setHeader("set-cookie", ["gigaloom_x=1", "own=2"]);
  const page = require("node:fs").readFileSync("page.txt", "utf8").trim();
  response.end(JSON.stringify({ page, cookie: request.headers.cookie, sandboxed: !!process.env.GIGALOOM_SANDBOX }));
}).listen(process.env.PORT, "127.0.0.1", () => console.log("serving"));`;

/** Gives the text by which `pidsWith` finds the app. */
function addApp({ repo, root }): string {
  const marker = `${root}/app`;
  repo.commit({ "app.cjs": SERVER, "page.txt": "old", ".giga/config.toml": `preview = "node app.cjs ${marker}"\n` });
  return marker;
}

const shown = async (url: string) => (await fetch(url)).json();

test("a preview needs trust, keeps our cookie from the app, shows why it crashed, and ends with its session", async ({
  giga,
  world,
}) => {
  const marker = addApp(world);
  await giga.run("test", "@sneak echo new > page.txt", "--untrusted");
  const refused = await giga.failing.json(["preview", "--detach"]);
  expect(refused.error).toMatchObject({ code: "project_not_trusted", message: expect.stringContaining("app.cjs") });
  await giga.json(["project", "trust", "--yes"]);

  const { output, done } = giga.start(["preview"], { env: { APP_TOKEN: "made-up-5ecret" } });
  await expect.poll(() => output.stdout).toMatch(/^http:.*\n$/);
  const url = output.stdout.trim();
  const answer = await fetch(url, { headers: { cookie: "gigaloom_ab=ours; theme=dark" } });
  expect(await answer.json()).toEqual({ page: "new", cookie: "theme=dark", sandboxed: false });
  expect([answer.headers.getSetCookie(), answer.headers.get("x-frame-options")]).toEqual([["own=2"], null]);
  const rebound = new Promise((resolve) => request(url, { headers: { host: "example.test" } }, resolve).end());
  expect((await rebound).statusCode).toBe(502);

  await fetch(`${url}crash`);
  expect(await done).toMatchObject({ code: 1, stderr: expect.stringContaining("the plums are off, [redacted]") });

  const again = giga.start(["preview"]);
  await expect.poll(() => again.output.stdout).not.toBe("");
  again.child.kill("SIGINT");
  expect([(await again.done).code, pidsWith(marker)]).toEqual([0, []]);

  await giga.json(["preview", "--detach"]);
  expect(pidsWith(marker)).not.toEqual([]);
  await giga.json(["discard", "--yes"]);
  expect(pidsWith(marker)).toEqual([]);
});

test("a preview follows its session into the sandbox, goes on beside turns, and ends with the service", async ({
  giga,
  world,
}) => {
  const marker = addApp(world);
  await giga.json(["project", "trust", "--yes"]);
  await giga.run("echo", "hello");
  const { url } = await giga.json(["preview", "--detach"]);

  await giga.run("test", "@sneak echo two > page.txt", "--continue", "--permissions", "sandbox");
  await expect.poll(() => shown(url)).toEqual({ page: "two", sandboxed: true });

  // A new rule about files needs a new sandbox, which the preview must not hold up.
  await giga.json(["rule", "add", "deny", "edit", "notes.md"]);
  const run = await giga.run("test", "@sneak echo gone > notes.md; echo three > page.txt", "--continue");
  await expect
    .poll(() => Promise.all([1, 2, 3].map(() => shown(url))))
    .toEqual(Array(3).fill({ page: "three", sandboxed: true }));
  expect(readFileSync(`${run.workspace}/notes.md`, "utf8")).not.toBe("gone\n");

  await giga.kill();
  expect((await giga.json(["preview", "--stop"])).status).toBe("stopped");
  expect(pidsWith(marker)).toEqual([]);
  await giga.json(["preview", "--detach"]);
  await giga.json(["service", "stop"]);
  expect(pidsWith(marker)).toEqual([]);
});

test("init proposes a preview command that passes the port on", async ({ giga, repo }) => {
  repo.commit({ "package.json": '{ "scripts": { "dev": "vite" } }' });

  expect((await giga.json(["init", "--yes"], { env: { PATH: "/usr/bin:/bin" } })).content).toContain(
    'preview = "npm run dev -- --port $PORT --strictPort"',
  );
});
