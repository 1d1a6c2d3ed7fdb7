import type { Area } from "../entry.ts";

export const INPUT = {
  "input.faultAt": {
    message: ["{path}:{line}: {problem}", "{path}:{line}: {problem}"],
    remedy: ["{problemRemedy}", "{problemRemedy}"],
  },
  "input.wrongType": ["{text}", "нужно значение типа {expected}"],
  "input.wrongOption": ["{text}", "допустимые значения: {options}"],
  "input.wrongValue": ["{text}", "недопустимое значение"],
  "input.tooSmall": ["{text}", "слишком мало: нужно {limit}"],
  "input.tooBig": ["{text}", "слишком много: нужно {limit}"],
  "input.fieldIsWrong": ["The {field} {problem}", "{field}: {problem}"],
  "input.tomlSyntax": ["{text}", "ошибка в синтаксисе TOML: {detail}"],
  "input.noBreakSpaceInCommand": {
    message: [
      "{field}: this command has a no-break space, which the shell reads as part of a word.",
      "{field}: в этой команде неразрывный пробел, который оболочка считает частью слова.",
    ],
    remedy: [
      "Replace it with a plain space, or put it in quotes if it is meant.",
      "Замените его обычным пробелом, а если он нужен, возьмите в кавычки.",
    ],
  },
  "input.yamlSyntax": {
    message: [
      "{text}",
      `{code, select,
        TAB_AS_INDENT {отступ нельзя делать табуляцией}
        BLOCK_AS_IMPLICIT_KEY {лишнее двоеточие в значении или неверный отступ}
        MULTILINE_IMPLICIT_KEY {ключ должен помещаться в одной строке}
        BAD_INDENT {неверный отступ или не закрыта скобка}
        MISSING_CHAR {не хватает двоеточия, дефиса, кавычки или скобки}
        BAD_DQ_ESCAPE {недопустимая последовательность после обратной косой черты}
        BAD_SCALAR_START {значение с таким первым символом нужно взять в кавычки}
        UNEXPECTED_TOKEN {здесь лишний текст}
        other {{text}}
      }`,
    ],
    remedy: [
      "Correct that line. Indent with spaces, and quote text that holds a colon or starts with {braces}.",
      "Исправьте эту строку. Отступы делайте пробелами, а текст с двоеточием или с {braces} в начале берите в кавычки.",
    ],
  },
  "input.secretUnavailable": {
    message: [
      "The secret in {place} {fault, select, unset {is not set} unreadable {cannot be read ({detail})} other {is not one line of plain text}}.",
      "Секрет ({place}) {fault, select, unset {не задан} unreadable {не читается ({detail})} other {не является одной строкой простого текста}}.",
    ],
    remedy: ["{placeRemedy}", "{placeRemedy}"],
  },
  "input.noSuchSetting": ["no such setting", "такой настройки нет"],
  "input.wrongSetting": {
    message: ["{field}: {problem}", "{field}: {problem}"],
    remedy: [
      "Correct that line. The settings are listed in docs/configuration.md.",
      "Исправьте эту строку. Настройки перечислены в docs/configuration.md.",
    ],
  },
  "input.codeFence": {
    message: [
      "this is a Markdown code fence, which is not part of the format.",
      "это ограждение блока кода Markdown, а не часть формата.",
    ],
    remedy: ["Keep only what is between the fences.", "Оставьте только то, что внутри ограждений."],
  },
  "input.noBreakSpace": ["this has a no-break space.", "здесь неразрывный пробел."],
  "input.bareReturn": [
    "this has a bare carriage return for a line ending.",
    "здесь строка оканчивается одиночным возвратом каретки.",
  ],
  "input.correctToml": {
    remedy: [
      'Correct that line. Text needs straight quotes, as in agent = "codex".',
      'Исправьте эту строку. Текст пишется в прямых кавычках: agent = "codex".',
    ],
  },
  "input.notUtf8": {
    message: ["this is not UTF-8 text.", "это не текст в UTF-8."],
    remedy: ["Save it as UTF-8.", "Сохраните файл в UTF-8."],
  },
  "input.storeUnreadable": {
    message: ["{path} cannot be read: {field} {problem}", "Не удаётся прочитать {path}: {field} {problem}"],
    remedy: ["Correct it, or move it aside.", "Исправьте файл или уберите его."],
  },
  "input.notJson": {
    message: ["this is not JSON ({detail}).", "это не JSON ({detail})."],
    remedy: [
      "Correct that line. Text needs straight quotes.",
      "Исправьте эту строку. Текст пишется в прямых кавычках.",
    ],
  },
  "input.notAddress": {
    message: ["{name} is not an address.", "{name} — не адрес."],
    remedy: [
      "Write it as http://USER:PASSWORD@HOST:PORT, with any #, / or ? in the password percent-encoded.",
      "Запишите его как http://ИМЯ:ПАРОЛЬ@ХОСТ:ПОРТ, закодировав знаки #, / и ? в пароле через %.",
    ],
  },
  "input.secretVariable": {
    message: ["the variable {name}", "переменная {name}"],
    remedy: ["Export {name} where you run giga.", "Экспортируйте {name} там, где запускаете giga."],
  },
  "input.secretFile": ["the file {file}", "файл {file}"],
  "input.secretKeychain": ["the keychain entry gigaloom/{name}", "запись gigaloom/{name} в связке ключей"],
  "input.putKeyThere": {
    remedy: ["Put the key there, and nothing else.", "Поместите туда ключ и больше ничего."],
  },
  "input.keyAsName": {
    message: [
      "That looks like a key itself, and keys are not stored.",
      "Похоже, это сам ключ, а ключи не сохраняются.",
    ],
    remedy: [
      "Export the key in a variable, such as MY_API_KEY, and give that variable's name.",
      "Экспортируйте ключ в переменную, например MY_API_KEY, и укажите её имя.",
    ],
  },
  "input.secretInAddress": {
    message: [
      "That address holds a password or a key, and those are not stored.",
      "В этом адресе есть пароль или ключ, а они не сохраняются.",
    ],
    remedy: [
      "Leave it out of the address. A provider takes its key from a variable, and git from its credential helper.",
      "Уберите его из адреса. Провайдер берёт ключ из переменной, а git из своего хранилища учётных данных.",
    ],
  },
  "input.tooManyKeys": {
    message: ["a mapping can have at most {max, number} keys.", "ключей в словаре может быть не больше {max}."],
    remedy: ["Split it, or use a list.", "Разделите его или используйте список."],
  },
  "input.keyTwice": {
    message: ["{name} is given twice.", "{name} указано дважды."],
    remedy: ["Keep one of them.", "Оставьте одно."],
  },
  "input.tooDeep": {
    message: ["this is nested more than {max} deep.", "вложенность здесь глубже {max} уровней."],
    remedy: ["Correct that line.", "Исправьте эту строку."],
  },
  "input.tooManyAliases": {
    message: ["a file can have at most {max, number} aliases.", "псевдонимов в файле может быть не больше {max}."],
    remedy: ["Correct that line.", "Исправьте эту строку."],
  },
  "input.noAnchor": {
    message: ["*{name} refers to no finished anchor above it.", "выше нет законченного якоря для *{name}."],
    remedy: ["Quote text that starts with *.", "Текст, начинающийся с *, берите в кавычки."],
  },
  "input.aliasesTooLong": {
    message: [
      "with its aliases written out, this is longer than {max, number} characters.",
      "с раскрытыми псевдонимами здесь больше {max} символов.",
    ],
    remedy: ["Use fewer aliases, or split the file.", "Сократите число псевдонимов или разделите файл."],
  },
  "input.noSuchField": {
    message: ["{field}: no such field", "{field}: такого поля нет"],
    remedy: ["Correct that line.", "Исправьте эту строку."],
  },
  "input.wholeFile": ["the file", "файл"],
  "input.wrongField": {
    message: ["{field}: {problem}", "{field}: {problem}"],
    remedy: ["Correct that line.", "Исправьте эту строку."],
  },
  "input.correctFile": {
    remedy: ["Correct the file.", "Исправьте файл."],
  },
  "input.fileTooLong": {
    message: ["a file can have at most {max, number} characters.", "символов в файле может быть не больше {max}."],
    remedy: ["Split it.", "Разделите его."],
  },
  "input.noBreakSpaceInYaml": {
    message: [
      "this has a no-break space, which YAML reads as text.",
      "здесь неразрывный пробел, который YAML считает текстом.",
    ],
    remedy: ["Replace it with a plain space.", "Замените его обычным пробелом."],
  },
  "input.wholeRequest": ["The request", "Запрос"],
  "input.wrongRequest": {
    message: ["{problems}.", "{problems}."],
    remedy: {
      cli: "Correct it and try again. `giga help COMMAND` and /openapi.json say what is accepted.",
      cockpit: ["Correct it and try again.", "Исправьте и повторите."],
    },
  },
  "input.notTimeZone": {
    message: ["{timeZone} is not a time zone.", "{timeZone} — не часовой пояс."],
    remedy: ["Give a name such as Europe/Berlin.", "Укажите название, например Europe/Moscow."],
  },
  "input.nameTaken": {
    message: ["The name {name} is taken.", "Название {name} уже занято."],
    remedy: ["Choose another.", "Выберите другое."],
  },
  "input.keyOrToken": ["a key or token", "ключ или токен"],
  "input.keyFile": ["a file of keys or passwords", "файл с ключами или паролями"],
  "input.pathOutside": ["a path that leaves the project", "путь за пределы проекта"],
  "input.tooMuchToScan": ["more text than can be scanned", "больше текста, чем можно проверить"],
  "input.thePrompt": ["the prompt", "запрос"],
  "input.theChange": ["the change", "изменение"],
  "input.foundIn": ["{what} in {where}", "{where}: {what}"],
} as const satisfies Area<"input">;
