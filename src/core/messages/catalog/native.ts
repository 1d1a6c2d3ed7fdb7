import type { Area } from "../entry.ts";

export const NATIVE = {
  "native.unknownTerminal": {
    message: [
      "{typed} matches {isAmbiguous, select, true {several terminals} other {no terminal}}.",
      "Под {typed} {isAmbiguous, select, true {подходит несколько терминалов} other {не подходит ни один терминал}}.",
    ],
    remedy: { cli: "See `giga terminal list`." },
    actions: ["terminal"],
  },
  "native.unknownConversation": {
    message: [
      "{typed} matches {isAmbiguous, select, true {several} other {none}} of this project's conversations.",
      "Под {typed} {isAmbiguous, select, true {подходит несколько бесед} other {не подходит ни одна беседа}} проекта.",
    ],
    remedy: ["See `giga native list`.", "См. `giga native list`."],
  },
} as const satisfies Area<"native">;
