import type { Catalog } from "./sentences.ts";

export const EXTENSIONS: Catalog = {
  "The output of {} is too long to go by: it has a million characters or more.":
    "Вывод шага {} слишком длинный, чтобы на него опираться: в нём не меньше миллиона знаков.",
  "The agent had not answered what you added to its last turn, so that is sent again.":
    "Агент не ответил на то, что вы добавили к прошлому ходу, поэтому это отправлено снова.",
  "Make that step print less.": "Сократите вывод этого шага.",
  "That address holds a password or a key, and those are not stored.":
    "В этом адресе есть пароль или ключ, а они не сохраняются.",
  "Leave it out of the address. A provider takes its key from a variable, and git from its credential helper.":
    "Уберите его из адреса. Провайдер берёт ключ из переменной, а git из своего хранилища учётных данных.",
  "This session is a part of {}, which has not ended.": "Эта сессия входит в {}, а там работа ещё не закончена.",
  "Wait for that to end, or cancel it.": "Дождитесь конца этой работы или отмените её.",
  "A name is too long for a file: {}": "Имя слишком длинное для файла: {}",
  "Give a shorter path.": "Укажите путь покороче.",
  "Leave one of them out.": "Уберите одно из двух.",
  "{} was not added: {}.": "Плагин {} не добавлен: {}.",
  "Correct the plugin. docs/sdk.md describes what it must export.":
    "Исправьте плагин. Что он должен экспортировать, описано в docs/sdk.md.",
  "There is no plugin named {}.": "Плагина {} нет.",
  "Sign in with the agent's own command, or export its key.":
    "Войдите командой самого агента или экспортируйте его ключ.",
  "{} is not a list of {id, command} entries.": "{} — не список записей {id, command}.",
  "There is no agent named {}.": "Агента {} нет.",
  "{} is a built-in agent.": "{} — встроенный агент.",
  "Choose another id.": "Выберите другой идентификатор.",
  "{} comes from a plugin.": "{} добавлен плагином.",
  "Preview it again.": "Просмотрите изменения заново.",
  "There is no change to undo.": "Отменять нечего.",
  "A later change has been made: {}.": "После этого было другое изменение: {}.",
  "Undo that one first.": "Сначала отмените его.",
  "What was installed in {} has been edited since.": "Установленное в {} с тех пор редактировали.",
  "That plan was not previewed here, or has been applied.": "Этот план здесь не просматривали, или он уже выполнен.",
  "{} changed after the preview.": "{} изменился после просмотра.",
  "Another change was made after the preview.": "После просмотра было сделано другое изменение.",
  "{} matches none of this project's conversations.": "Под {} не подходит ни одна беседа проекта.",
  "{} matches several of this project's conversations.": "Под {} подходит несколько бесед проекта.",
  "{} matches no terminal.": "Под {} не подходит ни один терминал.",
  "{} matches several terminals.": "Под {} подходит несколько терминалов.",
  "See `giga native list`.": "См. `giga native list`.",
  "This conversation is {}'s, not {}'s.": "Эта беседа принадлежит {}, а не {}.",
  "The conversation was not resumed: {}.": "Беседа не возобновлена: {}.",
  "Go back to what the session last ran with, or pass --force to resume anyway.":
    "Вернитесь к тому, с чем сессия работала, или передайте --force.",
  "{} has no account named {}.": "У {} нет аккаунта {}.",
  "Sign in to make it: `giga account login {} {}`.": "Он появится после входа: `giga account login {} {}`.",
  "There is no provider named {}.": "Провайдера {} нет.",
  "{} holds no PEM certificate.": "В {} нет сертификата PEM.",
  "Convert it with `openssl x509 -inform der`.": "Преобразуйте его командой `openssl x509 -inform der`.",
  "{} is not a preset, so it needs --protocol and --base-url.":
    "Для {} нет готовых настроек, поэтому нужны протокол и адрес.",
  "The presets are {}.": "Готовые настройки: {}.",
  "{} did not answer in time.": "{} не ответил вовремя.",
  "Check the key.": "Проверьте ключ.",
  "Check that {} is right and speaks {}. For a private CA, add --ca-file.":
    "Проверьте, что адрес {} верен и поддерживает {}. Файл частного центра сертификации указывается в настройках провайдера.",
  "{} has no default model.": "У {} нет модели по умолчанию.",
  "Pass --model. `giga provider models {}` lists them.": "Выберите модель.",
  "{} has no price, so a cost budget cannot be kept.": "Для {} не задана цена, поэтому за бюджетом не уследить.",
  "Add the provider with --price, or use --max-tokens.": "Задайте цены провайдера или ограничьте число токенов.",
  "{} matches {}.": "Под {} подходит: {}.",
  "{} in the skill is a link or a special file.": "{} в навыке — ссылка или особый файл.",
  "Replace it with a copy.": "Замените его копией.",
  "The skill has more than {} files or 50 MiB.": "В навыке больше {} файлов или 50 МиБ.",
  "Name the skill's own folder.": "Укажите папку самого навыка.",
  "There is no skill named {}.": "Навыка {} нет.",
  "Correct the skill's SKILL.md.": "Исправьте SKILL.md навыка.",
  "{} leads out of {}.": "{} ведёт за пределы {}.",
  "Name a folder inside it.": "Укажите папку внутри.",
  "There is already a skill named {}.": "Навык {} уже есть.",
  "No skill named {} was added.": "Навык {} не добавлялся.",
  "Name a skill's folder. `giga skill new NAME` makes one.":
    "Укажите папку навыка. Создать её можно командой `giga skill new ИМЯ`.",
  "Move the detail to files under references/.": "Перенесите подробности в файлы папки references/.",
  "Start it with name and description between two lines of ---.":
    "Начните файл с name и description между двумя строками ---.",
  "Add `name:` to its header, in lowercase with hyphens.": "Добавьте в заголовок `name:` строчными буквами с дефисами.",
  "The tool {} of {} is denied.": "Инструмент {} сервера {} запрещён.",
  "{} leads out of the project through a link.": "{} ведёт по ссылке за пределы проекта.",
  "There is no file {}.": "Файла {} нет.",
  "{} speaks ACP {}, and GigaLoom speaks {}.": "{} использует ACP {}, а GigaLoom — {}.",
  "Update GigaLoom, or use a release of the agent that speaks this version.":
    "Обновите GigaLoom или возьмите версию агента с этой версией протокола.",
  "The model's reply could not be used, so it is being asked again.":
    "Ответ модели не годится, поэтому запрос повторяется.",
  "{} got no usable reply: the provider blocked it, or the model sent an empty one or a malformed tool call.":
    "{} не получил пригодного ответа: его заблокировал провайдер, либо модель прислала пустой ответ или неверный вызов инструмента.",
  "Reword the prompt, or choose another model. `giga retry` tries again in the same worktree.":
    "Переформулируйте запрос или выберите другую модель. `giga retry` повторит попытку в той же рабочей копии.",
  "{} does not offer {} {}.": "У {} нет такого варианта: {~} {}.",
  "Choose one of: {}.": "Выберите из списка: {}.",
  "Leave out {}.": "Уберите {}.",
  "The worktree is kept. `giga logs --raw` shows more, and `giga retry` tries again.":
    "Рабочая копия сохранена. Подробности покажет `giga logs --raw`, а `giga retry` повторит попытку.",
  "{} sent one message of {} MiB; the limit is {}.": "{} прислал сообщение размером {} МиБ, а предел — {}.",
  "Ask it to write large output to a file.": "Попросите его записывать большой вывод в файл.",
  "See the plugin's own instructions.": "См. инструкцию самого плагина.",
  "{} could not sign in to its provider: {}": "{} не смог войти у своего провайдера: {}",
  "{} has spent its budget at its provider: {}": "{} исчерпал бюджет у своего провайдера: {}",
  "Waiting does not help. Raise that budget and `giga retry`, or use `giga handoff --agent ID`.":
    "Ожидание не поможет. Увеличьте бюджет и выполните `giga retry` либо `giga handoff --agent ID`.",
  "`giga logs --raw` shows what it sent. `giga retry` tries again in the same worktree.":
    "Что он прислал, покажет `giga logs --raw`. `giga retry` повторит попытку в той же рабочей копии.",
  "{} cannot take {}.": "{} не поддерживает {}.",
  "Leave that agent out. `--mcp` and `--skill` give a server or skill to a run of any agent.":
    "Не выбирайте этого агента. Сервер или навык можно выдать запуску любого агента.",
  "{} is not supported": "{} не поддерживается",
  "{} answered {} in a form that GigaLoom does not know.": "{} ответил на {} в виде, которого GigaLoom не знает.",
  "`giga logs --raw` shows the answer. Update the agent and GigaLoom.":
    "Ответ покажет `giga logs --raw`. Обновите агента и GigaLoom.",
  "There is no catalog named {}.": "Каталога {} нет.",
  "Lets an agent start, read and message GigaLoom sessions.":
    "Позволяет агенту начинать сессии GigaLoom, читать их и писать в них.",
  "Drives a web browser.": "Управляет браузером.",
  "Keeps facts between conversations, in a local graph.": "Хранит факты между беседами в локальном графе.",
  "A scratch pad for reasoning in steps.": "Черновик для рассуждения по шагам.",
  "Correct that field.": "Исправьте это поле.",
  "{} did not keep the change, so all of it was taken back.": "В {} изменение не сохранилось, поэтому всё отменено.",
  "Close the agent that uses it, and try again.": "Закройте агента, который пользуется этим файлом, и повторите.",
  "{} could be {}.": "{} может означать {}.",
  "Give the whole id.": "Укажите идентификатор полностью.",
  "No catalog has {}.": "Ни в одном каталоге нет {}.",
  "Fetch the catalogs with `giga integration sync`, then try `giga integration search`. To name a folder, start it with ./":
    "Каталоги загружает `giga integration sync`. Путь к папке начинается с ./",
  "{} is not installed for {}.": "{} не установлен для {}.",
  "{} already {}, and this did not install it.": "{} уже {}, и установлено это не отсюда.",
  "Remove it there, or leave that agent out.": "Удалите это там или не выбирайте этого агента.",
  "This replaces your edits in {}. Undo brings them back.": "Ваши правки в {} будут заменены. Отмена вернёт их.",
  "{} is already installed, from {}.": "{} уже установлен из {}.",
  "Replace the link, or install for the user.": "Замените ссылку или установите для пользователя.",
  "The project scope needs a project.": "Для установки в проект нужен проект.",
  "Send cwd.": "Передайте cwd.",
  "Nothing to {} was named.": "Не указано, к чему применить действие {}.",
  "Name a package.": "Укажите пакет.",
  "{} has the same name as another of these.": "У {} то же название, что у другого пакета в списке.",
  "Runs see a project's files once they are committed and the project is trusted again.":
    "Запуски увидят файлы проекта после коммита и повторного подтверждения доверия.",
  "{} is laid out so that {} cannot be changed without touching the rest.":
    "{} устроен так, что {} не изменить, не затронув остальное.",
  "Write its tables with [headings], not inline.": "Запишите его таблицы с [заголовками], а не в строку.",
  "Make each of that key's parents an object.": "Сделайте каждого родителя этого ключа объектом.",
  "Nothing was installed: {}.": "Ничего не установлено: {}.",
  "Tell the package's publisher.": "Сообщите издателю пакета.",
  "{} has no checksum, so it cannot be verified.": "У {} нет контрольной суммы, поэтому проверить его нельзя.",
  "Pass --unverified to install it all the same.":
    "Чтобы всё равно установить, разрешите загрузку без контрольной суммы.",
  "Nothing can be installed into {}{}.": "В {}{} ничего нельзя установить.",
  "Pass --agent with any of {}.": "Выберите из списка: {}.",
  "{} needs these variables: {}.": "Для {} нужны переменные: {}.",
  "The tool profile of {} holds only when a run is given it with --mcp.":
    "Ограничения инструментов {} действуют, только когда сервер выдан запуску через GigaLoom.",
  "{} is built in.": "{} встроен.",
  "{} is an agent itself.": "{} сам является агентом.",
  "Leave out --agent.": "Установите его только в GigaLoom.",
  "{} ignores these fields of {}: {}.": "{} не учитывает эти поля {}: {}.",
  "{} takes no plugins.": "{} не поддерживает плагины.",
  "Pass --agent claude, codex or gemini.": "Выберите Claude Code, Codex или Gemini CLI.",
  "{} is not made for {}: it has no {}.": "{} не предназначен для {}: в нём нет {}.",
  "Leave that agent out.": "Не выбирайте этого агента.",
  "{} is a plugin, whose hooks and servers run with your rights. Its files are in {}.":
    "{} — плагин: его хуки и серверы работают с вашими правами. Его файлы лежат в {}.",
  "It is not in {}.": "Его нет в {}.",
  "Its files are in place.": "Его файлы на месте.",
  "What was said there could not be read: {}.": "Не удалось прочитать, что там было сказано: {}.",
  "{} terminals are already open.": "Терминалов уже открыто {}.",
  "{} ended before the service last stopped.": "{} завершился до последней остановки службы.",
  "{} was not found.": "Не найдено: {}.",
  "Install it, or set SHELL to a program that exists.": "Установите её или укажите в SHELL существующую программу.",
  "The client went away.": "Клиент отключился.",
  "{} sent an answer of more than {} MiB.": "{} прислал ответ больше {} МиБ.",
  "`{}` was not found, or is not a program.": "`{}` не найдена или не является программой.",
  "The MCP server {} wants you to sign in.": "MCP-сервер {} требует входа.",
  "Signing in to {} failed: {}": "Не удалось войти в {}: {}",
  "Try again. A server that registers no clients itself needs --client-id.":
    "Повторите. Серверу, который сам не регистрирует клиентов, нужен --client-id.",
  "{} is a local program, which has no sign-in.": "{} — локальная программа, входа у неё нет.",
  "Give it a key with --env.": "Передайте ей ключ через переменные.",
  "Check the path, or leave it out to read your agents' own files.":
    "Проверьте путь или оставьте его пустым, чтобы прочитать файлы ваших агентов.",
  "There is no MCP server named {}.": "MCP-сервера {} нет.",
  "{} has a secret written out, and secrets are not stored.": "В {} секрет записан открыто, а секреты не сохраняются.",
  "Export it, and write {} in its place.": "Экспортируйте его и напишите вместо него {}.",
  "Install it with `npm install -g @anthropic-ai/claude-code`.":
    "Установите командой `npm install -g @anthropic-ai/claude-code`.",
  "Run `claude auth login`, or export a valid ANTHROPIC_API_KEY.":
    "Выполните `claude auth login` или экспортируйте действующий ANTHROPIC_API_KEY.",
  "The provider answered {}; this is retry {}.": "Провайдер ответил {}; повтор № {}.",
  "Install it with `npm install -g @openai/codex`.": "Установите командой `npm install -g @openai/codex`.",
  "Run `codex login`, or export the key that its provider needs.":
    "Выполните `codex login` или экспортируйте ключ его провайдера.",
  "Install it with `npm install -g @google/gemini-cli`.": "Установите командой `npm install -g @google/gemini-cli`.",
  "Run `gemini` once to sign in, or export a valid GEMINI_API_KEY.":
    "Запустите `gemini` один раз, чтобы войти, или экспортируйте действующий GEMINI_API_KEY.",
  "{} makes Gemini CLI sign in with {}, so it cannot be pointed at a provider.":
    "{} заставляет Gemini CLI входить через {}, поэтому на провайдера его не направить.",
  "Leave out --provider, or use another agent.": "Выберите собственный вход агента или другого агента.",
  "{} may let Gemini CLI use tools without asking, so your approvals and rules would not hold.":
    "{} может позволить Gemini CLI пользоваться инструментами без спроса, и ваши подтверждения и правила не подействуют.",
  "Use another agent, or ask its administrator to leave only rules that deny or ask.":
    "Возьмите другого агента или попросите администратора оставить только правила deny и ask.",
  "Install it with `npm install -g opencode-ai`.": "Установите командой `npm install -g opencode-ai`.",
  "Run `opencode auth login`, or export a valid key for its provider.":
    "Выполните `opencode auth login` или экспортируйте действующий ключ его провайдера.",
  "Your Codex settings open its sandbox to the network or to other folders. That holds only with --permissions full; here, Codex has to ask.":
    "Ваши настройки Codex открывают его песочнице сеть или другие папки. Это действует только с полным доступом; здесь Codex должен спрашивать.",
};
