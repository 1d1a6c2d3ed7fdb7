import type { Area } from "../entry.ts";

export const EVALS = {
  "evals.judgeFailed": ["In the judging model's opinion: {opinion}", "По мнению модели-судьи: {opinion}"],
  "evals.noFile": ["There is no file {file}.", "Файла {file} нет."],
  "evals.lacksText": [
    "{isFile, select, true {{file}} other {The answer}} does not contain {text}.",
    "В {isFile, select, true {{file}} other {ответе}} нет {text}.",
  ],
  "evals.patternTooSlow": [
    "/{pattern}/ was stopped after {seconds} s. Write it without nested repeats, such as (a+)+.",
    "Поиск /{pattern}/ остановлен через {seconds} с. Обойдитесь без вложенных повторов вроде (a+)+.",
  ],
  "evals.noMatch": [
    "{isFile, select, true {{file}} other {The answer}} does not match /{pattern}/.",
    "{isFile, select, true {{file}} other {Ответ}} не соответствует /{pattern}/.",
  ],
  "evals.regressed": {
    message: ["{regressions}.", "{regressions}."],
    remedy: {
      cli: "If that is expected, make this the baseline: `giga eval pin {id}`.",
      cockpit: [
        "If that is expected, make this the baseline.",
        "Если так и должно быть, сделайте этот результат эталоном.",
      ],
    },
    actions: ["evals"],
  },
  "evals.tryingLabel": ["Trying {base}", "Проба {base}"],
  "evals.tryingTestsLabel": ["Trying its tests", "Проба его тестов"],
  "evals.nothingMined": {
    message: [
      "No commit has tests that fail before it and pass after it.",
      "Нет коммита, тесты которого падают до него и проходят после.",
    ],
    remedy: {
      cli: "Look further back with --commits, or give another --check.",
      cockpit: ["Give another command for the tests.", "Укажите другую команду тестов."],
    },
  },
  "evals.caseRegressed": ["{agent} no longer passes {name}", "{agent} больше не проходит {name}"],
  "evals.rateFell": ["{agent}'s pass rate fell below its baseline", "доля успехов {agent} упала ниже эталона"],
  "evals.unfinishedBaseline": {
    message: [
      "{id} stopped after {done} of {total} trials, so it cannot be the baseline.",
      "{id} остановлена после {done} из {total} попыток, поэтому не может быть эталоном.",
    ],
    remedy: {
      cli: "Finish it with `giga eval resume {id}`, or run the eval again.",
      cockpit: ["Resume it, or run the eval again.", "Возобновите оценку или запустите её заново."],
    },
    actions: ["evals"],
  },
  "evals.setupLabel": ["Set-up", "Подготовка"],
  "evals.gradingLabel": ["Grading", "Оценивание"],
  "evals.noTestCommand": {
    message: ["No command is known that runs this project's tests.", "Не задана команда запуска тестов."],
    remedy: {
      cli: "Pass --check, or run `giga init`.",
      cockpit: ["Give the command that runs them.", "Укажите команду, которая их запускает."],
    },
    actions: ["project"],
  },
  "evals.nameTaken": {
    message: ["There is already an eval named {name}.", "Оценка с названием {name} уже есть."],
    remedy: {
      cli: "Choose another --name.",
      cockpit: ["Choose another name.", "Выберите другое название."],
    },
  },
  "evals.tooManyTrials": {
    message: ["That is {total} runs, and the limit is {max}.", "Получается запусков: {total}, а предел — {max}."],
    remedy: ["Use fewer cases, agents or repetitions.", "Уменьшите число задач, агентов или повторов."],
  },
  "evals.failsAfter": ["its tests do not pass after it", "после него тесты не проходят"],
  "evals.parentUntestable": ["its parent cannot be tested", "предыдущий коммит не удалось проверить"],
  "evals.passesWithout": ["its tests pass without it", "его тесты проходят и без него"],
} as const satisfies Area<"evals">;
