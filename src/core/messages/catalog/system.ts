import type { Area } from "../entry.ts";

export const SYSTEM = {
  "system.answeredStatus": ["it answered {status}", "ответ {status}"],
  "system.downloadTooLarge": ["it is larger than {max} MiB", "размер больше {max} МиБ"],
  "system.downloadFailed": {
    message: ["{url} could not be fetched: {reason}.", "Не удалось загрузить {url}: {reason}."],
    remedy: ["Check the address and your connection, then try again.", "Проверьте адрес и подключение и повторите."],
  },
  "system.notJson": {
    message: ["{url} did not answer with JSON.", "{url} ответил не в формате JSON."],
    remedy: ["Check the address.", "Проверьте адрес."],
  },
  "system.repairQueue": {
    remedy: [
      "`giga doctor --fix` keeps what can still be read of it. Sessions are not in that file.",
      "`giga doctor --fix` сохранит всё, что ещё читается. Сессий в этом файле нет.",
    ],
  },
  "system.diskRefused": {
    message: ["The disk refused a read or write: {detail}", "Диск отказал в чтении или записи: {detail}"],
    remedy: {
      cli: "If it is full, `giga clean` frees space. Otherwise fix the folder's permissions. Then try again.",
      cockpit: [
        "If it is full, free some space. Otherwise fix the folder's permissions. Then try again.",
        "Если он заполнен, освободите место. Иначе исправьте права на папку. Затем повторите.",
      ],
    },
    actions: ["storage"],
  },
  "system.nameTooLong": {
    message: ["A name is too long for a file: {detail}", "Имя слишком длинное для файла: {detail}"],
    remedy: ["Give a shorter path.", "Укажите путь покороче."],
  },
  "system.queueDamaged": [
    "runtime.sqlite in the data folder is damaged: {detail}",
    "Файл runtime.sqlite в папке данных повреждён: {detail}",
  ],
  "system.bug": {
    message: ["GigaLoom hit a bug: {detail}", "Ошибка в самом GigaLoom: {detail}"],
    remedy: [
      "Please report it, with the output of `giga service logs`.",
      "Сообщите о ней, приложив вывод `giga service logs`.",
    ],
  },
  "system.untrustedCertificate": [
    "its certificate comes from an authority that is not trusted (name that authority's file in NODE_EXTRA_CA_CERTS)",
    "его сертификат выдан недоверенным центром (укажите файл этого центра в NODE_EXTRA_CA_CERTS)",
  ],
  "system.proxyWantsLogin": [
    "the proxy wants a valid user name and password (put them in HTTPS_PROXY)",
    "прокси требует верные имя и пароль (укажите их в HTTPS_PROXY)",
  ],
  "system.proxyRefused": [
    "the proxy answered {status} (NO_PROXY lists the hosts to reach without it)",
    "прокси ответил {status} (узлы, к которым нужно идти без него, перечисляются в NO_PROXY)",
  ],
  "system.npmFailed": {
    message: ["npm could not install {spec}: {output}", "npm не смог установить {spec}: {output}"],
    remedy: [
      "Check the package's name, and that `npm` is on PATH and can reach its registry.",
      "Проверьте название пакета, а также что `npm` есть в PATH и его реестр доступен.",
    ],
  },
  "system.fileDamaged": ["{path} is damaged: {detail}", "Файл {path} повреждён: {detail}"],
  "system.newerFormat": {
    message: ["{path} was written by a newer GigaLoom.", "Файл {path} записан более новой версией GigaLoom."],
    remedy: ["Update GigaLoom.", "Обновите GigaLoom."],
  },
  "system.dataFolderIsFile": ["{root} is a file, not a folder.", "{root} — файл, а не папка."],
  "system.dataFolderIsForeign": [
    "{root} holds files that are not GigaLoom's.",
    "В {root} лежат файлы, не относящиеся к GigaLoom.",
  ],
  "system.dataFolderUnmarked": [
    "{path} does not describe a GigaLoom data folder.",
    "{path} не описывает папку данных GigaLoom.",
  ],
  "system.chooseEmptyFolder": {
    remedy: ["Point GIGALOOM_DATA_DIR at an empty folder.", "Укажите в GIGALOOM_DATA_DIR пустую папку."],
  },
  "system.dataFolderIsNewer": {
    message: [
      "{root} has format {version}, and this GigaLoom reads up to {max}.",
      "У {root} формат {version}, а эта версия GigaLoom читает форматы до {max}.",
    ],
    remedy: [
      "Update GigaLoom, or point GIGALOOM_DATA_DIR at another folder.",
      "Обновите GigaLoom или укажите в GIGALOOM_DATA_DIR другую папку.",
    ],
  },
} as const satisfies Area<"system">;
