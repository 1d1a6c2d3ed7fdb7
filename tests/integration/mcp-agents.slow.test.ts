import { expect } from "vitest";
import { REAL_AGENTS } from "../support/agents.ts";
import { test } from "../support/fixtures.ts";
import { EVERYTHING, serveOverHttp } from "../support/mcp.ts";

test.for(REAL_AGENTS)(
  "%s calls servers over stdio and HTTP under one tool profile, and follows a skill",
  async (agent, { giga, world }) => {
    await giga.json(["mcp", "add", "local", "--", ...EVERYTHING]);
    await giga.json(["mcp", "add", "remote", "--url", await serveOverHttp()]);
    for (const rule of ["local * deny", "local echo allow", "remote * deny", "remote get-sum ask"])
      await giga.json(["mcp", "tool", ...rule.split(" ")]);
    const prompt = '@tool echo {"message":"one"}\n@tool sum {"a":20,"b":22}\n@say done';
    const sent = () => JSON.stringify(world.model.requests.filter(({ body }) => body.tools).at(-1).body);

    const run = await giga.json([
      "run",
      prompt,
      "--agent",
      agent,
      "--mcp",
      "local",
      "--mcp",
      "remote",
      "--skill",
      "safe-refactor",
      "--detach",
    ]);
    const request = await giga.request(run);
    await giga.json(["approve", request.id]);

    expect(request.action.target).toBe("remote/get-sum");
    expect(await giga.json(["wait", run.id])).toMatchObject({ status: "succeeded", changedFiles: [] });
    for (const text of ["Echo: one", "is 42", "Make one kind of change at a time"]) expect(sent()).toContain(text);
    expect(sent()).not.toMatch(/get.tiny.image/);

    await giga.json(["run", '@tool sum {"a":30,"b":33}\n@say done', "--continue", "--no-input"]);

    expect(sent()).toContain("This call was not allowed");
    expect(sent()).not.toContain("is 63");
  },
);
