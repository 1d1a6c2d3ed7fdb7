import type { Area } from "../entry.ts";

export const INTEGRATIONS = {
  "integrations.unknownCatalog": {
    message: ["There is no catalog named {id}.", "Каталога {id} нет."],
    remedy: { cli: "See `giga integration source list`." },
    actions: ["sources"],
  },
  "integrations.wrongCatalogField": {
    message: ["{path}: {problem}.", "{path}: {problem}."],
    remedy: ["Correct that field.", "Исправьте это поле."],
  },
  "integrations.changeNotKept": {
    message: [
      "{path} did not keep the change, so all of it was taken back.",
      "В {path} изменение не сохранилось, поэтому всё отменено.",
    ],
    remedy: [
      "Close the agent that uses it, and try again.",
      "Закройте агента, который пользуется этим файлом, и повторите.",
    ],
  },
  "integrations.ambiguous": {
    message: ["{typed} could be {ids}.", "{typed} может означать {ids}."],
    remedy: ["Give the whole id.", "Укажите идентификатор полностью."],
  },
  "integrations.unusable": ["{id} cannot be used, because {problem}", "{id} нельзя использовать: {problem}"],
  "integrations.notInCatalogs": {
    message: ["No catalog has {typed}.", "Ни в одном каталоге нет {typed}."],
    remedy: {
      cli: "Fetch the catalogs with `giga integration sync`, then try `giga integration search`. To name a folder, start it with ./",
      cockpit: [
        "Fetch the catalogs and search them. To name a folder, start it with ./",
        "Обновите каталоги и поищите в них. Чтобы указать папку, начните с ./",
      ],
    },
    actions: ["sources", "installed"],
  },
  "integrations.notInstalled": {
    message: [
      "{name} is not installed for {hasRoot, select, true {{root}} other {the user}}.",
      "{name} не установлен для {hasRoot, select, true {{root}} other {пользователя}}.",
    ],
    remedy: { cli: "See `giga integration list`, and pass --scope project for a project's." },
    actions: ["installed"],
  },
  "integrations.placeTaken": {
    message: [
      "{path} already {kind, select, entry {has {key}} other {exists}}, and this did not install it.",
      "{kind, select, entry {В {path} уже есть {key}} other {{path} уже существует}}, и установлено это не отсюда.",
    ],
    remedy: ["Remove it there, or leave that agent out.", "Удалите это там или не выбирайте этого агента."],
  },
  "integrations.replacesEdits": [
    "This replaces your edits in {path}. Undo brings them back.",
    "Ваши правки в {path} будут заменены. Отмена вернёт их.",
  ],
  "integrations.alreadyInstalled": {
    message: ["{name} is already installed, from {from}.", "{name} уже установлен из {from}."],
    remedy: { cli: "`giga integration remove {name}` makes room for it." },
    actions: ["installed"],
  },
  "integrations.leadsOutOfProject": {
    message: ["{path} leads out of the project through a link.", "{path} ведёт по ссылке за пределы проекта."],
    remedy: ["Replace the link, or install for the user.", "Замените ссылку или установите для пользователя."],
  },
  "integrations.needsProject": {
    message: ["The project scope needs a project.", "Для установки в проект нужен проект."],
    remedy: ["Send cwd.", "Передайте cwd."],
  },
  "integrations.nothingNamed": {
    message: ["Nothing to {action} was named.", "Не указано, к чему применить действие {action}."],
    remedy: ["Name a package.", "Укажите пакет."],
  },
  "integrations.sameName": {
    message: [
      "{typed} has the same name as another of these.",
      "У {typed} то же название, что у другого пакета в списке.",
    ],
    remedy: ["Leave one of them out.", "Уберите одно из двух."],
  },
  "integrations.commitAndTrust": [
    "Runs see a project's files once they are committed and the project is trusted again.",
    "Запуски увидят файлы проекта после коммита и повторного подтверждения доверия.",
  ],
  "integrations.uneditable": [
    "{path} is laid out so that {key} cannot be changed without touching the rest.",
    "{path} устроен так, что {key} не изменить, не затронув остальное.",
  ],
  "integrations.useTomlHeadings": {
    remedy: [
      "Write its tables with [headings], not inline.",
      "Запишите его таблицы с [заголовками], а не в одну строку.",
    ],
  },
  "integrations.makeParentsObjects": {
    remedy: ["Make each of that key's parents an object.", "Сделайте каждого родителя этого ключа объектом."],
  },
  "integrations.packageRefused": {
    message: ["Nothing was installed: {problem}.", "Ничего не установлено: {problem}."],
    remedy: ["Tell the package's publisher.", "Сообщите издателю пакета."],
  },
  "integrations.unsafeArchive": [
    "its archive is unsafe or damaged ({cause})",
    "архив небезопасен или повреждён ({cause})",
  ],
  "integrations.noChecksum": {
    message: [
      "{what} has no checksum, so it cannot be verified.",
      "У {what} нет контрольной суммы, поэтому проверить его нельзя.",
    ],
    remedy: {
      cli: "Pass --unverified to install it all the same.",
      cockpit: [
        "To install it all the same, allow a download without a checksum.",
        "Чтобы всё равно установить, разрешите загрузку без контрольной суммы.",
      ],
    },
  },
  "integrations.wrongChecksum": [
    "{url} does not have the checksum that its catalog gives",
    "контрольная сумма {url} не совпадает с указанной в каталоге",
  ],
  "integrations.noFiles": ["it has no files", "в пакете нет файлов"],
  "integrations.noProgram": ["its npm package has no program", "в его пакете npm нет программы"],
  "integrations.linkLeadsOut": ["the link {name} leads out of the package", "ссылка {name} ведёт за пределы пакета"],
  "integrations.pathLeadsOut": ["{name} leads out of the package", "{name} ведёт за пределы пакета"],
  "integrations.lacksFile": ["it has no {path}", "в пакете нет {path}"],
  "integrations.tooManyFiles": ["it has more than 100,000 files", "в пакете больше 100 000 файлов"],
  "integrations.unpacksTooLarge": [
    "it unpacks to more than 100,000 files or 2 GiB",
    "после распаковки в нём больше 100 000 файлов или 2 ГиБ",
  ],
  "integrations.noTarget": {
    message: [
      "Nothing can be installed into {agent}{forProject, select, true { for one project} other {}}.",
      "В {agent} ничего нельзя установить{forProject, select, true { для одного проекта} other {}}.",
    ],
    remedy: {
      cli: "Pass --agent with any of {able}.",
      cockpit: ["Choose among {able}.", "Выберите из списка: {able}."],
    },
  },
  "integrations.needsVariables": [
    "{name} needs these variables: {variables}.",
    "Для {name} нужны переменные: {variables}.",
  ],
  "integrations.toolProfileLimited": {
    message: {
      cli: "The tool profile of {name} holds only when a run is given it with --mcp.",
      cockpit: [
        "The tool profile of {name} holds only when GigaLoom gives it to a run.",
        "Ограничения инструментов {name} действуют, только когда сервер выдан запуску через GigaLoom.",
      ],
    },
  },
  "integrations.builtIn": {
    message: ["{id} is built in.", "{id} встроен."],
    remedy: { cli: "`giga harness show {id}` says how to install it." },
    actions: ["agents"],
  },
  "integrations.isAgent": {
    message: ["{name} is an agent itself.", "{name} сам является агентом."],
    remedy: {
      cli: "Leave out --agent.",
      cockpit: ["Install it into GigaLoom alone.", "Установите его только в GigaLoom."],
    },
  },
  "integrations.fieldsIgnored": [
    "{agent} ignores these fields of {name}: {fields}.",
    "{agent} не учитывает эти поля {name}: {fields}.",
  ],
  "integrations.takesNoPlugins": {
    message: ["{agent} takes no plugins.", "{agent} не поддерживает плагины."],
    remedy: {
      cli: "Pass --agent claude, codex or gemini.",
      cockpit: ["Choose Claude Code, Codex or Gemini CLI.", "Выберите Claude Code, Codex или Gemini CLI."],
    },
  },
  "integrations.notMadeFor": {
    message: [
      "{name} is not made for {agent}: it has no {manifest}.",
      "{name} не предназначен для {agent}: в нём нет {manifest}.",
    ],
    remedy: ["Leave that agent out.", "Не выбирайте этого агента."],
  },
  "integrations.pluginRunsAsYou": [
    "{name} is a plugin, whose hooks and servers run with your rights. Its files are in {folder}.",
    "{name} — плагин: его хуки и серверы работают с вашими правами. Его файлы лежат в {folder}.",
  ],
  "integrations.nothingToUndo": {
    message: ["There is no change to undo.", "Отменять нечего."],
    remedy: { cli: "See `giga integration list`." },
    actions: ["installed"],
  },
  "integrations.laterChange": {
    message: ["A later change has been made: {title}.", "После этого было другое изменение: {title}."],
    remedy: ["Undo that one first.", "Сначала отмените его."],
  },
  "integrations.editedSince": {
    message: ["What was installed in {path} has been edited since.", "Установленное в {path} с тех пор редактировали."],
    remedy: { cli: "`giga integration remove` takes it out, and keeps a copy for undo." },
    actions: ["installed"],
  },
  "integrations.previewAgain": {
    remedy: ["Preview it again.", "Посмотрите план заново."],
  },
  "integrations.unknownPlan": [
    "That plan was not previewed here, or has been applied.",
    "Этот план здесь не просматривали, или он уже выполнен.",
  ],
  "integrations.changedAfterPreview": ["{path} changed after the preview.", "{path} изменился после просмотра."],
  "integrations.anotherChangeMade": [
    "Another change was made after the preview.",
    "После просмотра было сделано другое изменение.",
  ],
  "integrations.nothingToStart": [
    "it has no remote, and no npm, PyPI or OCI package that uses stdio",
    "у него нет ни удалённого адреса, ни пакета npm, PyPI или OCI со stdio",
  ],
  "integrations.tooManyPages": ["it has more than {max} pages", "в нём больше {max} страниц"],
  "integrations.listedTwice": ["it is listed twice", "он указан дважды"],
  "integrations.sourceLeaves": [
    "its source {path} leaves the marketplace",
    "его источник {path} выходит за пределы каталога",
  ],
  "integrations.sourceIsCommand": [
    "its source is a command, which would run before you saw it",
    "его источник — команда, которая выполнилась бы раньше, чем вы её увидите",
  ],
  "integrations.noBuild": ["it has no build for {platform}", "у него нет сборки для {platform}"],
} as const satisfies Area<"integrations">;
