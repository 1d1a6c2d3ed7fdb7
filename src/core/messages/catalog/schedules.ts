import type { Area } from "../entry.ts";

export const SCHEDULES = {
  "schedules.neverFires": {
    message: [
      "The schedule {name} will never fire, because {at} had already passed when it was first read.",
      "Расписание {name} никогда не сработает: время {at} уже прошло, когда файл впервые прочитали.",
    ],
    remedy: {
      cli: "Give `at` a later time, or start it now with `giga schedule run {name}`.",
      cockpit: [
        "Give `at` a later time, or start it now.",
        "Укажите в `at` более позднее время или запустите его сейчас.",
      ],
    },
    actions: ["schedules"],
  },
  "schedules.missedSlot": {
    message: ["The schedule {name} missed a slot. {cause}", "Расписание {name} пропустило запуск. {cause}"],
    remedy: {
      cli: "{causeRemedy} `giga schedule run {name}` makes up for it.",
      cockpit: ["{causeRemedy}", "{causeRemedy}"],
    },
    actions: ["schedules"],
  },
  "schedules.serviceWasDown": {
    message: [
      "The service was stopped, or the machine asleep, at that time.",
      "В это время служба была остановлена или машина спала.",
    ],
    remedy: ["`giga service install` keeps the service running.", "`giga service install` оставит службу включённой."],
  },
  "schedules.overlapped": ["The one before was still going.", "Предыдущий запуск ещё шёл."],
  "schedules.stillGoing": {
    message: [
      "{name} is still going, as {id}, so it was not started again.",
      "{name} ещё выполняется как {id}, поэтому повторно не запущено.",
    ],
    remedy: [
      "Wait for it to end, or give the schedule `overlap: allow`.",
      "Дождитесь окончания или задайте в расписании `overlap: allow`.",
    ],
  },
} as const satisfies Area<"schedules">;
