import type { Area } from "../entry.ts";

export const REHEARSAL = {
  "rehearsal.noChecks": {
    message: [
      "The project has no checks, so a task with none of its own lands unchecked.",
      "У проекта нет проверок, поэтому задача без собственных войдёт непроверенной.",
    ],
    remedy: { cli: "`giga init` proposes some." },
    actions: ["project"],
  },
  "rehearsal.blindChecks": {
    message: [
      "The checks still pass when the source files are unreadable, so they would let a broken change through.",
      "Проверки проходят, даже когда исходные файлы испорчены, поэтому пропустят сломанное изменение.",
    ],
    remedy: [
      "Put a command that builds or tests the code in `checks`, in {file}.",
      "Укажите в `checks` в {file} команду, которая собирает или тестирует код.",
    ],
  },
  "rehearsal.checksFail": {
    message: [
      "The checks fail before any task has changed anything. {cause}",
      "Проверки не проходят ещё до того, как задачи что-либо изменили. {cause}",
    ],
    remedy: {
      cli: "`giga logs {runId}` has all the output. If they pass in your checkout, add what they need to `setup` or .worktreeinclude.",
      cockpit: [
        "If they pass in your checkout, add what they need to `setup` or .worktreeinclude.",
        "Если в вашей рабочей копии они проходят, добавьте нужное им в `setup` или .worktreeinclude.",
      ],
    },
    actions: ["session"],
  },
  "rehearsal.hooksRefuse": {
    message: [
      "The commit hooks refuse the branch's own last commit, so they may refuse every task.",
      "Хуки коммита отклоняют последний коммит самой ветки, поэтому могут отклонить и каждую задачу.",
    ],
    remedy: {
      cli: "`giga logs {runId}` has all the output. If they pass in your checkout, add what they need to `setup`.",
      cockpit: [
        "If they pass in your checkout, add what they need to `setup`.",
        "Если в вашей рабочей копии они проходят, добавьте нужное им в `setup`.",
      ],
    },
    actions: ["session"],
  },
  "rehearsal.brokenSourceLabel": ["See whether the checks notice broken source", "Заметят ли проверки испорченный код"],
} as const satisfies Area<"rehearsal">;
