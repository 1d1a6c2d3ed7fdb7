import type { Area } from "../entry.ts";

export const DELEGATION = {
  "delegation.stayWithin": {
    remedy: [
      "Do it within this run's own permissions, or ask the user.",
      "Сделайте это в пределах прав самого запуска или спросите пользователя.",
    ],
  },
  "delegation.runEnded": ["This run has ended.", "Этот запуск завершён."],
  "delegation.tooDeep": [
    "Sessions that agents start may nest {limit} deep, and this one would be deeper.",
    "Предел вложенности сессий, которые создают агенты, — {limit}, а эта была бы глубже.",
  ],
  "delegation.widerThanOwn": [
    "This run has --mode {mode} and --permissions {permissions}, and can give no more.",
    "У этого запуска --mode {mode} и --permissions {permissions}, и большего он дать не может.",
  ],
  "delegation.tooManyRuns": [
    "This session already has {max} runs at work for it.",
    "На эту сессию уже работает запусков: {max}.",
  ],
  "delegation.otherProject": ["That session belongs to another project.", "Та сессия относится к другому проекту."],
  "delegation.notOwnSession": [
    "An agent can message only the sessions that it started.",
    "Агент может писать только в сессии, которые создал сам.",
  ],
  "delegation.sessionIsWider": [
    "That session now has wider permissions than this run.",
    "У той сессии теперь больше прав, чем у этого запуска.",
  ],
} as const satisfies Area<"delegation">;
