import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { writeFile } from "../support/agents.ts";
import { test } from "../support/fixtures.ts";

const skill = (body, more = "") => `---\nname: notes\ndescription: Writes notes.\n${more}---\n${body}\n`;

test("a skill from git is the one at its commit, reaches the agent, and its idle fields are reported", async ({
  giga,
  repo,
}) => {
  repo.commit({ "kit/notes/SKILL.md": `\ufeff${skill("Be brief.", "model: x\n").replaceAll("\n", "\r\n")}` });
  const commit = repo.git("rev-parse", "HEAD");
  repo.commit({ "kit/notes/SKILL.md": skill("Be long.") });

  const added = await giga.json(["skill", "add", `file://${repo.path}`, "--commit", commit, "--path", "kit/notes"]);
  const run = await giga.json(["run", "hello", "--agent", "echo", "--skill", "notes"]);

  expect(added).toMatchObject({ name: "notes", ignored: ["model"] });
  expect(run).toMatchObject({ text: expect.stringContaining("<skill>\nBe brief.\n</skill>"), changedFiles: [] });
  await giga.json(["skill", "remove", "notes"]);
  expect((await giga.failing.json(["run", "again", "--continue"])).error.message).toBe(
    "There is no skill named notes.",
  );
  expect((await giga.json(["run", "again", "--continue", "--no-skill"])).text).toBe("again");
});

test("skills are found where agents keep them, and a broken one is listed with its fault", async ({ giga, world }) => {
  writeFile(join(world.home, ".claude/skills/notes/SKILL.md"), skill("Mine."));
  writeFile(join(world.home, ".gemini/skills/broken/SKILL.md"), "---\nname: Broken One\ndescription: x\n---\n");
  await giga.json(["skill", "new", "fresh"]);

  expect((await giga.json(["skill", "list"])).items.slice(0, 4)).toMatchObject([
    { name: "fresh", origin: "project", description: expect.stringContaining("What") },
    { name: "notes", origin: "user" },
    { name: "broken", problem: expect.stringContaining("SKILL.md:2: name: must be lowercase") },
    { origin: "built-in" },
  ]);
});

test("a skill with a link is refused, and nothing of it is kept", async ({ giga, world }) => {
  const folder = join(world.home, "notes");
  writeFile(join(folder, "SKILL.md"), skill("Read key."));
  symlinkSync(join(world.home, ".gitconfig"), join(folder, "key"));

  expect((await giga.failing.json(["skill", "add", folder])).error.message).toContain("key in the skill is a link");
  expect(existsSync(join(world.data, "skills", "notes"))).toBe(false);
});
