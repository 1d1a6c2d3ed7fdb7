import type { Area } from "../entry.ts";

export const FINDINGS = {
  "findings.unfinished": ["Its agent gave up: {reason}", "Агент остановился: {reason}"],
  "findings.secret": ["It adds what looks like a secret ({what}).", "Добавлено нечто похожее на секрет ({what})."],
  "findings.ownSecret": [
    "It adds a secret from your environment or a .env file.",
    "Добавлен секрет из вашего окружения или файла .env.",
  ],
  "findings.unscanned": [
    "It adds more text than can be searched for secrets.",
    "Добавлено слишком много текста, чтобы проверить его на секреты.",
  ],
  "findings.largeFile": ["It adds a file of {megabytes} MB.", "Добавлен файл размером {megabytes} МБ."],
  "findings.linkOut": [
    "It adds a link to {target}, outside the project's files.",
    "Добавлена ссылка на {target}, за пределы файлов проекта.",
  ],
  "findings.weakenedTests": [
    "With the earlier tests and checks, `{command}` fails on its code. {skips, select, true {It skips a test instead} other {Its own versions demand nothing new}}.",
    "С прежними тестами и проверками `{command}` на этом коде не проходит. {skips, select, true {Вместо исправления тест пропущен} other {Новые версии не требуют ничего нового}}.",
  ],
  "findings.hiddenFailure": [
    "With the tests and checks of {base}, `{command}` fails on its code. It passed only because of what {others} did to them.",
    "С тестами и проверками из {base} `{command}` на этом коде не проходит. Проверка прошла лишь потому, что их изменили: {others}.",
  ],
  "findings.changedTests": [
    "With the earlier tests, `{command}` fails on its code. Its new tests expect other behaviour, so see whether you want that.",
    "С прежними тестами `{command}` на этом коде не проходит. Новые требуют другого поведения: проверьте, нужно ли оно вам.",
  ],
  "findings.changedChecks": [
    "It {status, select, added {adds} deleted {deletes} other {edits}} a definition of a check.",
    "{status, select, added {Добавлена} deleted {Удалена} other {Изменена}} настройка проверки.",
  ],
  "findings.removedTests": [
    "It {skips, select, true {skips} other {removes}} tests that were not seen to fail.",
    "{skips, select, true {Пропущены} other {Удалены}} тесты, падения которых не замечено.",
  ],
  "findings.flaky": [
    "`{command}` both passes and fails on the same files.",
    "`{command}` на одних и тех же файлах то проходит, то нет.",
  ],
  "findings.unchecked": [
    "The checks still pass with {paths} made unreadable, so they say nothing about this change.",
    "Проверки проходят, даже если испортить {paths}, поэтому об этом изменении они ничего не говорят.",
  ],
  "findings.dependencies": ["It adds {names}.", "Добавлены пакеты: {names}."],
  "findings.reproduced": [
    "The reviewer's command fails. It says: {claim}",
    "Команда рецензента завершается с ошибкой. Он пишет: {claim}",
  ],
  "findings.advice": [
    "The reviewer says: {claim}{result, select, passes { Its command for this passes now.} unrun { Its command for this could not be run.} other {}}",
    "Рецензент пишет: {claim}{result, select, passes { Его команда сейчас проходит.} unrun { Его команду не удалось запустить.} other {}}",
  ],
  "findings.notDone": [
    "The reviewer, {agent}, says that the task is not done.",
    "Рецензент {agent} считает, что задача не выполнена.",
  ],
  "findings.reviewFailed": ["The review by {agent} failed. {cause}", "Рецензия {agent} не состоялась. {cause}"],
  "findings.unreadableReview": [
    "Its answer could not be read, twice. The last is in {runId}.",
    "Его ответ дважды не удалось разобрать. Последний — в {runId}.",
  ],

  "findings.tryingOwnTests": [
    "Trying the change's tests on the old code.",
    "Тесты изменения запускаются на прежнем коде.",
  ],
  "findings.tryingOldTests": ["Trying the earlier tests on the new code.", "Прежние тесты запускаются на новом коде."],
  "findings.tryingBase": ["Trying the base by itself.", "Проверяется основа без изменения."],
  "findings.tryingWhole": ["Trying the whole change.", "Проверяется изменение целиком."],
  "findings.tryingBroken": [
    "Trying whether the checks notice broken source.",
    "Выясняется, замечают ли проверки испорченный код.",
  ],
  "findings.tryingAgain": [
    "A check both failed and passed on these files, so it runs up to {count} more times.",
    "Проверка на этих файлах и падала, и проходила, поэтому запускается ещё до {count} раз.",
  ],
  "findings.tryingClaims": ["Running the reviewer's commands.", "Запускаются команды рецензента."],
  "findings.reviewing": ["{agent} reviews the change.", "{agent} пишет рецензию на изменение."],
  "findings.handingBack": [
    "Handing the findings back to the agent: attempt {attempt} of {max}.",
    "Замечания возвращаются агенту: попытка {attempt} из {max}.",
  ],

  "findings.failsEitherWay": {
    message: [
      "`{command}` fails on the base or on the whole change too, so its failure with only the new tests proves nothing.",
      "`{command}` не проходит и на основе или на изменении целиком, поэтому её падение с одними новыми тестами ничего не доказывает.",
    ],
    remedy: [
      "If it passes in your checkout, it needs something that a fresh worktree lacks. Add that to `setup`.",
      "Если в вашей копии она проходит, в свежем рабочем дереве ей чего-то не хватает. Добавьте это в `setup`.",
    ],
  },
  "findings.held": {
    message: ["It is held ({kinds}). {first}", "Изменение задержано ({kinds}). {first}"],
    remedy: {
      cli: 'The change is kept. Go on with `giga run "…" --continue`, and add --fix-attempts N to hand findings back.',
      cockpit: ["The change is kept. Tell the agent what to do.", "Изменение сохранено. Скажите агенту, что делать."],
    },
  },
  "findings.noReviewOnWorker": {
    message: ["A reviewer cannot work on a worker.", "Рецензент не может работать на удалённой машине."],
    remedy: {
      cli: "Pass --no-reviewer, or leave out --on.",
      cockpit: ["Choose no reviewer, or this machine.", "Уберите рецензента или выберите эту машину."],
    },
  },
  "findings.reviewersSession": {
    message: ["{id} is a reviewer's throwaway copy.", "{id} — одноразовая копия для рецензента."],
    remedy: ["Work in the session whose change it reviewed.", "Работайте в сессии, изменение которой он проверял."],
  },
  "findings.landsSecret": {
    message: [
      "Nothing was queued, because the change adds a secret at {places}.",
      "В очередь ничего не поставлено: изменение добавляет секрет в {places}.",
    ],
    remedy: {
      cli: "Take it out, or pass --allow-secrets if it is not a secret.",
      cockpit: ["Take it out, and land again.", "Уберите его и повторите."],
    },
  },

  "findings.taskHeld": {
    message: ["{first}", "{first}"],
    remedy: {
      cli: '`giga task redo {id} "…"` sends it back, and `giga task accept {id}` takes it anyway.',
      cockpit: ["Send it back, or accept it anyway.", "Верните задачу агенту или всё же примите её."],
    },
  },
  "findings.needsLook": {
    message: ["It was left out, because it needs a look. {first}", "Не принята: на неё нужно взглянуть. {first}"],
    remedy: {
      cli: "Read it with `giga task diff {id}` and accept again, or name it: `giga task accept {id}`.",
      cockpit: ["Open it, and read its diff.", "Откройте её и прочитайте изменения."],
    },
  },
  "findings.afterLeftOut": {
    message: [
      "It was left out, because it comes after {id}, which needs a look.",
      "Не принята: идёт после {id}, на которую нужно взглянуть.",
    ],
    remedy: { cli: "Accept {id} first, or name both.", cockpit: ["Accept {id} first.", "Сначала примите {id}."] },
  },
  "findings.confirmAccept": {
    message: [
      "Nothing was accepted, because these have findings that need your word: {ids}.",
      "Ничего не принято: замечания к этим задачам требуют вашего решения: {ids}.",
    ],
    remedy: {
      cli: "`giga task show TASK` lists them, and --yes takes the named tasks anyway.",
      cockpit: ["Read them, and confirm.", "Прочитайте их и подтвердите."],
    },
  },
  "findings.acceptsSecret": {
    message: [
      "Nothing was accepted, because {id} adds a secret at {places}.",
      "Ничего не принято: {id} добавляет секрет в {places}.",
    ],
    remedy: {
      cli: "`giga task redo {id}` has its agent take it out. Pass --allow-secrets if it is not a secret.",
      cockpit: ["Send it back, so that its agent takes it out.", "Верните задачу агенту, чтобы он его убрал."],
    },
  },
} as const satisfies Area<"findings">;
