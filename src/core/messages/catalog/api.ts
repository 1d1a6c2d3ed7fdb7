import type { Area } from "../entry.ts";

export const API = {
  "api.canceled": {
    message: ["The request was canceled.", "Запрос отменён."],
    remedy: ["Send it again.", "Отправьте его снова."],
  },
  "api.unknownRoute": {
    message: ["There is no route {method} {path}.", "Маршрута {method} {path} нет."],
    remedy: ["See /openapi.json.", "См. /openapi.json."],
  },
  "api.routeForAgents": {
    message: ["This route is for an agent, with its run's token.", "Этот маршрут для агента с токеном его запуска."],
    remedy: ["Use /api/runs.", "Используйте /api/runs."],
  },
  "api.serviceBusy": {
    message: [
      "This command needs to replace the service, version {version}, which is busy with {runs, plural, =0 {a terminal} one {# run} other {# runs}}.",
      "Этой команде нужно заменить службу версии {version}, а та занята: {runs, plural, =0 {открыт терминал} other {идёт запусков: #}}.",
    ],
    remedy: [
      "Try again when it is idle, or interrupt it with `giga service stop`.",
      "Повторите, когда она освободится, или прервите её командой `giga service stop`.",
    ],
  },
  "api.wrongEventId": {
    message: ["Last-Event-ID is not an event's seq.", "Last-Event-ID — не номер события."],
    remedy: ["Send the last id received.", "Передайте последний полученный id."],
  },
  "api.routeForWorkers": {
    message: ["This route is for workers.", "Этот маршрут для исполнителей."],
    remedy: ["Send a worker's token.", "Передайте токен исполнителя."],
  },
  "api.requestTooLarge": {
    message: ["The request is larger than {max} MiB.", "Запрос больше {max} МиБ."],
    remedy: [
      "Put long text in a file in the project, and name the file in the prompt.",
      "Поместите длинный текст в файл проекта и укажите этот файл в запросе.",
    ],
  },
  "api.notJson": {
    message: ["The request's body is not JSON.", "Тело запроса — не JSON."],
    remedy: ["Send one JSON object.", "Передайте один объект JSON."],
  },
  "api.foreignHeader": {
    message: ["The request's {header} is not this service.", "{header} в запросе указывает не на эту службу."],
    remedy: [
      "Use the address that `giga service status` shows.",
      "Используйте адрес, который показывает `giga service status`.",
    ],
  },
  "api.noToken": {
    message: ["The request has no valid token.", "В запросе нет действительного токена."],
    remedy: [
      "Send `Authorization: Bearer TOKEN` with the token that `giga service token` prints.",
      "Передайте `Authorization: Bearer ТОКЕН` с токеном, который выводит `giga service token`.",
    ],
  },
  "api.insideRun": {
    message: [
      "From inside a run, GigaLoom only shows that run's own session.",
      "Изнутри запуска GigaLoom показывает только его собственную сессию.",
    ],
    remedy: [
      "Ask the user to do this from their own terminal.",
      "Попросите пользователя сделать это из своего терминала.",
    ],
  },
  "api.notFromCockpit": {
    message: [
      "The request has the Cockpit's cookie, but nothing to show that the Cockpit sent it.",
      "В запросе есть cookie интерфейса, но ничто не подтверждает, что его отправил интерфейс.",
    ],
    remedy: ["Sign in to the Cockpit again.", "Войдите заново."],
  },
  "api.keyReused": {
    message: [
      "This idempotency key was used for another request.",
      "Этот ключ идемпотентности уже использован для другого запроса.",
    ],
    remedy: ["Use a new key for each request.", "Берите новый ключ для каждого запроса."],
  },
  "api.tooManyStreams": {
    message: ["The service already has {max} streams open.", "У службы уже открыто потоков: {max}."],
    remedy: [
      "Close some, or follow several sessions on one with GET /api/stream.",
      "Закройте часть или следите за несколькими сессиями через один GET /api/stream.",
    ],
  },
  "api.noCockpitFile": {
    message: ["The Cockpit has no file {path}.", "В интерфейсе нет файла {path}."],
    remedy: [
      "Reload the page. In a source checkout, run `npm run build` first.",
      "Обновите страницу. В исходниках сначала выполните `npm run build`.",
    ],
  },
} as const satisfies Area<"api">;
