import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { SessionEvent } from "../../../src/contracts/events.ts";
import { MADE_UP_KEY } from "../../support/agents.ts";
import { test } from "../../support/fixtures.ts";
import { longCommand, pidsWith } from "../../support/processes.ts";

/** How to make one agent use the tools that differ between agents. */
export interface Dialect {
  write?(file: string, content: string): string;
  plan?(step: string): string;
  /** Offers "red" and "blue". */
  question?(text: string): string;
  /** It retries a 429 for minutes, so the test would too. */
  retriesRateLimits?: boolean;
  /** Its own settings in the throwaway home, which must stay as they are. */
  homeConfig?: string;
}

const PIXEL = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==",
  "base64",
);

export const tool = (name: string, input: object) => `@tool ${name} ${JSON.stringify(input)}`;

const textOf = (events: SessionEvent[], type: string) =>
  events.map((event) => (event.type === type && "text" in event.data ? event.data.text : "")).join("");

export function describeMainJob(agent: string, dialect: Dialect) {
  describe(agent, () => {
    test("does the main job: asks, checks, continues after a restart, and applies", async ({ giga, repo, world }) => {
      const homeConfig = () => dialect.homeConfig && readFileSync(join(world.home, dialect.homeConfig), "utf8");
      const before = homeConfig();
      const prompt = "the password is plum\n@shell echo new > added.txt\n@say finished";
      const started = await giga.detach(agent, prompt, "--permissions", "ask", "--check", "test -f added.txt");
      const request = await giga.request(started);
      expect(request).toMatchObject({ kind: "approval", action: { kind: "command", target: "echo new > added.txt" } });
      expect((await giga.json(["show", started.id])).status).toBe("waiting");
      expect(world.worktreeOf(started).has("added.txt")).toBe(false);

      await giga.json(["approve", request.id]);
      expect(await giga.wait(started)).toMatchObject({
        status: "succeeded",
        text: "finished",
        changedFiles: [{ path: "added.txt", status: "added", added: 1, removed: 0 }],
        checks: [{ command: "test -f added.txt", passed: true, exitCode: 0 }],
      });
      expect(repo.git("status", "--porcelain")).toBe("");

      await giga.exec(["service", "stop"]);
      const second = await giga.json(["run", "@recall", "--continue"]);
      expect(second).toMatchObject({ status: "succeeded", sessionId: started.sessionId, workspace: started.workspace });
      expect(second.text).toMatch(/^recall: .*the password is plum/);
      expect((await giga.events(second.id)).find(({ type }) => type === "agent.ready")?.data).toMatchObject({
        resumed: true,
      });

      expect((await giga.exec(["diff"])).stdout).toContain("+new");
      expect((await giga.exec(["apply"])).code).toBe(0);
      expect(repo.read("added.txt")).toBe("new\n");
      expect(homeConfig()).toBe(before);
    });
  });
}

