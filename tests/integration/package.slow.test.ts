import { execFile, execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished } from "vitest";
import { diskUsage } from "../../src/core/disk-usage.ts";
import { pickEnvironment } from "../../src/core/environment.ts";
import { launchBrowser } from "../support/browser.ts";
import { test } from "../support/fixtures.ts";
import { createRepository } from "../support/repository.ts";

const ROOT = join(import.meta.dirname, "../..");

/** npm keeps this machine's own settings, which say where its registry is. What it installs gets the world's. */
const npm = (cwd, ...args) =>
  promisify(execFile)("npm", [...args, "--prefer-offline", "--no-audit", "--no-fund"], {
    cwd,
    env: pickEnvironment(process.env, (name) => name !== "NODE_ENV"),
  });

/** The working tree as a repository of its own. */
function copyOfProject({ root, env }) {
  const files = execFileSync("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
    cwd: ROOT,
    encoding: "utf8",
  }).split("\0");
  const present = files.filter((file) => file && existsSync(join(ROOT, file)));
  return createRepository(
    join(root, "source"),
    env,
    Object.fromEntries(present.map((file) => [file, readFileSync(join(ROOT, file))])),
  );
}

// npm builds and packs what it takes from a git URL, so this also tries the package that is published.
test("installed from a git URL, it is small, and the demo, the Cockpit and the library work", {
  timeout: 900_000,
}, async ({ world }) => {
  const prefix = join(world.root, "prefix");
  await npm(world.root, "install", "--global", "--prefix", prefix, `git+file://${copyOfProject(world).path}`);
  const run = (program, ...args) =>
    promisify(execFile)(program, args, { cwd: join(prefix, "lib"), env: world.env }).catch((error) => error);
  const giga = (...args) => run(join(prefix, "bin/giga"), ...args);

  expect((await giga("demo", "--yes")).stdout).toContain("Applied 1 file");
  expect((await giga("demo", "--backlog")).stdout).toContain("Staged on giga/next");
  const { url } = JSON.parse((await giga("ui", "--no-open", "--json")).stdout);
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(url);
  await page.getByText("The basket total is wrong").first().waitFor();

  const installed = (file) => readFileSync(join(prefix, "lib/node_modules/gigaloom", file), "utf8");
  const listed = JSON.parse(installed("sbom.cdx.json")).components.map(({ name }) => name);
  // One of each way in: the command, the Cockpit, a style sheet, another library's own bundle, and npm.
  const expected = ["commander", "react", "@fontsource-variable/inter", "node-forge", "@lydell/node-pty"];
  expect(listed).toEqual(expect.arrayContaining(expected));
  expect(listed).not.toContain("vitest");
  expect(installed("THIRD_PARTY_NOTICES.md")).toMatch(/## commander [^#]*Permission is hereby granted/);
  expect(await diskUsage(prefix)).toBeLessThan(60e6);
  expect(
    (
      await run(
        process.execPath,
        "--input-type=module",
        "-e",
        'import { createClient } from "gigaloom"; console.log(typeof createClient)',
      )
    ).stdout,
  ).toBe("function\n");
  expect(existsSync(join(prefix, "lib/node_modules/gigaloom/dist/index.d.mts"))).toBe(true);
  const [{ id }] = (await (await world.giga.api()).call("GET /api/sessions", { query: {} })).items;
  expect([
    (await giga("terminal", "open", id, "--detach")).stdout,
    (await giga("harness", "scaffold", "mine")).stdout,
  ]).toEqual([expect.stringMatching(/^term_/), expect.stringContaining("Wrote")]);
  await giga("settings", "set", "cluster.temporal", "127.0.0.1:9");
  expect((await giga("run", "hi", "--session", id, "--on", "pool")).stderr).toContain(
    "npm install -g @temporalio/client",
  );
});
