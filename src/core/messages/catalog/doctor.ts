import type { Area } from "../entry.ts";

export const DOCTOR = {
  "doctor.shellComplains": {
    message: ["{complaint}.", "{complaint}."],
    remedy: ["Correct it in .giga/config.toml.", "Исправьте это в .giga/config.toml."],
  },
  "doctor.cannotRun": {
    message: ["`{line}` cannot run. {cause}", "`{line}` не может выполниться. {cause}"],
    remedy: ["{causeRemedy}", "{causeRemedy}"],
  },
  "doctor.tooOld": {
    message: ["{found} is too old.", "{found} — слишком старая версия."],
    remedy: ["Install {name} {needed} or newer.", "Установите {name} версии {needed} или новее."],
  },
  "doctor.folderIsOpen": {
    message: ["Other users can open {folder}.", "Другие пользователи могут открыть {folder}."],
    remedy: ["`giga doctor --fix` makes it yours alone.", "`giga doctor --fix` закроет её от всех, кроме вас."],
  },
  "doctor.folderMadePrivate": ["{folder} is now yours alone.", "Теперь {folder} доступна только вам."],
  "doctor.otherPort": {
    message: [
      "The service is at {url}, not on port {wanted}.",
      "Служба работает по адресу {url}, а не на порту {wanted}.",
    ],
    remedy: [
      "Free that port or change service.port, then `giga service stop`.",
      "Освободите этот порт или измените service.port, затем выполните `giga service stop`.",
    ],
  },
  "doctor.noCertificate": {
    message: ["{path} gives no certificate: {cause}", "В {path} нет сертификата: {cause}"],
    remedy: [
      "Name a PEM file by its full path. `openssl x509 -inform der` converts a binary one.",
      "Укажите полный путь к файлу PEM. Двоичный файл преобразует `openssl x509 -inform der`.",
    ],
  },
  "doctor.queueRebuilt": [
    "The queue was rebuilt, and nothing was lost. The old file is {keptAs}.",
    "Очередь пересобрана без потерь. Старый файл: {keptAs}.",
  ],
  "doctor.queuePartlyRebuilt": {
    message: [
      "The queue was rebuilt, but not all could be read of {lost}.",
      "Очередь пересобрана, но прочитать удалось не всё: {lost}.",
    ],
    remedy: [
      "A backup has them as they were then. The old file is {keptAs}.",
      "Их прежнее состояние есть в резервной копии. Старый файл: {keptAs}.",
    ],
  },
  "doctor.releaseLacks": {
    message: ["This release lacks {uses}.", "В этой версии нет: {names}."],
    remedy: [
      "Update GigaLoom, or go back to the release in docs/agents.md.",
      "Обновите GigaLoom или вернитесь к версии из docs/agents.md.",
    ],
  },
  "doctor.manifestsReadable": ["every manifest can be read", "все манифесты читаются"],
  "doctor.manifestsDamaged": {
    message: ["These cannot be read: {folders}.", "Не читаются: {folders}."],
    remedy: [
      "Take their manifest.json from a backup, or move the folders aside.",
      "Возьмите их manifest.json из резервной копии или уберите эти папки.",
    ],
  },
  "doctor.webhookFine": ["nothing was refused", "отказов не было"],
  "doctor.webhookRefuses": {
    message: [
      "It answered {status}, so {count, plural, one {# post was} other {# posts were}} set aside.",
      "Получатель ответил {status}. Отложено сообщений: {count}.",
    ],
    remedy: {
      cli: "Check its address, and name its kind with `giga settings set webhook_format json|ntfy|slack|discord`.",
      cockpit: ["Check its address and its format.", "Проверьте его адрес и формат."],
    },
    actions: ["settings"],
  },
  "doctor.webhookFails": {
    message: [
      "{count, plural, one {# post} other {# posts}} could not be delivered yet: {problem}.",
      "Пока не доставлено сообщений: {count}. Причина: {problem}.",
    ],
    remedy: {
      cli: "Start the receiver, or correct the address with `giga settings set webhook URL`.",
      cockpit: ["Start the receiver, or correct its address.", "Запустите получателя или исправьте его адрес."],
    },
    actions: ["settings"],
  },
  "doctor.pluginBroken": {
    message: ["{problem}", "{problem}"],
    remedy: {
      cli: "Add a working release with `giga plugin add`, or remove it.",
      cockpit: ["Add a working release, or remove it.", "Добавьте рабочую версию или удалите плагин."],
    },
    actions: ["sources"],
  },
  "doctor.freeSpace": ["{megabytes, number} MB free", "свободно {megabytes, number} МБ"],
  "doctor.freeSomeSpace": {
    remedy: { cli: "`giga clean` removes old worktrees." },
    actions: ["storage"],
  },
  "doctor.answers": ["{origin} answers", "{origin} отвечает"],
  "doctor.unreachable": ["{origin} cannot be reached: {reason}.", "{origin} недоступен: {reason}."],
  "doctor.checkProxy": {
    remedy: [
      "Check the proxy at {host}, and HTTPS_PROXY, NO_PROXY and NODE_EXTRA_CA_CERTS.",
      "Проверьте прокси {host}, а также HTTPS_PROXY, NO_PROXY и NODE_EXTRA_CA_CERTS.",
    ],
  },
  "doctor.checkConnection": {
    remedy: ["Check your connection and NODE_EXTRA_CA_CERTS.", "Проверьте подключение и NODE_EXTRA_CA_CERTS."],
  },
  "doctor.sandboxStarts": ["can start, with {mechanism}", "запускается через {mechanism}"],
  "doctor.intact": ["intact", "без повреждений"],
  "doctor.ready": ["ready", "готов"],
  "doctor.valid": ["valid", "без ошибок"],
  "doctor.notInstalled": ["not installed", "не установлен"],
  "doctor.models": ["{count, plural, one {# model} other {# models}}", "моделей: {count}"],
  "doctor.tools": ["{count, plural, one {# tool} other {# tools}}", "инструментов: {count}"],
  "doctor.lostRules": [
    "rules and grants (see `giga rule list`, and add a missing deny rule again)",
    "правила и разрешения (проверьте `giga rule list` и добавьте пропавшие запреты заново)",
  ],
  "doctor.lostAudit": ["the audit log", "журнал аудита"],
  "doctor.lostRecords": [
    "the state of workflows, evals and schedules (a paused schedule may be on again)",
    "состояние процессов, оценок и расписаний (приостановленное расписание могло включиться)",
  ],
  "doctor.lostJournal": [
    "the steps and results of workflows, arenas and evals",
    "шаги и результаты процессов, арен и оценок",
  ],
  "doctor.lostWork": ["work that was in progress", "незавершённая работа"],
  "doctor.subject": [
    "{subject}",
    `{kind, select,
      sandbox {песочница}
      data_folder {папка данных}
      sessions {сессии}
      queue {очередь}
      port {порт}
      network {сеть}
      disk {диск}
      webhook {вебхук}
      set_up {подготовка}
      check {проверка}
      agents {агенты}
      providers {провайдеры}
      MCP_servers {серверы MCP}
      agent {агент {name}}
      plugin {плагин {name}}
      provider {провайдер {name}}
      other {{subject}}
    }`,
  ],
} as const satisfies Area<"doctor">;
