/** The agents, workflows, skills and servers that come with GigaLoom, by name. */
export const BUILT_IN = {
  "about.planner": [
    "Studies a task and proposes a plan. It changes nothing.",
    "Изучает задачу и предлагает план. Ничего не меняет.",
  ],
  "about.implementer": [
    "Makes the change, and fixes what the checks find.",
    "Вносит изменения и исправляет то, что найдут проверки.",
  ],
  "about.reviewer": ["Reviews a change for faults. It changes nothing.", "Ищет ошибки в изменениях. Ничего не меняет."],
  "about.test-writer": [
    "Writes tests, and leaves the code under test alone.",
    "Пишет тесты, не трогая проверяемый код.",
  ],
  "about.plan-implement-review": [
    "Plans a task, asks you, implements it until the checks pass, and reviews it.",
    "Планирует задачу, спрашивает вас, выполняет её до прохождения проверок и делает обзор.",
  ],
  "about.plan-implement-review.task": ["What to do", "Что сделать"],
  "about.parallel-review": [
    "Reviews from three angles at once, and merges the findings.",
    "Делает обзор сразу с трёх сторон и сводит замечания.",
  ],
  "about.parallel-review.subject": ["What to review", "Что просмотреть"],
  "about.reproduce-first": [
    "Fixes a bug by first writing the test that shows it.",
    "Исправляет ошибку, сначала написав тест, который её показывает.",
  ],
  "about.safe-refactor": [
    "Changes the shape of code and keeps what it does.",
    "Меняет устройство кода, сохраняя его поведение.",
  ],
  "about.upgrade-dependency": ["Moves one dependency to a newer release.", "Обновляет одну зависимость."],
  "about.gigaloom": [
    "Lets an agent start, read and message GigaLoom sessions.",
    "Позволяет агенту начинать сессии GigaLoom, читать их и писать в них.",
  ],
  "about.playwright": ["Drives a web browser.", "Управляет браузером."],
  "about.memory": [
    "Keeps facts between conversations, in a local graph.",
    "Хранит факты между беседами в локальном графе.",
  ],
  "about.sequential-thinking": ["A scratch pad for reasoning in steps.", "Черновик для рассуждения по шагам."],
} as const;
