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
  "native.unreadable": [
    "What was said there could not be read: {cause}.",
    "Не удалось прочитать, что там было сказано: {cause}.",
  ],
  "native.tooManyTerminals": {
    message: ["{max} terminals are already open.", "Терминалов уже открыто {max}."],
    remedy: { cli: "End one with `giga terminal close`." },
    actions: ["terminal"],
  },
  "native.terminalEnded": {
    message: ["{id} ended before the service last stopped.", "{id} завершился до последней остановки службы."],
    remedy: { cli: "Open a new one with `giga terminal open`." },
    actions: ["terminal"],
  },
  "native.noShell": {
    message: ["{program} was not found.", "Не найдено: {program}."],
    remedy: [
      "Install it, or set SHELL to a program that exists.",
      "Установите её или укажите в SHELL существующую программу.",
    ],
  },
  "native.otherAgent": {
    message: ["This conversation is {owner}'s, not {agent}'s.", "Эта беседа принадлежит {owner}, а не {agent}."],
    remedy: { cli: "`giga handoff` moves a session to another agent." },
    actions: ["session"],
  },
  "native.notResumed": {
    message: ["The conversation was not resumed: {found}.", "Беседа не возобновлена: {found}."],
    remedy: {
      cli: "Go back to what the session last ran with, or pass --force to resume anyway.",
      cockpit: ["Go back to what the session last ran with.", "Вернитесь к тому, с чем сессия работала в прошлый раз."],
    },
  },
  "native.launchDiffers": [
    "its {field} was {before}, and would be {now}",
    "{field, select, version {версия} model {модель} account {учётная запись} other {папка}} была {before}, а стала бы {now}",
  ],
  "native.conversationGone": ["{agent} no longer has it", "у {agent} её больше нет"],
  "native.cutShort": ["it is cut short", "файл оборван"],
  "native.unknownFormat": [
    "its format is not one that this GigaLoom knows",
    "эта версия GigaLoom не знает такого формата",
  ],
} as const satisfies Area<"native">;
