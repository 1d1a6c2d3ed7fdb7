import type { Area } from "../entry.ts";

export const RECEIPTS = {
  "receipts.noCheck": ["No check was run.", "Проверки не запускались."],
  "receipts.checkFailed": ["A check failed.", "Проверка не пройдена."],
  "receipts.changedAfterChecks": ["The files changed after the checks ran.", "Файлы изменились после проверок."],
  "receipts.partlyReviewed": ["Not shown for review: {files}.", "Не были показаны: {files}."],
  "receipts.notReviewed": ["This content was not shown for review.", "Это содержимое не было показано."],
  "receipts.turnsOutside": [
    "Some turns took place in the agent's own program, so their approvals are not here.",
    "Часть ходов прошла в собственной программе агента, поэтому их подтверждений здесь нет.",
  ],
  "receipts.flakyCheck": [
    "A check failed, and then passed on the same files.",
    "Проверка не прошла, а затем прошла на тех же файлах.",
  ],
  "receipts.landedUnchecked": [
    "The tree that landed by {way} is not the tree that was checked.",
    "Дерево, попавшее в ветку через {way}, не то, которое проверяли.",
  ],
  "receipts.askForOriginal": {
    remedy: ["Do not rely on it. Ask for the original.", "Не полагайтесь на неё. Попросите оригинал."],
  },
  "receipts.invalid": ["The receipt does not verify: {why}.", "Квитанция не проходит проверку: {why}."],
  "receipts.notWhole": ["it is not a whole GigaLoom receipt in UTF-8", "это не целая квитанция GigaLoom в UTF-8"],
  "receipts.entryAltered": ["entry {number} was altered", "запись {number} изменена"],
  "receipts.wrongSignature": ["its signature does not match", "подпись не совпадает"],
  "receipts.pageAltered": ["the page was altered", "страница изменена"],
  "receipts.notCommit": {
    message: ["{ref} is not a commit in {cwd}.", "{ref} — не коммит в {cwd}."],
    remedy: ["Run this in the repository that has it.", "Выполните это в репозитории, где он есть."],
  },
  "receipts.otherChange": ["{ref} is not the change that it records", "{ref} — не те изменения, что в ней записаны"],
  "receipts.compare": {
    remedy: [
      "Compare the two with `giga diff --all` and `git show`.",
      "Сравните их с помощью `giga diff --all` и `git show`.",
    ],
  },
  "receipts.checkedInBatch": [
    "{ref} was checked together with the commits after it, as tree {tree}.",
    "{ref} проверялся вместе с последующими коммитами как дерево {tree}.",
  ],
  "receipts.treeUnchecked": [
    "The tree of {ref} is not the tree that was checked.",
    "Дерево {ref} не то, которое проверяли.",
  ],
  "receipts.otherKey": ["it was signed by another key, {signer}", "она подписана другим ключом, {signer}"],
  "receipts.confirmKey": {
    remedy: {
      cli: "If its owner confirms that fingerprint (`giga receipt key`), pass it as --key.",
      cockpit: ["Ask its owner to confirm that fingerprint.", "Попросите владельца подтвердить этот отпечаток."],
    },
  },
} as const satisfies Area<"receipts">;
