import type { Area } from "../entry.ts";

export const TIDYING = {
  "tidying.mayStillRun": [
    "What set-up started for {sessionId} may still run. {cause}",
    "То, что подготовка запустила для {sessionId}, возможно, ещё работает. {cause}",
  ],
  "tidying.teardownExited": [
    "The teardown command exited with {exitCode}.\n{output}",
    "Команда teardown завершилась с кодом {exitCode}.\n{output}",
  ],
  "tidying.teardownTimedOut": [
    "The teardown command did not end in {seconds} seconds.",
    "Команда teardown не завершилась за {seconds} с.",
  ],
  "tidying.teardownNotRun": [
    "The teardown command could not run. {cause}",
    "Не удалось запустить команду teardown. {cause}",
  ],
  "tidying.teardownUntrusted": [
    "The teardown command did not run, because the project's settings wait for trust.",
    "Команда teardown не запускалась: настройки проекта ждут доверия.",
  ],
  "tidying.worktreeStays": [
    "Its worktree was not removed. {cause} {causeRemedy}",
    "Её рабочая копия не удалена. {cause} {causeRemedy}",
  ],
  "tidying.sessionChanged": {
    message: ["The session of {task} has changed since.", "Сессия задачи {task} с тех пор изменилась."],
    remedy: { cli: "`giga diff {sessionId}` shows it." },
    actions: ["changes"],
  },
  "tidying.forgotten": [
    "Accepted or dropped earlier, and cleaned up: {tasks}.",
    "Приняты или убраны раньше и уже удалены: {tasks}.",
  ],
  "tidying.productsLeftOut": [
    "Left out of the change, because a check wrote them: {paths}. Add them to .gitignore. A copy is in {ref}.",
    "Не вошли в изменение, потому что их создала проверка: {paths}. Добавьте их в .gitignore. Копия лежит в {ref}.",
  ],
  "tidying.productsIgnored": [
    "The checks wrote {paths}, which git ignores.",
    "Проверки создали {paths}, и git их игнорирует.",
  ],
} as const satisfies Area<"tidying">;
