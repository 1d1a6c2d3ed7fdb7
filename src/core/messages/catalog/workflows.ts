import type { Area } from "../entry.ts";

export const WORKFLOWS = {
  "workflows.unknownInput": ["{name} has no input {input}.", "У {name} нет параметра {input}."],
  "workflows.missingInput": ["{name} needs the input {input}.", "Для {name} нужен параметр {input}."],
  "workflows.passInput": {
    remedy: {
      cli: "Pass --input NAME=VALUE. Its inputs are: {count, plural, =0 {none} other {{inputs}}}.",
      cockpit: [
        "Its inputs are: {count, plural, =0 {none} other {{inputs}}}.",
        "{count, plural, =0 {Параметров у него нет} other {Его параметры: {inputs}}}.",
      ],
    },
  },
  "workflows.startFrom": ["give it `from: {step}`", "укажите ему `from: {step}`"],
  "workflows.joinFirst": ["put a step with `join: [{steps}]` before it", "поставьте перед ним шаг с `join: [{steps}]`"],
  "workflows.unseenWork": [
    "{id} does not see the files that {steps} changed on a branch. To build on them, {advice}.",
    "{id} не видит файлов, которые {steps} изменил в своей ветке. Чтобы на них опираться, {advice}.",
  ],
  "workflows.stepTakenBack": [
    "The optional step {id} failed, so its edits to {paths} were taken back.",
    "Необязательный шаг {id} не удался, поэтому его правки отменены: {paths}.",
  ],
  "workflows.branchesConflict": [
    "The work of {name} conflicts with that of {others} in {files}, so nothing was merged.",
    "Работа {name} конфликтует с работой {others} в {files}, поэтому ничего не слито.",
  ],
  "workflows.sidesKept": {
    remedy: [
      "Each side is kept: {diffs}. `giga apply` takes the one that you want, and `from:` makes one step build on another.",
      "Обе стороны сохранены: {diffs}. `giga apply` возьмёт нужную, а `from:` построит один шаг на другом.",
    ],
  },
  "workflows.stepLabel": ["Step {id}", "Шаг {id}"],
  "workflows.workKept": {
    remedy: {
      cli: "Its work is kept: `giga diff {sessionId}`. `giga logs {runId}` shows what happened.",
      cockpit: ["Its work is kept.", "Сделанное сохранено."],
    },
    actions: ["changes", "session"],
  },
  "workflows.noWinner": ["There is no winner.", "Победителя нет."],
  "workflows.seeCandidates": {
    remedy: { cli: "`giga arena show {id}` lists the candidates." },
    actions: ["arena"],
  },
  "workflows.needsOneKind": ["a step needs exactly one of {kinds}", "у шага должно быть ровно одно из полей: {kinds}"],
  "workflows.goesWithPrompt": ["this goes with a prompt", "это поле бывает только вместе с prompt"],
  "workflows.goesWithRun": ["this goes with run", "это поле бывает только вместе с run"],
  "workflows.valueInShell": [
    "a value cannot go into shell text: pass it in env, or write run as a list",
    "значение нельзя подставлять в текст для оболочки: передайте его через env или запишите run списком",
  ],
  "workflows.idTwice": ["{id} is used twice", "{id} встречается дважды"],
  "workflows.unknownStep": ["there is no step {id}", "шага {id} нет"],
  "workflows.cycle": ["this makes a cycle through {steps}", "получается цикл через {steps}"],
  "workflows.stepNotEarlier": ["{step} is not a step that comes before this one", "шаг {step} не идёт перед этим"],
  "workflows.unknownVariable": ["there is no variable {name}", "переменной {name} нет"],
  "workflows.goesWithBranch": [
    "this goes with `workspace: branch`; in the shared worktree, use a join step",
    "это поле нужно вместе с `workspace: branch`; в общей рабочей копии используйте шаг join",
  ],
  "workflows.sourceHasNoBranch": [
    "{id} has no branch of its own, so use needs",
    "у {id} нет своей ветки, поэтому используйте needs",
  ],
  "workflows.sourceHasBranches": [
    "{id} has a branch for each item, so join them first",
    "у {id} своя ветка для каждого элемента, сначала объедините их шагом join",
  ],
  "workflows.wrongCondition": [
    "must be NAME, or NAME followed by ==, !=, contains or lacks and some text",
    "нужно ИМЯ либо ИМЯ, затем ==, !=, contains или lacks и текст",
  ],
  "workflows.tooManyItems": ["It has more than {max} items.", "Элементов больше {max}."],
  "workflows.outputTooLong": [
    "The output of {id} is too long to go by: it has a million characters or more.",
    "Вывод шага {id} слишком длинный, чтобы на него опираться: в нём не меньше миллиона знаков.",
  ],
  "workflows.printLess": { remedy: ["Make that step print less.", "Сократите вывод этого шага."] },
  "workflows.sharedWorkKept": {
    remedy: {
      cli: "The work so far is kept: `giga diff {sessionId}`.",
      cockpit: ["The work so far is kept.", "Сделанное сохранено."],
    },
    actions: ["changes"],
  },
  "workflows.seeLogs": {
    remedy: { cli: "`giga logs {sessionId}` shows what happened." },
    actions: ["session"],
  },
  "workflows.label": ["Workflow {name}", "Процесс {name}"],
  "workflows.stepFailed": ["The step {id} failed: {cause}", "Шаг {id} не удался: {cause}"],
  "workflows.sharedWorktree": ["the shared worktree", "общей рабочей копии"],
} as const satisfies Area<"workflows">;
