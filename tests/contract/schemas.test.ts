import { expect, test } from "vitest";
import * as z from "zod";
import { AGENTS } from "../../src/automation/agents/definition.ts";
import { EVALS } from "../../src/automation/evaluations/definition.ts";
import { SCHEDULES } from "../../src/automation/schedules/definition.ts";
import { TaskFile } from "../../src/automation/tasks/writing/task-file.ts";
import { WORKFLOWS } from "../../src/automation/workflows/definition.ts";
import { ProjectConfig, UserConfig } from "../../src/contracts/settings.ts";

// `npm test -- schemas --update` rewrites the published files.
test.for(
  Object.entries({
    "project-config": ProjectConfig,
    "user-config": UserConfig,
    tasks: TaskFile,
    ...Object.fromEntries(
      [AGENTS, WORKFLOWS, SCHEDULES, EVALS].map(({ kind, schema }) => [kind.slice(0, -1), schema(() => [])]),
    ),
  }),
)("the published schema of %s is the one that the code reads by", async ([name, schema]) => {
  const published = `${JSON.stringify(z.toJSONSchema(schema, { io: "input" }), null, 2)}\n`;
  await expect(published).toMatchFileSnapshot(`../../schemas/${name}.json`);
});
