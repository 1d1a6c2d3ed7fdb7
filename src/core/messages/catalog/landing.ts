import type { Area } from "../entry.ts";

export const LANDING = {
  "landing.emptyId": ["An empty id", "Пустой идентификатор"],
  "landing.unknown": {
    message: ["{typed} does not name one landing.", "{typed} не указывает однозначно на вливание."],
    remedy: { cli: "See `giga landing list`." },
    actions: ["queue"],
  },
} as const satisfies Area<"landing">;
