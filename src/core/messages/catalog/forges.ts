import type { Area } from "../entry.ts";

export const FORGES = {
  "forges.unknown": {
    message: ["{remote} is on no known forge.", "{remote} не относится ни к одному известному хостингу."],
    remedy: [
      "Add its host to your own config.toml, under [[forges]], with its `url` and its `kind`: github, gitlab or gitea.",
      "Добавьте его в свой config.toml, в раздел [[forges]], указав `url` и `kind`: github, gitlab или gitea.",
    ],
  },
  "forges.programMissing": {
    message: [
      "Pull requests and issues on this forge go through `{program}`, which is not installed.",
      "Для запросов на слияние и задач на этом хостинге нужна программа `{program}`, а она не установлена.",
    ],
    remedy: {
      cli: "Install it and run `{program} auth login`. Without it, `giga push` sends a session's branch.",
      cockpit: ["Install it and run `{program} auth login`.", "Установите её и выполните `{program} auth login`."],
    },
  },
  "forges.signedOut": [
    "{host} has no valid token of yours. It may have expired.",
    "Для {host} нет действующего токена. Возможно, его срок истёк.",
  ],
  "forges.signInWith": {
    remedy: [
      "Run `{program} auth login --hostname {host}`, and try again.",
      "Выполните `{program} auth login --hostname {host}` и повторите.",
    ],
  },
  "forges.exportToken": {
    remedy: [
      "Export {variable} with a token that may write to repositories and issues, and try again.",
      "Экспортируйте {variable} с токеном, которому разрешена запись в репозитории и задачи, и повторите.",
    ],
  },
  "forges.unreachable": {
    message: ["{host} cannot be reached: {cause}", "{host} недоступен: {cause}"],
    remedy: ["Try again later. Following does so by itself.", "Повторите позже. Сопровождение повторит само."],
  },
  "forges.rateLimited": {
    message: [
      "{host} takes no more requests for {minutes, plural, one {# minute} other {# minutes}}.",
      "{host} не принимает запросы ещё {minutes} мин.",
    ],
    remedy: ["Try again then. Following waits by itself.", "Повторите после этого. Сопровождение подождёт само."],
  },
  "forges.refused": {
    message: ["{host} refused: {detail}", "{host} отказал: {detail}"],
    remedy: [
      "Check the remote's address, and that your token may write to this repository.",
      "Проверьте адрес репозитория и то, что вашему токену разрешена запись в него.",
    ],
  },
  "forges.actionsMayNotOpen": {
    message: ["{host} refused: {detail}", "{host} отказал: {detail}"],
    remedy: [
      "In the repository's Settings, under Actions and General, allow GitHub Actions to create pull requests.",
      "В настройках репозитория, в разделе Actions → General, разрешите GitHub Actions создавать запросы на слияние.",
    ],
  },
  "forges.unreadable": {
    message: ["The answer of {host} cannot be read:\n{detail}", "Не удалось разобрать ответ {host}:\n{detail}"],
    remedy: [
      "Check its `url` and `kind` under [[forges]] in config.toml.",
      "Проверьте его `url` и `kind` в разделе [[forges]] файла config.toml.",
    ],
  },
  "forges.gitFailed": {
    message: ["`git {command}` failed:\n{output}", "Ошибка `git {command}`:\n{output}"],
    remedy: ["Fix what it reports, and try again.", "Исправьте то, о чём он сообщает, и повторите."],
  },
  "forges.pushRefused": {
    message: [
      "{remote} did not take the push to {branch}:\n{output}",
      "{remote} не принял отправку в {branch}:\n{output}",
    ],
    remedy: [
      "GigaLoom never forces. If {branch} is protected, allow yourself to push there. If somebody else has pushed to it, follow it again.",
      "GigaLoom никогда не отправляет принудительно. Если ветка {branch} защищена, разрешите себе отправку в неё. Если в неё отправил кто-то другой, снова включите сопровождение.",
    ],
  },
  "forges.failsAlone": {
    message: [
      "On {base}, without the other tasks, `{command}` fails.\n{output}",
      "На {base} без остальных задач `{command}` не проходит.\n{output}",
    ],
    remedy: {
      cli: "If it needs another task, say so with `giga task edit TASK --after OTHER`. Otherwise pull {base}, and redo it.",
      cockpit: [
        "If it needs another task, let it come after that one. Otherwise pull {base}, and redo it.",
        "Если ей нужна другая задача, поставьте её после той. Иначе обновите {base} и переделайте её.",
      ],
    },
  },
  "forges.conflictsAlone": {
    message: [
      "On {base}, without the other tasks, it conflicts in {files}.",
      "На {base} без остальных задач возникает конфликт в {files}.",
    ],
    remedy: [
      "Try again once the tasks before it have merged. Otherwise pull {base}, and redo it.",
      "Повторите, когда сольют предыдущие задачи. Иначе обновите {base} и переделайте её.",
    ],
  },
  "forges.nothingNew": {
    message: [
      "The remote's {base} has all of this change already.",
      "В удалённой ветке {base} эти изменения уже есть.",
    ],
    remedy: ["Pull {base}.", "Обновите {base}."],
  },
  "forges.beingRepaired": {
    message: ["The pull request “{title}” is being repaired.", "Запрос на слияние «{title}» сейчас исправляется."],
    remedy: ["Try again when that has ended.", "Повторите, когда это закончится."],
  },
  "forges.sessionHasMore": {
    message: [
      "The session has changes that are not in its pull request, and a repair would publish them.",
      "В сессии есть изменения, которых нет в запросе на слияние, и исправление опубликовало бы их.",
    ],
    remedy: {
      cli: "Commit and push them, or take them back. Then run `giga pr {sessionId} --follow`.",
      cockpit: [
        "Commit and push them, or take them back. Then follow it again.",
        "Отправьте или отмените их и снова включите сопровождение.",
      ],
    },
  },
  "forges.taskHasMore": {
    message: [
      "The task's session has changes that are not in its pull request, and a repair would publish them.",
      "В сессии задачи есть изменения, которых нет в запросе на слияние, и исправление опубликовало бы их.",
    ],
    remedy: {
      cli: "Stage them with `giga task redo {task}`. Then run `giga task pr` as before.",
      cockpit: [
        "Redo the task, and open its pull request again.",
        "Переделайте задачу и снова откройте её запрос на слияние.",
      ],
    },
  },
  "forges.changedSinceChecks": {
    message: [
      "The files changed after the repair was checked, so it was not pushed.",
      "Файлы изменились после проверки исправления, поэтому оно не отправлено.",
    ],
    remedy: {
      cli: "See `giga diff {sessionId}`.",
      cockpit: ["See the session's changes.", "Посмотрите изменения в сессии."],
    },
  },
  "forges.repairFailed": {
    message: ["The repair was not pushed. {cause}", "Исправление не отправлено. {cause}"],
    remedy: {
      cli: "See `giga logs {sessionId}`. What the agent made is still in the session.",
      cockpit: ["What the agent made is still in the session.", "Сделанное агентом осталось в сессии."],
    },
  },
  "forges.repairNeedsLook": {
    message: [
      "The repair was not pushed, because it needs a look: {finding}",
      "Исправление не отправлено, его нужно просмотреть: {finding}",
    ],
    remedy: {
      cli: "See `giga diff {sessionId}`.",
      cockpit: ["See the session's changes.", "Посмотрите изменения в сессии."],
    },
  },
  "forges.nothingRepaired": {
    message: [
      "The agent changed nothing for {causes}.\n{answer}",
      "Агент ничего не изменил. Повод: {causes}.\n{answer}",
    ],
    remedy: [
      "If the job failed by chance, run it again on the forge. Then follow the pull request again.",
      "Если сбой случайный, перезапустите задание на хостинге и снова включите сопровождение.",
    ],
  },
  "forges.foreignPush": {
    message: ["Somebody else has pushed to {branch}.", "В {branch} отправил изменения кто-то другой."],
    remedy: [
      "Read their commits. To go on from there, follow it again.",
      "Просмотрите эти коммиты. Чтобы продолжить с них, снова включите сопровождение.",
    ],
  },
  "forges.tooManyRepairs": {
    message: ["It needs more after {count} repairs.", "После {count} исправлений нужно ещё одно."],
    remedy: [
      "Look at it yourself. Following it again allows {count} more.",
      "Посмотрите сами. Повторное сопровождение разрешит ещё {count}.",
    ],
  },
  "forges.sessionGone": {
    message: ["Its session is gone, so no agent can repair it.", "Его сессии больше нет, и исправить его некому."],
    remedy: ["Finish the pull request by hand.", "Доведите запрос на слияние вручную."],
  },
  "forges.pullGone": {
    message: ["The forge no longer shows it.", "Хостинг его больше не показывает."],
    remedy: [
      "Check that it exists, and that your token may read it.",
      "Проверьте, что он существует и доступен вашему токену.",
    ],
  },
  "forges.someStopped": {
    message: ["Following stopped for {titles}. {cause}", "Сопровождение остановлено: {titles}. {cause}"],
    remedy: ["{causeRemedy}", "{causeRemedy}"],
  },
  "forges.neverOpened": {
    message: ["No pull request could be opened for {tasks}.", "Не удалось открыть запрос на слияние для {tasks}."],
    remedy: {
      cli: "`giga task pr --each` says why.",
      cockpit: [
        "Open the pull requests again to see why.",
        "Откройте запросы на слияние ещё раз, чтобы узнать причину.",
      ],
    },
  },
  "forges.stopped": ["Following stopped. {cause}", "Сопровождение остановлено. {cause}"],
  "forges.repaired": ["Pushed a repair for {causes}.", "Отправлено исправление. Повод: {causes}."],
  "forges.causeCheck": ["the failed job {name}", "сбой задания {name}"],
  "forges.causeConflict": ["a conflict with {base}", "конфликт с {base}"],
  "forges.causeComment": ["a comment by {author}", "комментарий от {author}"],
} as const satisfies Area<"forges">;
