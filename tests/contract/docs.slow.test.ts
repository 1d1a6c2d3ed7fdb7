import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { expect } from "vitest";
import { ProjectConfig, UserConfig } from "../../src/contracts/settings.ts";
import { parseToml } from "../../src/core/config.ts";
import { MADE_UP_KEY, TEST_AGENT } from "../support/agents.ts";
import { test } from "../support/fixtures.ts";
import { serveOverHttp } from "../support/mcp.ts";
import { addRemote } from "../support/remotes.ts";
import { GIGA } from "../support/world.ts";

const ROOT = join(import.meta.dirname, "../..");
const PAGES = [
  "README.md",
  "CONTRIBUTING.md",
  "SECURITY.md",
  ...readdirSync(join(ROOT, "docs"), { recursive: true }).flatMap((name) =>
    name.endsWith(".md") ? `docs/${name}` : [],
  ),
];
const textOf = (page) => readFileSync(join(ROOT, page), "utf8");
const blocksOf = (page, language) =>
  Array.from(textOf(page).matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms")), ([, block]) => block);

// These need a person, a sign-in, a forge or a planner. Each has a test of its own, and its words are checked below.
const NOT_RUN =
  /^(npm|ssh) |^giga (chat|pr|task (plan|pr)|account login|--provider|worker --hub)\b|--listen|--on |--account/;

test.for(PAGES.filter((page) => blocksOf(page, "sh").length > 0))(
  "the commands in %s run",
  async (page, { giga, repo, world }) => {
    const program = (name, script) => writeFileSync(join(world.home, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    // A reader would answer yes.
    program(
      "giga",
      `out=$(${GIGA} "$@" 2>&1); code=$?; case "$out" in *"Pass --yes"*) exec ${GIGA} "$@" --yes;; esac; echo "$out"; exit $code`,
    );
    program("my-agent", `exec ${process.execPath} ${TEST_AGENT}`);
    repo.commit({ "package.json": '{"scripts": {"test": "node server.mjs", "lint": "true"}}', "server.mjs": "" });
    addRemote(world);
    await giga.run("test", "@sneak echo new > added.txt", "--check", "true");
    const local = {
      "https://tracker.example/mcp": await serveOverHttp(),
      "http://127.0.0.1:8000": world.model.url,
      "http://127.0.0.1:8091": (await giga.api()).url,
    };
    const lines = blocksOf(page, "sh")
      .join("")
      .replaceAll("\\\n", "")
      .split("\n")
      .filter((line) => !NOT_RUN.test(line));
    const script = Object.entries(local).reduce((text, [from, to]) => text.replaceAll(from, to), lines.join("\n"));
    const env = {
      ...world.env,
      PATH: `${world.home}:${world.env.PATH}`,
      TRACKER_TOKEN: MADE_UP_KEY,
      WORK_KEY: MADE_UP_KEY,
    };

    const { code = 0, stdout } = await promisify(execFile)(
      "bash",
      ["-ec", script.replace(" && giga apply", "; giga apply")],
      { cwd: repo.path, env },
    ).catch((error) => error);

    expect(code, stdout).toBe(0);
  },
);

test("every command and flag that the docs name exists, every link leads somewhere, and every TOML block is valid", async ({
  giga,
}) => {
  const { commands } = await giga.json(["inventory"]);
  const problems = PAGES.flatMap((page) => {
    const mentions = [
      ...textOf(page).matchAll(/(?:^|^\$ |`)(giga (?!help|codex|claude|gemini|opencode|--)[a-z][^`\n#|&]*)/gm),
    ].map(([, line]) => line.split(" -- ")[0].trim());
    const unknown = mentions.filter((line) => {
      const words = /^[a-z -]*?(?= [^a-z]|$)/.exec(line)?.[0] ?? line;
      const fitting = commands.filter(({ name }) => `${words} `.startsWith(`${name} `) || name.startsWith(`${words} `));
      const known = new Set(["--json", ...fitting.flatMap(({ shape }) => shape.join(" ").split(/[ ,]/))]);
      return fitting.length === 0 || (line.match(/--[a-z-]+/g) ?? []).some((flag) => !known.has(flag));
    });
    const links = Array.from(textOf(page).matchAll(/\]\((?!https?:)([^)#]+)/g), ([, link]) => link).filter(
      (link) => !existsSync(join(ROOT, dirname(page), link)),
    );
    const settings = blocksOf(page, "toml").filter(
      (block) => ![ProjectConfig, UserConfig].some((schema) => schema.safeParse(parseToml(page, block)).success),
    );
    return [...unknown, ...links, ...settings].map((problem) => `${page}: ${problem}`);
  });

  expect(problems).toEqual([]);
});

test("each link to a heading finds it, and troubleshooting has every error code", () => {
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  const anchorsIn = (page) => Array.from(textOf(page).matchAll(/^#+ (.*)/gm), ([, heading]) => anchorOf(heading));
  const broken = PAGES.flatMap((page) =>
    Array.from(textOf(page).matchAll(/\]\((?!https?:)([^)#]*)#([^)]+)\)/g))
      .filter(([, file, anchor]) => !anchorsIn(file ? join(dirname(page), file) : page).includes(anchor))
      .map(([link]) => `${page}: ${link}`),
  );
  const codes = Array.from(textOf("src/core/errors.ts").matchAll(/^ {2}(\w+): \[EXIT/gm), ([, code]) => code);

  expect(broken).toEqual([]);
  expect(codes).toContain("internal");
  expect(codes.filter((code) => !textOf("docs/troubleshooting.md").includes(`\`${code}\``))).toEqual([]);
});
