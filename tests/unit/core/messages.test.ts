import { IntlMessageFormat } from "intl-messageformat";
import { expect, test } from "vitest";
import { errorFromBody, GigaError } from "../../../src/core/errors.ts";
import { CATALOG } from "../../../src/core/messages/catalog/index.ts";
import { render } from "../../../src/core/messages/render.ts";
import { say } from "../../../src/core/messages/say.ts";

const entries = Object.entries(CATALOG).map(([id, entry]) => ({
  id,
  ...(Array.isArray(entry) ? { message: entry } : entry),
}));

const wordings = entries.flatMap(({ id, message, remedy }) =>
  [message, remedy].filter(Boolean).map((wording) => {
    const [english = "", russian = ""] = Array.isArray(wording) ? wording : (wording.cockpit ?? []);
    return { id, cli: wording.cli ?? english, english, russian };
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

test("a plugin's error is shown in its own words", () => {
  const words = { message: "The {model} is asleep.", remedy: "Wake it." };
  const stored = new GigaError("agent_failed", words).toJSON();

  expect(stored).toEqual({ code: "agent_failed", ...words });
  expect(render(stored, "ru")).toEqual({ ...words, actions: [] });
});
