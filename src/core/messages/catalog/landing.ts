import type { Area } from "../entry.ts";

export const LANDING = {
  "landing.emptyId": ["An empty id", "Пустой идентификатор"],
  "landing.unknown": {
    message: ["{typed} does not name one landing.", "{typed} не указывает однозначно на вливание."],
    remedy: { cli: "See `giga landing list`." },
    actions: ["queue"],
  },
  "landing.otherProject": {
    message: ["{id} belongs to {other}, not to {project}.", "{id} относится к {other}, а не к {project}."],
    remedy: ["Land it from its own project.", "Вливайте из её собственного проекта."],
  },
  "landing.noOrigin": {
    message: [
      "{count, plural, one {The session} other {These sessions}} did not begin from one local branch.",
      "{count, plural, =1 {Сессия началась не с локальной ветки} other {Эти сессии начались не с одной локальной ветки}}.",
    ],
    remedy: {
      cli: "Name the branch to land on with --onto.",
      cockpit: ["Name the branch to land on.", "Укажите ветку, в которую вливать."],
    },
  },
  "landing.alreadyQueued": {
    message: [
      "{sessionId} is already in the queue for {onto}, as {id}.",
      "{sessionId} уже стоит в очереди на {onto} как {id}.",
    ],
    remedy: { cli: "`giga landing wait` follows it, and `giga landing cancel {id}` takes it out." },
    actions: ["queue"],
  },
  "landing.nothingChanged": {
    message: ["It has changed nothing.", "В ней нет изменений."],
    remedy: ["Leave it out.", "Уберите её из списка."],
  },
  "landing.noCommit": {
    message: [
      "{id} is {status}, so it has no commit to land again.",
      "Состояние {id}: {status}, поэтому коммита для повторного вливания нет.",
    ],
    remedy: ["Land its session instead.", "Влейте её сессию."],
  },
  "landing.ofSession": {
    message: ["{sessionId}: {cause}", "{sessionId}: {cause}"],
    remedy: ["{causeRemedy}", "{causeRemedy}"],
  },
  "landing.checkHoldsSecret": {
    message: [
      "A check holds a secret, and the queue stores its checks.",
      "В проверке есть секрет, а очередь сохраняет свои проверки.",
    ],
    remedy: {
      cli: "Pass a --check that reads it from a variable.",
      cockpit: ["Give a check that reads it from a variable.", "Задайте проверку, которая берёт его из переменной."],
    },
  },
  "landing.noCheck": {
    message: [
      "Neither the project nor {sessionId} has a check, so nothing would show that {onto} still works.",
      "Ни у проекта, ни у {sessionId} нет проверок, и ничто не покажет, что {onto} по-прежнему работает.",
    ],
    remedy: {
      cli: "Pass --check COMMAND, put `checks` in {file}, or pass --yes to land without a check.",
      cockpit: ["Add a check to {file}.", "Добавьте проверку в {file}."],
    },
  },
  "landing.noRemote": {
    message: ["{project} has no remote to push to.", "У {project} нет удалённого репозитория для отправки."],
    remedy: {
      cli: "Add one with `git remote add origin URL`, or leave out --push.",
      cockpit: [
        "Add one with `git remote add origin URL`, or land without pushing.",
        "Добавьте его командой `git remote add origin URL` или вливайте без отправки.",
      ],
    },
  },
  "landing.tooManyChanges": {
    message: ["That is {count} changes.", "Изменений получается {count}."],
    remedy: ["Land from 1 to {max} at a time.", "За раз можно влить от 1 до {max}."],
  },
  "landing.namedTwice": {
    message: ["{id} is named twice.", "{id} указана дважды."],
    remedy: ["Name each session once.", "Укажите каждую сессию один раз."],
  },
  "landing.branchGone": {
    message: ["The branch {onto} no longer exists.", "Ветки {onto} больше нет."],
    remedy: {
      cli: "Land it again, with --onto and the branch that you mean.",
      cockpit: ["Land it again, on the branch that you mean.", "Влейте снова, указав нужную ветку."],
    },
  },
  "landing.didNotLand": ["Did not land on {onto}. {cause}", "Не влито в {onto}. {cause}"],
  "landing.hookRefused": {
    message: [
      "A commit hook refused {about, select, message {its message} other {it}}:\n{output}",
      "Хук отклонил {about, select, message {сообщение коммита} other {коммит}}:\n{output}",
    ],
    remedy: { cli: "With --fix-attempts 1, `giga land {sessionId}` hands that to its agent." },
    actions: ["session"],
  },
  "landing.hookKeepsChanging": {
    message: [
      "A commit hook {isRepeat, select, true {changed} other {keeps changing}} {paths}, so the commit would not be what was checked.",
      "Хук коммита {isRepeat, select, true {изменил} other {снова и снова меняет}} {paths}, и коммит отличался бы от проверенного.",
    ],
    remedy: [
      "A hook may format files, but it has to leave them as they are the second time.",
      "Хук может форматировать файлы, но во второй раз должен оставить их как есть.",
    ],
  },
  "landing.mendEnvironment": {
    remedy: {
      cli: "If the check passes in your checkout, the cause is the environment: add what it needs to `setup` or .worktreeinclude, or show it to the sandbox with `giga rule add allow read PATH`.",
      cockpit: [
        "If the check passes in your checkout, the cause is the environment: add what it needs to `setup` or .worktreeinclude, or show it to the sandbox with a rule.",
        "Если в вашей копии проверка проходит, дело в окружении: добавьте нужное в `setup` или .worktreeinclude либо откройте песочнице правилом.",
      ],
    },
    actions: ["permissions"],
  },
  "landing.mendBranch": {
    remedy: {
      cli: "`giga logs {runId}` has all the output. Land a change that makes {branch} pass, then these again.",
      cockpit: [
        "Land a change that makes {branch} pass, then these again.",
        "Влейте изменение, с которым {branch} пройдёт проверки, а затем эти.",
      ],
    },
    actions: ["session"],
  },
  "landing.branchFails": [
    "{branch} fails in the queue's worktree with none of these changes, and none of them mends it. {summary}",
    "Ветка {branch} не проходит проверки в рабочей копии очереди и без этих изменений, и ни одно из них её не чинит. {summary}",
  ],
  "landing.conflicts": {
    message: ["It conflicts with {rivals} in {paths}.", "Конфликт с {rivals} в {paths}."],
    remedy: { cli: "`giga land {sessionId} --onto {onto} --fix-attempts 1` hands the conflicts to its agent." },
    actions: ["session"],
  },
  "landing.failed": {
    message: ["{summary} {rivalry}", "{summary} {rivalry}"],
    remedy: {
      cli: "`giga logs {runId}` has all the output. With --fix-attempts 1, `giga land` hands the failure to its agent.",
    },
    actions: ["session"],
  },
  "landing.checkOfRivals": ["That is a check of {rivals}.", "Это проверка из {rivals}."],
  "landing.passedInSession": [
    "It passed in its own session, and fails together with {rivals}.",
    "В своей сессии проверки проходили, а вместе с {rivals} — нет.",
  ],
  "landing.commitFailed": {
    message: ["git could not make the commit:\n{output}", "git не смог создать коммит:\n{output}"],
    remedy: [
      "Fix what it reports, then land again. The checks that passed do not run again.",
      "Исправьте то, о чём он сообщает, и влейте снова. Пройденные проверки не повторятся.",
    ],
  },
  "landing.hookChanged": ["A commit hook changed {paths}.", "Хук коммита изменил {paths}."],
  "landing.nothingNew": {
    message: [
      "{sessionId} has already landed on {where} as {commit}, and has nothing new.",
      "{sessionId} уже влита в {where} как {commit}, и нового в ней нет.",
    ],
    remedy: [
      "After a follow-up, landing it again brings what that changed.",
      "После следующего хода повторное вливание перенесёт то, что изменилось.",
    ],
  },
  "landing.heldBy": ["{onto}, which {branch} holds,", "{onto} (она входит в {branch})"],
  "landing.needsReview": {
    message: [
      "{isByHook, select, true {A commit hook changed} other {Its agent repaired}} it, so it is no longer what you reviewed.",
      "{isByHook, select, true {Хук коммита внёс изменения} other {Агент внёс исправления}}, и это уже не то, что вы просматривали.",
    ],
    remedy: {
      cli: "`giga diff {sessionId}` shows what differs. Then `giga land {sessionId} --onto {onto}`.",
      cockpit: ["Review what differs, then land it again.", "Просмотрите отличия и влейте снова."],
    },
    actions: ["changes"],
  },
  "landing.pushHoldsSecrets": {
    message: [
      "It landed here, and was not pushed, because the commits that would go hold {secrets}.",
      "Влито здесь, но не отправлено: в отправляемых коммитах есть {secrets}.",
    ],
    remedy: [
      "Take it out of those commits. If it is no secret, push with git.",
      "Уберите это из коммитов. Если это не секрет, отправьте через git.",
    ],
  },
  "landing.pushRefused": {
    message: [
      "It landed here, but {remote} did not take the push:\n{output}",
      "Влито здесь, но {remote} не принял отправку:\n{output}",
    ],
    remedy: [
      "GigaLoom never forces. If {onto} has moved there, merge that in and `git push`.",
      "GigaLoom никогда не отправляет принудительно. Если {onto} там сдвинулась, слейте её и выполните `git push`.",
    ],
  },
  "landing.pushTimedOut": {
    message: ["It landed here, but the push did not end.", "Влито здесь, но отправка не завершилась."],
    remedy: ["Push it with git.", "Отправьте через git."],
  },
  "landing.hasEnded": ["{id} has already ended: {status}.", "{id} уже завершено: {status}."],
  "landing.revert": {
    remedy: [
      "To take it off {onto}, use `git revert {commit}`.",
      "Убрать это из {onto} можно командой `git revert {commit}`.",
    ],
  },
  "landing.nothingToCancel": {
    remedy: ["There is nothing to cancel.", "Отменять нечего."],
  },
  "landing.movedMeanwhile": {
    message: [
      "{onto} has moved meanwhile, so it was not rebuilt.",
      "Ветка {onto} тем временем сдвинулась, поэтому не пересобрана.",
    ],
    remedy: ["Try again.", "Повторите попытку."],
  },
  "landing.unknownBase": {
    message: ["{base} is no commit.", "{base} — не коммит."],
    remedy: ["Name another base.", "Укажите другую основу."],
  },
  "landing.markersLeft": {
    message: ["Its agent left conflict markers in {paths}.", "Агент оставил маркеры конфликтов в {paths}."],
    remedy: ["Resolve them in {path}, then land it again.", "Разрешите конфликты в {path} и влейте снова."],
  },
  "landing.repairLeftNothing": {
    message: ["Its agent's repair left nothing of the change.", "После исправления от изменений ничего не осталось."],
    remedy: { cli: "`giga rewind {sessionId}` takes that turn back." },
    actions: ["session"],
  },
  "landing.repairFailed": {
    message: ["Its agent could not repair it: {cause}", "Агент не смог исправить: {cause}"],
    remedy: ["{causeRemedy}", "{causeRemedy}"],
  },
  "landing.repairNotStarted": {
    message: ["It could not go back to its agent: {cause}", "Не удалось вернуть агенту: {cause}"],
    remedy: ["{causeRemedy}", "{causeRemedy}"],
  },
  "landing.checkBranchLabel": ["Check {onto} by itself", "Проверка самой ветки {onto}"],
  "landing.checkChangesLabel": [
    "Check {count, plural, one {# change} other {# changes}} for {onto}",
    "Проверка для {onto}, изменений: {count}",
  ],
  "landing.environmentLost": {
    message: [
      "The service restarted, and the environment that this was queued with is gone.",
      "Служба перезапустилась, и окружение, с которым это попало в очередь, утрачено.",
    ],
    remedy: [
      "`giga landing wait` goes on with this terminal's environment.",
      "`giga landing wait` продолжит с окружением вашего терминала.",
    ],
  },
  "landing.withdrawn": {
    message: ["It was taken out of the queue.", "Убрано из очереди."],
    remedy: { cli: "Its session keeps the change, and `giga land` queues it again." },
    actions: ["session"],
  },
  "landing.sessionGone": {
    message: ["Its session was discarded or deleted while it waited.", "Сессию сбросили или удалили, пока она ждала."],
    remedy: { cli: "`giga discard --undo` brings a discarded change back." },
    actions: ["session"],
  },
  "landing.setupLabel": ["Set up the queue's worktree", "Подготовка рабочей копии очереди"],
  "landing.hookStagedOther": [
    "It staged other content than the files have: {paths}",
    "Он добавил в индекс не то, что лежит в файлах: {paths}",
  ],
} as const satisfies Area<"landing">;
