import type { Area } from "../entry.ts";

export const RUNTIME = {
  "runtime.unknownRequest": {
    message: [
      "{isAmbiguous, select, true {{typed} matches several requests} other {Nothing is waiting under the id {typed}}}.",
      "{isAmbiguous, select, true {Под {typed} подходит несколько запросов} other {Под идентификатором {typed} ничто не ждёт ответа}}.",
    ],
    remedy: {
      cli: "See `giga inbox`. A request goes once it is answered or its run ends.",
      cockpit: [
        "A request goes once it is answered or its run ends.",
        "Запрос исчезает, когда на него ответили или его запуск закончился.",
      ],
    },
    actions: ["inbox"],
  },
  "runtime.unknownRule": {
    message: [
      "{isAmbiguous, select, true {{typed} matches several rules} other {No rule or grant has the id {typed}}}.",
      "{isAmbiguous, select, true {Под {typed} подходит несколько правил} other {Правила или разрешения {typed} нет}}.",
    ],
    remedy: { cli: "See `giga rule list`." },
    actions: ["permissions"],
  },
  "runtime.denied": {
    message: ["It was denied. {reason}", "Получен отказ. {reason}"],
    remedy: ["Start the workflow again to be asked again.", "Запустите процесс заново, и вопрос повторится."],
  },
  "runtime.keyReused": {
    message: [
      "That idempotency key already started {runId}, from a different request.",
      "С этим ключом идемпотентности другой запрос уже начал {runId}.",
    ],
    remedy: ["Use a new key for a new request.", "Для нового запроса возьмите новый ключ."],
  },
  "runtime.serviceStopped": {
    message: ["The service stopped while this run was in progress.", "Служба остановилась во время этого запуска."],
    remedy: {
      cli: "The worktree is kept. `giga retry` goes on with the conversation.",
      cockpit: ["The worktree is kept.", "Рабочая копия сохранена."],
    },
    actions: ["session"],
  },
  "runtime.environmentLost": {
    message: [
      "The service restarted before this run began, and the environment that it was to use is gone.",
      "Служба перезапустилась до начала запуска, и его окружение утрачено.",
    ],
    remedy: {
      cli: "`giga retry` starts it with this terminal's environment.",
      cockpit: ["Try it again.", "Повторите запуск."],
    },
  },
  "runtime.canceled": {
    message: ["The run was canceled.", "Запуск отменён."],
    remedy: {
      cli: "Its work so far is kept. `giga retry` runs it again, and `giga discard` drops it.",
      cockpit: ["Its work so far is kept.", "Сделанное сохранено."],
    },
    actions: ["session"],
  },
  "runtime.timedOut": {
    message: [
      "The run passed its limit of {seconds} s and was stopped.",
      "Запуск превысил предел в {seconds} с и остановлен.",
    ],
    remedy: {
      cli: "Its work so far is kept. Continue the session with a longer --timeout.",
      cockpit: [
        "Its work so far is kept, and the next message goes on from there.",
        "Сделанное сохранено, и следующее сообщение продолжит с этого места.",
      ],
    },
  },
} as const satisfies Area<"runtime">;
