import type { Area } from "../entry.ts";

export const LIMITS = {
  "limits.step": [
    "{kind, select, turn {The turn of {name}} setup {The set-up command `{name}`} other {`{name}`}}",
    "{kind, select, turn {Ход {name}} setup {Процесс подготовки `{name}`} other {Процесс `{name}`}}",
  ],
  "limits.tookTooLong": {
    message: [
      "{step} did not end within its limit of {seconds} s, and was stopped.",
      "{step} не завершился за отведённые {seconds} с и остановлен.",
    ],
    remedy: [
      "If it needs longer, raise limits.{kind}_seconds in config.toml, or the timeout that you gave.",
      "Если нужно больше времени, увеличьте limits.{kind}_seconds в config.toml или заданный вами предел.",
    ],
  },
  "limits.tookTooMuchMemory": {
    message: [
      "The session's processes held {used} MB of memory, over their limit of {limit} MB, and were stopped.",
      "Процессы сессии заняли {used} МБ памяти при пределе в {limit} МБ и остановлены.",
    ],
    remedy: [
      "If they need more, raise limits.memory_mb in config.toml.",
      "Если им нужно больше, увеличьте limits.memory_mb в config.toml.",
    ],
  },
  "limits.filledDisk": {
    message: [
      "{step} wrote {written} MB, which was filling the disk, and was stopped.",
      "{step} записал {written} МБ, заполняя диск, и остановлен.",
    ],
    remedy: [
      "If it needs that much, make room on the disk, or lower limits.free_disk_mb in config.toml.",
      "Если столько и нужно, освободите место на диске или уменьшите limits.free_disk_mb в config.toml.",
    ],
  },
  "limits.outputCut": [
    "Only the first and the last {megabytes} MB of a command's output are kept. To keep more, raise limits.output_mb.",
    "От вывода команды сохранены только первые и последние {megabytes} МБ. Чтобы хранить больше, увеличьте limits.output_mb.",
  ],
  "limits.deleted": ["To make room, these were deleted: {files}.", "Чтобы освободить место, удалено: {files}."],
  "limits.diskIsFull": {
    message: [
      "The disk of {folder} has {free} MB left, and {reserve} MB are to be kept free.",
      "На диске с {folder} осталось {free} МБ, а свободными должны оставаться {reserve} МБ.",
    ],
    remedy: {
      cli: "Make room, for example with `giga clean`, or lower limits.free_disk_mb in config.toml.",
      cockpit: [
        "Make room, or lower limits.free_disk_mb in config.toml.",
        "Освободите место или уменьшите limits.free_disk_mb в config.toml.",
      ],
    },
    actions: ["storage"],
  },
  "limits.unpriced": {
    message: {
      cli: "--max-cost cannot count {agents} unless it reports a cost itself, because no price is known.",
      cockpit: [
        "The cost limit cannot count {agents} unless it reports a cost itself, because no price is known.",
        "Цена неизвестна, поэтому предел расходов учтёт {agents}, только если агент сам сообщит стоимость.",
      ],
    },
    remedy: [
      "Name a model, and put its price under [prices] in config.toml.",
      "Выберите модель и укажите её цену в разделе [prices] файла config.toml.",
    ],
  },
  "limits.providerDown": [
    "{agent} cannot reach its provider: {cause}",
    "{agent} не может связаться с провайдером: {cause}",
  ],
  "limits.accountDown": ["{account} has an outage.", "У {account} сбой."],
  "limits.signInServerDown": [
    "The agent's login has expired, and its sign-in server does not answer.",
    "Срок входа агента истёк, а сервер входа не отвечает.",
  ],
  "limits.setUpWantsToConnect": [
    "The project's set-up wants to connect to this address. A yes allows that in every worktree for a day.",
    "Команда подготовки проекта хочет подключиться к этому адресу. Согласие действует сутки во всех рабочих копиях.",
  ],
  "limits.queueWantsToConnect": [
    "A check in the queue of {onto} failed without this address. A yes allows it there for a day.",
    "Без этого адреса не прошла проверка в очереди {onto}. Согласие откроет его там на сутки.",
  ],
  "limits.onlyAsked": {
    message: ["Its agent changed nothing, and asks: {question}", "Агент ничего не изменил и спрашивает: {question}"],
    remedy: {
      cli: '`giga task redo {task} "…"` answers it.',
      cockpit: ["Redo the task with your answer.", "Переделайте задачу, добавив свой ответ."],
    },
  },
  "limits.letChecksReach": ["Let the checks of {onto} reach {host}?", "Разрешить проверкам {onto} доступ к {host}?"],
} as const satisfies Area<"limits">;
