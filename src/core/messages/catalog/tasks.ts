import type { Area } from "../entry.ts";

export const TASKS = {
  "tasks.onlyProposed": {
    message: ["{subject} is only proposed.", "Задача {subject} пока только предложена."],
    remedy: {
      cli: "`giga task approve {id}` puts it in the backlog.",
      cockpit: ["Approve it to put it in the backlog.", "Одобрите её, чтобы она попала в список задач."],
    },
    actions: ["tasks"],
  },
  "tasks.prerequisite": ["{id}, which a task to accept comes after,", "{id}, после которой идёт принимаемая,"],
  "tasks.notStaged": {
    message: [
      "Nothing was accepted, because {subject} is not staged.",
      "Ничего не принято, потому что задача {subject} не готова к приёмке.",
    ],
    remedy: { cli: "`giga task show {id}` says how it stands." },
    actions: ["tasks"],
  },
  "tasks.changedSinceStaged": {
    message: [
      "Nothing was accepted, because the session of {id} has changed since it was staged.",
      "Ничего не принято, потому что сессия задачи {id} с тех пор изменилась.",
    ],
    remedy: {
      cli: "`giga task redo {id}` stages it as it is now.",
      cockpit: ["Redo it to stage it as it is now.", "Переделайте её, чтобы подготовить в нынешнем виде."],
    },
    actions: ["tasks"],
  },
  "tasks.noneStaged": {
    message: ["No task is staged.", "Готовых к приёмке задач нет."],
    remedy: { cli: "`giga task report` says how the backlog stands." },
    actions: ["tasks"],
  },
  "tasks.earlierNotAccepted": {
    message: [
      "Nothing was accepted, because it comes after {tasks}, which you have not accepted.",
      "Ничего не принято: эта задача идёт после {tasks}, а их вы ещё не приняли.",
    ],
    remedy: ["Decide about {tasks} first.", "Сначала примите решение по {tasks}."],
  },
  "tasks.changedSinceDecision": {
    message: [
      "The decision was not carried out, because {id} has changed since you saw it.",
      "Решение не выполнено, потому что задача {id} изменилась после просмотра.",
    ],
    remedy: ["Look at it again.", "Посмотрите её ещё раз."],
  },
  "tasks.decisionLostEnvironment": {
    message: [
      "The service restarted before it had carried this out, and now has other keys than you decided with.",
      "Служба перезапустилась, не успев выполнить решение, и теперь у неё другие ключи.",
    ],
    remedy: ["Decide again.", "Примите решение ещё раз."],
  },
  "tasks.decidedAlready": {
    message: ["A decision about {id} is already on its way.", "Решение по задаче {id} уже выполняется."],
    remedy: ["Wait until it is carried out.", "Дождитесь, пока оно будет выполнено."],
  },
  "tasks.earlierDidNotLand": {
    message: ["It comes after {id}, which did not land.", "Она идёт после задачи {id}, а та не влита."],
    remedy: ["Accept {id} first.", "Сначала примите {id}."],
  },
  "tasks.didNotLand": {
    message: ["It did not land on {base}. {cause}", "Не влито в {base}. {cause}"],
    remedy: ["{causeRemedy}", "{causeRemedy}"],
  },
  "tasks.acceptedAlready": {
    message: ["{id} is accepted, so it is on {branch} already.", "Задача {id} принята, так что она уже в {branch}."],
    remedy: ["Take it back with `git revert {commit}`.", "Отмените её командой `git revert {commit}`."],
  },
  "tasks.reachedBase": {
    message: ["{id} has reached {base} meanwhile.", "Тем временем {id} уже попала в {base}."],
    remedy: ["Take it back with `git revert`.", "Отменить можно командой `git revert`."],
  },
  "tasks.holdsUnstagedWork": {
    message: [
      "{onto} also holds work of {tasks}, which is not staged. {problem}",
      "В {onto} есть и работа задачи {tasks}, а она не готова к приёмке. {problem}",
    ],
    remedy: ["Let it finish, redo it or drop it first.", "Сначала дождитесь её, переделайте или снимите."],
  },
  "tasks.acceptedCannotBeRedone": {
    message: ["{id} is accepted.", "Задача {id} принята."],
    remedy: ["Add a new task for what should change.", "Добавьте новую задачу с тем, что нужно изменить."],
  },
  "tasks.underWay": {
    message: ["{id} is still under way.", "Задача {id} ещё выполняется."],
    remedy: {
      cli: "Wait for it, or tell its agent now with `giga steer {sessionId}`.",
      cockpit: ["Wait for it, or write to its agent in its session.", "Дождитесь её или напишите агенту в её сессии."],
    },
    actions: ["session"],
  },
  "tasks.nothingToTell": {
    message: [
      "{id} is staged, and there is nothing to tell its agent.",
      "Задача {id} готова к приёмке, и сказать её агенту нечего.",
    ],
    remedy: {
      cli: 'Add a message: `giga task redo {id} "…"`.',
      cockpit: ["Add a message.", "Добавьте сообщение."],
    },
    actions: ["tasks"],
  },
  "tasks.notProposal": {
    message: ["{id} is no proposal.", "{id} — не предложение."],
    remedy: { cli: "To land a staged task, use `giga task accept {id}`." },
    actions: ["tasks"],
  },
  "tasks.unknownPrerequisite": {
    message: [
      "Nothing was changed, because {id} comes after {unknown}, and no task has that name.",
      "Ничего не изменено: {id} идёт после {unknown}, а задачи с таким названием нет.",
    ],
    remedy: {
      cli: "Correct the name. `giga task list` shows the backlog's own.",
      cockpit: ["Correct the name.", "Исправьте название."],
    },
    actions: ["tasks"],
  },
  "tasks.cycle": {
    message: [
      "Nothing was changed, because {tasks} {count, plural, one {comes after itself} other {come after each other in a circle}}.",
      "Ничего не изменено, потому что {tasks} {count, plural, =1 {идёт после самой себя} other {идут друг за другом по кругу}}.",
    ],
    remedy: ["Take one of those links out.", "Уберите одну из этих связей."],
  },
  "tasks.takenOutOfQueue": ["It was taken out of the landing queue.", "Её убрали из очереди слияния."],
  "tasks.seeOutput": {
    remedy: { cli: "`giga logs {runId}` has the output." },
    actions: ["session"],
  },
  "tasks.handBack": {
    remedy: { cli: "`giga task redo {id}` hands it back to its agent." },
    actions: ["tasks"],
  },
  "tasks.retitle": {
    remedy: {
      cli: '`giga task edit {id} --title "…"` sets its commit\'s subject.',
      cockpit: ["Its title sets its commit's subject.", "Заголовок коммита берётся из названия задачи."],
    },
    actions: ["tasks"],
  },
  "tasks.comesAfterStuck": {
    message: [
      "It comes after {id}, which {state, select, failed {failed} other {is {state}}}.",
      "Она идёт после задачи {id}, а та {state, select, failed {не удалась} held {задержана} blocked {заблокирована} dropped {снята} other {в состоянии {state}}}.",
    ],
    remedy: {
      cli: "{state, select, blocked {`giga task show {id}` says by what} other {`giga task redo {id}` frees it}}.",
    },
    actions: ["tasks"],
  },
  "tasks.none": {
    message: ["This project has no tasks.", "В этом проекте нет задач."],
    remedy: { cli: 'Plan some with `giga task plan "…"`, or add a list with `giga task import FILE`.' },
    actions: ["tasks"],
  },
  "tasks.takenOffBase": {
    message: ["It was taken off {base}.", "Её убрали из ветки {base}."],
    remedy: { cli: "`giga task redo {id}` lands it again." },
    actions: ["tasks"],
  },
  "tasks.noLongerFits": {
    message: [
      "It was staged, and no longer fits since {onto} was rebuilt. {cause}",
      "Задача была готова, но после пересборки {onto} больше не подходит. {cause}",
    ],
    remedy: ["{causeRemedy}", "{causeRemedy}"],
  },
  "tasks.foreignCommit": {
    message: [
      "{onto} was not rebuilt, because that would lose {commit}, which did not come through the landing queue.",
      "Ветка {onto} не пересобрана: пропал бы коммит {commit}, который пришёл не через очередь слияния.",
    ],
    remedy: [
      "Move that commit to another branch, and take it off {onto}.",
      "Перенесите этот коммит в другую ветку и уберите его из {onto}.",
    ],
  },
  "tasks.baseGone": {
    message: [
      "The branch {base}, which the tasks build on, no longer exists.",
      "Ветки {base}, на которой строятся задачи, больше нет.",
    ],
    remedy: {
      cli: "Make it again, or name another with `giga task start --base BRANCH`.",
      cockpit: [
        "Make it again, or start the backlog from another.",
        "Создайте её снова или запустите задачи от другой ветки.",
      ],
    },
    actions: ["tasks"],
  },
  "tasks.notRebuilt": {
    message: ["{onto} could not be rebuilt. {cause}", "Не удалось пересобрать {onto}. {cause}"],
    remedy: ["{causeRemedy}", "{causeRemedy}"],
  },
  "tasks.ambiguous": {
    message: ["{typed} is the start of several tasks: {tasks}.", "С {typed} начинается несколько задач: {tasks}."],
    remedy: ["Give more of the name.", "Введите название подробнее."],
  },
  "tasks.unknown": {
    message: ["This project has no task named {typed}.", "В этом проекте нет задачи {typed}."],
    remedy: { cli: "`giga task list` shows its tasks." },
    actions: ["tasks"],
  },
  "tasks.noBranchToBuildOn": {
    message: [
      "{project} has {isDetached, select, true {no branch} other {{branch}}} checked out, so the tasks have no branch to build on.",
      "В {project} {isDetached, select, true {не открыта ни одна ветка} other {открыта ветка {branch}}}, поэтому задачам не от чего начинать.",
    ],
    remedy: {
      cli: "Check one out, or name it with --base.",
      cockpit: ["Check one out, or name the branch to build on.", "Переключитесь на ветку или укажите исходную."],
    },
  },
  "tasks.branchesInUse": {
    message: [
      "The backlog still has {count, plural, one {# task} other {# tasks}} on the way to {base} through {onto}.",
      "Ещё есть задачи на пути в {base} через {onto}: {count}.",
    ],
    remedy: {
      cli: "Accept or drop them first, or leave out --onto and --base.",
      cockpit: [
        "Accept or drop them first, or keep the same branches.",
        "Сначала примите или снимите их либо не меняйте ветки.",
      ],
    },
  },
  "tasks.unknownBase": {
    message: ["{project} has no branch {base} with a commit.", "В {project} нет ветки {base} с коммитом."],
    remedy: {
      cli: "Tasks build on a local branch. Name one with --base.",
      cockpit: ["Tasks build on a local branch. Name one.", "Задачи начинаются от локальной ветки. Укажите её."],
    },
  },
  "tasks.noIdentity": {
    message: [
      "git does not know who you are, so it could commit no task.",
      "git не знает, кто вы, и не сможет создать коммит ни для одной задачи.",
    ],
    remedy: [
      "Run `git config --global user.name NAME` and `git config --global user.email ADDRESS`, then start again.",
      "Выполните `git config --global user.name NAME` и `git config --global user.email ADDRESS` и запустите снова.",
    ],
  },
  "tasks.alreadyRunning": {
    message: ["The backlog is already running, as {id}.", "Задачи уже выполняются: {id}."],
    remedy: {
      cli: "Wait for it, or end it with `giga task stop`. `giga task report` says how it stands.",
      cockpit: ["Wait for it to end, or stop it.", "Дождитесь окончания или остановите работу."],
    },
    actions: ["tasks"],
  },
  "tasks.someStuck": {
    message: [
      "{count, plural, one {# task} other {# tasks}} of {total} failed or {count, plural, one {is} other {are}} held or blocked: {tasks}.",
      "Не удалось, задержано или заблокировано задач: {count} из {total} ({tasks}).",
    ],
    remedy: { cli: "`giga task report` says why." },
    actions: ["tasks"],
  },
  "tasks.thenStart": {
    remedy: { cli: "Then run `giga task start`." },
    actions: ["tasks"],
  },
  "tasks.tryAgain": {
    remedy: { cli: "`giga task redo {id}` tries again." },
    actions: ["tasks"],
  },
  "tasks.onlyAnswered": [
    "Its agent changed nothing, and answered: {answer}",
    "Агент ничего не изменил и ответил: {answer}",
  ],
  "tasks.changedNothing": ["Its agent changed nothing.", "Агент ничего не изменил."],
  "tasks.tellMore": {
    remedy: { cli: '`giga task redo {id} "…"` tells it more.' },
    actions: ["tasks"],
  },
  "tasks.nameTaken": {
    message: [
      "Nothing was added, because two tasks would be named {id}.",
      "Ничего не добавлено, потому что две задачи назывались бы {id}.",
    ],
    remedy: {
      cli: "Choose another name, or change the task that has it with `giga task edit {id}`.",
      cockpit: [
        "Choose another name, or edit the task that has it.",
        "Выберите другое название или измените задачу, у которой оно уже есть.",
      ],
    },
    actions: ["tasks"],
  },
  "tasks.holdsSecret": {
    message: [
      "Nothing was changed, because {about} holds a key or token, and the backlog is stored.",
      "Ничего не изменено: {about} содержит ключ или токен, а список задач сохраняется.",
    ],
    remedy: [
      "Take it out, and name a variable that holds it instead.",
      "Уберите его и укажите имя переменной, в которой он хранится.",
    ],
  },
  "tasks.theTask": ["the task", "задача"],
  "tasks.newTask": ["new task number {number}", "новая задача № {number}"],
  "tasks.tooMany": {
    message: [
      "Nothing was added, because that would be {count} tasks, and a project can have {max}.",
      "Ничего не добавлено: задач стало бы {count}, а предел для проекта — {max}.",
    ],
    remedy: ["Add fewer of them.", "Добавьте меньше задач."],
  },
  "tasks.tooManyProposals": {
    message: [
      "Nothing was proposed, because {max} proposals already wait for a person.",
      "Ничего не предложено: предложений, которые ждут человека, уже {max}.",
    ],
    remedy: ["Name the idea in your answer instead.", "Опишите идею в своём ответе."],
  },
  "tasks.newTextLeftOut": [
    "The new text of {id}, because the task of that name {hasBegun, select, true {has begun} other {came from elsewhere}}.",
    "Новый текст {id}, потому что задача с таким названием {hasBegun, select, true {уже начата} other {пришла из другого места}}.",
  ],
  "tasks.noLongerAskedFor": [
    "Still in the backlog, although {file} no longer asks for them: {tasks}.",
    "Остались в списке задач, хотя в {file} их больше нет: {tasks}.",
  ],
  "tasks.running": {
    message: ["{id} is running.", "{id} выполняется."],
    remedy: {
      cli: "Wait for it, or `giga task stop`.",
      cockpit: ["Wait for it, or stop the backlog.", "Дождитесь её или остановите работу над задачами."],
    },
    actions: ["tasks"],
  },
  "tasks.acceptedCannotBeEdited": {
    message: ["{id} is accepted.", "Задача {id} принята."],
    remedy: ["Add a new task instead.", "Добавьте новую задачу."],
  },
  "tasks.promptIsSent": {
    message: ["The agent of {id} already has its prompt.", "Агент задачи {id} уже получил запрос."],
    remedy: { cli: 'Tell it more with `giga task redo {id} "…"`.' },
    actions: ["tasks"],
  },
  "tasks.placeSettled": {
    message: [
      "{id} is on the staging branch, so its place is settled.",
      "Задача {id} уже в промежуточной ветке, и её место определено.",
    ],
    remedy: ["Drop it first.", "Сначала снимите её."],
  },
  "tasks.wrongItem": {
    message: ["{file}:{line}: {problem}", "{file}:{line}: {problem}"],
    remedy: ["Correct that item.", "Исправьте этот пункт."],
  },
  "tasks.wrongId": [
    "an id is up to 64 letters, digits and dashes.",
    "в идентификаторе может быть до 64 букв, цифр и дефисов.",
  ],
  "tasks.itemTooLong": ["this is longer than {max} characters.", "здесь больше {max} символов."],
  "tasks.noList": {
    message: [
      "{file} has no list of tasks{isFenced, select, true { outside a code fence} other {}}.",
      "В {file} нет списка задач{isFenced, select, true { за пределами блоков кода} other {}}.",
    ],
    remedy: {
      cli: "Write each task as `- [ ] what to do`, or let an agent make tasks of it: `giga task plan {file}`.",
      cockpit: [
        "Write each task as `- [ ] what to do`, or give the text to “Plan”.",
        "Запишите каждую задачу как `- [ ] что сделать` или отдайте текст в «Спланировать».",
      ],
    },
  },
  "tasks.theMessage": ["the message", "сообщение"],
  "tasks.anOption": ["an option", "один из параметров"],
  "tasks.itsPlan": ["its plan", "свой план"],
} as const satisfies Area<"tasks">;
