import { expect, test } from "vitest";
import * as z from "zod";
import { ProjectConfig, UserConfig } from "../../src/contracts/settings.ts";

// `npm test -- schemas --update` rewrites the published files.
test.for(Object.entries({ "project-config": ProjectConfig, "user-config": UserConfig }))(
  "the published schema of %s is the one that the code reads by",
  async ([name, schema]) => {
    const published = `${JSON.stringify(z.toJSONSchema(schema, { io: "input" }), null, 2)}\n`;
    await expect(published).toMatchFileSnapshot(`../../schemas/${name}.json`);
  },
);
