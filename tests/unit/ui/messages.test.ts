import { expect, test } from "vitest";
import { MESSAGES } from "../../../frontend/src/i18n/messages.ts";
import { translate } from "../../../frontend/src/i18n/translate.ts";

test("each message has both languages, with the same values and every plural form", () => {
  const valuesIn = (text) => [...new Set(text.match(/\{\w+\}/g))].sort();
  for (const [key, [en, ru]] of Object.entries(MESSAGES)) {
    const forms = en.includes("{count}") ? [2, 3] : [1, 1];
    expect([key, valuesIn(ru), en.split("|").length, ru.split("|").length, /[а-я]/i.test(ru)]).toEqual([
      key,
      valuesIn(en),
      ...forms,
      true,
    ]);
  }
});

test("plurals follow each language's rules", () => {
  const files = (language) => [0, 1, 2, 5, 11, 21, 22].map((count) => translate(language, "files", { count }));

  expect(files("ru")).toEqual(["0 файлов", "1 файл", "2 файла", "5 файлов", "11 файлов", "21 файл", "22 файла"]);
  expect(files("en").slice(0, 3)).toEqual(["0 files", "1 file", "2 files"]);
});
