import type { Area } from "../entry.ts";

export const WORKERS = {
  "workers.notInPlace": {
    message: ["A worker cannot work in your own checkout.", "Исполнитель не может работать в вашей собственной копии."],
    remedy: {
      cli: "Leave out --in-place or --on.",
      cockpit: ["Work in a worktree, or on this machine.", "Работайте в отдельной рабочей копии или на этой машине."],
    },
  },
  "workers.localFilesLeft": [
    "The worker is not sent {paths}, which .worktreeinclude names. To send such files, set cluster.send_local_files.",
    "Исполнителю не отправлены файлы из .worktreeinclude: {paths}. Чтобы отправлять их, включите cluster.send_local_files.",
  ],
  "workers.messageTooLate": [
    "The run ended before your last message reached it. Send that again.",
    "Запуск завершился раньше, чем до него дошло ваше последнее сообщение. Отправьте его снова.",
  ],
  "workers.runsOn": ["This runs on the worker {worker}.", "Выполняется на исполнителе {worker}."],
  "workers.hubRestarting": {
    message: ["The hub is restarting.", "Центральная служба перезапускается."],
    remedy: ["Try again.", "Повторите попытку."],
  },
  "workers.runTakenAway": {
    message: ["{runId} is not this worker's any more.", "{runId} больше не принадлежит этому исполнителю."],
    remedy: ["Stop it.", "Остановите его."],
  },
  "workers.runNotAssigned": {
    message: ["{runId} is not for this worker.", "{runId} предназначен не этому исполнителю."],
    remedy: ["Leave it in the queue.", "Оставьте его в очереди."],
  },
  "workers.noSuchAttachment": {
    message: ["The run has no such attachment.", "У запуска нет такого вложения."],
    remedy: ["See its settings.", "Посмотрите его настройки."],
  },
  "workers.parcelTooLarge": {
    message: [
      "{what} are more than the {max} MiB that a worker can be sent.",
      "{what} занимают больше {max} МиБ, которые можно отправить исполнителю.",
    ],
    remedy: [
      "Leave out the large ones, and let the project's set-up command fetch them.",
      "Уберите крупные файлы, и пусть их загружает команда подготовки проекта.",
    ],
  },
  "workers.resultDoesNotFollow": {
    message: [
      "The worker's result does not follow from what it was sent.",
      "Результат исполнителя не вытекает из того, что ему отправили.",
    ],
    remedy: { cli: "`giga retry` runs it again." },
    actions: ["session"],
  },
  "workers.editedMeanwhile": [
    "The worktree was edited while a worker had the session. Those edits are saved as {ref}.",
    "Рабочую копию меняли, пока сессия была у исполнителя. Эти правки сохранены как {ref}.",
  ],
  "workers.localFiles": ["The files that .worktreeinclude names", "Файлы из .worktreeinclude"],
  "workers.skillFiles": ["The files of the skill {name}", "Файлы навыка {name}"],
  "workers.tokenRevoked": {
    message: [
      "The worker's token was revoked while this run was in progress.",
      "Токен исполнителя отозвали во время этого запуска.",
    ],
    remedy: { cli: "`giga retry` gives it to another worker." },
    actions: ["session"],
  },
  "workers.unknownLabel": {
    message: ["No worker has the label {label}.", "Исполнителя с меткой {label} нет."],
    remedy: { cli: "See `giga worker list`, or start one with `giga worker --label {label}`." },
    actions: ["team"],
  },
  "workers.versionsDiffer": {
    message: [
      "The hub is version {hub}, and this worker {worker}.",
      "У центральной службы версия {hub}, а у этого исполнителя — {worker}.",
    ],
    remedy: ["Install the same version on both.", "Установите на обоих одну версию."],
  },
  "workers.leaseLost": {
    message: [
      "The worker that held this run stopped reporting.",
      "Исполнитель этого запуска перестал выходить на связь.",
    ],
    remedy: {
      cli: "The worktree is kept. `giga retry` goes on from there.",
      cockpit: ["The worktree is kept.", "Рабочая копия сохранена."],
    },
    actions: ["session"],
  },
  "workers.nameTaken": {
    message: ["There is already a worker named {name}.", "Исполнитель {name} уже есть."],
    remedy: {
      cli: "Choose another name, or `giga worker revoke {name}`.",
      cockpit: ["Choose another name.", "Выберите другое название."],
    },
    actions: ["team"],
  },
  "workers.unknown": {
    message: ["There is no worker named {name}.", "Исполнителя {name} нет."],
    remedy: { cli: "See `giga worker list`." },
    actions: ["team"],
  },
  "workers.noTemporal": {
    message: [
      "This service has no Temporal to reach workers through.",
      "У этой службы нет Temporal для связи с исполнителями.",
    ],
    remedy: { cli: "Set it with `giga settings set cluster.temporal HOST:7233`." },
    actions: ["team"],
  },
  "workers.temporalNotInstalled": {
    message: [
      "Workers need Temporal's packages, which are not installed.",
      "Исполнителям нужны пакеты Temporal, а они не установлены.",
    ],
    remedy: [
      "Install them beside GigaLoom: `npm install -g {packages}`.",
      "Установите их рядом с GigaLoom: `npm install -g {packages}`.",
    ],
  },
  "workers.temporalWantsKey": {
    message: [
      "Temporal at {address} wants a valid API key.",
      "Temporal по адресу {address} требует действительный ключ API.",
    ],
    remedy: [
      "Export it as TEMPORAL_API_KEY, or name it in cluster.api_key.",
      "Экспортируйте его как TEMPORAL_API_KEY или укажите в cluster.api_key.",
    ],
  },
  "workers.temporalNotTrusted": {
    message: [
      "The certificate of Temporal at {address} is not trusted.",
      "Сертификат Temporal по адресу {address} не вызывает доверия.",
    ],
    remedy: [
      "Check the address, or name its authority's file in NODE_EXTRA_CA_CERTS.",
      "Проверьте адрес или укажите файл его центра сертификации в NODE_EXTRA_CA_CERTS.",
    ],
  },
  "workers.temporalSilent": {
    message: ["Temporal does not answer at {address}.", "Temporal не отвечает по адресу {address}."],
    remedy: ["Start it, or correct the address and cluster.tls.", "Запустите его или исправьте адрес и cluster.tls."],
  },
  "workers.stopped": {
    message: [
      "The worker was stopped while this run was in progress.",
      "Исполнителя остановили во время этого запуска.",
    ],
    remedy: {
      cli: "Its work so far is kept. `giga retry` goes on from there.",
      cockpit: ["Its work so far is kept.", "Сделанное сохранено."],
    },
    actions: ["session"],
  },
  "workers.hubSilent": {
    message: ["The hub does not answer: {detail}", "Центральная служба не отвечает: {detail}"],
    remedy: ["Check --hub, and that the hub is running.", "Проверьте --hub и что центральная служба работает."],
  },
  "workers.tooManySlots": {
    message: [
      "This machine does {limit} runs at once, which is fewer than {slots}.",
      "Одновременных запусков на этой машине {limit}, а это меньше {slots}.",
    ],
    remedy: { cli: "Raise that with `giga settings set service.parallel_runs {slots}`." },
    actions: ["settings"],
  },
} as const satisfies Area<"workers">;
