import type { Catalog } from "./sentences.ts";

export const EXECUTION: Catalog = {
  "{} was written by a newer GigaLoom.": "Файл {} записан более новой версией GigaLoom.",
  "Update GigaLoom.": "Обновите GigaLoom.",
  "Changed during this run, and in no diff: {}. If that was not you, it was an agent; --permissions sandbox prevents it.":
    "Во время запуска изменилось то, чего нет в сравнении: {}. Если это не вы, то агент; песочница такого не допускает.",
  "Part of this check did not run. {} {}": "Часть этой проверки не выполнилась. {} {}",
  "The change is kept, and `giga check` runs the checks again.":
    "Изменения сохранены, а `giga check` запустит проверки снова.",
  'The change is kept. Go on with `giga run "…" --continue`, and add --fix-attempts N to hand failures back.':
    'Изменения сохранены. Продолжите: `giga run "…" --continue`.',
  "This run keeps the settings that it was started with. {}":
    "Запуск продолжается с настройками, с которыми начался. {}",
  "{} is {}.": "Состояние {}: {~}.",
  "{} is {} {}.": "{1} — это {~3}.",
  "Use `{}` or `giga deny {}`.": "Используйте `{}` или `giga deny {}`.",
  "Steer it, or send a follow-up.": "Направьте агента или отправьте следующее сообщение.",
  'Send a follow-up: `giga run "…" --session {}`.': "Отправьте это следующим сообщением.",
  "{} is still {}.": "Состояние {} всё ещё такое: {~}.",
  "Wait for it, or `giga cancel` it.": "Дождитесь окончания или остановите его.",
  "{} never connected to {}. It may lack MCP over HTTP, or need `giga project trust`.":
    "{} так и не подключился к {}. Возможно, он не поддерживает MCP по HTTP. Либо нужно выполнить `giga project trust`.",
  "The worktree {} was deleted during this run, so the run's work is lost.":
    "Рабочую копию {} удалили во время запуска, поэтому его результат потерян.",
  "The agent changed files in {} mode, so they were put back: {}.":
    "Агент изменил файлы в режиме «{~}», поэтому они восстановлены: {}.",
  "Its version is saved as {}. Use --mode edit to let it change files.":
    "Его версия сохранена как {}. Чтобы он мог менять файлы, выберите режим правки.",
  "Changed during this {} run: {}.": "Изменилось во время запуска в режиме «{~}»: {}.",
  "This needs approval, and nobody is there to give it.": "Нужно подтверждение, а дать его некому.",
  "This is too long for a person to review.": "Это слишком длинно, чтобы человек мог проверить.",
  "Left unanswered because of --no-input: {}": "Осталось без ответа, потому что спросить некого: {}",
  "Pull requests and issues go through GitHub's `gh`, which is not installed.":
    "Для запросов на слияние и задач GitHub нужна программа `gh`, а она не установлена.",
  "Install it and run `gh auth login`. Without it, `giga push` sends a session's branch.":
    "Установите её и выполните `gh auth login`. Без неё ветку сессии отправит `giga push`.",
  "gh failed:\n{}": "Ошибка gh:\n{}",
  "Fix what it reports. `gh auth status` checks its sign-in.":
    "Исправьте то, о чём он сообщает. Вход проверяет `gh auth status`.",
  "{} runs without the project's own agent settings, because you have not trusted {} as it is now. See `giga project trust`.":
    "{} работает без настроек агента из проекта, потому что вы не доверяете {} в нынешнем виде. См. `giga project trust`.",
  "{} sent nothing for {} s, outside any tool call.": "{} ничего не присылал {} с, хотя не вызывал инструментов.",
  "`giga retry` tries again. For a very slow model, raise service.silence_seconds in config.toml.":
    "`giga retry` повторит попытку. Для очень медленной модели увеличьте service.silence_seconds в config.toml.",
  "Left out because the project is not trusted: {}.": "Пропущено, потому что вы не доверяете проекту: {}.",
  "These fields of the skill {} have no effect: {}.": "Эти поля навыка {} ни на что не влияют: {}.",
  "{} holds only for what {} chooses to ask about.": "{} действует только на то, о чём {} сам решит спросить.",
  "Checks run only in edit mode.": "Проверки выполняются только в режиме правки.",
  "This session's check command had a secret in it, so it was not stored and cannot be run again.":
    "В проверке этой сессии был секрет, поэтому она не сохранена и повторить её нельзя.",
  "Pass --check again, and let the command read the secret from a variable.":
    "Задайте проверку заново, и пусть она берёт секрет из переменной.",
  "This session stays with {}, which holds its conversation.": "Эта сессия остаётся за {}: там хранится её переписка.",
  "Start a new session for another account.": "Для другого аккаунта начните новую сессию.",
  "{} and {} cannot be used together: each decides where the run works.":
    "{} и {} нельзя указать вместе: каждый определяет, где идёт работа.",
  "The project has no preset named {}.": "В проекте нет набора настроек {}.",
  "{} is a {}, and only an agent's turn can be {}.": "{1} — это {~2}, а так можно поступить только с ходом агента.",
  "{} held a secret, so it was not stored whole and cannot be repeated.":
    "В {} был секрет, поэтому запись неполная и повторить её нельзя.",
  'Send it again: `giga run "…" --session {}`.': "Отправьте сообщение заново.",
  "{} is a step of a workflow or an evaluation, and does not run apart from it.":
    "{} — шаг процесса или оценки, и отдельно он не запускается.",
  "Start that again, or run a command of your own with `giga exec`.":
    "Запустите их заново или выполните свою команду через `giga exec`.",
  "Type the command again.": "Введите команду заново.",
  "{} {}, and its .giga settings ask for: {}.": "{} {}, а его настройки в .giga просят: {}.",
  "{} is where the landing queue runs its checks, and each check wipes what else is there.":
    "В {} очередь слияния выполняет проверки, и каждая проверка стирает там всё остальное.",
  "Work in the session whose change it checked. `giga landing list` names those.":
    "Работайте в сессии, изменения которой проверялись. Их перечисляет `giga landing list`.",
  "The request names no project.": "В запросе не указан проект.",
  "Send cwd, or sessionId to continue.": "Передайте cwd или sessionId для продолжения.",
  "A worker cannot work in your own checkout.": "Исполнитель не может работать в вашей собственной копии.",
  "Leave out --in-place or --on.": "Уберите --in-place или --on.",
  "Nothing was stored or sent, because of {}.": "Ничего не сохранено и не отправлено. Причина: {}.",
  "Leave it out, or pass --allow-sensitive to send it all the same.":
    "Уберите это или передайте --allow-sensitive, чтобы всё равно отправить.",
  "A run's attachments can total {} MiB, and these are more.":
    "Вложения одного запуска могут занимать до {} МиБ, а эти больше.",
  "Attach fewer.": "Прикрепите меньше.",
  "The worktree was missing, so it was made again from its last checkpoint.":
    "Рабочая копия пропала и создана заново из последней контрольной точки.",
  "The agent does not see your {} ({}). Pass --include-uncommitted to bring them.":
    "Агент не видит ваших изменений вне коммитов ({2}). В новую сессию их можно включить.",
  "These submodules are empty, because their commit is not on this machine: {}. Run `git submodule update --init --recursive` in your checkout.":
    "Эти подмодули пусты, потому что их коммитов нет на этой машине: {}. Выполните в своей копии `git submodule update --init --recursive`.",
  "The agent and the checks work at the project's root. The agent is told that you were in {}.":
    "Агент и проверки работают в корне проекта. Агенту сказано, что вы были в {}.",
  "The project folder {} no longer exists.": "Папки проекта {} больше нет.",
  "Move it back, or start a new session where it is now.":
    "Верните её на место или начните новую сессию там, где она теперь.",
  "{} is not installed: `{}` was not found.": "{} не установлен: программа `{}` не найдена.",
  "{} has no {} setting.": "У {} нет настройки «{~}».",
  "Leave out --{}.": "Выберите для неё значение по умолчанию.",
  '{} cannot be made to obey the rule "deny {} {}".': "{} невозможно подчинить правилу «deny {} {}».",
  "No coding agent was found on PATH.": "В PATH не найден ни один агент.",
  "Install Codex, Claude Code, Gemini CLI or OpenCode, or see the whole job without one: `giga demo`.":
    "Установите Codex, Claude Code, Gemini CLI или OpenCode либо посмотрите всё без них: `giga demo`.",
  "The record of how this run ended was lost or damaged.":
    "Запись о том, чем закончился запуск, потеряна или повреждена.",
  "The worktree is kept. `giga diff` shows its work, and `giga retry` goes on from there.":
    "Рабочая копия сохранена. `giga diff` покажет сделанное, а `giga retry` продолжит.",
  "Leave out --account.": "Выберите собственный вход агента.",
  "{} cannot be pointed at a provider.": "{} нельзя направить на провайдера.",
  "{} needs a provider.": "Для {} нужен провайдер.",
  "Pass --provider and --model.": "Выберите провайдера и модель.",
  "A budget is kept by the gateway, which this run does not go through.":
    "За бюджетом следит шлюз, а этот запуск идёт мимо него.",
  "Pass --provider, or limit the run with --timeout.": "Выберите провайдера или ограничьте время.",
  "The run reached its budget of {} and was stopped.": "Запуск исчерпал бюджет {} и остановлен.",
  "Its work so far is kept. Continue the session with a larger budget.":
    "Сделанное сохранено. Продолжите сессию с бюджетом побольше.",
  "{} has no runs.": "В {} нет запусков.",
  "The service is stopping.": "Служба останавливается.",
  "Try again in a moment.": "Повторите чуть позже.",
  "This session has a run that is {}.": "В этой сессии есть незавершённый запуск: {~}.",
  "`giga wait {}` waits for it, and `giga cancel {}` stops it.": "Дождитесь окончания или остановите его.",
  "The sandbox refused a connection to {}.": "Песочница не пустила соединение с {}.",
  "Part of the set-up did not run. {} {}": "Часть подготовки не выполнилась. {} {}",
  "Then run `giga retry`.": "Затем выполните `giga retry`.",
  "Correct `setup` in {}.": "Исправьте `setup` в {}.",
  "Commands run in /bin/sh, which does not understand {}.": "Команды выполняет /bin/sh, а он не понимает {}.",
  "Write the command as `bash -c '…'`, or in plain sh.": "Запишите команду как `bash -c '…'` или на чистом sh.",
  "Commands run in /bin/sh, which has no `source`.": "Команды выполняет /bin/sh, а в нём нет `source`.",
  "Write `. ./FILE` in its place, or `bash -c '…'`.": "Напишите вместо этого `. ./ФАЙЛ` или `bash -c '…'`.",
  "There is no {} in the worktree, or the program on its #! line is missing.":
    "В рабочей копии нет {}, либо отсутствует программа из его строки #!.",
  "Commit the file, or have the project's `setup` make it.":
    "Добавьте файл в коммит или создавайте его командой `setup` проекта.",
  "`{}` is not installed, or is not on this run's PATH.":
    "Программа `{}` не установлена или её нет в PATH этого запуска.",
  "Install `{}`, or start the run from a terminal where it works.":
    "Установите `{}` или запустите из терминала, где она работает.",
  "{} has no sessions yet.": "В {} пока нет сессий.",
  'Start one with `giga run "what you want done"`.': 'Начните сессию: `giga run "что нужно сделать"`.',
  "This session is open in its agent's own terminal UI.":
    "Эта сессия открыта в собственном терминальном интерфейсе агента.",
  "This session has no conversation that an agent's own terminal UI can open.":
    "В этой сессии нет переписки, которую мог бы открыть терминальный интерфейс агента.",
  "Send it one message with Codex, Claude Code, Gemini CLI or OpenCode first.":
    "Сначала отправьте в неё сообщение через Codex, Claude Code, Gemini CLI или OpenCode.",
  "Handing the failure back to the agent: attempt {} of {}.": "Ошибка возвращается агенту: попытка {} из {}.",
  "{} is damaged: {}": "Файл {} повреждён: {}",
  "Neither this session nor its project has a check.": "Ни у сессии, ни у проекта нет проверок.",
  "`{}` exited with {}.": "Команда `{}` завершилась с кодом {}.",
  "Check that the program is on PATH. No shell reads the words: for a shell line, use `giga exec -- sh -c '…'`.":
    "Проверьте, что программа есть в PATH. Слова не проходят через оболочку: для строки оболочки используйте `giga exec -- sh -c '…'`.",
  "The provider answered 429. The agent may try again.": "Провайдер ответил 429. Агент может повторить запрос.",
  "{} is at its usage limit.": "{} исчерпал лимит.",
  "The service has restarted, and does not have the keys that this run began with. It goes on after `giga wait {}` in a terminal that has them, or `giga retry {}` in any.":
    "Служба перезапустилась, и у неё нет ключей, с которыми начинался запуск. Он продолжится после `giga wait {}` в терминале с этими ключами или после `giga retry {}` в любом.",
  "{} {} takes over.": "{} Работу продолжает {}.",
  "{} The run waits, and goes on by itself.": "{} Запуск ждёт и продолжится сам.",
  "{} uses the same account as this run, so it would meet the same limit.":
    "У {} тот же аккаунт, что у этого запуска, поэтому он упрётся в тот же лимит.",
  "Name another agent, or pass --on-limit wait.": "Выберите другого агента или оставьте запуск ждать.",
  "Another program already listens on this session's port, {}.":
    "На порту этой сессии ({}) уже работает другая программа.",
  "It may be a server that the agent started. End it, and try again.":
    "Возможно, это сервер, который запустил агент. Завершите его и повторите.",
  "After {} s, nothing listens on the session's port, {}.": "Прошло {} с, а на порту сессии ({}) никто не отвечает.",
  "Make `preview` in {} use $PORT, as in `vite --port $PORT`.":
    "Пусть команда `preview` в {} использует $PORT, например `vite --port $PORT`.",
  "The preview command exited with {}. {}": "Команда превью завершилась с кодом {}. {}",
  "Its log says why. The command has to keep running in the foreground.":
    "Причина — в её журнале. Команда должна работать, не уходя в фон.",
  "This project has no preview command.": "В этом проекте нет команды для превью.",
  'Add one to {}, such as `preview = "npm run dev -- --port $PORT"`.':
    'Добавьте её в {}, например `preview = "npm run dev -- --port $PORT"`.',
  "The session's sandbox changed. Starting again…": "Песочница сессии изменилась. Перезапуск…",
  "{} previews are running, which is the limit.": "Уже работает {} превью, это предел.",
  "It is starting.": "Запускается.",
  "`{}` also fails with the whole change, so its failure without the change proves nothing.":
    "`{}` не проходит и со всеми изменениями, так что её провал без них ничего не доказывает.",
  "If `giga check` passes, the check needs something that a fresh worktree lacks. Add that to `setup`.":
    "Если `giga check` проходит, проверке нужно что-то, чего нет в свежей рабочей копии. Добавьте это в `setup`.",
  "Checking the base with only the change's {}.": "Проверяем исходный код, добавив только тесты: {}.",
  "That fails, as it should. Checking that the rest of the change makes it pass.":
    "Не проходит, как и должно быть. Проверяем, что с остальными изменениями пройдёт.",
  "The worker is not sent {}, which .worktreeinclude names. To send such files, set cluster.send_local_files.":
    "Исполнителю не отправлены файлы из .worktreeinclude: {}. Чтобы отправлять их, включите cluster.send_local_files.",
  "The run ended before your last message reached it. Send that again.":
    "Запуск завершился раньше, чем до него дошло ваше последнее сообщение. Отправьте его снова.",
  "This runs on the worker {}.": "Выполняется на исполнителе {}.",
  "The hub is restarting.": "Центральная служба перезапускается.",
  "{} is not this worker's any more.": "{} больше не принадлежит этому исполнителю.",
  "Stop it.": "Остановите его.",
  "{} is not for this worker.": "{} предназначен не этому исполнителю.",
  "Leave it in the queue.": "Оставьте его в очереди.",
  "The run has no such attachment.": "У запуска нет такого вложения.",
  "See its settings.": "Посмотрите его настройки.",
  "{} are more than the {} MiB that a worker can be sent.":
    "{} занимают больше {} МиБ, которые можно отправить исполнителю.",
  "Leave out the large ones, and let the project's set-up command fetch them.":
    "Уберите крупные файлы, и пусть их загружает команда подготовки проекта.",
  "The worker's result does not follow from what it was sent.":
    "Результат исполнителя не вытекает из того, что ему отправили.",
  "The worktree was edited while a worker had the session. Those edits are saved as {}.":
    "Рабочую копию меняли, пока сессия была у исполнителя. Эти правки сохранены как {}.",
  "AppArmor restricts user namespaces here. Give bwrap a profile that allows `userns`, or run `sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0`.":
    "AppArmor ограничивает здесь пользовательские пространства имён. Дайте bwrap профиль с `userns` или выполните `sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0`.",
  "User namespaces are turned off here. Run `sudo sysctl -w kernel.unprivileged_userns_clone=1`.":
    "Пользовательские пространства имён здесь отключены. Выполните `sudo sysctl -w kernel.unprivileged_userns_clone=1`.",
  "User namespaces are turned off here. Run `sudo sysctl -w user.max_user_namespaces=15000`.":
    "Пользовательские пространства имён здесь отключены. Выполните `sudo sysctl -w user.max_user_namespaces=15000`.",
  "The sandbox cannot start: {}": "Песочница не запускается: {}",
  "{} Or choose another profile with --permissions.": "{} Либо выберите другие разрешения.",
  "The sandbox never writes your checkout, and this session works in place.":
    "Песочница никогда не пишет в вашу копию, а эта сессия работает прямо в ней.",
  "Leave out --in-place, or choose another profile with --permissions.": "Выберите другие разрешения.",
  "A container must allow user namespaces and a fresh /proc, and one sandbox cannot start inside another.":
    "Контейнер должен разрешать пользовательские пространства имён и собственный /proc, а одна песочница внутри другой не запускается.",
  "On Windows, use WSL 2.": "В Windows используйте WSL 2.",
  "`bwrap` was not found on PATH.": "В PATH нет `bwrap`.",
  "Install bubblewrap, as with `sudo apt install bubblewrap`.":
    "Установите bubblewrap, например командой `sudo apt install bubblewrap`.",
  "Git or an agent outside the sandbox would obey {}, so what was written there is moved to {}.":
    "Git или агент вне песочницы подчинился бы {}, поэтому записанное там перенесено в {}.",
  "The commits made in the sandbox were not taken in: {}. The files are in the change.":
    "Коммиты из песочницы не приняты: {}. Сами файлы есть в изменениях.",
  "Git in the sandbox is out of date, and is made anew for the next run: {}":
    "Git в песочнице устарел и к следующему запуску будет создан заново: {}",
  "it holds the project, a login or a start-up file": "там находится проект, данные для входа или файл автозапуска",
  "The sandbox keeps {} read-only in spite of an allow rule: {}.":
    "Песочница оставляет {} только для чтения, несмотря на разрешающее правило: {}.",
  "A program in the sandbox wants to connect to this address.":
    "Программа в песочнице хочет подключиться к этому адресу.",
  "A deny rule names it.": "Его запрещает правило.",
  "To allow it: giga rule add allow network {}": "Разрешить это можно правилом. См. `giga rule list`.",
  "The sandbox refused a connection to {}. {}": "Песочница не пустила соединение с {}. {}",
  "A run may reach {} hosts from the sandbox, so more are refused.":
    "За один запуск из песочницы доступно не больше {} хостов, остальным отказано.",
  "The sandbox refused a write.": "Песочница запретила запись.",
  "In the worktree, `.git`, hooks, agents' settings and what a deny rule names are read-only. A rule such as `allow edit .claude/` opens the settings or hooks that it names.":
    "В рабочей копии только для чтения доступны `.git`, хуки, настройки агентов и всё, что названо в запрещающих правилах. Правило вроде `allow edit .claude/` откроет указанные настройки или хуки.",
  "The sandbox refused to write {}.": "Песочница запретила запись в {}.",
  "To allow it, see that {} exists and run: {}": "Чтобы разрешить её, убедитесь, что {} существует, и выполните: {}",
  "The sandbox never writes {}, whatever the rules say.": "Песочница не пишет в {} ни при каких правилах.",
  "That takes another --permissions profile.": "Для этого нужны другие разрешения.",
  "The sandbox keeps out {}.": "В песочнице нет {}.",
  "The sandbox hides {}, because a deny rule names it.": "Песочница скрывает {}: так велит запрещающее правило.",
  "To show it, run: {}": "Чтобы открыть доступ, выполните: {}",
  "To let it be written, run: {}": "Чтобы разрешить запись, выполните: {}",
  "To let this socket through, run: {}": "Чтобы пропустить этот сокет, выполните: {}",
  "A program tried to reach the network directly.": "Программа попыталась выйти в сеть напрямую.",
  "In the sandbox it has to use the proxy in HTTPS_PROXY.": "В песочнице она должна идти через прокси из HTTPS_PROXY.",
  "The sandbox leaves out the variable {}.": "Песочница не передаёт переменную {}.",
  'To pass it in, name it in config.toml: sandbox.env = ["{}"]':
    'Чтобы передать её, укажите в config.toml: sandbox.env = ["{}"]',
  "The project's requirements have changed, so set-up runs again.":
    "Зависимости проекта изменились, поэтому подготовка запускается заново.",
  "The last set-up did not finish, so it gets a new worktree. The old one's files are in the commit {}.":
    "Прошлая подготовка не завершилась, поэтому рабочая копия создаётся заново. Файлы прежней сохранены в коммите {}.",
  "{} was copied from your checkout and names its files, so a check would judge those.":
    "{} скопирован из вашей копии и ссылается на её файлы, поэтому проверялись бы они.",
  "Take it out of .worktreeinclude, and have `setup` make it.":
    "Уберите его из .worktreeinclude, и пусть его создаёт `setup`.",
  "{} did not answer within {} s of starting.": "{} не ответил за {} с после запуска.",
  "`giga logs --raw` shows what it printed. Check that `{}` works in a terminal.":
    "Его вывод покажет `giga logs --raw`. Проверьте, что `{}` работает в терминале.",
  "It was denied. {}": "Получен отказ. {}",
  "Start the workflow again to be asked again.": "Запустите процесс заново, и вопрос повторится.",
  "{} matches several requests.": "Под {} подходит несколько запросов.",
  "Nothing is waiting under the id {}.": "Под идентификатором {} ничто не ждёт ответа.",
  "See `giga inbox`. A request goes once it is answered or its run ends.":
    "См. `giga inbox`. Запрос исчезает после ответа или с концом запуска.",
  "A rule denies {} {}.": "Правило запрещает: {~} {}.",
  "This run is in {} mode and may not change files.": "Запуск идёт в режиме «{~}» и не может менять файлы.",
  "{} matches several rules.": "Под {} подходит несколько правил.",
  "No rule or grant has the id {}.": "Правила или разрешения с идентификатором {} нет.",
  "That idempotency key already started {}, from a different request.":
    "С этим ключом идемпотентности другой запрос уже начал {}.",
  "Use a new key for a new request.": "Для нового запроса возьмите новый ключ.",
  "The service stopped while this run was in progress.": "Служба остановилась во время этого запуска.",
  "The worktree is kept. `giga retry` goes on with the conversation.":
    "Рабочая копия сохранена. `giga retry` продолжит беседу.",
  "The service restarted before this run began, and the environment that it was to use is gone.":
    "Служба перезапустилась до начала запуска, и его окружение утрачено.",
  "`giga retry` starts it with this terminal's environment.": "Повторите запуск.",
  "The worker's token was revoked while this run was in progress.":
    "Токен исполнителя отозвали во время этого запуска.",
  "No worker has the label {}.": "Исполнителя с меткой {} нет.",
  "The hub is version {}, and this worker {}.": "У центральной службы версия {}, а у этого исполнителя — {}.",
  "Install the same version on both.": "Установите на обоих одну версию.",
  "The worker that held this run stopped reporting.": "Исполнитель этого запуска перестал выходить на связь.",
  "The worktree is kept. `giga retry` goes on from there.":
    "Рабочая копия сохранена. `giga retry` продолжит с этого места.",
  "The run was canceled.": "Запуск отменён.",
  "Its work so far is kept. `giga retry` runs it again, and `giga discard` drops it.":
    "Сделанное сохранено. `giga retry` запустит снова, а `giga discard` сбросит изменения.",
  "The run passed its limit of {} s and was stopped.": "Запуск превысил предел в {} с и остановлен.",
  "Its work so far is kept. Continue the session with a longer --timeout.":
    "Сделанное сохранено, и следующее сообщение продолжит с этого места.",
  "There is already a worker named {}.": "Исполнитель {} уже есть.",
  "There is no worker named {}.": "Исполнителя {} нет.",
  "The hub does not answer: {}": "Центральная служба не отвечает: {}",
  "Check --hub, and that the hub is running.": "Проверьте --hub и что центральная служба работает.",
  "This machine does {} runs at once, which is fewer than {}.":
    "Одновременных запусков на этой машине {}, а это меньше {}.",
  "This service has no Temporal to reach workers through.": "У этой службы нет Temporal для связи с исполнителями.",
  "Workers need Temporal's packages, which are not installed.":
    "Исполнителям нужны пакеты Temporal, а они не установлены.",
  "Install them beside GigaLoom: `npm install -g {}`.": "Установите их рядом с GigaLoom: `npm install -g {}`.",
  "Temporal at {} wants a valid API key.": "Temporal по адресу {} требует действительный ключ API.",
  "Export it as TEMPORAL_API_KEY, or name it in cluster.api_key.":
    "Экспортируйте его как TEMPORAL_API_KEY или укажите в cluster.api_key.",
  "The certificate of Temporal at {} is not trusted.": "Сертификат Temporal по адресу {} не вызывает доверия.",
  "Check the address, or name its authority's file in NODE_EXTRA_CA_CERTS.":
    "Проверьте адрес или укажите файл его центра сертификации в NODE_EXTRA_CA_CERTS.",
  "Temporal does not answer at {}.": "Temporal не отвечает по адресу {}.",
  "Start it, or correct the address and cluster.tls.": "Запустите его или исправьте адрес и cluster.tls.",
  "The worker was stopped while this run was in progress.": "Исполнителя остановили во время этого запуска.",
  "Its work so far is kept. `giga retry` goes on from there.":
    "Сделанное сохранено. `giga retry` продолжит с этого места.",
  "The worker could not take the run.": "Исполнитель не смог взять запуск.",
  "{} only sets up a spare worktree, and is removed afterwards.":
    "{} только готовит запасную рабочую копию и затем удаляется.",
  "Start a new session. It gets a spare worktree when one is ready.":
    "Начните новую сессию. Она получит запасную рабочую копию, если та готова.",
  "This worktree was made and set up ahead of time.": "Эта рабочая копия создана и подготовлена заранее.",
};
