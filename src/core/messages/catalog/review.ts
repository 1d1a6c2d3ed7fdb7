import type { Area } from "../entry.ts";

export const REVIEW = {
  "review.appliedAgain": {
    message: [
      "The session was applied again since, so nothing was taken back.",
      "С тех пор сессию применили ещё раз, поэтому ничего не отменено.",
    ],
    remedy: { cli: "`giga apply {sessionId} --undo` takes back the latest apply." },
    actions: ["session"],
  },
  "review.reviewAgain": {
    remedy: {
      cli: "Review it with `giga diff {sessionId}`, then try again.",
      cockpit: ["Review it, then try again.", "Просмотрите изменения и повторите."],
    },
    actions: ["changes"],
  },
  "review.notExpected": [
    "The change is not the one that was expected, so nothing was done.",
    "Изменения не те, что ожидались, поэтому ничего не сделано.",
  ],
  "review.notLastShown": [
    "The change is not the one that was last shown, so nothing was done. It differs in {names}.",
    "Изменения не те, что были показаны, поэтому ничего не сделано. Отличия: {names}.",
  ],
  "review.filesNotShown": {
    message: [
      "Nothing was done, because these files were not shown for review: {files}.",
      "Ничего не сделано, потому что эти файлы не были показаны: {files}.",
    ],
    remedy: {
      cli: "`giga diff {sessionId}` shows them. `-- PATH...` takes only the others, and --yes takes them all.",
      cockpit: ["Look at them first.", "Сначала просмотрите их."],
    },
    actions: ["changes"],
  },
  "review.noSuchHunk": {
    message: [
      "{path} has no such hunk now, so nothing was dropped.",
      "В {path} больше нет такого фрагмента, поэтому ничего не убрано.",
    ],
    remedy: { cli: "Look at it again with `giga diff {sessionId}`." },
    actions: ["changes"],
  },
  "review.noEditToUndo": {
    message: [
      "This session has no {isNamed, select, true {such } other {}}{kind} to undo.",
      "В этой сессии нет {kind, select, drop {сброса} other {отката}}, который можно отменить.",
    ],
    remedy: [
      "The last 20 can be undone, until the session is updated from its base branch.",
      "Отменить можно последние 20, пока сессия не обновлена из исходной ветки.",
    ],
  },
  "review.undoConflicts": {
    message: [
      "Nothing was put back, because later work changed the same lines in {files}.",
      "Ничего не возвращено, потому что позже изменились те же строки в {files}.",
    ],
    remedy: [
      "`git show {commit}:PATH` prints a file as it was.",
      "Прежний вид файла покажет `git show {commit}:ПУТЬ`.",
    ],
  },
  "review.outsideProject": {
    message: ["{path} is outside the project.", "{path} находится вне проекта."],
    remedy: ["Name a path in {project}.", "Укажите путь внутри {project}."],
  },
  "review.noChangeTo": {
    message: [
      "The session has no change to {isNamed, select, true {{paths}} other {anything}}, so nothing was done.",
      "В сессии нет изменений{isNamed, select, true { в {paths}} other {}}, поэтому ничего не сделано.",
    ],
    remedy: { cli: "`giga diff {sessionId} --stat` lists its files." },
    actions: ["changes"],
  },
  "review.nothingToGradeBy": {
    message: [
      "The run had no check and added no file, so an eval would have nothing to grade by.",
      "У запуска не было проверок и новых файлов, так что оценивать нечего.",
    ],
    remedy: {
      cli: "Replay it with --check first.",
      cockpit: ["Run it again with a check first.", "Сначала повторите его с проверкой."],
    },
  },
  "review.notComparable": {
    message: [
      "Only two finished runs in one git repository can be compared.",
      "Сравнить можно только два завершённых запуска в одном репозитории git.",
    ],
    remedy: { cli: "See `giga ps --all --here`." },
    actions: ["runs"],
  },
  "review.checkoutShared": {
    message: [
      "{other} works in the same checkout, and a rewind could erase its files.",
      "{other} работает в той же копии, и откат может стереть её файлы.",
    ],
    remedy: [
      "Take back what you do not want with git, or archive that session first.",
      "Отмените лишнее средствами git или сначала отправьте ту сессию в архив.",
    ],
  },
  "review.noTurnToRewind": {
    message: ["This session has no turn to take back.", "В этой сессии нет хода, который можно отменить."],
    remedy: { cli: "See `giga ps --all`." },
    actions: ["runs"],
  },
  "review.unknownBase": {
    message: ["{from} is not a branch or commit in {project}.", "{from} — не ветка и не коммит в {project}."],
    remedy: {
      cli: "Name one with --from.",
      cockpit: ["Name another one.", "Укажите другую ветку или коммит."],
    },
  },
  "review.updateConflicts": {
    message: [
      "Nothing was changed, because {from} conflicts with the session in: {files}.",
      "Ничего не изменено, потому что {from} конфликтует с сессией: {files}.",
    ],
    remedy: {
      cli: "Pass --resolve to hand the conflicts to the agent.",
      cockpit: ["Let the agent resolve the conflicts.", "Поручите агенту разрешить конфликты."],
    },
  },
} as const satisfies Area<"review">;
