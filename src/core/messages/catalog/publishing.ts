import type { Area } from "../entry.ts";

export const PUBLISHING = {
  "publishing.baseIsAhead": {
    message: [
      "Nothing was pushed, because {base} has {count, plural, one {# commit} other {# commits}} that {remote} lacks.",
      "Ничего не отправлено: в {base} есть коммиты, которых нет в {remote} ({count}).",
    ],
    remedy: ["Run `git push {remote} {base}` first.", "Сначала выполните `git push {remote} {base}`."],
  },
  "publishing.commitFailed": {
    message: [
      "Nothing was committed, because git or a hook failed:\n{output}",
      "Коммит не создан из-за ошибки git или хука:\n{output}",
    ],
    remedy: ["Fix what it reports, then commit again.", "Исправьте то, о чём он сообщает, и повторите коммит."],
  },
  "publishing.nothingToCommit": {
    message: [
      "The session has changed nothing, so there is nothing to commit.",
      "Сессия ничего не изменила, так что коммитить нечего.",
    ],
    remedy: { cli: "See `giga diff --all`." },
    actions: ["changes"],
  },
  "publishing.hookChangedFiles": {
    message: ["A hook changed the files, so the commit was taken back.", "Хук изменил файлы, поэтому коммит отменён."],
    remedy: {
      cli: "Review its edits with `giga diff {sessionId}`, then commit again.",
      cockpit: ["Review its edits, then commit again.", "Просмотрите его правки и повторите коммит."],
    },
    actions: ["changes"],
  },
  "publishing.branchMovedOn": {
    message: [
      "{branch} has moved on since that commit, so nothing was taken back.",
      "Ветка {branch} ушла вперёд после этого коммита, поэтому ничего не отменено.",
    ],
    remedy: ["Use git in {path}.", "Воспользуйтесь git в {path}."],
  },
  "publishing.mergeMustBeWhole": {
    message: [
      "The session was updated since its last commit, and the commit that records that merge must be whole.",
      "После прошлого коммита сессию обновили, а коммит с этим слиянием должен быть полным.",
    ],
    remedy: {
      cli: "Commit without paths. `giga discard -- PATH` takes a file out of the change first.",
      cockpit: ["Commit without paths.", "Сделайте коммит без указания путей."],
    },
    actions: ["session"],
  },
  "publishing.hasPullRequest": {
    message: ["{branch} already has a pull request: {url}", "У {branch} уже есть запрос на слияние: {url}"],
    remedy: { cli: "`giga push` updates it." },
    actions: ["session"],
  },
  "publishing.noRemote": {
    message: ["{project} has no remote to push to.", "У {project} нет удалённого репозитория для отправки."],
    remedy: ["Add one with `git remote add origin URL`.", "Добавьте его командой `git remote add origin URL`."],
  },
  "publishing.notCommitted": {
    message: [
      "The session's change is not committed, so nothing was pushed.",
      "Изменения сессии не в коммите, поэтому ничего не отправлено.",
    ],
    remedy: { cli: "Run `giga commit {sessionId}` first." },
    actions: ["session"],
  },
  "publishing.pushRefused": {
    message: ["{remote} did not take the push:\n{output}", "{remote} не принял отправку:\n{output}"],
    remedy: [
      "GigaLoom never forces. If the branch has moved there, merge it in {path} and push again.",
      "GigaLoom никогда не отправляет принудительно. Если ветка там сдвинулась, слейте её в {path} и отправьте снова.",
    ],
  },
  "publishing.holdsSecrets": {
    message: [
      "Nothing was pushed, because the commits that would go hold {secrets}.",
      "Ничего не отправлено: в отправляемых коммитах есть {secrets}.",
    ],
    remedy: {
      cli: "Take it out of those commits, or pass --allow-secrets if it is not a secret.",
      cockpit: [
        "Take it out of those commits, or allow it if it is not a secret.",
        "Уберите это из коммитов или разрешите отправку, если это не секрет.",
      ],
    },
  },
  "publishing.noPullRequest": {
    message: ["This session has no pull request.", "У этой сессии нет запроса на слияние."],
    remedy: { cli: "Open one with `giga pr`." },
    actions: ["session"],
  },
} as const satisfies Area<"publishing">;
