import type { Area } from "../entry.ts";

export const MCP = {
  "mcp.programMissing": [
    "`{program}` was not found, or is not a program.",
    "`{program}` не найдена или не является программой.",
  ],
  "mcp.signedOut": {
    message: ["The MCP server {name} wants you to sign in.", "MCP-сервер {name} требует входа."],
    remedy: {
      cli: "Run `giga mcp login {name}`, or check the token in its headers.",
      cockpit: ["Sign in, or check the token in its headers.", "Выполните вход или проверьте токен в его заголовках."],
    },
    actions: ["tools"],
  },
  "mcp.silent": ["it did not answer within {seconds} s", "он не ответил за {seconds} с"],
  "mcp.unusable": {
    message: [
      "The MCP server {name} could not be used: {cause}\n{output}",
      "MCP-сервер {name} недоступен: {cause}\n{output}",
    ],
    remedy: {
      cli: "Check its {isLocal, select, true {command and variables} other {address and headers}} in `giga mcp list`, then `giga mcp probe {name}`.",
      cockpit: [
        "Check its {isLocal, select, true {command and variables} other {address and headers}}.",
        "Проверьте его {isLocal, select, true {команду и переменные} other {адрес и заголовки}}.",
      ],
    },
    actions: ["tools"],
  },
  "mcp.signInFailed": {
    message: ["Signing in to {name} failed: {reason}", "Не удалось войти в {name}: {reason}"],
    remedy: [
      "Try again. A server that registers no clients itself needs --client-id.",
      "Повторите. Серверу, который сам не регистрирует клиентов, нужен --client-id.",
    ],
  },
  "mcp.hasNoSignIn": {
    message: ["{name} is a local program, which has no sign-in.", "{name} — локальная программа, входа у неё нет."],
    remedy: {
      cli: "Give it a key with --env.",
      cockpit: ["Give it a key in its variables.", "Передайте ей ключ через переменные."],
    },
  },
  "mcp.nobodySignedIn": ["nobody signed in within five minutes", "за пять минут никто не вошёл"],
  "mcp.noFileToImport": {
    message: ["There is no file {file}.", "Файла {file} нет."],
    remedy: [
      "Check the path, or leave it out to read your agents' own files.",
      "Проверьте путь или оставьте его пустым, чтобы прочитать файлы ваших агентов.",
    ],
  },
  "mcp.unknown": {
    message: ["There is no MCP server named {name}.", "MCP-сервера {name} нет."],
    remedy: { cli: "See `giga mcp list`, or add it with `giga mcp add` or `giga mcp import`." },
    actions: ["tools"],
  },
  "mcp.secretWrittenOut": {
    message: [
      "{name} has a secret written out, and secrets are not stored.",
      "В {name} секрет записан открыто, а секреты не сохраняются.",
    ],
    remedy: [
      "Export it, and write {references} in its place.",
      "Экспортируйте его и напишите вместо него {references}.",
    ],
  },
  "mcp.callFailed": {
    message: ["{name} failed: {output}", "Ошибка {name}: {output}"],
    remedy: { cli: "`giga mcp probe {name} --json` shows its tools and their arguments." },
    actions: ["tools"],
  },
  "mcp.toolDenied": {
    message: ["The tool {tool} of {name} is denied.", "Инструмент {tool} сервера {name} запрещён."],
    remedy: { cli: "`giga mcp tool {name} {tool} default` lifts that." },
    actions: ["tools"],
  },
  "mcp.noCodeCameBack": ["no code came back", "код не получен"],
  "mcp.noSignInPage": ["it named no web page to sign in at", "он не назвал страницу для входа"],
  "mcp.nameTaken": ["there is already one of this name", "сервер с таким именем уже есть"],
} as const satisfies Area<"mcp">;
