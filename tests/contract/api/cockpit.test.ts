import { readFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../../support/fixtures.ts";

async function signIn(giga) {
  const { url } = await giga.json(["ui", "--no-open"]);
  const response = await fetch(url, { redirect: "manual" });
  const setCookie = response.headers.get("set-cookie") ?? "";
  const csrf = response.headers.get("location")?.split("#csrf=")[1] ?? "";
  const ask = (path, headers = {}, method = "GET") =>
    new Promise((resolve) => {
      const own = { cookie: setCookie.split(";")[0], "x-gigaloom-csrf": csrf };
      const sent = Object.entries({ ...own, ...headers }).filter(([, value]) => value !== null);
      request(new URL(path, url), { method, headers: Object.fromEntries(sent) }, (answer) => {
        resolve(answer.statusCode);
        answer.destroy();
      }).end();
    });
  return { url, setCookie, csrf, ask };
}

test("a link signs one browser in, once, and a second browser does not evict it", async ({ giga }) => {
  const first = await signIn(giga);
  const second = await signIn(giga);

  expect(first.setCookie).toMatch(/HttpOnly; SameSite=Strict/);
  expect((await fetch(first.url, { redirect: "manual" })).headers.get("set-cookie")).toBeNull();
  expect([await first.ask("/api/sessions"), await second.ask("/api/sessions")]).toEqual([200, 200]);
  await giga.json(["ui", "--sign-out"]);
  expect(await first.ask("/api/sessions")).toBe(401);
});

test("the cookie alone reads and changes nothing, and is no use to another site or port", async ({ giga }) => {
  const { ask, csrf, url } = await signIn(giga);

  const alone = { "x-gigaloom-csrf": null };
  expect([await ask("/api/attention/seen", alone, "POST"), await ask("/api/sessions", alone)]).toEqual([403, 401]);
  expect([await ask("/api/attention/seen", {}, "POST"), await ask(`/api/stream?csrf=${csrf}`, alone)]).toEqual([
    200, 200,
  ]);
  for (const path of ["/api/sessions", "/api/stream"]) {
    const foreign = [{ origin: "http://127.0.0.1:1" }, { host: "example.test" }, { "sec-fetch-site": "same-site" }];
    expect(await Promise.all([...foreign, { cookie: "" }, {}].map((headers) => ask(path, headers)))).toEqual([
      403, 403, 403, 401, 200,
    ]);
  }
  expect((await fetch(new URL("/", url))).headers.get("content-security-policy")).toMatch(
    /^default-src 'none'; script-src 'self';/,
  );
});

test("the file routes stay inside the workspace", async ({ giga, world }) => {
  const run = await giga.run("test", `@sneak ln -s ${world.home} out; ln -s notes.md in`);

  expect((await giga.json(["files", run.id, "in"])).text).toContain("one");
  for (const path of ["out/.gitconfig", "../../../token", join(world.data, "token"), ".git"])
    expect((await giga.failing.json(["files", run.id, path])).error.code).toBe("forbidden");
  expect((await giga.json(["files", run.id, "--find", "NTS"])).items).toEqual(["notes.md"]);
});

test("usage, attention and the timeline follow the runs", async ({ giga }) => {
  await giga.run("test", "@shell true", "--permissions", "full", "--check", "true");
  const { spans } = await giga.json(["show", "--timeline"]);
  await giga.failing.run("test", "@crash");

  expect(spans.map(({ name }) => name)).toEqual([
    "queue",
    "workspace",
    "agent-start",
    "turn",
    "true",
    "checks",
    "true",
    "checkpoint",
  ]);
  expect((await giga.json(["usage"])).total).toMatchObject({ runs: 2, failed: 1, inputTokens: 100, costUsd: 0.25 });
  expect((await giga.json(["inbox", "--all"])).items.map(({ kind }) => kind)).toEqual(["failed", "finished"]);
  await giga.json(["inbox", "--clear"]);
  expect((await giga.json(["inbox", "--all"])).items).toEqual([]);
});

test("changing a setting and changing it back leaves the user's file as it was", async ({ giga, world }) => {
  world.configure('# mine\nagent = "echo" # for now');
  const before = readFileSync(join(world.data, "config.toml"), "utf8");

  expect((await giga.json(["settings", "set", "service.parallel_runs", "3"])).value).toBe(3);
  expect((await giga.failing.json(["settings", "set", "permissions", "most"])).exit).toBe(2);
  await giga.json(["settings", "unset", "service.parallel_runs"]);

  expect(readFileSync(join(world.data, "config.toml"), "utf8")).toBe(before);
});
