import { test } from "../../support/fixtures.ts";
import { checkStory } from "./story.ts";
import { checkTable } from "./table.ts";

test("every cell of the table holds for an added ACP agent, its set-up and its checks", async ({ world }) => {
  await checkTable(world, "test");
});

test("an ordinary user's added agent installs after one approval, tests, commits, follows up and is stopped", async ({
  world,
}) => {
  world.dropPrivileges();
  await checkStory(world, "test");
});
