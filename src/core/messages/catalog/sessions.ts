import type { Area } from "../entry.ts";

export const SESSIONS = {
  "sessions.attachmentNotFile": {
    message: ["{path} is not a file.", "{path} — не файл."],
    remedy: [
      "Attach files one by one, by a path that exists.",
      "Прикрепляйте файлы по одному, указывая существующий путь.",
    ],
  },
  "sessions.attachmentTooLarge": {
    message: [
      "{name} is {size} MiB, and an attachment can be {max}.",
      "{name} занимает {size} МиБ, а предел для вложения — {max}.",
    ],
    remedy: [
      "Attach the part that matters, or name its path in the prompt without an @.",
      "Прикрепите нужную часть или укажите путь в запросе без @.",
    ],
  },
  "sessions.attachmentNotStored": {
    message: ["The attachment {attachment} is not stored.", "Вложение {attachment} не сохранено."],
    remedy: ["Attach it again.", "Прикрепите его снова."],
  },
  "sessions.discarded": {
    message: ["This session's change was discarded.", "Изменения этой сессии сброшены."],
    remedy: { cli: "`giga discard {sessionId} --undo` brings it back." },
    actions: ["session"],
  },
  "sessions.inPlaceHasNoBranch": {
    message: [
      "This session worked in your own checkout, and has no branch of its own.",
      "Эта сессия работала в вашей собственной копии, и своей ветки у неё нет.",
    ],
    remedy: ["Commit and push with git.", "Сделайте коммит и отправку через git."],
  },
  "sessions.inPlaceEditsMixed": {
    message: [
      "This session worked in your own checkout, where your edits cannot be told from the agent's.",
      "Эта сессия работала в вашей собственной копии, где ваши правки не отличить от правок агента.",
    ],
    remedy: {
      cli: "`giga diff {sessionId}` shows what changed. Take back what you do not want with git.",
      cockpit: ["Take back what you do not want with git.", "Лишнее отмените средствами git."],
    },
    actions: ["changes"],
  },
  "sessions.conflictsUnresolved": {
    message: [
      "Nothing was done, because conflicts are not resolved in {conflicts}.",
      "Ничего не сделано, потому что не разрешены конфликты в {conflicts}.",
    ],
    remedy: {
      cli: 'Ask the agent with `giga run --session {sessionId} "Resolve the conflicts"`, or edit them in {path}.',
      cockpit: [
        "Ask the agent to resolve them, or edit them in {path}.",
        "Попросите агента разрешить их или исправьте сами в {path}.",
      ],
    },
  },
  "sessions.noApplyToUndo": {
    message: ["This session has no apply to undo.", "В этой сессии нет применения, которое можно отменить."],
    remedy: ["Only its latest apply can be undone.", "Отменить можно только последнее применение."],
  },
  "sessions.noCommitToUndo": {
    message: ["This session has no commit to undo.", "В этой сессии нет коммита, который можно отменить."],
    remedy: ["Only its latest commit can be undone.", "Отменить можно только последний коммит."],
  },
  "sessions.commitWasPushed": {
    message: [
      "That commit was pushed, and GigaLoom never rewrites a remote's history.",
      "Этот коммит уже отправлен, а GigaLoom не переписывает удалённую историю.",
    ],
    remedy: ["Revert it with git.", "Отмените его через git revert."],
  },
  "sessions.unknown": {
    message: ["There is no session {id}.", "Сессии {id} нет."],
    remedy: { cli: "See `giga session list`." },
    actions: ["runs"],
  },
  "sessions.ambiguousId": {
    message: ["{typed} matches {ids}.", "Под {typed} подходит: {ids}."],
    remedy: ["Type more of the id.", "Введите идентификатор подробнее."],
  },
  "sessions.manifestDamaged": {
    message: [
      "The manifest.json of {session} cannot be read. Its files are left as they are.",
      "Не читается manifest.json сессии {session}. Её файлы оставлены как есть.",
    ],
    remedy: {
      cli: "Mend it or restore it from a backup, then restart the service. `giga clean --dry-run` shows where it is.",
      cockpit: [
        "Mend it or restore it from a backup, then restart the service.",
        "Исправьте его или восстановите из копии и перезапустите службу.",
      ],
    },
    actions: ["storage"],
  },
  "sessions.unknownId": {
    message: ["No run or session has the id {typed}.", "Запуска или сессии с идентификатором {typed} нет."],
    remedy: { cli: "See `giga ps --all` for runs and `giga session list` for sessions." },
    actions: ["runs"],
  },
  "sessions.foreignCursor": {
    message: ["That cursor did not come from this list.", "Этот курсор не из этого списка."],
    remedy: [
      "Pass the nextCursor of the previous page, or none for the first page.",
      "Передайте nextCursor предыдущей страницы, а для первой не передавайте ничего.",
    ],
  },
  "sessions.earlierDiscardKept": {
    remedy: [
      "What was discarded earlier is in refs/gigaloom/{id}/discarded.",
      "Сброшенное ранее лежит в refs/gigaloom/{id}/discarded.",
    ],
  },
  "sessions.nothingToRestore": {
    remedy: ["There is nothing to restore.", "Восстанавливать нечего."],
  },
  "sessions.notDiscarded": ["This session's worktree is not discarded.", "Рабочая копия этой сессии не сброшена."],
  "sessions.eventDamaged": [
    "Event {seq} is damaged in this session's events.jsonl. Its bytes are kept there.",
    "Событие {seq} повреждено в events.jsonl этой сессии. Его байты там сохранены.",
  ],
  "sessions.outsideTool": [
    "In its own program, {agent} used {tool}",
    "В собственной программе {agent} использовал {tool}",
  ],
  "sessions.unknownArtifact": {
    message: ["The session has no artifact {name}.", "У сессии нет артефакта {name}."],
    remedy: { cli: "See `giga session artifacts`." },
    actions: ["session"],
  },
} as const satisfies Area<"sessions">;
