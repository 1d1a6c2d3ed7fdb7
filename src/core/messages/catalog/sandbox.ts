import type { Area } from "../entry.ts";

export const SANDBOX = {
  "sandbox.connectionDenied": [
    "The sandbox refused a connection to {target}. A deny rule names it.",
    "Песочница запретила соединение с {target}. На него есть запрещающее правило.",
  ],
  "sandbox.connectionNotAllowed": {
    message: {
      cli: "The sandbox refused a connection to {target}. To allow it: giga rule add allow network {target}",
      cockpit: [
        "The sandbox refused a connection to {target}. A rule can allow it.",
        "Песочница запретила соединение с {target}. Его можно разрешить правилом.",
      ],
    },
    actions: ["permissions"],
  },
  "sandbox.firstOfCauses": { message: ["{first}", "{first}"], remedy: ["{allRemedy}", "{allRemedy}"] },
  "sandbox.hostRefused": {
    message: ["The sandbox refused a connection to {host}.", "Песочница не пустила соединение с {host}."],
    remedy: { cli: "If it needs that host, run `giga rule add allow network {host}`." },
    actions: ["permissions"],
  },
  "sandbox.apparmorRestricts": {
    remedy: [
      "AppArmor restricts user namespaces here. Give bwrap a profile that allows `userns`, or run `sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0`.",
      "AppArmor ограничивает здесь пользовательские пространства имён. Дайте bwrap профиль с `userns` или выполните `sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0`.",
    ],
  },
  "sandbox.namespacesOff": {
    remedy: [
      "User namespaces are turned off here. Run `sudo sysctl -w kernel.unprivileged_userns_clone=1`.",
      "Пользовательские пространства имён здесь отключены. Выполните `sudo sysctl -w kernel.unprivileged_userns_clone=1`.",
    ],
  },
  "sandbox.noNamespacesAllowed": {
    remedy: [
      "User namespaces are turned off here. Run `sudo sysctl -w user.max_user_namespaces=15000`.",
      "Пользовательские пространства имён здесь отключены. Выполните `sudo sysctl -w user.max_user_namespaces=15000`.",
    ],
  },
  "sandbox.cannotStart": {
    message: ["The sandbox cannot start: {cause}", "Песочница не запускается: {cause}"],
    remedy: {
      cli: "{causeRemedy} Or choose another profile with --permissions.",
      cockpit: ["{causeRemedy} Or choose other permissions.", "{causeRemedy} Либо выберите другие разрешения."],
    },
  },
  "sandbox.notInPlace": {
    message: [
      "The sandbox never writes your checkout, and this session works in place.",
      "Песочница никогда не пишет в вашу копию, а эта сессия работает прямо в ней.",
    ],
    remedy: {
      cli: "Leave out --in-place, or choose another profile with --permissions.",
      cockpit: ["Choose other permissions.", "Выберите другие разрешения."],
    },
  },
  "sandbox.containerForbids": {
    remedy: [
      "A container must allow user namespaces and a fresh /proc, and one sandbox cannot start inside another.",
      "Контейнер должен разрешать пользовательские пространства имён и собственный /proc, а одна песочница внутри другой не запускается.",
    ],
  },
  "sandbox.unsupportedSystem": {
    message: ["it needs Linux or macOS.", "нужна Linux или macOS."],
    remedy: ["On Windows, use WSL 2.", "В Windows используйте WSL 2."],
  },
  "sandbox.noBubblewrap": {
    message: ["`bwrap` was not found on PATH.", "В PATH нет `bwrap`."],
    remedy: [
      "Install bubblewrap, as with `sudo apt install bubblewrap`.",
      "Установите bubblewrap, например командой `sudo apt install bubblewrap`.",
    ],
  },
  "sandbox.ruleIgnored": [
    "The sandbox keeps {paths} read-only in spite of an allow rule: it holds the project, a login or a start-up file.",
    "Песочница оставляет {paths} только для чтения, несмотря на разрешающее правило: там проект, данные для входа или файл автозапуска.",
  ],
  "sandbox.filesSetAside": [
    "Git or an agent outside the sandbox would obey {files}, so what was written there is moved to {destination}.",
    "Git или агент вне песочницы подчинился бы {files}, поэтому записанное там перенесено в {destination}.",
  ],
  "sandbox.commitsNotTaken": [
    "The commits made in the sandbox were not taken in: {detail}. The files are in the change.",
    "Коммиты из песочницы не приняты: {detail}. Сами файлы есть в изменениях.",
  ],
  "sandbox.gitOutOfDate": [
    "Git in the sandbox is out of date, and is made anew for the next run: {detail}",
    "Git в песочнице устарел и к следующему запуску будет создан заново: {detail}",
  ],
  "sandbox.wantsToConnect": [
    "A program in the sandbox wants to connect to this address.",
    "Программа в песочнице хочет подключиться к этому адресу.",
  ],
  "sandbox.tooManyHosts": [
    "A run may reach {max} hosts from the sandbox, so more are refused.",
    "За один запуск из песочницы доступно не больше {max} хостов, остальным отказано.",
  ],
  "sandbox.hiddenByRule": {
    message: [
      "The sandbox hides {path}, because a deny rule names it.",
      "Песочница скрывает {path}: так велит запрещающее правило.",
    ],
    remedy: { cli: "See `giga rule list`." },
    actions: ["permissions"],
  },
  "sandbox.socketKeptOut": {
    message: ["The sandbox keeps out {path}.", "В песочнице нет {path}."],
    remedy: {
      cli: "To let this socket through, run: giga rule add allow network {quoted}",
      cockpit: [
        "A rule that allows the network for this socket lets it through.",
        "Этот сокет можно открыть правилом, разрешающим для него сеть.",
      ],
    },
    actions: ["permissions"],
  },
  "sandbox.pathKeptOut": {
    message: ["The sandbox keeps out {path}.", "В песочнице нет {path}."],
    remedy: {
      cli: "To show it, run: giga rule add allow read {quoted}",
      cockpit: ["A rule that allows reading shows it.", "Открыть его может правило на чтение."],
    },
    actions: ["permissions"],
  },
  "sandbox.folderKeptOut": {
    message: ["The sandbox keeps out {folder}.", "В песочнице нет {folder}."],
    remedy: {
      cli: "To let it be written, run: giga rule add allow edit {quoted}",
      cockpit: ["A rule that allows editing lets it be written.", "Запись туда можно разрешить правилом на правку."],
    },
    actions: ["permissions"],
  },
  "sandbox.writeRefused": {
    message: ["The sandbox refused a write.", "Песочница запретила запись."],
    remedy: [
      "In the worktree, `.git`, hooks, agents' settings and what a deny rule names are read-only. A rule such as `allow edit .claude/` opens the settings or hooks that it names.",
      "В рабочей копии только для чтения доступны `.git`, хуки, настройки агентов и всё, что названо в запрещающих правилах. Правило вроде `allow edit .claude/` откроет указанные настройки или хуки.",
    ],
  },
  "sandbox.neverWritten": {
    message: [
      "The sandbox never writes {path}, whatever the rules say.",
      "Песочница не пишет в {path} ни при каких правилах.",
    ],
    remedy: {
      cli: "That takes another --permissions profile.",
      cockpit: ["That takes other permissions.", "Для этого нужны другие разрешения."],
    },
  },
  "sandbox.writeRefusedAt": {
    message: ["The sandbox refused to write {path}.", "Песочница запретила запись в {path}."],
    remedy: {
      cli: "To allow it, see that {allowed} exists and run: giga rule add allow edit {quoted}",
      cockpit: [
        "To allow it, see that {allowed} exists and add a rule.",
        "Чтобы разрешить её, создайте {allowed} и добавьте правило.",
      ],
    },
    actions: ["permissions"],
  },
  "sandbox.variableKeptOut": {
    message: ["The sandbox leaves out the variable {name}.", "Песочница не передаёт переменную {name}."],
    remedy: [
      'To pass it in, name it in config.toml: sandbox.env = ["{name}"]',
      'Чтобы передать её, укажите в config.toml: sandbox.env = ["{name}"]',
    ],
  },
  "sandbox.directConnection": {
    message: ["A program tried to reach the network directly.", "Программа попыталась выйти в сеть напрямую."],
    remedy: [
      "In the sandbox it has to use the proxy in HTTPS_PROXY.",
      "В песочнице она должна идти через прокси из HTTPS_PROXY.",
    ],
  },
  "sandbox.gitExited": ["git exited with {code}", "git завершился с кодом {code}"],
  "sandbox.headIsNoCommit": ["HEAD is no commit", "HEAD не указывает на коммит"],
  "sandbox.commitsLeaveOut": [
    "they leave out commits from before the session",
    "в них нет коммитов, сделанных до сессии",
  ],
  "sandbox.commitsAddSubmodule": ["they add a submodule", "они добавляют подмодуль"],
} as const satisfies Area<"sandbox">;
