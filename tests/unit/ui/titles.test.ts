import { expect, test, vi } from "vitest";

test("a Russian reader gets the opening of GigaLoom's own titles in Russian, and a person's words as they are", async () => {
  vi.stubGlobal("navigator", { language: "ru" });
  vi.stubGlobal("localStorage", { getItem: () => null });
  const { titleOf } = await import("../../../frontend/src/entities/session/title.ts");
  vi.unstubAllGlobals();

  expect(titleOf({ purpose: "review", title: "Review: Plan: dates" })).toBe("Рецензия: Plan: dates");
  expect(titleOf({ purpose: "plan", title: "Renamed" })).toBe("Renamed");
  expect(titleOf({ purpose: "work", title: "Review: dates" })).toBe("Review: dates");
});
