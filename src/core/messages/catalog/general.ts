import type { Area } from "../entry.ts";

export const GENERAL = {
  "general.word": [
    "{name}",
    `{name, select,
      queued {в очереди}
      running {выполняется}
      waiting {ждёт ответа}
      succeeded {завершён}
      failed {ошибка}
      canceled {отменён}
      interrupted {прерван}
      landed {влито}
      dropped {снята}
      blocked {заблокирована}
      agent {агент}
      workflow {процесс}
      schedule {расписание}
      eval {оценка}
      arena {арена}
      approval {подтверждение}
      question {вопрос}
      plan {план}
      command {команда}
      read {чтение}
      edit {правка}
      network {сеть}
      tool {инструмент}
      model {модель}
      effort {усилие}
      mode {режим}
      other {{name}}
    }`,
  ],
  "general.andMore": ["{shown} and {count} more", "{shown} и ещё {count}"],
  "general.inFull": ["{cause} {causeRemedy}", "{cause} {causeRemedy}"],
  "general.sentence": ["{words}.", "{words}."],
  "general.same": { message: ["{words}", "{words}"], remedy: ["{wordsRemedy}", "{wordsRemedy}"] },
  "general.advised": {
    message: ["{what}", "{what}"],
    remedy: ["{adviceRemedy}", "{adviceRemedy}"],
  },
} as const satisfies Area<"general">;
