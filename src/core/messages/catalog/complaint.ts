import type { Area } from "../entry.ts";

export const COMPLAINT = {
  "complaint.missing": ["is missing", "значение не задано"],
  "complaint.empty": ["is empty", "значение не задано"],
  "complaint.digest": ["must be sha256: and 64 hex digits", "нужны sha256: и 64 шестнадцатеричные цифры"],
  "complaint.gitObject": ["must be copied from a diff", "нужно скопировать из сравнения"],
  "complaint.folderOrUrl": ["must be a folder or a git URL", "нужна папка или адрес git"],
  "complaint.wholeCommit": ["must be a whole commit id", "нужен полный id коммита"],
  "complaint.pathOrPinnedUrl": [
    "must be an absolute path, or a git URL with a commit",
    "нужен абсолютный путь или адрес git с коммитом",
  ],
  "complaint.streamPosition": ["must be SESSION:SEQ", "нужно СЕССИЯ:НОМЕР"],
  "complaint.packageOrPath": ["must be an npm package or an absolute path", "нужен пакет npm или абсолютный путь"],
  "complaint.past": ["has already passed", "это время уже прошло"],
  "complaint.path": ["is not a path", "это не путь"],
  "complaint.oneWord": ["must be one word", "нужно одно слово"],
  "complaint.slug": [
    "must be lowercase letters, digits and dashes",
    "допустимы строчные латинские буквы, цифры и дефисы",
  ],
  "complaint.providerAndModel": ["must be PROVIDER/MODEL", "нужно ПРОВАЙДЕР/МОДЕЛЬ"],
  "complaint.deadline": [
    "must be a time of day such as 07:00, or a length such as 8h",
    "нужно время вида 07:00 или срок вида 8h",
  ],
  "complaint.interval": ["must be a number and s, m, h or d, such as 30m", "нужно число и s, m, h или d, например 30m"],
  "complaint.name": ["must be letters, digits and dashes", "допустимы латинские буквы, цифры и дефисы"],
  "complaint.promptOrTitle": ["a task needs a prompt or a title", "у задачи должно быть поле prompt или title"],
  "complaint.atLeastOne": ["must name at least one", "нужен хотя бы один"],
  "complaint.caseTwice": ["two cases have the same id", "у двух задач одинаковый id"],
  "complaint.pathOrHunk": ["must name a path or a hunk", "нужен путь или фрагмент"],
  "complaint.harnessId": [
    "must be lowercase letters, digits and dashes, starting with a letter",
    "допустимы строчные латинские буквы, цифры и дефисы, первой должна быть буква",
  ],
  "complaint.address": ["must be an address", "нужен адрес"],
  "complaint.variableWithoutValue": [
    "must be a variable's name, without its value",
    "нужно имя переменной без значения",
  ],
  "complaint.hostAndPort": ["must be HOST:PORT", "нужно ХОСТ:ПОРТ"],
  "complaint.httpsOrigin": ["must be an https address with no path", "нужен адрес https без пути"],
  "complaint.taskName": ["must be up to 64 letters, digits and dashes", "допустимо до 64 букв, цифр и дефисов"],
  "complaint.checksum": ["must be a SHA-256 in hex", "нужен SHA-256 в шестнадцатеричном виде"],
  "complaint.operand": [
    "must not be empty or start with a dash",
    "значение не может быть пустым или начинаться с дефиса",
  ],
  "complaint.variableName": [
    "must be a variable's name, not the secret itself",
    "нужно имя переменной, а не сам секрет",
  ],
  "complaint.absolutePath": ["must be an absolute path", "нужен абсолютный путь"],
  "complaint.webAddress": ["must be an http or https address", "нужен адрес http или https"],
  "complaint.extensionName": [
    "must be lowercase letters and digits, with single hyphens between them",
    "допустимы строчные латинские буквы и цифры с одиночными дефисами между ними",
  ],
  "complaint.text": ["must be text", "нужен текст"],
  "complaint.oneLine": ["must be one line of plain text", "нужна одна строка простого текста"],
  "complaint.commandOrUrl": ["needs a command or a URL, and not both", "нужна либо команда, либо адрес"],
  "complaint.settingName": [
    "must be one word that does not start with a dash",
    "нужно одно слово, которое не начинается с дефиса",
  ],
  "complaint.commit": ["must be a commit's id", "нужен id коммита"],
  "complaint.oneTiming": [
    "a schedule needs exactly one of cron, every and at",
    "в расписании должно быть ровно одно из полей cron, every и at",
  ],
  "complaint.oneJob": [
    "a schedule needs exactly one of prompt (with its agent), workflow, eval and tasks",
    "в расписании должно быть ровно одно из полей prompt (с агентом), workflow, eval и tasks",
  ],
  "complaint.grader": [
    "a grader is a command, or a file, contains or matches, or a judge with criteria",
    "оценщик — это command, либо file, contains или matches, либо judge с criteria",
  ],
  "complaint.cron": [
    "is not a cron expression that ever comes, such as 0 9 * * 1-5",
    "нужно выражение cron, которое когда-нибудь сработает, например 0 9 * * 1-5",
  ],
  "complaint.pattern": ["is not a regular expression", "это не регулярное выражение"],
  "complaint.timeZone": ["is not a time zone, such as Europe/Berlin", "нужен часовой пояс, например Europe/Moscow"],
  "complaint.time": ["must be a time such as 2030-01-31T09:00", "нужно время вида 2030-01-31T09:00"],
  "complaint.projectFile": [
    "must be .giga/config.toml, or a YAML file in .giga/agents, workflows, schedules or evals",
    "нужен .giga/config.toml или файл YAML в .giga/agents, workflows, schedules или evals",
  ],
  "complaint.settingsOfJob": [
    "permissions and on_limit go with a prompt or tasks. Put them in the workflow or its saved agents instead",
    "permissions и on_limit задаются вместе с prompt или tasks. Укажите их в процессе или в его сохранённых агентах",
  ],
  "complaint.passwordInUrl": [
    "must not hold a password, since it is stored: a proxy's goes in HTTPS_PROXY",
    "адрес сохраняется, поэтому в нём не должно быть пароля: пароль прокси задаётся в HTTPS_PROXY",
  ],
  "complaint.serverFolder": [
    "is not supported: a server starts in the run's worktree",
    "не поддерживается: сервер запускается в рабочей копии запуска",
  ],
  "complaint.falseThere": ["is false there", "там указано false"],
  "complaint.trueThere": ["is true there", "там указано true"],
} as const satisfies Area<"complaint">;
