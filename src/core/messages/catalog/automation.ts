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
  "automation.noSuchName": [
    "there is no {kind, select, agent {agent} provider {provider} skill {skill} other {MCP server}} named {name}",
    "нет {kind, select, agent {агента} provider {провайдера} skill {навыка} other {сервера MCP}} с именем {name}",
  ],
  "automation.breaksSchedule": {
    message: [
      "The schedule {schedule} would not start: {problem}",
      "Расписание {schedule} не сможет запуститься. {problem}",
    ],
    remedy: ["Change the inputs in the schedule's file.", "Измените inputs в файле расписания."],
  },
  "automation.stillUsed": {
    message: [
      "{path} was not deleted, because these would stop working: {users}",
      "Файл {path} не удалён, потому что без него перестанут работать: {users}",
    ],
    remedy: ["Change or delete them first.", "Сначала измените или удалите их."],
  },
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
  "automation.noWinner": {
    message: ["No candidate passed, so there is no winner.", "Никто не прошёл проверки, поэтому победителя нет."],
    remedy: {
      cli: "`giga arena follow-up` sends them all another prompt, and `giga arena pick` chooses one anyway.",
      cockpit: [
        "Send them all another prompt, or pick one anyway.",
        "Отправьте всем ещё один запрос или выберите победителя сами.",
      ],
    },
    actions: ["arena"],
  },
  "automation.unknownDefinition": {
    message: ["There is no {kind} named {name}.", "Не найдено: {kind} {name}."],
    remedy: [
      "Write .giga/{folder}/{name}.yaml, or choose from: {count, plural, =0 {none yet} other {{known}}}.",
      "Создайте .giga/{folder}/{name}.yaml{count, plural, =0 {} other { или выберите из: {known}}}.",
    ],
  },
  "automation.notTrusted": {
    message: [
      "{path} runs commands or widens permissions, and is not trusted as it is now.",
      "{path} запускает команды или расширяет разрешения, и в нынешнем виде вы ему ещё не доверяете.",
    ],
    remedy: {
      cli: "Read it, and run `giga project trust`.",
      cockpit: ["Read it, and trust the project.", "Прочитайте его и доверьтесь проекту."],
    },
    actions: ["project"],
  },
  "automation.fileExists": {
    message: ["{path} already exists, or is behind a link.", "{path} уже существует или находится за ссылкой."],
    remedy: {
      cli: "Choose another --name.",
      cockpit: ["Choose another name.", "Выберите другое название."],
    },
  },
  "automation.leadsOutOfProject": {
    message: ["{path} leads out of the project through a link.", "{path} ведёт по ссылке за пределы проекта."],
    remedy: ["Edit it where it really is.", "Измените файл там, где он на самом деле лежит."],
  },
  "automation.changedElsewhere": {
    message: [
      "{path} was changed elsewhere after you opened it.",
      "{path} изменили в другом месте после того, как вы его открыли.",
    ],
    remedy: ["Compare your text with the file as it is now.", "Сравните свой текст с нынешним файлом."],
  },
  "automation.canceled": {
    message: ["It was canceled.", "Отменено."],
    remedy: {
      cli: "Its finished steps are kept, and `resume` goes on from there.",
      cockpit: [
        "Its finished steps are kept, and it can be resumed.",
        "Завершённые шаги сохранены, работу можно возобновить.",
      ],
    },
  },
  "automation.serviceRestarted": {
    message: [
      "The service restarted, and the variables that this was started with are never stored.",
      "Служба перезапустилась, а переменные, с которыми всё начиналось, не сохраняются.",
    ],
    remedy: {
      cli: "Its finished steps are kept. `resume` goes on with this terminal's environment.",
      cockpit: [
        "Its finished steps are kept, and it can be resumed.",
        "Завершённые шаги сохранены, работу можно возобновить.",
      ],
    },
  },
  "automation.recordDamaged": {
    message: ["The record of {id} cannot be read at {field}.", "Запись о {id} не читается в месте {field}."],
    remedy: [
      "Its sessions are kept. Start it again, or restore a backup.",
      "Сессии сохранены. Запустите заново или восстановите резервную копию.",
    ],
  },
  "automation.notCommit": {
    message: ["{ref} is not a commit in {root}.", "{ref} — не коммит в {root}."],
    remedy: ["This needs a git repository with a commit.", "Нужен репозиторий git хотя бы с одним коммитом."],
  },
  "automation.otherKind": {
    message: ["{id} is not the id of any {kind}.", "{id} — не {kind}."],
    remedy: { cli: "See `giga {kind} history`." },
    actions: ["workflows", "arena", "evals"],
  },
  "automation.notEnded": {
    message: ["{id} has not ended.", "{id} ещё не завершено."],
    remedy: {
      cli: "`giga {kind} wait` waits for it.",
      cockpit: ["Wait for it to end.", "Дождитесь завершения."],
    },
  },
  "automation.sessionIsPart": {
    message: [
      "This session is a part of {id}, which has not ended.",
      "Эта сессия входит в {id}, а там работа ещё не закончена.",
    ],
    remedy: ["Wait for that to end, or cancel it.", "Дождитесь конца этой работы или отмените её."],
  },
  "automation.noneNamed": ["there is no {kind} named {name}", "{kind} с именем {name} не существует"],
  "automation.letterWas": ["{letter} was {agent}", "{letter} — это {agent}"],
  "automation.judgement": [
    "{answer}\n\n({legend}.{isWhole, select, true {} other { It gave no whole ranking, so this did not count.}})",
    "{answer}\n\n({legend}.{isWhole, select, true {} other { Полного рейтинга нет, поэтому мнение не учтено.}})",
  ],
} as const satisfies Area<"automation">;
