import type { Area } from "../entry.ts";

export const GIT = {
  "git.notWorkingTree": {
    message: ["{folder} is no longer a git working tree.", "{folder} больше не рабочее дерево git."],
    remedy: [
      "If it was moved, move it back. If its .git entry was deleted, run `git worktree repair` in the project.",
      "Если папку переместили, верните её. Если удалён её .git, выполните в проекте `git worktree repair`.",
    ],
  },
  "git.worktreeForgotten": {
    message: [
      "The repository at {root} no longer knows this session's worktree, as when it was cloned again.",
      "Репозиторий {root} больше не знает о рабочей копии этой сессии: так бывает после повторного клонирования.",
    ],
    remedy: {
      cli: "The files are still in {path}. Copy what you need, then remove the session with `giga session delete`.",
      cockpit: [
        "The files are still in {path}. Copy what you need, then delete the session.",
        "Файлы остались в {path}. Скопируйте нужное и удалите сессию.",
      ],
    },
    actions: ["session"],
  },
  "git.tooOldToMerge": {
    message: ["This git is too old to merge.", "Этот git слишком стар для слияния."],
    remedy: ["Install git 2.38 or newer.", "Установите git 2.38 или новее."],
  },
  "git.missing": {
    message: ["git was not found on PATH.", "В PATH нет git."],
    remedy: ["Install git 2.38 or newer.", "Установите git 2.38 или новее."],
  },
  "git.folderGone": {
    message: ["The folder {cwd} no longer exists.", "Папки {cwd} больше нет."],
    remedy: [
      "Move it back, or start a new session where the project is now.",
      "Верните её на место или начните новую сессию там, где теперь проект.",
    ],
  },
  "git.diskFull": {
    message: [
      "The disk is full, so git {command} failed in {cwd}: {output}",
      "Диск заполнен, поэтому git {command} не выполнился в {cwd}: {output}",
    ],
    remedy: ["Free some space, then try again.", "Освободите место и повторите."],
  },
  "git.objectsLost": {
    message: [
      "The repository at {cwd} lacks something that GigaLoom saved in it, as when it was cloned again ({output}).",
      "В репозитории {cwd} нет того, что сохранил GigaLoom: так бывает после повторного клонирования ({output}).",
    ],
    remedy: {
      cli: "Put the earlier clone back, or remove the session with `giga session delete` and start a new one.",
      cockpit: [
        "Put the earlier clone back, or delete the session and start a new one.",
        "Верните прежний клон или удалите сессию и начните новую.",
      ],
    },
  },
  "git.failed": {
    message: ["git {command} failed in {cwd}: {output}", "git {command} не выполнился в {cwd}: {output}"],
    remedy: ["Fix what git reports, then try again.", "Исправьте то, о чём сообщает git, и повторите."],
  },
  "git.unreadableFile": {
    message: ["A file in {folder} cannot be read: {output}", "Не читается файл в {folder}: {output}"],
    remedy: ["Make it readable, or add it to .gitignore.", "Разрешите его чтение или добавьте его в .gitignore."],
  },
  "git.branchInOperation": {
    message: [
      "A {operation} of {ref} is in progress, so that branch cannot be moved now.",
      "Идёт {operation} ветки {ref}, поэтому сейчас её нельзя сдвинуть.",
    ],
    remedy: ["Finish or abort the {operation}, then land again.", "Завершите или прервите {operation} и влейте снова."],
  },
  "git.branchInSession": {
    message: ["{ref} is checked out in a session's worktree.", "Ветка {ref} открыта в рабочей копии одной из сессий."],
    remedy: { cli: "Name another branch with --onto.", cockpit: ["Name another branch.", "Укажите другую ветку."] },
  },
  "git.changesNotTracked": {
    message: [
      "{path} had no git history when this session began, so its changes are not tracked.",
      "Когда сессия началась, у {path} не было истории git, поэтому её изменения не отслеживаются.",
    ],
    remedy: [
      "Run `git init`, make a first commit, and start a new session.",
      "Выполните `git init`, сделайте первый коммит и начните новую сессию.",
    ],
  },
  "git.noCommits": {
    message: [
      "{root} has no commits, so there is nothing to branch from.",
      "В {root} нет коммитов, поэтому не от чего начать ветку.",
    ],
    remedy: {
      cli: "Make a first commit, or pass --in-place.",
      cockpit: ["Make a first commit.", "Сделайте первый коммит."],
    },
  },
  "git.notRepository": {
    message: [
      "{root} is not a git repository, so the agent cannot get a worktree of its own.",
      "{root} — не репозиторий git, поэтому агенту не выделить свою рабочую копию.",
    ],
    remedy: {
      cli: "Run `git init` and make a first commit, or pass --in-place.",
      cockpit: ["Run `git init` and make a first commit.", "Выполните `git init` и сделайте первый коммит."],
    },
  },
  "git.notFolder": {
    message: ["{cwd} is not a folder.", "{cwd} — не папка."],
    remedy: [
      "Give the absolute path of a project folder that exists.",
      "Укажите абсолютный путь к существующей папке проекта.",
    ],
  },
  "git.cannotWork": {
    message: ["git cannot work in {cwd}: {output}", "git не может работать в {cwd}: {output}"],
    remedy: [
      "Run giga from a working tree that `git status` accepts.",
      "Запускайте giga из рабочего дерева, где работает `git status`.",
    ],
  },
  "git.unknownRef": {
    message: ["{ref} is not a branch, tag or commit in {root}.", "{ref} — не ветка, не метка и не коммит в {root}."],
    remedy: {
      cli: "See `git branch --all`, or leave out --base to start from HEAD.",
      cockpit: [
        "See `git branch --all`, or name no base to start from HEAD.",
        "См. `git branch --all` или не указывайте исходную ветку, чтобы начать с HEAD.",
      ],
    },
  },
  "git.setupMovedSpare": {
    message: [
      "The set-up moved the worktree to another commit, which a spare could not carry forward.",
      "Подготовка перевела рабочую копию на другой коммит, а запасная копия этого не сохранит.",
    ],
    remedy: ["Set `spare_worktrees` to 0.", "Задайте `spare_worktrees` значение 0."],
  },
  "git.editedMeanwhile": {
    message: [
      "Nothing was changed in {folder}, because {path} was edited meanwhile, or another file has its name.",
      "В {folder} ничего не изменено: {path} тем временем отредактировали, или это имя занято другим файлом.",
    ],
    remedy: ["Try again.", "Повторите попытку."],
  },
  "git.outsideWorkspace": {
    message: ["{path} is not one of the workspace's own files.", "{path} не относится к файлам рабочей копии."],
    remedy: [
      "Name a path inside the workspace. Links that lead out of it are not followed.",
      "Укажите путь внутри рабочей копии. Ссылки наружу не открываются.",
    ],
  },
  "git.localFileHidden": {
    message: [
      "{path} was copied from your checkout by .worktreeinclude, and may hold secrets.",
      "{path} скопирован из вашей копии по .worktreeinclude и может содержать секреты.",
    ],
    remedy: ["Open it in your editor.", "Откройте его в своём редакторе."],
  },
  "git.noWorktree": {
    message: ["This session has no worktree now.", "Сейчас у этой сессии нет рабочей копии."],
    remedy: [
      "Its next run makes the worktree again, with the same files.",
      "Следующий запуск создаст её заново с теми же файлами.",
    ],
  },
  "git.noSuchFile": {
    message: ["The workspace has no file or folder {path}.", "В рабочей копии нет файла или папки {path}."],
    remedy: ["List its folder to see what is there.", "Откройте папку и посмотрите, что в ней."],
  },
  "git.unreadableFolder": {
    message: ["{path} is not a folder that can be read.", "{path} — не папка, доступная для чтения."],
    remedy: ["Give the absolute path of a folder that exists.", "Укажите абсолютный путь к существующей папке."],
  },
  "git.nestedWorkUnsaved": {
    message: [
      "The worktree holds work in other git repositories, which cannot be saved to a ref: {unsaved}.",
      "В рабочей копии есть работа в других репозиториях git, и её не сохранить в ссылке: {unsaved}.",
    ],
    remedy: [
      "Push that work, move it out of {path} or delete it, then try again.",
      "Отправьте эту работу на сервер, вынесите из {path} или удалите, затем повторите.",
    ],
  },
  "git.oddBranchName": ["“{name}” cannot be a branch's name.", "«{name}» не может быть названием ветки."],
  "git.branchNameClashes": [
    "“{name}” cannot be created beside the branch {other}.",
    "Ветку «{name}» нельзя создать рядом с веткой {other}.",
  ],
  "git.remoteBranch": {
    message: {
      cli: "“{name}” is a remote's branch; --push sends a landing there.",
      cockpit: [
        "“{name}” is a remote's branch. Push a landing to send it there.",
        "«{name}» — ветка удалённого репозитория. Чтобы попасть туда, вливание нужно отправить.",
      ],
    },
  },
  "git.nameLocalBranch": {
    remedy: {
      cli: "Give --onto a local branch's name, or a new one.",
      cockpit: ["Name a local branch, or a new one.", "Укажите локальную ветку или новую."],
    },
  },
  "git.checkoutInTheWay": {
    message: [
      "{branch} is checked out in {path}. Nothing was changed, because {why}.",
      "Ветка {branch} открыта в {path}. Ничего не изменено, потому что {why}.",
    ],
    remedy: [
      "Commit, stash or move that work, then land again. The checks that passed do not run again.",
      "Сохраните эту работу коммитом, отложите или перенесите её и влейте снова. Пройденные проверки не повторятся.",
    ],
  },
  "git.stagedInTheWay": ["what you have staged is in the way: {file}", "мешает то, что вы добавили в индекс: {file}"],
  "git.nothingChanged": [
    "Nothing was changed in {folder}, because {why}.",
    "В {folder} ничего не изменено, потому что {why}.",
  ],
  "git.wouldOverwrite": [
    "the change would overwrite untracked or ignored files: {paths}",
    "изменения затёрли бы неотслеживаемые или игнорируемые файлы: {paths}",
  ],
  "git.wouldOverwriteIgnored": [
    "the change would overwrite ignored files: {paths}",
    "изменения затёрли бы игнорируемые файлы: {paths}",
  ],
  "git.outsideSparseCheckout": [
    "these files are outside your sparse checkout: {paths}",
    "эти файлы не входят в вашу частичную копию: {paths}",
  ],
  "git.editsConflict": [
    "your edits conflict with the change in: {paths}",
    "ваши правки конфликтуют с изменениями: {paths}",
  ],
  "git.commitsConflict": [
    "commits on {branch}{withEdits, select, true {, and your edits,} other {}} conflict with the change in: {paths}",
    "с изменениями конфликтуют коммиты в {branch}{withEdits, select, true { и ваши правки} other {}}: {paths}",
  ],
  "git.putAside": {
    remedy: {
      cli: "Put your version of those files aside and try again, or take only the others with `-- PATH...`.",
      cockpit: [
        "Put your version of those files aside and try again, or drop them from the change.",
        "Отложите свою версию этих файлов и повторите либо уберите их из изменений.",
      ],
    },
  },
  "git.widenSparseCheckout": {
    remedy: [
      "Bring their folders in with `git sparse-checkout add`, then try again.",
      "Добавьте их папки командой `git sparse-checkout add` и повторите.",
    ],
  },
  "git.updateSession": {
    remedy: {
      cli: "`giga session update --resolve` brings those commits into the session, and hands the agent the conflicts.",
      cockpit: [
        "Update the session from its base branch, in the session's menu. The agent can then resolve the conflicts.",
        "Обновите сессию из базовой ветки через её меню. После этого агент сможет разрешить конфликты.",
      ],
    },
  },
} as const satisfies Area<"git">;
