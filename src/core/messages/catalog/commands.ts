import type { Area } from "../entry.ts";

export const COMMANDS = {
  "commands.exited": ["`{command}` exited with {exitCode}", "`{command}` — код выхода {exitCode}"],
  "commands.setupExited": [
    "The set-up command `{command}` exited with {exitCode}.",
    "Команда подготовки `{command}` завершилась с кодом {exitCode}.",
  ],
  "commands.noChecks": {
    message: ["Neither this session nor its project has a check.", "Ни у сессии, ни у проекта нет проверок."],
    remedy: { cli: "Pass --check COMMAND, or put `checks` in {file}; `giga init` proposes some." },
    actions: ["project"],
  },
  "commands.programExited": [
    "`{program}` exited with {exitCode}.",
    "Команда `{program}` завершилась с кодом {exitCode}.",
  ],
  "commands.checkPath": {
    remedy: [
      "Check that the program is on PATH. No shell reads the words: for a shell line, use `giga exec -- sh -c '…'`.",
      "Проверьте, что программа есть в PATH. Слова не проходят через оболочку: для строки оболочки используйте `giga exec -- sh -c '…'`.",
    ],
  },
  "commands.seeLogs": {
    remedy: { cli: "`giga logs` shows its output." },
    actions: ["session"],
  },
  "commands.checkIncomplete": [
    "Part of this check did not run. {cause} {causeRemedy}",
    "Часть этой проверки не выполнилась. {cause} {causeRemedy}",
  ],
  "commands.setupAgain": [
    "A file that set-up uses has changed, so it runs again.",
    "Изменился файл, который нужен подготовке, поэтому она запускается заново.",
  ],
  "commands.setupAgainUnseen": [
    "This disk does not record which files set-up reads, so it runs again after any change. To spare that, list those files as `setup_inputs` in {file}.",
    "Этот диск не отмечает, какие файлы читает подготовка, поэтому она повторяется после любого изменения. Чтобы этого избежать, перечислите эти файлы в `setup_inputs` в {file}.",
  ],
  "commands.setupChangedFiles": [
    "Set-up has changed {paths}, which is now part of the change. The files from before are in {ref}.",
    "Подготовка изменила {paths}, и это вошло в изменение. Прежние файлы лежат в {ref}.",
  ],
  "commands.setupCopied": [
    "Set-up has already run for these files, so this worktree got a copy of what it made.",
    "Подготовка для этих файлов уже выполнялась, поэтому рабочая копия получила её результат.",
  ],
  "commands.copyInDoubt": [
    "The checks have not yet passed on a copied set-up, so set-up runs here and they run once more.",
    "Проверки ещё ни разу не прошли на скопированной подготовке, поэтому она запускается здесь, а они повторяются.",
  ],
  "commands.waitingForCores": [
    "The check waits until others have left it enough of the processor.",
    "Проверка ждёт, пока другие освободят для неё процессор.",
  ],
  "commands.checksFailed": {
    message: ["{endings}.", "{endings}."],
    remedy: {
      cli: 'The change is kept. Go on with `giga run "…" --continue`, and add --fix-attempts N to hand failures back.',
      cockpit: ["The change is kept.", "Изменения сохранены."],
    },
    actions: ["session"],
  },
  "commands.checkAgain": {
    remedy: {
      cli: "The change is kept, and `giga check` runs the checks again.",
      cockpit: ["The change is kept.", "Изменения сохранены."],
    },
    actions: ["checks"],
  },
  "commands.needsBash": {
    message: [
      "Commands run in /bin/sh, which does not understand {what}.",
      "Команды выполняет /bin/sh, а он не понимает {what}.",
    ],
    remedy: [
      "Write the command as `bash -c '…'`, or in plain sh.",
      "Запишите команду как `bash -c '…'` или на чистом sh.",
    ],
  },
  "commands.noSource": {
    message: ["Commands run in /bin/sh, which has no `source`.", "Команды выполняет /bin/sh, а в нём нет `source`."],
    remedy: ["Write `. ./FILE` in its place, or `bash -c '…'`.", "Напишите вместо этого `. ./ФАЙЛ` или `bash -c '…'`."],
  },
  "commands.scriptMissing": {
    message: [
      "There is no {program} in the worktree, or the program on its #! line is missing.",
      "В рабочей копии нет {program}, либо отсутствует программа из его строки #!.",
    ],
    remedy: [
      "Commit the file, or have the project's `setup` make it.",
      "Добавьте файл в коммит или создавайте его командой `setup` проекта.",
    ],
  },
  "commands.programMissing": {
    message: [
      "`{program}` is not installed, or is not on this run's PATH.",
      "Программа `{program}` не установлена или её нет в PATH этого запуска.",
    ],
    remedy: [
      "Install `{program}`, or start the run from a terminal where it works.",
      "Установите `{program}` или запустите из терминала, где она работает.",
    ],
  },
  "commands.bashSyntax": ["this bash syntax", "этот синтаксис bash"],
  "commands.copyNamesCheckout": {
    message: [
      "{path} was copied from your checkout and names its files, so a check would judge those.",
      "{path} скопирован из вашей копии и ссылается на её файлы, поэтому проверялись бы они.",
    ],
    remedy: [
      "Take it out of .worktreeinclude, and have `setup` make it.",
      "Уберите его из .worktreeinclude, и пусть его создаёт `setup`.",
    ],
  },
  "commands.setupIncomplete": [
    "Part of the set-up did not run. {cause} {causeRemedy}",
    "Часть подготовки не выполнилась. {cause} {causeRemedy}",
  ],
  "commands.correctSetup": {
    remedy: ["Correct `setup` in {file}.", "Исправьте `setup` в {file}."],
    actions: ["project"],
  },
  "commands.previewPortTaken": {
    message: [
      "Another program already listens on this session's port, {port}.",
      "На порту этой сессии ({port}) уже работает другая программа.",
    ],
    remedy: [
      "It may be a server that the agent started. End it, and try again.",
      "Возможно, это сервер, который запустил агент. Завершите его и повторите.",
    ],
  },
  "commands.previewNotListening": {
    message: [
      "After {seconds} s, nothing listens on the session's port, {port}.",
      "Прошло {seconds} с, а на порту сессии ({port}) никто не отвечает.",
    ],
    remedy: [
      "Make `preview` in {file} use $PORT, as in `vite --port $PORT`.",
      "Пусть команда `preview` в {file} использует $PORT, например `vite --port $PORT`.",
    ],
    actions: ["project"],
  },
  "commands.previewExited": [
    "The preview command exited with {exitCode}.",
    "Команда превью завершилась с кодом {exitCode}.",
  ],
  "commands.seePreviewLog": {
    remedy: [
      "Its log says why. The command has to keep running in the foreground.",
      "Причина — в её журнале. Команда должна работать, не уходя в фон.",
    ],
  },
  "commands.noPreview": {
    message: ["This project has no preview command.", "В этом проекте нет команды для превью."],
    remedy: [
      'Add one to {file}, such as `preview = "npm run dev -- --port $PORT"`.',
      'Добавьте её в {file}, например `preview = "npm run dev -- --port $PORT"`.',
    ],
    actions: ["project"],
  },
  "commands.previewRestarted": [
    "The session's sandbox changed. Starting again…",
    "Песочница сессии изменилась. Перезапуск…",
  ],
  "commands.tooManyPreviews": {
    message: ["{max} previews are running, which is the limit.", "Уже работает {max} превью, это предел."],
    remedy: { cli: "Stop one with `giga preview ID --stop`." },
    actions: ["preview"],
  },
  "commands.provingLabel": ["Look for findings", "Поиск замечаний"],
  "commands.checkingLabel": ["Run the checks", "Запуск проверок"],
  "commands.previewLabel": ["Prepare the preview", "Подготовка превью"],
  "commands.spareLabel": ["Set up a spare worktree", "Подготовка запасной рабочей копии"],
  "commands.commitHooksLabel": ["Commit hooks: {subject}", "Хуки коммита: {subject}"],
} as const satisfies Area<"commands">;
