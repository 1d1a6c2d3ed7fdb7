import type { Area } from "../entry.ts";

export const AGENTS = {
  "agents.notInstalled": [
    "{name} is not installed: `{program}` was not found.",
    "{name} не установлен: программа `{program}` не найдена.",
  ],
  "agents.noSuchSetting": {
    message: ["{harness} has no {setting} setting.", "У {harness} нет настройки «{setting}»."],
    remedy: {
      cli: "Leave out --{setting}.",
      cockpit: ["Choose the default for it.", "Выберите для неё значение по умолчанию."],
    },
  },
  "agents.ruleNotEnforceable": {
    message: [
      '{harness} cannot be made to obey the rule "deny {action} {pattern}".',
      "{harness} невозможно подчинить правилу «deny {action} {pattern}».",
    ],
    remedy: {
      cli: "Use an agent that can (`giga harness show ID` lists what each enforces), or remove the rule.",
      cockpit: [
        "Use an agent that can, or remove the rule.",
        "Выберите агента, который это умеет, или удалите правило.",
      ],
    },
    actions: ["agents"],
  },
  "agents.noneFound": {
    message: ["No coding agent was found on PATH.", "В PATH не найден ни один агент."],
    remedy: [
      "Install Codex, Claude Code, Gemini CLI or OpenCode, or see the whole job without one: `giga demo`.",
      "Установите Codex, Claude Code, Gemini CLI или OpenCode либо посмотрите всё без них: `giga demo`.",
    ],
  },
  "agents.silent": {
    message: [
      "{name} sent nothing for {seconds} s, outside any tool call.",
      "{name} ничего не присылал {seconds} с, хотя не вызывал инструментов.",
    ],
    remedy: {
      cli: "`giga retry` tries again. For a very slow model, raise service.silence_seconds in config.toml.",
      cockpit: [
        "For a very slow model, raise service.silence_seconds in config.toml.",
        "Для очень медленной модели увеличьте service.silence_seconds в config.toml.",
      ],
    },
    actions: ["session"],
  },
  "agents.providerAnswered": [
    "The provider answered {status}. The agent may try again.",
    "Провайдер ответил {status}. Агент может повторить запрос.",
  ],
  "agents.atUsageLimit": ["{account} is at its usage limit.", "{account} исчерпал лимит."],
  "agents.loginRenewed": [
    "The agent's login ran out during the turn. It has been renewed, and the agent goes on.",
    "Срок входа агента истёк во время хода. Вход обновлён, и агент продолжает работу.",
  ],
  "agents.startTimedOut": {
    message: [
      "{name} did not answer within {seconds} s of starting.",
      "{name} не ответил за {seconds} с после запуска.",
    ],
    remedy: [
      "`giga logs --raw` shows what it printed. Check that `{command}` works in a terminal.",
      "Его вывод покажет `giga logs --raw`. Проверьте, что `{command}` работает в терминале.",
    ],
  },
  "agents.stoppedEarly": [
    "{name} stopped: {stopReason, select, max_tokens {it reached its output limit} max_turn_requests {it reached its limit of model requests} other {the model refused to go on}}.",
    "{name} остановился: {stopReason, select, max_tokens {достигнут предел длины ответа} max_turn_requests {достигнут предел числа запросов к модели} other {модель отказалась продолжать}}.",
  ],
  "agents.notOffered": {
    message: {
      cli: "{name} does not offer --{setting} {value}.",
      cockpit: [
        "{name} does not offer the {setting} {value}.",
        "У {name} нет такого варианта: {setting, select, model {модель} other {усилие}} {value}.",
      ],
    },
  },
  "agents.retrying": [
    "The provider answered {status}; this is retry {attempt}.",
    "Провайдер {status, select, nothing {не ответил} other {ответил {status}}}; повтор № {attempt}.",
  ],
  "agents.waitOrHandOver": {
    remedy: {
      cli: "Wait and `giga retry`, or let another agent go on: `giga handoff --agent ID`. --on-limit does either for you.",
      cockpit: [
        "Try again after the reset, or hand the session to another agent.",
        "Повторите после сброса лимита или передайте сессию другому агенту.",
      ],
    },
  },
  "agents.wrongAcpVersion": {
    message: [
      "{name} speaks ACP {theirs}, and GigaLoom speaks {ours}.",
      "{name} использует ACP {theirs}, а GigaLoom — {ours}.",
    ],
    remedy: [
      "Update GigaLoom, or use a release of the agent that speaks this version.",
      "Обновите GigaLoom или возьмите версию агента с этой версией протокола.",
    ],
  },
  "agents.replyUnusable": [
    "The model's reply could not be used, so it is being asked again.",
    "Ответ модели не годится, поэтому запрос повторяется.",
  ],
  "agents.noUsableReply": {
    message: [
      "{name} got no usable reply: the provider blocked it, or the model sent an empty one or a malformed tool call.",
      "{name} не получил пригодного ответа: его заблокировал провайдер, либо модель прислала пустой ответ или неверный вызов инструмента.",
    ],
    remedy: {
      cli: "Reword the prompt, or choose another model. `giga retry` tries again in the same worktree.",
      cockpit: ["Reword the prompt, or choose another model.", "Переформулируйте запрос или выберите другую модель."],
    },
    actions: ["session"],
  },
  "agents.chooseOffered": {
    remedy: ["Choose one of: {offered}.", "Выберите из списка: {offered}."],
  },
  "agents.leaveOutSetting": {
    remedy: {
      cli: "Leave out --{setting}.",
      cockpit: ["Choose the default for it.", "Выберите для неё значение по умолчанию."],
    },
  },
  "agents.installClaude": {
    remedy: [
      "Install it with `npm install -g --allow-scripts=@anthropic-ai/claude-code @anthropic-ai/claude-code`.",
      "Установите командой `npm install -g --allow-scripts=@anthropic-ai/claude-code @anthropic-ai/claude-code`.",
    ],
  },
  "agents.claudeTooOld": {
    message: [
      "This Claude Code is too old: GigaLoom needs 2.1.200 or newer. It said: {complaint}",
      "Эта версия Claude Code устарела: GigaLoom нужна 2.1.200 или новее. Её ответ: {complaint}",
    ],
    remedy: ["Run `claude update`.", "Выполните `claude update`."],
  },
  "agents.signInClaude": {
    remedy: [
      "Run `claude auth login`, or export a valid ANTHROPIC_API_KEY.",
      "Выполните `claude auth login` или экспортируйте действующий ANTHROPIC_API_KEY.",
    ],
  },
  "agents.foundryInSandbox": {
    message: [
      "Claude Code uses Foundry without a key, and the Azure CLI's sign-in does not work in the sandbox.",
      "Claude Code использует Foundry без ключа, а вход через Azure CLI в песочнице не работает.",
    ],
    remedy: [
      "Export ANTHROPIC_FOUNDRY_API_KEY, or AZURE_TENANT_ID, AZURE_CLIENT_ID and AZURE_CLIENT_SECRET.",
      "Задайте ANTHROPIC_FOUNDRY_API_KEY либо AZURE_TENANT_ID, AZURE_CLIENT_ID и AZURE_CLIENT_SECRET.",
    ],
  },
  "agents.installCodex": {
    remedy: ["Install it with `npm install -g @openai/codex`.", "Установите командой `npm install -g @openai/codex`."],
  },
  "agents.signInCodex": {
    remedy: [
      "Run `codex login`, or export the key that its provider needs.",
      "Выполните `codex login` или экспортируйте ключ его провайдера.",
    ],
  },
  "agents.codexSandboxNarrowed": {
    message: {
      cli: "Your Codex settings open its sandbox to the network or to other folders. That holds only with --permissions full; here, Codex has to ask.",
      cockpit: [
        "Your Codex settings open its sandbox to the network or to other folders. That holds only with full permissions; here, Codex has to ask.",
        "Ваши настройки Codex открывают его песочнице сеть или другие папки. Это действует только с полным доступом; здесь Codex должен спрашивать.",
      ],
    },
  },
  "agents.signInProvider": {
    remedy: { cli: "Check the provider's key with `giga provider test ID`." },
    actions: ["models"],
  },
  "agents.installGemini": {
    remedy: [
      "Install it with `npm install -g @google/gemini-cli`.",
      "Установите командой `npm install -g @google/gemini-cli`.",
    ],
  },
  "agents.signInGemini": {
    remedy: [
      "Run `gemini` once to sign in, or export a valid GEMINI_API_KEY.",
      "Запустите `gemini` один раз, чтобы войти, или экспортируйте действующий GEMINI_API_KEY.",
    ],
  },
  "agents.geminiSignInForced": {
    message: [
      "{path} makes Gemini CLI sign in with {method}, so it cannot be pointed at a provider.",
      "{path} заставляет Gemini CLI входить через {method}, поэтому на провайдера его не направить.",
    ],
    remedy: {
      cli: "Leave out --provider, or use another agent.",
      cockpit: [
        "Choose the agent's own login, or another agent.",
        "Выберите собственный вход агента или другого агента.",
      ],
    },
  },
  "agents.geminiKeyringInSandbox": {
    message: [
      "Gemini CLI has no key or login outside the desktop keyring, which the sandbox cannot reach.",
      "У Gemini CLI нет ключа или данных входа вне системной связки ключей, а песочнице она недоступна.",
    ],
    remedy: [
      "Export GEMINI_API_KEY, or put it in ~/.gemini/.env.",
      "Задайте GEMINI_API_KEY или запишите его в ~/.gemini/.env.",
    ],
  },
  "agents.geminiMachineLoginInSandbox": {
    message: [
      "Gemini CLI signs in as this machine, which does not work in the sandbox.",
      "Gemini CLI входит от имени этой машины, а в песочнице это не работает.",
    ],
    remedy: [
      "Run `gemini`, and choose another way to sign in with /auth.",
      "Запустите `gemini` и выберите другой способ входа командой /auth.",
    ],
  },
  "agents.geminiPolicyLenient": {
    message: [
      "{path} may let Gemini CLI use tools without asking, so your approvals and rules would not hold.",
      "{path} может позволить Gemini CLI пользоваться инструментами без спроса, и ваши подтверждения и правила не подействуют.",
    ],
    remedy: [
      "Use another agent, or ask its administrator to leave only rules that deny or ask.",
      "Возьмите другого агента или попросите администратора оставить только правила deny и ask.",
    ],
  },
  "agents.installOpenCode": {
    remedy: [
      "Install it with `npm install -g --allow-scripts=opencode-ai opencode-ai`.",
      "Установите командой `npm install -g --allow-scripts=opencode-ai opencode-ai`.",
    ],
  },
  "agents.signInOpenCode": {
    remedy: [
      "Run `opencode auth login`, or export a valid key for its provider.",
      "Выполните `opencode auth login` или экспортируйте действующий ключ его провайдера.",
    ],
  },
  "agents.nameTaken": ["there is already an agent named {name}", "агент {name} уже есть"],
  "agents.pluginNotAdded": {
    message: ["{name} was not added: {why}.", "Плагин {name} не добавлен: {why}."],
    remedy: [
      "Correct the plugin. docs/sdk.md describes what it must export.",
      "Исправьте плагин. Что он должен экспортировать, описано в docs/sdk.md.",
    ],
  },
  "agents.unknownPlugin": {
    message: ["There is no plugin named {name}.", "Плагина {name} нет."],
    remedy: { cli: "See `giga plugin list`." },
    actions: ["sources"],
  },
  "agents.installAdded": {
    remedy: { cli: "Install it, or register it again with `giga harness add {id} -- COMMAND`." },
    actions: ["agents"],
  },
  "agents.signInAdded": {
    remedy: [
      "Sign in with the agent's own command, or export its key.",
      "Войдите командой самого агента или экспортируйте его ключ.",
    ],
  },
  "agents.listDamaged": {
    message: [
      "{path} is not a list of entries with an id and a command.",
      "{path} — не список записей с полями id и command.",
    ],
    remedy: { cli: "Correct it, or delete it and add the agents again with `giga harness add`." },
    actions: ["agents"],
  },
  "agents.unknown": {
    message: ["There is no agent named {id}.", "Агента {id} нет."],
    remedy: {
      cli: "Choose one of {known}, or register it with `giga harness add`.",
      cockpit: ["Choose one of {known}.", "Выберите из списка: {known}."],
    },
    actions: ["agents"],
  },
  "agents.builtIn": {
    message: ["{id} is a built-in agent.", "{id} — встроенный агент."],
    remedy: ["Choose another id.", "Выберите другой идентификатор."],
  },
  "agents.fromPlugin": {
    message: ["{id} comes from a plugin.", "{id} добавлен плагином."],
    remedy: { cli: "See `giga plugin list`." },
    actions: ["sources"],
  },
  "agents.killed": ["{name} was killed by {signal}.", "{name} завершён сигналом {signal}."],
  "agents.exited": ["{name} exited with code {code}.", "{name} завершился с кодом {code}."],
  "agents.lastOutput": ["Its last output:\n{output}", "Последний вывод:\n{output}"],
  "agents.afterCrash": {
    remedy: {
      cli: "The worktree is kept. `giga logs --raw` shows more, and `giga retry` tries again.",
      cockpit: ["The worktree is kept.", "Рабочая копия сохранена."],
    },
    actions: ["session"],
  },
  "agents.messageTooLarge": {
    message: [
      "{name} sent one message of {size} MiB; the limit is {max}.",
      "{name} прислал сообщение размером {size} МиБ, а предел — {max}.",
    ],
    remedy: ["Ask it to write large output to a file.", "Попросите его записывать большой вывод в файл."],
  },
  "agents.awsInSandbox": {
    message: [
      "{agent} uses the AWS profile {profile}, which has no key in its files. No other AWS sign-in works in the sandbox.",
      "{agent} использует профиль AWS {profile}, в файлах которого нет ключа. Другие способы входа в AWS в песочнице не работают.",
    ],
    remedy: [
      "Export AWS_BEARER_TOKEN_BEDROCK, or unset AWS_PROFILE and export what `aws configure export-credentials --format env --profile {profile}` prints.",
      "Задайте AWS_BEARER_TOKEN_BEDROCK или уберите AWS_PROFILE и задайте переменные, которые выводит `aws configure export-credentials --format env --profile {profile}`.",
    ],
  },
  "agents.googleCloudInSandbox": {
    message: [
      "{agent} uses Google Cloud, and {file} holds no login or key. No other Google Cloud sign-in works in the sandbox.",
      "{agent} использует Google Cloud, но в {file} нет ни данных входа, ни ключа. Другие способы входа в Google Cloud в песочнице не работают.",
    ],
    remedy: [
      "Run `gcloud auth application-default login`, or name a key file in GOOGLE_APPLICATION_CREDENTIALS.",
      "Выполните `gcloud auth application-default login` или укажите файл ключа в GOOGLE_APPLICATION_CREDENTIALS.",
    ],
  },
  "agents.seePlugin": {
    remedy: ["See the plugin's own instructions.", "См. инструкцию самого плагина."],
  },
  "agents.signInFailed": [
    "{name} could not sign in to its provider: {cause}",
    "{name} не смог войти у своего провайдера: {cause}",
  ],
  "agents.signedOut": ["{name} is not signed in.", "{name}: вход не выполнен."],
  "agents.budgetSpent": {
    message: [
      "{agent} has spent its budget at its provider: {cause}",
      "{agent} исчерпал бюджет у своего провайдера: {cause}",
    ],
    remedy: ["Waiting does not help. Raise that budget.", "Ожидание не поможет. Увеличьте бюджет."],
  },
  "agents.retryOrHandOver": {
    remedy: {
      cli: "Then run `giga retry`, or use `giga handoff --agent ID`.",
      cockpit: [
        "Then try again, or hand the session to another agent.",
        "Затем повторите или передайте сессию другому агенту.",
      ],
    },
    actions: ["session"],
  },
  "agents.rateLimited": [
    "{agent} hit its provider's rate limit: {cause}",
    "{agent} упёрся в лимит запросов провайдера: {cause}",
  ],
  "agents.failed": {
    message: ["{agent} failed: {cause}", "Ошибка {agent}: {cause}"],
    remedy: {
      cli: "`giga logs --raw` shows what it sent. `giga retry` tries again in the same worktree.",
      cockpit: ["`giga logs --raw` shows what it sent.", "Что он прислал, покажет `giga logs --raw`."],
    },
    actions: ["session"],
  },
  "agents.cannotTake": {
    message: ["{agent} cannot take {what}.", "{agent} не поддерживает {what}."],
    remedy: {
      cli: "Leave that agent out. `--mcp` and `--skill` give a server or skill to a run of any agent.",
      cockpit: [
        "Leave that agent out. A run of any agent can be given a server or a skill.",
        "Не выбирайте этого агента. Сервер или навык можно выдать запуску любого агента.",
      ],
    },
  },
  "agents.unknownAnswer": {
    message: [
      "{name} answered {method} in a form that GigaLoom does not know.",
      "{name} ответил на {method} в виде, которого GigaLoom не знает.",
    ],
    remedy: [
      "`giga logs --raw` shows the answer. Update the agent and GigaLoom.",
      "Ответ покажет `giga logs --raw`. Обновите агента и GigaLoom.",
    ],
  },
  "agents.serverWithSse": ["a server that uses SSE", "серверы с транспортом SSE"],
  "agents.reference": ["the reference {reference}", "ссылку {reference}"],
  "agents.referenceInThatPlace": ["the reference {reference} in that place", "ссылку {reference} в этом месте"],
  "agents.pluginForProject": ["a plugin for one project", "плагины для одного проекта"],
  "agents.extensionForProject": ["an extension for one project", "расширения для одного проекта"],
  "agents.defaultFor": ["a default for {name}", "значение по умолчанию для {name}"],
  "agents.noAccounts": {
    message: ["{name} has no accounts.", "У {name} нет аккаунтов."],
    remedy: { cli: "See `giga account list`." },
    actions: ["models"],
  },
  "agents.pluginTooSlow": ["it did not load within {seconds} s", "он не загрузился за {seconds} с"],
  "agents.pluginExited": ["it exited with {code}", "он завершился с кодом {code}"],
  "agents.pluginEndedProcess": ["it ended its process while loading", "при загрузке он завершил свой процесс"],
  "agents.pluginIsNoFunction": ["its default export is not a function", "его экспорт по умолчанию — не функция"],
} as const satisfies Area<"agents">;
