import type { Area } from "../entry.ts";

export const PROJECTS = {
  "projects.backupNotFile": {
    message: ["{file} is not a file.", "{file} — не файл."],
    remedy: ["Give the path of a backup.", "Укажите путь к резервной копии."],
  },
  "projects.backupFromNewerVersion": {
    message: ["{file} was made by a newer GigaLoom.", "Копия {file} создана более новой версией GigaLoom."],
    remedy: ["Update GigaLoom.", "Обновите GigaLoom."],
  },
  "projects.restoreTargetInUse": {
    message: ["{root} is in use, so nothing was restored.", "Папка {root} занята, поэтому ничего не восстановлено."],
    remedy: [
      "Pass --replace to move it aside, or point GIGALOOM_DATA_DIR at an empty folder.",
      "Передайте --replace, чтобы отложить её, или укажите в GIGALOOM_DATA_DIR пустую папку.",
    ],
  },
  "projects.initFileExists": {
    message: ["{path} already exists, or is a link.", "{path} уже существует или является ссылкой."],
    remedy: ["Edit it by hand.", "Измените файл вручную."],
  },
  "projects.changedAfterPreview": {
    message: ["The project changed after the preview.", "Проект изменился после просмотра."],
    remedy: { cli: "Run `giga init` again." },
    actions: ["project"],
  },
  "projects.initFileEdited": {
    message: [
      "{path} is not as `giga init` left it, so it was not removed.",
      "{path} уже не такой, каким его создал `giga init`, поэтому не удалён.",
    ],
    remedy: ["Delete it by hand if you want it gone.", "Если он не нужен, удалите его вручную."],
  },
  "projects.noEditor": {
    message: ["No editor is set.", "Редактор не задан."],
    remedy: { cli: "Name one with `giga settings set editor COMMAND`." },
    actions: ["settings"],
  },
  "projects.noteHoldsSecret": {
    message: ["The note holds a key or token.", "В заметке есть ключ или токен."],
    remedy: ["Name the variable that holds it instead.", "Укажите вместо него имя переменной."],
  },
  "projects.tooManyNotes": {
    message: ["A project can have {max} notes.", "Заметок в проекте может быть не больше {max}."],
    remedy: ["Remove some first.", "Сначала удалите часть."],
  },
  "projects.unknownSetting": {
    message: ["There is no setting named {key}.", "Настройки {key} нет."],
    remedy: ["Choose one of {all}.", "Выберите из списка: {all}."],
  },
  "projects.settingNotEditable": {
    message: [
      "{path} sets {key} in a form that cannot be changed line by line.",
      "В {path} настройка {key} записана так, что построчно её не изменить.",
    ],
    remedy: ["Change it there by hand.", "Измените её там вручную."],
  },
  "projects.settingsChangedAfterShown": {
    message: ["The project's settings changed after they were shown.", "Настройки проекта изменились после показа."],
    remedy: { cli: "Look at them again with `giga project show`." },
    actions: ["project"],
  },
  // Trust is stored as a digest of these English lines, so other words would take it from every project.
  "projects.needsTrust": [
    `{kind, select,
      setup {set-up command}
      teardown {teardown command}
      preview {preview command}
      check {check}
      permissions {permissions}
      variable {variable passed into the sandbox}
      presetCheck {check in preset {preset}}
      presetServer {MCP server in preset {preset}}
      presetPermissions {permissions in preset {preset}}
      other {allow {kind}}
    }`,
    `{kind, select,
      setup {команда подготовки}
      teardown {команда завершения}
      preview {команда превью}
      check {проверка}
      permissions {разрешения}
      variable {переменная, передаваемая в песочницу}
      presetCheck {проверка в пресете {preset}}
      presetServer {MCP-сервер в пресете {preset}}
      presetPermissions {разрешения в пресете {preset}}
      command {разрешить команду}
      edit {разрешить правку}
      read {разрешить чтение}
      network {разрешить сеть}
      tool {разрешить инструмент}
      other {разрешить {kind}}
    }`,
  ],
  "projects.unknownNote": {
    message: ["{typed} does not name one note.", "{typed} не указывает однозначно на заметку."],
    remedy: { cli: "See `giga memory list`." },
    actions: ["project"],
  },
  "projects.oneOf": ["one of {choices}", "одно из значений {choices}"],
  "projects.acceptedValue": ["a {type} that it accepts", "допустимое значение типа {type}"],
  "projects.wrongSettingValue": {
    message: ["{key} cannot be {value}. {problem}.", "{key} не может быть {value}. {problem}."],
    remedy: ["Give {wanted}.", "Укажите: {wanted}."],
  },
  "projects.backupDamaged": {
    message: ["{file} is not a whole GigaLoom backup: {why}.", "{file} — не целая резервная копия GigaLoom: {why}."],
    remedy: { cli: "Use another copy, or make a new one with `giga backup create`." },
    actions: ["storage"],
  },
  "projects.backupHasNoIndex": ["it has no readable index", "оглавление не читается"],
  "projects.backupAltered": ["these are missing or altered: {files}", "отсутствует или изменено: {files}"],
  "projects.backupPathUnusable": {
    message: [
      "{file} {exists, select, true {already exists} other {is not in a folder that exists}}.",
      "{exists, select, true {Файл {file} уже существует} other {Папки для {file} не существует}}.",
    ],
    remedy: ["Choose another name.", "Выберите другое название."],
  },
  "projects.backupLacksFiles": ["The files of {id} are left out: {cause}", "Файлы {id} не включены: {cause}"],
  "projects.backupLacksChanges": [
    "The changes in {root} are left out: {cause}",
    "Изменения в {root} не включены: {cause}",
  ],
} as const satisfies Area<"projects">;
