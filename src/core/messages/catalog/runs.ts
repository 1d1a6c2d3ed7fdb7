import type { Area } from "../entry.ts";

export const RUNS = {
  "runs.accountIsFixed": {
    message: [
      "This session stays with {hasAccount, select, true {the account {account}} other {the agent's own login}}, which holds its conversation.",
      "Эта сессия остаётся с {hasAccount, select, true {аккаунтом {account}} other {основным входом агента}}: там хранится её разговор.",
    ],
    remedy: ["Start a new session for another account.", "Для другого аккаунта начните новую сессию."],
  },
  "runs.notTurn": {
    message: [
      "{id} is a {kind}, and only an agent's turn can be {action}.",
      "{id} — это {kind, select, question {вопрос} other {команда}}, а такое возможно только для хода агента.",
    ],
    remedy: { cli: "`giga ps --all --here` lists the runs, each with its agent." },
    actions: ["runs"],
  },
  "runs.projectNotTrusted": {
    message: [
      "{root} {hasChanged, select, true {has changed since you trusted it} other {is not trusted yet}}, and its .giga settings ask for: {settings}.",
      "{hasChanged, select, true {{root} изменился с тех пор, как вы ему доверились, и} other {Вы ещё не доверяете {root}, а}} его настройки просят: {settings}.",
    ],
    remedy: {
      cli: "Read them and run `giga project trust`, or pass --untrusted to run without those settings.",
      cockpit: ["Read them, and trust the project if you agree.", "Прочитайте их и доверьтесь проекту, если согласны."],
    },
    actions: ["project"],
  },
  "runs.notEnforced": {
    message: {
      cli: "{mode, select, edit {--permissions ask} other {--mode {mode}}} holds only for what {harness} chooses to ask about.",
      cockpit: [
        "{mode, select, edit {Asking before edits} other {The {mode} mode}} holds only for what {harness} chooses to ask about.",
        "{mode, select, edit {Подтверждение правок} other {Запрет правок}} действует только на то, о чём {harness} решит спросить.",
      ],
    },
  },
  "runs.thenRetry": { remedy: { cli: "Then run `giga retry`." }, actions: ["session"] },
  "runs.hasEnded": ["{id} is {status}.", "Состояние {id}: {status}."],
  "runs.noLonger": [
    "{id} is no longer {wanted}.",
    "{id} уже {wanted, select, queued {не в очереди} other {не принимает сообщений}}.",
  ],
  "runs.wrongResponse": {
    message: [
      "{id} is {kind, select, approval {an} other {a}} {kind}.",
      "{id} — это {kind, select, approval {подтверждение} question {вопрос} other {план}}.",
    ],
    remedy: {
      cli: "Use `{kind, select, question {giga answer {id} TEXT} other {giga approve {id}}}` or `giga deny {id}`.",
    },
    actions: ["inbox"],
  },
  "runs.settingsKept": [
    "This run keeps the settings that it was started with. {cause}",
    "Запуск продолжается с настройками, с которыми начался. {cause}",
  ],
  "runs.checkNotStored": {
    message: [
      "This session's check command had a secret in it, so it was not stored and cannot be run again.",
      "В проверке этой сессии был секрет, поэтому она не сохранена и повторить её нельзя.",
    ],
    remedy: {
      cli: "Pass --check again, and let the command read the secret from a variable.",
      cockpit: [
        "Set the check again, and let it read the secret from a variable.",
        "Задайте проверку заново, и пусть она берёт секрет из переменной.",
      ],
    },
  },
  "runs.placesConflict": {
    message: [
      "{first} and {second} cannot be used together: each decides where the run works.",
      "{first} и {second} нельзя указать вместе: каждый определяет, где идёт работа.",
    ],
    remedy: ["Leave one of them out.", "Уберите одно из двух."],
  },
  "runs.unknownPreset": {
    message: ["The project has no preset named {preset}.", "В проекте нет набора настроек {preset}."],
    remedy: { cli: "Add [presets.{preset}] to {file}, or see `giga project show`." },
    actions: ["project"],
  },
  "runs.promptNotStored": {
    message: [
      "{runId} held a secret, so it was not stored whole and cannot be repeated.",
      "В {runId} был секрет, поэтому запись неполная и повторить её нельзя.",
    ],
    remedy: {
      cli: 'Send it again: `giga run "…" --session {sessionId}`.',
      cockpit: ["Send the message again.", "Отправьте сообщение заново."],
    },
  },
  "runs.stepNotRepeatable": {
    message: [
      "{id} is a step of a workflow or an evaluation, and does not run apart from it.",
      "{id} — шаг процесса или оценки, и отдельно он не запускается.",
    ],
    remedy: [
      "Start that again, or run a command of your own with `giga exec`.",
      "Запустите их заново или выполните свою команду через `giga exec`.",
    ],
  },
  "runs.commandNotStored": {
    message: [
      "{id} held a secret, so it was not stored whole and cannot be repeated.",
      "В {id} был секрет, поэтому запись неполная и повторить её нельзя.",
    ],
    remedy: ["Type the command again.", "Введите команду заново."],
  },
  "runs.sessionIsSpare": {
    message: [
      "{id} only sets up a spare worktree, and is removed afterwards.",
      "{id} только готовит запасную рабочую копию и затем удаляется.",
    ],
    remedy: [
      "Start a new session. It gets a spare worktree when one is ready.",
      "Начните новую сессию. Она получит запасную рабочую копию, если та готова.",
    ],
  },
  "runs.sessionIsQueue": {
    message: [
      "{id} is where the landing queue runs its checks, and each check wipes what else is there.",
      "В {id} очередь слияния выполняет проверки, и каждая проверка стирает там всё остальное.",
    ],
    remedy: {
      cli: "Work in the session whose change it checked. `giga landing list` names those.",
      cockpit: ["Work in the session whose change it checked.", "Работайте в сессии, изменения которой проверялись."],
    },
    actions: ["queue"],
  },
  "runs.noProject": {
    message: ["The request names no project.", "В запросе не указан проект."],
    remedy: ["Send cwd, or sessionId to continue.", "Передайте cwd или sessionId для продолжения."],
  },
  "runs.sensitiveContent": {
    message: [
      "Nothing was stored or sent, because of {findings}.",
      "Ничего не сохранено и не отправлено. Причина: {findings}.",
    ],
    remedy: {
      cli: "Leave it out, or pass --allow-sensitive to send it all the same.",
      cockpit: ["Leave it out, or send it all the same.", "Уберите это или всё равно отправьте."],
    },
  },
  "runs.attachmentsTooLarge": {
    message: [
      "A run's attachments can total {max} MiB, and these are more.",
      "Вложения одного запуска могут занимать до {max} МиБ, а эти больше.",
    ],
    remedy: ["Attach fewer.", "Прикрепите меньше."],
  },
  "runs.noAccounts": {
    message: ["{harness} has no accounts.", "У {harness} нет аккаунтов."],
    remedy: {
      cli: "Leave out --account.",
      cockpit: ["Choose the agent's own login.", "Выберите собственный вход агента."],
    },
  },
  "runs.takesNoProvider": {
    message: ["{harness} cannot be pointed at a provider.", "{harness} нельзя направить на провайдера."],
    remedy: {
      cli: "Leave out --provider, or give it the address from `giga gateway info` in its own settings.",
      cockpit: [
        "Choose the agent's own login, or give it the gateway's address in its own settings.",
        "Выберите собственный вход агента или укажите адрес шлюза в его настройках.",
      ],
    },
  },
  "runs.needsProvider": {
    message: ["{harness} needs a provider.", "Для {harness} нужен провайдер."],
    remedy: {
      cli: "Pass --provider and --model.",
      cockpit: ["Choose a provider and a model.", "Выберите провайдера и модель."],
    },
  },
  "runs.budgetNeedsGateway": {
    message: [
      "A budget is kept by the gateway, which this run does not go through.",
      "За бюджетом следит шлюз, а этот запуск идёт мимо него.",
    ],
    remedy: {
      cli: "Pass --provider, or limit the run with --timeout.",
      cockpit: ["Choose a provider, or set a time limit instead.", "Выберите провайдера или ограничьте время."],
    },
  },
  "runs.budgetReached": {
    message: [
      "The run reached its budget of {budget} and was stopped.",
      "Запуск исчерпал бюджет {budget} и остановлен.",
    ],
    remedy: [
      "Its work so far is kept. Continue the session with a larger budget.",
      "Сделанное сохранено. Продолжите сессию с бюджетом побольше.",
    ],
  },
  "runs.noSessions": {
    message: ["{project} has no sessions yet.", "В {project} пока нет сессий."],
    remedy: ['Start one with `giga run "what you want done"`.', 'Начните сессию: `giga run "что нужно сделать"`.'],
  },
  "runs.worktreeDeleted": {
    message: [
      "The worktree {path} was deleted during this run, so the run's work is lost.",
      "Рабочую копию {path} удалили во время запуска, поэтому его результат потерян.",
    ],
    remedy: { cli: "`giga retry {sessionId}` makes it again from the last checkpoint, and repeats the run." },
    actions: ["session"],
  },
  "runs.readOnlyViolated": {
    message: [
      "The agent changed files in {mode} mode, so they were put back: {names}.",
      "Агент изменил файлы в режиме «{mode}», поэтому они восстановлены: {names}.",
    ],
    remedy: {
      cli: "Its version is saved as {ref}. Use --mode edit to let it change files.",
      cockpit: [
        "Its version is saved as {ref}. Choose the edit mode to let it change files.",
        "Его версия сохранена как {ref}. Чтобы он мог менять файлы, выберите режим правки.",
      ],
    },
  },
  "runs.filesChanged": [
    "Changed during this {mode} run: {names}.",
    "Изменилось во время запуска в режиме «{mode}»: {names}.",
  ],
  "runs.changedBranch": ["the branch {name}", "ветка {name}"],
  "runs.changedInCheckout": ["{path} in your checkout", "{path} в вашей копии"],
  "runs.changedOutsideWorktree": {
    message: {
      cli: "Changed during this run, and in no diff: {changes}. If that was not you, it was an agent; --permissions sandbox prevents it.",
      cockpit: [
        "Changed during this run, and in no diff: {changes}. If that was not you, it was an agent; the sandbox prevents it.",
        "Во время запуска изменилось то, чего нет в сравнении: {changes}. Если это не вы, то агент; песочница такого не допускает.",
      ],
    },
  },
  "runs.questionUnanswered": {
    message: {
      cli: "Left unanswered because of --no-input: {question}",
      cockpit: [
        "Left unanswered, because this run takes no input: {question}",
        "Остался без ответа, потому что запуск идёт без вопросов: {question}",
      ],
    },
  },
  "runs.agentSettingsUntrusted": {
    message: {
      cli: "{harness} runs without the project's own agent settings, because you have not trusted {files} as it is now. See `giga project trust`.",
      cockpit: [
        "{harness} runs without the project's own agent settings, because you have not trusted {files} as it is now.",
        "{harness} работает без настроек агента из проекта, потому что вы не доверяете {files} в нынешнем виде.",
      ],
    },
    actions: ["project"],
  },
  "runs.handingFailureBack": [
    "Handing the failure back to the agent: attempt {attempt} of {max}.",
    "Ошибка возвращается агенту: попытка {attempt} из {max}.",
  ],
  "runs.keysLost": [
    "The service has restarted, and does not have the keys that this run began with. It goes on after `giga wait {runId}` in a terminal that has them, or `giga retry {runId}` in any.",
    "Служба перезапустилась, и у неё нет ключей, с которыми начинался запуск. Он продолжится после `giga wait {runId}` в терминале с этими ключами или после `giga retry {runId}` в любом.",
  ],
  "runs.handedOver": ["{cause} {agent} takes over.", "{cause} Работу продолжает {agent}."],
  "runs.waitsForLimit": ["{cause} The run waits, and goes on by itself.", "{cause} Запуск ждёт и продолжится сам."],
  "runs.successorSharesAccount": {
    message: [
      "{agent} uses the same account as this run, so it would meet the same limit.",
      "У {agent} тот же аккаунт, что у этого запуска, поэтому он упрётся в тот же лимит.",
    ],
    remedy: {
      cli: "Name another agent, or pass --on-limit wait.",
      cockpit: ["Choose another agent, or let the run wait.", "Выберите другого агента или оставьте запуск ждать."],
    },
  },
  "runs.attachmentsLeftOut": [
    "These earlier attachments were not carried over: {names}. Attach them again if they matter.",
    "Эти прежние вложения не перенесены: {names}. Если они важны, прикрепите их снова.",
  ],
  "runs.conversationStartedAnew": [
    "{harness} has no saved conversation for this session, so a new one was started with the history carried over.",
    "У {harness} нет сохранённого разговора для этой сессии, поэтому начат новый, а история перенесена.",
  ],
  "runs.serversUnseen": {
    message: {
      cli: "{harness} never connected to {servers}. It may lack MCP over HTTP, or need `giga project trust`.",
      cockpit: [
        "{harness} never connected to {servers}. It may lack MCP over HTTP, or need you to trust the project.",
        "{harness} так и не подключился к {servers}. Возможно, он не поддерживает MCP по HTTP или ждёт, пока вы доверитесь проекту.",
      ],
    },
    actions: ["project"],
  },
  "runs.untrustedLeftOut": [
    "Left out because the project is not trusted: {settings}.",
    "Пропущено, потому что вы не доверяете проекту: {settings}.",
  ],
  "runs.skillFieldsIgnored": [
    "These fields of the skill {name} have no effect: {fields}.",
    "Эти поля навыка {name} ни на что не влияют: {fields}.",
  ],
  "runs.checksSkipped": ["Checks run only in edit mode.", "Проверки выполняются только в режиме правки."],
  "runs.steeringSentAgain": [
    "The agent had not answered what you added to its last turn, so that is sent again.",
    "Агент не ответил на то, что вы добавили к прошлому ходу, поэтому это отправлено снова.",
  ],
  "runs.spareWorktree": [
    "This worktree was made and set up ahead of time.",
    "Эта рабочая копия создана и подготовлена заранее.",
  ],
  "runs.worktreeRemade": [
    "The worktree was missing, so it was made again from its last checkpoint.",
    "Рабочая копия пропала и создана заново из последней контрольной точки.",
  ],
  "runs.uncommittedLeftOut": {
    message: {
      cli: "The agent does not see your {count, plural, one {# uncommitted change} other {# uncommitted changes}} ({files}). Pass --include-uncommitted to bring them.",
      cockpit: [
        "The agent does not see your {count, plural, one {# uncommitted change} other {# uncommitted changes}} ({files}). A new session can include them.",
        "Агент не видит ваши незафиксированные изменения, всего {count} ({files}). Их можно включить в новую сессию.",
      ],
    },
  },
  "runs.submodulesEmpty": [
    "These submodules are empty, because their commit is not on this machine: {submodules}. Run `git submodule update --init --recursive` in your checkout.",
    "Эти подмодули пусты, потому что их коммитов нет на этой машине: {submodules}. Выполните в своей копии `git submodule update --init --recursive`.",
  ],
  "runs.worksAtRoot": [
    "The agent and the checks work at the project's root. The agent is told that you were in {folder}.",
    "Агент и проверки работают в корне проекта. Агенту сказано, что вы были в {folder}.",
  ],
  "runs.setupUnfinished": [
    "The last set-up did not finish, so it gets a new worktree. The old one's files are in the commit {commit}.",
    "Прошлая подготовка не завершилась, поэтому рабочая копия создаётся заново. Файлы прежней сохранены в коммите {commit}.",
  ],
  "runs.projectFolderGone": {
    message: ["The project folder {project} no longer exists.", "Папки проекта {project} больше нет."],
    remedy: [
      "Move it back, or start a new session where it is now.",
      "Верните её на место или начните новую сессию там, где она теперь.",
    ],
  },
  "runs.steerOrFollowUp": {
    remedy: ["Steer it, or send a follow-up.", "Направьте агента или отправьте следующее сообщение."],
  },
  "runs.sendFollowUp": {
    remedy: {
      cli: 'Send a follow-up: `giga run "…" --session {sessionId}`.',
      cockpit: ["Send it as the next message.", "Отправьте это следующим сообщением."],
    },
  },
  "runs.stillGoing": {
    message: ["{runId} is still {status}.", "Состояние {runId} всё ещё такое: {status}."],
    remedy: {
      cli: "Wait for it, or `giga cancel` it.",
      cockpit: ["Wait for it to end, or stop it.", "Дождитесь окончания или остановите его."],
    },
  },
  "runs.endingLost": {
    message: [
      "The record of how this run ended was lost or damaged.",
      "Запись о том, чем закончился запуск, потеряна или повреждена.",
    ],
    remedy: {
      cli: "The worktree is kept. `giga diff` shows its work, and `giga retry` goes on from there.",
      cockpit: ["The worktree is kept.", "Рабочая копия сохранена."],
    },
    actions: ["changes", "session"],
  },
  "runs.sessionHasNoRuns": {
    message: ["{sessionId} has no runs.", "В {sessionId} нет запусков."],
    remedy: { cli: "Start one with `giga run --session`." },
    actions: ["session"],
  },
  "runs.serviceStopping": {
    message: ["The service is stopping.", "Служба останавливается."],
    remedy: ["Try again in a moment.", "Повторите чуть позже."],
  },
  "runs.sessionBusy": {
    message: ["This session has a run that is {status}.", "В этой сессии есть незавершённый запуск: {status}."],
    remedy: {
      cli: "`giga wait {runId}` waits for it, and `giga cancel {runId}` stops it.",
      cockpit: ["Wait for it to end, or stop it.", "Дождитесь окончания или остановите его."],
    },
  },
  "runs.sessionInTerminal": {
    message: [
      "This session is open in its agent's own terminal UI.",
      "Эта сессия открыта в собственном терминальном интерфейсе агента.",
    ],
    remedy: { cli: "Leave it there, or end it with `giga terminal close`." },
    actions: ["terminal"],
  },
  "runs.noNativeConversation": {
    message: [
      "This session has no conversation that an agent's own terminal UI can open.",
      "В этой сессии нет переписки, которую мог бы открыть терминальный интерфейс агента.",
    ],
    remedy: [
      "Send it one message with Codex, Claude Code, Gemini CLI or OpenCode first.",
      "Сначала отправьте в неё сообщение через Codex, Claude Code, Gemini CLI или OpenCode.",
    ],
  },
} as const satisfies Area<"runs">;
