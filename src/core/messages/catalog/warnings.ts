import type { Area } from "../entry.ts";

// Each but the last introduces the names that a warning is about.
export const WARNINGS = {
  "warnings.ignored_files": ["Will not land, because git ignores them", "Не войдут, потому что git их игнорирует"],
  "warnings.empty_folders": [
    "Will not land, because git does not record an empty folder",
    "Не войдут, потому что git не хранит пустые папки",
  ],
  "warnings.special_files": [
    "Will not land, because git cannot record them",
    "Не войдут, потому что git не умеет их хранить",
  ],
  "warnings.local_files": [
    "Will not land, because they are local copies that stay out of every diff",
    "Не войдут, потому что это локальные копии",
  ],
  "warnings.nested_repository": [
    "Will not land, because each is a git repository of its own",
    "Не войдут, потому что это отдельные репозитории git",
  ],
  "warnings.submodule_edits": [
    "Will not land, because the work is inside a submodule",
    "Не войдут, потому что находятся внутри подмодуля",
  ],
  "warnings.submodule_moved": [
    "Apply cannot move a submodule, so these are left out; a commit takes them",
    "Подмодуль нельзя передвинуть применением, только коммитом",
  ],
  "warnings.unresolved_conflicts": ["Conflicts are not resolved in", "Конфликты не разрешены"],
  "warnings.check_failed": ["These checks failed the last time", "Не прошли при последнем запуске"],
  "warnings.check_stale": ["The files changed after these checks ran", "Запускались на другом содержимом"],
  "warnings.findings_stale": [
    "The files changed after these were found, so look for findings again",
    "Файлы изменились после этих замечаний",
  ],
  "warnings.operation_in_progress": [
    "Your checkout is in the middle of something, and aborting it would remove what is applied",
    "В вашем проекте идёт операция git, и её отмена уберёт применённое",
  ],
  "warnings.no_longer_applied": [
    "Applied earlier, but no longer in your checkout; applying again brings them back",
    "Были применены, но в вашем проекте их больше нет",
  ],
  "warnings.not_reviewed": ["Not shown for review", "Не были показаны"],
  "warnings.not_committed": ["Not committed, so they stay behind", "Не вошли в коммит и не будут отправлены"],
  "warnings.uncommitted_carried": [
    "The change builds on what these files held before the agent began, so that goes in too",
    "Изменения опираются на ваши правки вне коммитов, поэтому войдут и они",
  ],
  "warnings.hand_edits": ["Edited by hand since the agent's last turn", "Изменены вручную, а не агентом"],
  "warnings.hook_edits": [
    "A hook edited these and did not stage them, so its edits are not in the commit",
    "Хук изменил эти файлы и не добавил в индекс, поэтому его правки не вошли в коммит",
  ],
  "warnings.rolled_back": [
    "GigaLoom was stopped in the middle of this step, and took it back",
    "GigaLoom был остановлен посреди этого шага и отменил его",
  ],
  "warnings.finished": [
    "GigaLoom was stopped at the end of this step, and finished it",
    "GigaLoom был остановлен в конце этого шага и завершил его",
  ],
  "warnings.edited_meanwhile": [
    "Edited after that step was cut short, and so left as they are",
    "Изменены после прерванного шага и потому оставлены как есть",
  ],
  "warnings.about": ["{lead}: {names}.", "{lead}: {names}."],
} as const satisfies Area<"warnings">;
