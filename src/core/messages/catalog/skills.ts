import type { Area } from "../entry.ts";

export const SKILLS = {
  "skills.addressUnusable": {
    message: ["{host}:{port} cannot be used: {cause}", "Адрес {host}:{port} недоступен: {cause}"],
    remedy: ["Choose another --port or --host.", "Выберите другой --port или --host."],
  },
  "skills.specialFile": {
    message: ["{path} in the skill is a link or a special file.", "{path} в навыке — ссылка или особый файл."],
    remedy: ["Replace it with a copy.", "Замените его копией."],
  },
  "skills.tooLarge": {
    message: ["The skill has more than {max} files or 50 MiB.", "В навыке больше {max} файлов или 50 МиБ."],
    remedy: ["Name the skill's own folder.", "Укажите папку самого навыка."],
  },
  "skills.unknown": {
    message: ["There is no skill named {name}.", "Навыка {name} нет."],
    remedy: { cli: "See `giga skill list`, or add it with `giga skill add`." },
    actions: ["tools"],
  },
  "skills.broken": {
    message: ["{problem}", "{problem}"],
    remedy: ["Correct the skill's SKILL.md.", "Исправьте SKILL.md этого навыка."],
  },
  "skills.leadsOut": {
    message: ["{path} leads out of {source}.", "{path} ведёт за пределы {source}."],
    remedy: ["Name a folder inside it.", "Укажите папку внутри."],
  },
  "skills.nameTaken": {
    message: ["There is already a skill named {name}.", "Навык {name} уже есть."],
    remedy: { cli: "`giga skill remove {name}` makes room for it." },
    actions: ["tools"],
  },
  "skills.notAdded": {
    message: ["No skill named {name} was added.", "Навык {name} не добавлялся."],
    remedy: { cli: "`giga skill list` shows where each one comes from." },
    actions: ["tools"],
  },
  "skills.noManifest": {
    message: ["{path} does not exist.", "Файла {path} нет."],
    remedy: [
      "Name a skill's folder. `giga skill new NAME` makes one.",
      "Укажите папку навыка. Создать её можно командой `giga skill new ИМЯ`.",
    ],
  },
  "skills.manifestTooLong": {
    message: ["{path} is over {max} characters.", "В {path} больше {max} символов."],
    remedy: ["Move the detail to files under references/.", "Перенесите подробности в файлы в папке references/."],
  },
  "skills.noHeader": {
    message: ["{path}:1: it has no header.", "{path}:1: нет заголовка."],
    remedy: [
      "Start it with name and description between two lines of ---.",
      "Начните файл с полей name и description между двумя строками ---.",
    ],
  },
  "skills.noName": {
    message: ["{path}: it has no name.", "{path}: не указано название."],
    remedy: [
      "Add `name:` to its header, in lowercase with hyphens.",
      "Добавьте в заголовок `name:` строчными буквами через дефис.",
    ],
  },
} as const satisfies Area<"skills">;
