import type { Area } from "../entry.ts";

export const OFFERS = {
  "offers.unresolvedConflicts": ["Its conflicts are not resolved.", "Конфликты ещё не разрешены."],
  "offers.agentWorking": ["The agent is still working.", "Агент ещё работает."],
  "offers.nothingToUndo": ["There is nothing to undo.", "Отменять нечего."],
  "offers.commitFirst": ["Commit first.", "Сначала создайте коммит."],
  "offers.inCheckout": ["It is already in your checkout.", "Изменения уже в вашем проекте."],
  "offers.nothingToApply": ["Nothing to apply.", "Нечего применять."],
  "offers.inQueue": ["It is in the landing queue.", "Изменения уже в очереди."],
  "offers.landed": ["It has landed.", "Изменения уже влиты."],
  "offers.noChanges": ["There are no changes.", "Изменений нет."],
  "offers.committed": ["It is committed.", "Коммит уже создан."],
  "offers.pushed": ["It is pushed.", "Ветка уже отправлена."],
  "offers.hasPullRequest": ["It has a pull request already.", "Пул-реквест уже открыт."],
} as const satisfies Area<"offers">;