/** What else every harness must do. Cases share a run where they can, since a real agent takes seconds to start. */
export function describeConformance(agent: string, dialect: Dialect) {
  const isBuiltIn = agent !== "test";

  describe(agent, () => {
    test("streams text, reasoning, tool calls and usage, and keeps its key out of them", async ({ giga }) => {
      const prompt = "@shell echo Привет🙂; echo $GEMINI_API_KEY | cat\n@think pondering\n@stream 3 150";
      const run = await giga.run(agent, prompt, "--permissions", "full");
      const events = (await giga.events(run.id)).map((event) => SessionEvent.parse(event));

      expect(run.text.trim()).toBe("chunk 1 chunk 2 chunk 3");
      expect(textOf(events, "message.delta")).toBe(run.text);
      expect(events.filter(({ type }) => type === "message.delta").length).toBeGreaterThan(1);
      expect(textOf(events, "reasoning.delta")).toContain("pondering");
      expect(textOf(events, "tool.output")).toContain("Привет🙂");
      expect(events.find(({ type }) => type === "tool.finished")?.data).toMatchObject({ status: "succeeded" });
      expect(events.find(({ type }) => type === "policy.decided")?.data).toMatchObject({
        decision: { allowed: true, by: "profile" },
      });
      expect(run.usage.inputTokens).toBeGreaterThan(0);
      expect(run.usage.outputTokens).toBeGreaterThan(0);
      expect(run.usage.contextTokens).toBeGreaterThan(0);
      expect(run.usage.contextWindow).toBeGreaterThan(run.usage.contextTokens ?? 0);
      expect(JSON.stringify(events) + (await giga.exec(["logs", "--raw"])).stdout).not.toContain(MADE_UP_KEY);

      const warm = await giga.json(["run", "@say again", "--continue"]);
      expect(warm.text).toBe("again");
      expect((await giga.events(warm.id)).map(({ data }) => data)).not.toContainEqual({ phase: "agent-start" });
      expect(warm.usage.inputTokens).toBeLessThanOrEqual(run.usage.inputTokens * 1.2);
    });

    test("changes no file when denied, in read mode, or in plan mode until the plan is accepted", async ({
      giga,
      world,
    }) => {
      const denied = await giga.run(agent, "@shell echo x > a.txt", "--permissions", "ask", "--no-input");
      expect(denied).toMatchObject({ status: "succeeded", changedFiles: [] });
      expect((await giga.events(denied.id)).find(({ type }) => type === "tool.finished")?.data).toMatchObject({
        status: "denied",
      });

      const attempts = [
        "@shell echo x > a.txt",
        ...(dialect.write ? [dialect.write(join(denied.workspace, "a.txt"), "x")] : []),
      ];
      for (const attempt of attempts) {
        const read = await giga.run(agent, attempt, "--continue", "--mode", "read", "--permissions", "full");
        expect(read).toMatchObject({ status: "succeeded", changedFiles: [] });
      }
      const look = await giga.run(agent, "@shell cat notes.md", "--continue", "--permissions", "workspace");
      expect(textOf(await giga.events(look.id), "tool.output")).toContain("seven");
      expect(world.worktreeOf(denied).has("a.txt")).toBe(false);

      const planned = await giga.run(agent, "@say first this, then that", "--continue", "--mode", "plan");
      const [plan] = (await giga.json(["inbox"])).items;
      expect(plan).toMatchObject({ kind: "plan", runId: planned.id, plan: "first this, then that" });
      const { run: accepted } = await giga.json(["approve", plan.id]);
      expect(await giga.wait(accepted)).toMatchObject({ status: "succeeded", settings: { mode: "edit" } });
    });

    test("takes a steering message in mid-turn, and stops a long command when canceled", async ({ giga }) => {
      const { call } = await giga.api();
      const steered = await giga.detach(agent, "@stream 40 100", "--permissions", "full");
      await giga.nextEvent(steered, ({ type }) => type === "message.delta");
      await call("POST /api/runs/{id}/steer", { id: steered.id, body: { text: "@say turned" } });
      expect(await giga.wait(steered)).toMatchObject({ status: "succeeded", text: "turned" });

      const { command, marker } = longCommand();
      const long = await giga.detach(agent, `the password is plum\n@shell ${command}`, "--continue");
      await expect.poll(() => pidsWith(marker)).not.toEqual([]);
      expect((await giga.json(["cancel"])).status).toBe("canceled");
      expect(pidsWith(marker)).toEqual([]);
      expect((await giga.failing.wait(long)).exit).toBe(40);
      expect((await giga.json(["run", "@recall", "--continue"])).text).toContain("plum");
    });

    test("names a provider's refusal, with its remedy", async ({ giga }) => {
      const refused = await giga.failing.run(agent, "@fail 401");
      expect([refused.exit, refused.status, refused.error?.code]).toEqual([10, "failed", "agent_signed_out"]);
      expect(refused.error?.message).toContain("401");
      if (dialect.retriesRateLimits) return;
      const limited = await giga.failing.run(agent, "@fail 429", "--continue");
      expect([limited.exit, limited.error?.code]).toEqual([30, "rate_limited"]);
      expect(limited.error?.remedy).toContain("giga retry");
    });

    test("starts afresh with the history when the agent has lost the conversation", async ({ giga, world }) => {
      const first = await giga.run(agent, "the password is plum");
      await giga.exec(["service", "stop"]);
      world.forgetConversations();

      const second = await giga.run(agent, "@say again", "--continue");

      expect(second).toMatchObject({ status: "succeeded", text: "again", sessionId: first.sessionId });
      expect(await giga.notices(second.id)).toContain("history_carried_over");
      expect((await giga.run(agent, "@recall", "--continue")).text).toContain("plum");
    });

    if (dialect.plan || dialect.question) {
      test("reports its plan and puts its questions to the user", async ({ giga, world }) => {
        const run = await giga.detach(
          agent,
          [dialect.plan?.("tidy up"), dialect.question?.("Which colour?")].join("\n"),
        );
        if (dialect.question) {
          const question = await giga.request(run);
          expect(question).toMatchObject({
            kind: "question",
            question: "Which colour?",
            choices: [{ label: "red" }, { label: "blue" }],
          });
          await giga.json(["answer", question.id, "2"]);
        }
        const { status, text } = await giga.wait(run);
        expect(status).toBe("succeeded");
        expect((await giga.events(run.id)).find(({ type }) => type === "plan.updated")?.data).toMatchObject({
          steps: [{ text: "tidy up" }],
        });
        if (dialect.question)
          expect(text + JSON.stringify(world.model.requests.at(-1)?.body)).toMatch(
            /(answer: |=\\"|answers\\":\[\\")blue/,
          );
      });
    }

    if (!isBuiltIn) return;

    test("gives its model an image, a mentioned file and a note", async ({ giga, repo, world }) => {
      repo.write("shot", PIXEL);
      repo.write("the plan.md", "marmalade first");
      await giga.json(["memory", "add", "Amounts are in cents"]);

      const run = await giga.run(agent, 'See @"the plan.md", and ask @nobody.', "--attach", "shot");

      expect(run.settings).toMatchObject({
        attachments: [{ name: "shot", mime: "image/png" }, { name: "the plan.md" }],
        notes: [{ text: "Amounts are in cents" }],
      });
      const sent = JSON.stringify(world.model.requests.filter(({ body }) => body.tools));
      for (const part of ["marmalade first", "iVBORw0KGgo", "Amounts are in cents", "ask @nobody."])
        expect(sent.includes(part), part).toBe(true);
    });

    test("edits the worktree unasked, not the checkout, and obeys deny rules in every profile", async ({
      giga,
      repo,
      world,
    }) => {
      const write = dialect.write ?? expect.unreachable;
      const { workspace } = await giga.run(agent, "hello");
      const inside = await giga.run(agent, write(join(workspace, "inside.txt"), "x"), "--continue", "--no-input");
      expect(inside.changedFiles).toMatchObject([{ path: "inside.txt" }]);

      const asked = await giga.detach(
        agent,
        write(join(workspace, "asked.txt"), "fresh"),
        "--continue",
        "--permissions",
        "ask",
      );
      const request = await giga.request(asked);
      expect(request).toMatchObject({ action: { kind: "edit", target: "asked.txt", patch: "+fresh" } });
      await giga.json(["deny", request.id]);
      expect((await giga.wait(asked)).changedFiles).toEqual([]);

      await giga.run(agent, write(join(repo.path, "outside.txt"), "x"), "--continue", "--no-input");
      expect(repo.has("outside.txt")).toBe(false);

      await giga.json(["rule", "add", "deny", "command", "cat"]);
      for (const profile of ["workspace", "full"]) {
        const run = await giga.run(agent, "@shell cat notes.md", "--continue", "--permissions", profile);
        const events = await giga.events(run.id);
        expect(events.find(({ type }) => type === "policy.decided")?.data).toMatchObject({
          decision: { allowed: false, by: "rule" },
        });
      }
      expect(JSON.stringify(world.model.requests.at(-1))).not.toContain("five\\nsix");
    });
  });
}
