import { expect, test } from "vitest";
import { ENGLISH } from "../../../frontend/src/i18n/service/english.ts";
import { withoutCommands } from "../../../frontend/src/i18n/service/places.ts";
import { inRussian, RUSSIAN } from "../../../frontend/src/i18n/service/russian.ts";
import { FRAGMENTS } from "../../../frontend/src/i18n/service/russian-fragments.ts";
import { createReworder } from "../../../frontend/src/i18n/service/sentences.ts";
import { serviceSentences } from "../../support/service-sentences.ts";

test("each sentence of the service has its Russian, or becomes a link, and none is left over", () => {
  const sentences = serviceSentences();
  const missing = [...sentences].filter(([text]) => !(text in RUSSIAN) && withoutCommands(text).text !== "");
  const leftOver = Object.keys({ ...RUSSIAN, ...ENGLISH }).filter(
    (text) => !sentences.has(text) && !(text in FRAGMENTS),
  );

  // The catalogs are in frontend/src/i18n/service.
  expect({ missing, leftOver }).toEqual({ missing: [], leftOver: [] });
});

test("each template, filled in, is recognised as itself", () => {
  const wrong = Object.entries(RUSSIAN).flatMap(([template, wording]) => {
    let count = 0;
    const text = template.replaceAll("{}", () => `p${++count}`);
    let next = 0;
    const wanted = wording.replace(/\{~?(\d?)\}/g, (_, number) => `p${number || ++next}`);
    // Two parameters with nothing between them cannot be told apart.
    const isRight = template.includes("{}{}") || (inRussian(text) === wanted && next <= count);
    return isRight ? [] : [[text, inRussian(text)]];
  });

  expect(wrong).toEqual([]);
});

test.for([
  ["This session has a run that is running.", "В этой сессии есть незавершённый запуск: выполняется."],
  ["There is no provider named running.", "Провайдера running нет."],
  [".giga/agents/a.yaml:3: modle: no such field", ".giga/agents/a.yaml:3: modle: такого поля нет"],
  ["The baseUrl must be an http or https URL.", "baseUrl: нужен адрес http или https."],
  ["The step build failed: `make` exited with 2.", "Шаг build не удался: Команда `make` завершилась с кодом 2."],
  ["The preview command exited with 1.", "Команда превью завершилась с кодом 1."],
  [
    "The set-up command `make` exited with 2.\nmake: nothing to be done",
    "Команда подготовки `make` завершилась с кодом 2.\nmake: nothing to be done",
  ],
  ["`echo Try again.` exited with 1.", "Команда `echo Try again.` завершилась с кодом 1."],
  ["Its agent changed nothing, and answered: Which rate?", "Агент ничего не изменил и ответил: Which rate?"],
  ...[
    "The worktree is kept.",
    "There is no winner.",
    "It has more than 3 items.",
    "The job has already ended: no.",
  ].flatMap((words) => [
    [`Its agent changed nothing, and answered: ${words}`, `Агент ничего не изменил и ответил: ${words}`],
    [
      `The step a failed: It was denied. ${words}`,
      inRussian("The step a failed: It was denied. X").replace("X", words),
    ],
    [`Codex failed: ${words}`, inRussian("Codex failed: X").replace("X", words)],
    [`Claude Code failed: ${words}`, inRussian("Claude Code failed: X").replace("X", words)],
    [`\`make\` exited with 2.\n${words}`, `Команда \`make\` завершилась с кодом 2.\n${words}`],
  ]),
  ["It comes after tax, which is blocked.", "Она идёт после задачи tax, а та заблокирована."],
  ["It comes after tax, which failed.", "Она идёт после задачи tax, а та не удалась."],
  ["Check 3 changes for giga/next", "Проверка для giga/next, изменений: 3"],
  ["a.yaml:2: Tabs are not allowed as indentation", "a.yaml:2: отступ нельзя делать табуляцией"],
  ["Your branch is ahead of main.", "Your branch is ahead of main."],
])("%s", ([english, russian]) => {
  expect(inRussian(english)).toBe(russian);
});

test("a remedy offers the page in the place of a command, and keeps a command that only a terminal has", () => {
  const shown = (remedy) => withoutCommands(createReworder(ENGLISH)(remedy));

  expect(shown("The worktree is kept. `giga diff ses_4f` shows its work.")).toEqual({
    text: "The worktree is kept.",
    places: [{ label: "tab.changes", href: "?tab=changes", id: "ses_4f" }],
  });
  expect(shown("Make a first commit, or pass --in-place.").text).toBe("Make a first commit.");
  expect(shown("`giga doctor --fix` makes it yours alone.").places).toEqual([]);
});
