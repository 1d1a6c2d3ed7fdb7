import type { Area } from "../entry.ts";

export const TEAM = {
  "team.workerToken": {
    message: ["A worker's token is only for its own runs.", "Токен исполнителя годится только для его запусков."],
    remedy: ["Sign in as a person.", "Войдите как человек."],
  },
  "team.viewerOnly": {
    message: [
      "A viewer can look at sessions and runs, and do nothing else.",
      "Наблюдатель может только смотреть сессии и запуски.",
    ],
    remedy: ["Ask an operator.", "Обратитесь к оператору."],
  },
  "team.notSignedIn": {
    message: ["{name} is not signed in.", "{name}: вход не выполнен."],
    remedy: { cli: "See `giga team list`." },
    actions: ["team"],
  },
  "team.issuerNotHttps": {
    message: ["team.issuer is not an https address.", "В team.issuer указан не адрес https."],
    remedy: ["Correct it in config.toml.", "Исправьте его в config.toml."],
  },
  "team.issuerSilent": {
    message: [
      "{issuer} does not answer as an OpenID Connect provider: {reason}",
      "{issuer} не отвечает как провайдер OpenID Connect: {reason}",
    ],
    remedy: ["Check team.issuer in config.toml.", "Проверьте team.issuer в config.toml."],
  },
  "team.noSignIn": {
    message: [
      "The request has no valid sign-in or worker token.",
      "В запросе нет действующего входа или токена исполнителя.",
    ],
    remedy: ["Sign in at {origin}.", "Войдите по адресу {origin}."],
  },
  "team.refusalTitle": ["You are not signed in", "Вход не выполнен"],
  "team.signInAgain": ["Try again", "Попробовать снова"],
  "team.signInNotBegun": [
    "This sign-in was not begun in this browser, or took too long.",
    "Этот вход начат не в этом браузере или занял слишком много времени.",
  ],
  "team.signInFailed": ["The sign-in failed: {reason}", "Войти не удалось: {reason}"],
  "team.notMember": [
    "{name} is neither an operator nor a viewer of this service. Ask its owner.",
    "{name} — не оператор и не наблюдатель этой службы. Обратитесь к её владельцу.",
  ],
  "team.alreadyServed": {
    message: ["The team is already served at {address}.", "Команда уже обслуживается по адресу {address}."],
    remedy: [
      "Run `giga service stop` first, to serve it at another address.",
      "Чтобы сменить адрес, сначала выполните `giga service stop`.",
    ],
  },
  "team.wrongAddress": {
    message: ["{address} is not HOST:PORT.", "{address} — не ХОСТ:ПОРТ."],
    remedy: ["For example: --listen 0.0.0.0:8443.", "Например: --listen 0.0.0.0:8443."],
  },
  "team.notConfigured": {
    message: [
      "Serving a team needs a public HTTPS origin and OpenID Connect.",
      "Для работы команды нужны публичный адрес HTTPS и OpenID Connect.",
    ],
    remedy: [
      "Set origin, issuer and client_id under [team] in config.toml. See docs/deployment.md.",
      "Задайте origin, issuer и client_id в разделе [team] файла config.toml. См. docs/deployment.md.",
    ],
  },
  "team.cannotServe": {
    message: [
      "The team cannot be served at {address}: {cause}",
      "Не удаётся обслуживать команду по адресу {address}: {cause}",
    ],
    remedy: [
      "Check the address, and team.tls_cert and team.tls_key.",
      "Проверьте адрес, team.tls_cert и team.tls_key.",
    ],
  },
} as const satisfies Area<"team">;
