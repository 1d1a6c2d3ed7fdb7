import type { Area } from "../entry.ts";

const PLAN_IT = {
  cli: "`giga task plan {file}` lets an agent make tasks of it.",
  cockpit: [
    "Give the text to “Plan”, and an agent makes tasks of it.",
    "Отдайте текст в «Спланировать», и агент составит по нему задачи.",
  ],
} as const;

export const LISTS = {
  "lists.shape": [
    "{count, plural, one {# task is} other {# tasks are}} read from {shape, select, box {unticked items} item {the items of a list with no boxes} section {headings, with all that stands under them} row {the rows of a table} other {GigaLoom's own format}}.",
    "Задач {shape, select, box {из неотмеченных пунктов} item {из пунктов списка без флажков} section {из заголовков со всем, что под ними} row {из строк таблицы} other {в формате GigaLoom}}: {count}.",
  ],
  "lists.context": [
    "Each prompt also says what its item stands under.",
    "В каждом запросе сказано и то, под чем стоит его пункт.",
  ],
  "lists.sequence": [
    "They run in the order of the file{usesParallel, select, true {, and neighbours marked [P] side by side} other {, since they are numbered}}.",
    "Они идут в порядке файла{usesParallel, select, true {, а соседние с пометкой [P] — одновременно} other {, потому что пронумерованы}}.",
  ],
  "lists.phases": [
    "The {count} phases run one after another, and the tasks of a phase side by side.",
    "Этапы ({count}) идут друг за другом, а задачи одного этапа — одновременно.",
  ],
  "lists.statedOrder": [
    "{count, plural, one {# task comes} other {# tasks come}} after what the file names for {count, plural, one {it} other {them}}.",
    "Задач, для которых в файле сказано, после чего они идут: {count}.",
  ],
  "lists.noOrder": [
    "The file states no order, so they run side by side.",
    "Порядок в файле не указан, поэтому они идут одновременно.",
  ],
  "lists.omitted": [
    "{count} {omission, select, ticked {ticked } optional {optional } postponed {postponed } boxless {boxless } other {}}{omission, select, table {{count, plural, one {table or row} other {tables or rows}}} text {{count, plural, one {paragraph} other {paragraphs}} between or after the tasks} other {{count, plural, one {item} other {items}}}}{omission, select, marked { with another mark in the box} hidden { in code or a comment} other {}} (line {lines}).",
    "{omission, select, ticked {Отмеченные пункты} optional {Необязательные пункты} postponed {Отложенные пункты} boxless {Пункты без флажка} table {Таблицы или их строки} text {Абзацы между задачами или после них} hidden {Пункты в коде или комментарии} other {Пункты с другой пометкой}}: {count} (строки: {lines}).",
  ],
  "lists.sections": [
    "{purpose, select, finished {Finished work} postponed {Work that is postponed or not wanted} other {Sections with no task}}: {sections}.",
    "{purpose, select, finished {Сделанное} postponed {Отложенное или ненужное} other {Разделы без задач}}: {sections}.",
  ],
  "lists.section": ["“{name}” (line {line})", "«{name}» (строка {line})"],
  "lists.frontMatter": ["The front matter.", "Метаданные в начале файла."],
  "lists.contextCut": [
    "All but the first {max} characters of the opening text at line {lines}.",
    "Вводный текст после первых {max} символов (строки: {lines}).",
  ],
  "lists.unclearOrder": [
    "The order at line {line}, because “{text}” names no task.",
    "Порядок в строке {line}: «{text}» — не название задачи.",
  ],
  "lists.unknownLabel": [
    "it depends on {name}, and the file has no such item.",
    "пункт зависит от {name}, а такого в файле нет.",
  ],
  "lists.waitsForPostponed": ["it depends on {name}, which is postponed.", "пункт зависит от {name}, а тот отложен."],
  "lists.unclear": {
    message: [
      "Nothing was added, because {file} cannot be read with certainty. {cause}",
      "Ничего не добавлено: {file} нельзя прочитать однозначно. {cause}",
    ],
    remedy: {
      cli: "Correct that, with `- [ ]` before each task, or let an agent make tasks of it: `giga task plan {file}`.",
      cockpit: [
        "Correct that, with `- [ ]` before each task, or give the text to “Plan”.",
        "Исправьте это, поставив `- [ ]` перед каждой задачей, или отдайте текст в «Спланировать».",
      ],
    },
  },
  "lists.taskOrDetail": [
    "Line {line} could be a task, or a detail of “{heading}”.",
    "Строка {line} может быть и задачей, и подробностью к «{heading}».",
  ],
  "lists.taskOrCriterion": [
    "Line {line} could be a task, or say when the others are done.",
    "Строка {line} может быть и задачей, и условием готовности остальных.",
  ],
  "lists.strayTask": [
    "Line {line} looks like a task, and is no item of a list.",
    "Строка {line} похожа на задачу, но это не пункт списка.",
  ],
  "lists.unclearTable": [
    "The table at line {line} has a status for each row, and no column named Task or Title.",
    "В таблице в строке {line} есть статусы, но нет столбца «Задача».",
  ],
  "lists.mixture": [
    "Line {line} could be a task, or a note on tasks such as the one at line {other}.",
    "Строка {line} может быть и задачей, и примечанием к задачам вроде той, что в строке {other}.",
  ],
  "lists.unclosed": [
    "The {isCode, select, true {code fence} other {comment}} at line {line} is never closed, and hides the items after it.",
    "{isCode, select, true {Блок кода} other {Комментарий}} в строке {line} не закрыт и скрывает пункты после себя.",
  ],
  "lists.longParagraph": ["more than {max} lines follow with no break.", "здесь больше {max} строк подряд."],
  "lists.tooDeep": ["The item at line {line} is nested too deeply.", "Пункт в строке {line} вложен слишком глубоко."],
  "lists.foreignFormat": {
    message: [
      "Nothing was added, because {file} is {format}. An import reads Markdown, and its own format from a .yaml or .json file.",
      "Ничего не добавлено: {file} — это {format}. Импорт читает Markdown и свой формат из файлов .yaml и .json.",
    ],
    remedy: PLAN_IT,
  },
  "lists.foreignJson": {
    message: [
      "Nothing was added, because {file} is not in GigaLoom's format, and may be another tool's. {cause}",
      "Ничего не добавлено: {file} не в формате GigaLoom и, возможно, создан другой программой. {cause}",
    ],
    remedy: PLAN_IT,
  },
  "lists.noTasksKey": ["It has no list named “tasks”.", "В нём нет списка «tasks»."],
  "lists.orPlan": {
    remedy: {
      cli: "If another tool wrote it, `giga task plan {file}` lets an agent make tasks of it.",
      cockpit: PLAN_IT.cockpit,
    },
  },
  "lists.tooLong": {
    message: [
      "Nothing was added, because {file} is longer than {max} characters. A project can have {tasks} tasks.",
      "Ничего не добавлено: в {file} больше {max} символов. В проекте может быть до {tasks} задач.",
    ],
    remedy: ["Import a part of it.", "Импортируйте его часть."],
  },
  "lists.tooManyLinks": {
    message: [
      "Nothing was added, because the order in {file} takes more than {max} links between tasks.",
      "Ничего не добавлено: для порядка в {file} нужно больше {max} связей между задачами.",
    ],
    remedy: ["Import one phase at a time.", "Импортируйте по одному этапу."],
  },
} as const satisfies Area<"lists">;
