import type { Area } from "../entry.ts";

export const PROVIDERS = {
  "providers.fallbackAnswers": [
    "{cause} Its fallback, {fallback}, is answering.",
    "{cause} Отвечает запасной вариант, {fallback}.",
  ],
  "providers.notTranslated": [
    "This provider's protocol has no place for: {names}.",
    "В протоколе этого провайдера нет места для: {names}.",
  ],
  "providers.unknownAccount": {
    message: ["{agent} has no account named {name}.", "У {agent} нет аккаунта {name}."],
    remedy: [
      "Sign in to make it: `giga account login {agent} {name}`.",
      "Он появится после входа: `giga account login {agent} {name}`.",
    ],
  },
  "providers.unknown": {
    message: ["There is no provider named {id}.", "Провайдера {id} нет."],
    remedy: { cli: "See `giga provider list`, or add it with `giga provider add {id}`." },
    actions: ["models"],
  },
  "providers.noCertificate": {
    message: ["{path} holds no PEM certificate.", "В {path} нет сертификата PEM."],
    remedy: ["Convert it with `openssl x509 -inform der`.", "Преобразуйте его командой `openssl x509 -inform der`."],
  },
  "providers.notPreset": {
    message: {
      cli: "{name} is not a preset, so it needs --protocol and --base-url.",
      cockpit: [
        "{name} is not a preset, so it needs a protocol and an address.",
        "Для {name} нет готовых настроек, поэтому нужны протокол и адрес.",
      ],
    },
    remedy: ["The presets are {presets}.", "Готовые настройки: {presets}."],
  },
  "providers.timedOut": ["{provider} did not answer in time.", "{provider} не ответил вовремя."],
  "providers.noModelList": [
    "{provider} answered with no list of models: {answer}",
    "{provider} ответил без списка моделей: {answer}",
  ],
  "providers.refusedRun": {
    message: ["The provider {provider} refused its key.", "Провайдер {provider} не принял ключ."],
    remedy: {
      cli: "Check the key, and try it with `giga provider test {provider}`.",
      cockpit: ["Check the key in the provider's settings.", "Проверьте ключ в настройках провайдера."],
    },
    actions: ["settings"],
  },
  "providers.checkKey": {
    remedy: ["Check the key.", "Проверьте ключ."],
  },
  "providers.checkAddress": {
    remedy: {
      cli: "Check that {baseUrl} is right and speaks {protocol}. For a private CA, add --ca-file.",
      cockpit: [
        "Check that {baseUrl} is right and speaks {protocol}. A private authority's file goes in the provider's settings.",
        "Проверьте, что адрес {baseUrl} верен и поддерживает {protocol}. Файл частного центра сертификации указывается в настройках провайдера.",
      ],
    },
  },
  "providers.noDefaultModel": {
    message: ["{provider} has no default model.", "У {provider} нет модели по умолчанию."],
    remedy: {
      cli: "Pass --model. `giga provider models {provider}` lists them.",
      cockpit: ["Choose a model.", "Выберите модель."],
    },
  },
  "providers.noPrice": {
    message: [
      "{model} has no price, so a cost budget cannot be kept.",
      "Для {model} не задана цена, поэтому за бюджетом не уследить.",
    ],
    remedy: {
      cli: "Add the provider with --price, or use --max-tokens.",
      cockpit: [
        "Give the provider its prices, or limit tokens instead.",
        "Задайте цены провайдера или ограничьте число токенов.",
      ],
    },
  },
  "providers.answered": ["{provider} answered {status}: {answer}", "{provider} ответил {status}: {answer}"],
  "providers.connectionFailed": [
    "The connection to {provider} failed: {reason}",
    "Не удалось соединиться с {provider}: {reason}",
  ],
  "providers.answerTooLarge": [
    "{provider} sent an answer of more than {max} MiB.",
    "{provider} прислал ответ больше {max} МиБ.",
  ],
} as const satisfies Area<"providers">;
