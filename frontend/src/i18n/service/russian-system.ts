import type { Catalog } from "./sentences.ts";

export const SYSTEM: Catalog = {
  "The agent is still working.": "Агент ещё работает.",
  "Its conflicts are not resolved.": "Конфликты ещё не разрешены.",
  "It is already in your checkout.": "Изменения уже в вашем проекте.",
  "Nothing to apply.": "Нечего применять.",
  "There are no changes.": "Изменений нет.",
  "There is nothing to undo.": "Отменять нечего.",
  "It is in the landing queue.": "Изменения уже в очереди.",
  "It has landed.": "Изменения уже влиты.",
  "Commit first.": "Сначала создайте коммит.",
  "It is committed.": "Коммит уже создан.",
  "It is pushed.": "Ветка уже отправлена.",
  "It has a pull request already.": "Пул-реквест уже открыт.",
  "Correct that line. The settings are listed in docs/configuration.md.":
    "Исправьте эту строку. Настройки перечислены в docs/configuration.md.",
  "{}:{}: this is not UTF-8 text.": "{}:{}: это не текст в UTF-8.",
  "Save it as UTF-8.": "Сохраните файл в UTF-8.",
  'Correct that line. Text needs straight quotes, as in agent = "codex".':
    'Исправьте эту строку. Текст пишется в прямых кавычках: agent = "codex".',
  "{} could not be fetched: {}.": "Не удалось загрузить {}: {}.",
  "Check the address and your connection, then try again.": "Проверьте адрес и подключение и повторите.",
  "{} did not answer with JSON.": "{} ответил не в формате JSON.",
  "Check the address.": "Проверьте адрес.",
  "`giga doctor --fix` keeps what can still be read of it. Sessions are not in that file.":
    "`giga doctor --fix` сохранит всё, что ещё читается. Сессий в этом файле нет.",
  "The disk refused a read or write: {}": "Диск отказал в чтении или записи: {}",
  "If it is full, `giga clean` frees space. Otherwise fix the folder's permissions. Then try again.":
    "Если он заполнен, место освободит `giga clean`. Иначе исправьте права на папку. Затем повторите.",
  "runtime.sqlite in the data folder is damaged: {}": "Файл runtime.sqlite в папке данных повреждён: {}",
  "GigaLoom hit a bug: {}": "Ошибка в самом GigaLoom: {}",
  "Please report it, with the output of `giga service logs`.": "Сообщите о ней, приложив вывод `giga service logs`.",
  "{} cannot be read: {} {}": "Не удаётся прочитать {}: {} {}",
  "Correct it, or move it aside.": "Исправьте файл или уберите его.",
  "{}:{}: this is not JSON ({}).": "{}:{}: это не JSON ({}).",
  "Correct that line. Text needs straight quotes.": "Исправьте эту строку. Текст пишется в прямых кавычках.",
  "{} is not an address.": "{} — не адрес.",
  "Write it as http://USER:PASSWORD@HOST:PORT, with any #, / or ? in the password percent-encoded.":
    "Запишите его как http://ИМЯ:ПАРОЛЬ@ХОСТ:ПОРТ, закодировав знаки #, / и ? в пароле через %.",
  "Check the package's name, and that `npm` is on PATH and can reach its registry.":
    "Проверьте название пакета, а также что `npm` есть в PATH и его реестр доступен.",
  "this is a Markdown code fence, which is not part of the format.":
    "это ограждение блока кода Markdown, а не часть формата.",
  "Keep only what is between the fences.": "Оставьте только то, что внутри ограждений.",
  "this command has a no-break space, which the shell reads as part of a word.":
    "в команде есть неразрывный пробел, который оболочка считает частью слова.",
  "Replace it with a plain space, or put it in quotes if it is meant.":
    "Замените его обычным пробелом или возьмите в кавычки, если он нужен.",
  "The secret in {} {}.": "Секрет недоступен: {} {}.",
  "Export {} where you run giga.": "Экспортируйте {} там, где запускаете giga.",
  "Put the key there, and nothing else.": "Поместите туда ключ и больше ничего.",
  "That looks like a key itself, and keys are not stored.": "Похоже, это сам ключ, а ключи не сохраняются.",
  "Export the key in a variable, such as MY_API_KEY, and give that variable's name.":
    "Экспортируйте ключ в переменную, например MY_API_KEY, и укажите её имя.",
  "Split it, or use a list.": "Разделите его или используйте список.",
  "{} is given twice.": "{} указано дважды.",
  "Keep one of them.": "Оставьте одно.",
  "Quote text that starts with *.": "Текст, начинающийся с *, берите в кавычки.",
  "with its aliases written out, this is longer than {} characters.":
    "с раскрытыми псевдонимами здесь больше {} символов.",
  "Use fewer aliases, or split the file.": "Сократите число псевдонимов или разделите файл.",
  "Correct the file.": "Исправьте файл.",
  "Correct that line.": "Исправьте эту строку.",
  "Split it.": "Разделите его.",
  "Replace it with a plain space.": "Замените его обычным пробелом.",
  "Correct that line. Indent with spaces, and quote text that holds a colon or starts with {{.":
    "Исправьте эту строку. Делайте отступы пробелами, а текст с двоеточием или с {{ в начале берите в кавычки.",
  "{} is not a time zone.": "{} — не часовой пояс.",
  "Give a name such as Europe/Berlin.": "Укажите название, например Europe/Moscow.",
  "{} has no accounts.": "У {} нет аккаунтов.",
  "The request was canceled.": "Запрос отменён.",
  "Send it again.": "Отправьте его снова.",
  "There is no route {} {}.": "Маршрута {} {} нет.",
  "See /openapi.json.": "См. /openapi.json.",
  "The team is already served at {}.": "Команда уже обслуживается по адресу {}.",
  "Run `giga service stop` first, to serve it at another address.":
    "Чтобы сменить адрес, сначала выполните `giga service stop`.",
  "{} is not HOST:PORT.": "{} — не ХОСТ:ПОРТ.",
  "For example: --listen 0.0.0.0:8443.": "Например: --listen 0.0.0.0:8443.",
  "Serving a team needs a public HTTPS origin and OpenID Connect.":
    "Для работы команды нужны публичный адрес HTTPS и OpenID Connect.",
  "Set origin, issuer and client_id under [team] in config.toml. See docs/deployment.md.":
    "Задайте origin, issuer и client_id в разделе [team] файла config.toml. См. docs/deployment.md.",
  "The team cannot be served at {}: {}": "Не удаётся обслуживать команду по адресу {}: {}",
  "Check the address, and team.tls_cert and team.tls_key.": "Проверьте адрес, team.tls_cert и team.tls_key.",
  "Correct it in .giga/config.toml.": "Исправьте это в .giga/config.toml.",
  "`{}` cannot run. {}": "`{}` не может выполниться. {}",
  "{} is too old.": "{} — слишком старая версия.",
  "Install {} {} or newer.": "Установите {} версии {} или новее.",
  "Other users can open {}.": "Другие пользователи могут открыть {}.",
  "`giga doctor --fix` makes it yours alone.": "`giga doctor --fix` закроет её от всех, кроме вас.",
  "{} is now yours alone.": "Теперь {} доступна только вам.",
  "The service is at {}, not on port {}.": "Служба работает по адресу {}, а не на порту {}.",
  "Free that port or change service.port, then `giga service stop`.":
    "Освободите этот порт или измените service.port, затем выполните `giga service stop`.",
  "{} gives no certificate: {}": "В {} нет сертификата: {}",
  "Name a PEM file by its full path. `openssl x509 -inform der` converts a binary one.":
    "Укажите полный путь к файлу PEM. Двоичный файл преобразует `openssl x509 -inform der`.",
  "{} cannot be reached: {}.": "Не удаётся связаться с {}: {}.",
  "Check the proxy at {}, and HTTPS_PROXY, NO_PROXY and NODE_EXTRA_CA_CERTS.":
    "Проверьте прокси {}, а также HTTPS_PROXY, NO_PROXY и NODE_EXTRA_CA_CERTS.",
  "Check your connection and NODE_EXTRA_CA_CERTS.": "Проверьте подключение и NODE_EXTRA_CA_CERTS.",
  "The queue was rebuilt, and nothing was lost. The old file is {}.":
    "Очередь пересобрана без потерь. Старый файл: {}.",
  "The queue was rebuilt, but not all could be read of {}.": "Очередь пересобрана, но прочитать удалось не всё: {}.",
  "A backup has them as they were then. The old file is {}.":
    "Их прежнее состояние есть в резервной копии. Старый файл: {}.",
  "This release lacks {}.": "В этой версии нет: {}.",
  "Update GigaLoom, or go back to the release in docs/agents.md.":
    "Обновите GigaLoom или вернитесь к версии из docs/agents.md.",
  "These cannot be read: {}.": "Не читаются: {}.",
  "Take their manifest.json from a backup, or move the folders aside.":
    "Возьмите их manifest.json из резервной копии или уберите эти папки.",
  "{} could not be delivered yet: {}.": "Пока не доставлено ({}): {}.",
  "{} is not signed in.": "{}: вход не выполнен.",
  "The name {} is taken.": "Название {} уже занято.",
  "Choose another.": "Выберите другое.",
  "This route is for an agent, with its run's token.": "Этот маршрут для агента с токеном его запуска.",
  "Use /api/runs.": "Используйте /api/runs.",
  "The session has no artifact {}.": "У сессии нет артефакта {}.",
  "This command needs to replace the service, version {}, which is busy with {}.":
    "Для этой команды нужно заменить службу версии {}, а она занята: {}.",
  "Try again when it is idle, or interrupt it with `giga service stop`.":
    "Повторите, когда она освободится, или прервите её командой `giga service stop`.",
  "Last-Event-ID is not an event's seq.": "Last-Event-ID — не номер события.",
  "Send the last id received.": "Передайте последний полученный id.",
  "must be an absolute path, or a git URL with a commit": "нужен абсолютный путь или адрес git с коммитом",
  "This route is for workers.": "Этот маршрут для исполнителей.",
  "Send a worker's token.": "Передайте токен исполнителя.",
  "Correct it and try again. `giga help COMMAND` and /openapi.json say what is accepted.": "Исправьте и повторите.",
  "The request is larger than {} MiB.": "Запрос больше {} МиБ.",
  "Put long text in a file in the project, and name the file in the prompt.":
    "Поместите длинный текст в файл проекта и укажите этот файл в запросе.",
  "The request's body is not JSON.": "Тело запроса — не JSON.",
  "Send one JSON object.": "Передайте один объект JSON.",
  "The request's {} is not this service.": "{} в запросе указывает не на эту службу.",
  "Use the address that `giga service status` shows.": "Используйте адрес, который показывает `giga service status`.",
  "The request has no valid token.": "В запросе нет действительного токена.",
  "Send `Authorization: Bearer TOKEN` with the token that `giga service token` prints.":
    "Передайте `Authorization: Bearer ТОКЕН` с токеном, который выводит `giga service token`.",
  "From inside a run, GigaLoom only shows that run's own session.":
    "Изнутри запуска GigaLoom показывает только его собственную сессию.",
  "Ask the user to do this from their own terminal.": "Попросите пользователя сделать это из своего терминала.",
  "The request has the Cockpit's cookie, but nothing to show that the Cockpit sent it.":
    "В запросе есть cookie интерфейса, но ничто не подтверждает, что его отправил интерфейс.",
  "Sign in to the Cockpit again.": "Войдите заново.",
  "A worker's token is only for its own runs.": "Токен исполнителя годится только для его запусков.",
  "Sign in as a person.": "Войдите как человек.",
  "A viewer can look at sessions and runs, and do nothing else.": "Наблюдатель может только смотреть сессии и запуски.",
  "Ask an operator.": "Обратитесь к оператору.",
  "The login shell gave no environment. Runs without one of their own get a minimal one.":
    "Оболочка входа не дала окружения. Запуски без своего окружения получат минимальное.",
  "This idempotency key was used for another request.":
    "Этот ключ идемпотентности уже использован для другого запроса.",
  "Use a new key for each request.": "Берите новый ключ для каждого запроса.",
  "The service already has {} streams open.": "У службы уже открыто потоков: {}.",
  "Close some, or follow several sessions on one with GET /api/stream.":
    "Закройте часть или следите за несколькими сессиями через один GET /api/stream.",
  "The Cockpit has no file {}.": "В интерфейсе нет файла {}.",
  "Reload the page. In a source checkout, run `npm run build` first.":
    "Обновите страницу. В исходниках сначала выполните `npm run build`.",
};
