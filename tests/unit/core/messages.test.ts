import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { IntlMessageFormat } from "intl-messageformat";
import { expect, test } from "vitest";
import { errorFromBody, GigaError, OutsideError } from "../../../src/core/errors.ts";
import { CATALOG } from "../../../src/core/messages/catalog/index.ts";
import { render } from "../../../src/core/messages/render.ts";
import { adviceIn, advised, joined, say } from "../../../src/core/messages/say.ts";

const entries = Object.entries(CATALOG).map(([id, entry]) => ({
  id,
  ...(Array.isArray(entry) ? { message: entry } : entry),
}));

const wordings = entries.flatMap(({ id, message, remedy }) =>
  [message, remedy].filter(Boolean).map((wording) => {
    const [english = "", russian = ""] = Array.isArray(wording) ? wording : (wording.cockpit ?? []);
    return { id, cli: typeof wording === "string" ? wording : (wording.cli ?? english), english, russian };
  }),
);

const idsOf = (found) => found.map(({ id }) => id);

test("every wording is a sound ICU message", () => {
  for (const { id, cli, english, russian } of wordings) {
    for (const text of [cli, english, russian]) {
      expect(() => new IntlMessageFormat(text, "en", undefined, { ignoreTag: true }), id).not.toThrow();
    }
  }
});

test("a remedy that has no words for the Cockpit has an action", () => {
  expect(idsOf(entries.filter(({ remedy, actions }) => remedy?.cli && !remedy.cockpit && !actions))).toEqual([]);
});

test("a Russian wording is not left in English", () => {
  const hasWords = (text) => /[a-z]{2}/.test(text.replace(/`.*?`|\{\w+\}/g, ""));

  expect(idsOf(wordings.filter(({ russian }) => hasWords(russian) && !/\p{Script=Cyrillic}/u.test(russian)))).toEqual(
    [],
  );
});

test("every entry is used", () => {
  const root = join(import.meta.dirname, "../../../src");
  const source = readdirSync(root, { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".ts") && !path.startsWith("core/messages/catalog"))
    .map((path) => readFileSync(join(root, path), "utf8"))
    .join("\n");

  // A warning's entry is found by its code.
  const isUsed = ({ id }) => [id, id.replace(/^warnings\./, "")].some((name) => source.includes(`"${name}"`));

  expect(idsOf(entries.filter((entry) => !isUsed(entry)))).toEqual([]);
});

test("a message is stored in English, and read in Russian with a link in the place of the command", () => {
  const thrown = new GigaError("conflict", say("sessions.inPlaceEditsMixed", { sessionId: "ses_4f" }));
  const stored = errorFromBody(JSON.parse(JSON.stringify(thrown))).toJSON();

  expect(stored.remedy).toBe("`giga diff ses_4f` shows what changed. Take back what you do not want with git.");
  expect(render(stored, "ru")).toEqual({
    message: "Эта сессия работала в вашей собственной копии, где ваши правки не отличить от правок агента.",
    remedy: "Лишнее отмените средствами git.",
    actions: [{ action: "changes", id: "ses_4f" }],
  });
});

test("a program's words are never reworded, whatever they look like", () => {
  const output = "There is no winner. {cwd} '{' <b>";

  expect(render(say("git.failed", { command: "merge", cwd: "/p", output }), "ru").message).toContain(output);
});

test("an agent's answer stays as it is in Russian, even if it is one of our own sentences", () => {
  const answer = say("tasks.noneStaged").message;
  const error = say("tasks.didNotLand", { base: "main", cause: joined([say("tasks.onlyAnswered", { answer })]) });
  const { message } = render(JSON.parse(JSON.stringify(error)), "ru");

  expect(message.endsWith(": No task is staged.")).toBe(true);
  expect(message.replace(answer, "").replace("main", "")).not.toMatch(/[a-z]/);
});

test("one remedy takes the place of another, and the rest of the message stays", () => {
  const failure = joined([joined(["npm: not found", say("doctor.checkConnection")]), say("runs.thenRetry")]);
  const kept = adviceIn(JSON.parse(JSON.stringify(failure))).filter(({ id }) => id !== "runs.thenRetry");

  expect(advised(failure, ...kept, say("tasks.thenStart"))).toMatchObject({
    message: "npm: not found",
    remedy: "Check your connection and NODE_EXTRA_CA_CERTS. Then run `giga task start`.",
  });
});

test("a plugin's error is shown in its own words", () => {
  const words = { message: "The {model} is asleep.", remedy: "Wake it." };
  const stored = new OutsideError("agent_failed", words).toJSON();

  expect(stored).toEqual({ code: "agent_failed", ...words });
  expect(render(stored, "ru")).toEqual({ ...words, actions: [] });
});
