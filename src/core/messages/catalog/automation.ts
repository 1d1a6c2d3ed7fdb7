import type { Area } from "../entry.ts";

export const AUTOMATION = {
  "automation.choseAgent": [
    "Chose {name}: it passed {passed} of {total} in this project's arenas and evaluations, the best of the agents that are ready.",
    "Выбран {name}: в аренах и оценках проекта он прошёл {passed} из {total} — лучше всех готовых агентов.",
  ],
  "automation.choseDefault": [
    "This project has no arena or evaluation that a ready agent passed, so the default agent was used.",
    "Ни один готовый агент ещё не проходил арен и оценок в этом проекте, поэтому взят агент по умолчанию.",
  ],
  "automation.unknownCandidate": {
    message: ["{run} does not name one candidate.", "{run} не указывает однозначно на участника."],
    remedy: { cli: "See `giga arena show {id}`." },
    actions: ["arena"],
  },
  "automation.unknownId": {
    message: [
      "{typed} does not name one workflow, arena or evaluation.",
      "{typed} не указывает однозначно на процесс, арену или оценку.",
    ],
    remedy: { cli: "See `giga workflow history`, `giga arena history` or `giga eval history`." },
    actions: ["workflows", "arena", "evals"],
  },
} as const satisfies Area<"automation">;
