import type { Area } from "../entry.ts";

export const PLANS = {
  "plans.none": {
    message: ["This project has no plan.", "В этом проекте нет плана."],
    remedy: { cli: 'Say what you want: `giga task plan "…"`.' },
    actions: ["tasks"],
  },
  "plans.atWork": {
    message: ["An agent is at work on this project's plan.", "Агент сейчас работает над планом этого проекта."],
    remedy: {
      cli: "`giga task plan` waits for it, and `giga task plan --discard` gives it up.",
      cockpit: ["Wait for it, or stop it.", "Дождитесь его или остановите."],
    },
  },
  "plans.stillProposed": {
    message: ["The last plan still waits for approval: {tasks}.", "Прошлый план ещё ждёт одобрения: {tasks}."],
    remedy: {
      cli: "`giga task plan` shows it. Approve it with `giga task approve --all`, or give it up with `giga task plan --discard`.",
      cockpit: ["Approve it or discard it first.", "Сначала одобрите его или удалите."],
    },
  },
  "plans.nothingToRevise": {
    message: ["No task of the plan is still proposed.", "В плане не осталось предложенных задач."],
    remedy: {
      cli: "Change an approved task with `giga task edit`, or make a new plan.",
      cockpit: ["Edit the approved task, or make a new plan.", "Измените одобренную задачу или составьте новый план."],
    },
  },
  "plans.tooManyAnswers": {
    message: [
      "The plan has {count, plural, =0 {no open question} one {only # open question} other {only # open questions}}.",
      "Открытых вопросов в плане: {count}.",
    ],
    remedy: { cli: "`giga task plan` shows how it stands." },
    actions: ["tasks"],
  },
  "plans.block": ["the YAML block", "блок YAML"],
  "plans.noBlock": {
    message: ["It has no fenced YAML block.", "В нём нет блока YAML."],
    remedy: ["End the answer with one.", "Ответ должен им заканчиваться."],
  },
  "plans.askedAgain": {
    message: ["It asks questions, and the time for those is over.", "В нём вопросы, а время для них прошло."],
    remedy: ["Make the plan.", "Нужен план."],
  },
  "plans.tooLarge": {
    message: ["It has {count} tasks, and a plan can have {max}.", "Задач в нём {count}, а предел для плана — {max}."],
    remedy: ["Make fewer.", "Нужно меньше задач."],
  },
  "plans.unusable": {
    message: [
      "The agent gave no usable plan in three answers. The last: {cause}",
      "За три ответа агент не дал годного плана. Последний ответ: {cause}",
    ],
    remedy: {
      cli: "`giga logs {runId}` has its answer. Try again, with a narrower goal or another --agent.",
      cockpit: [
        "Try again, with a narrower goal or another agent.",
        "Попробуйте ещё раз с более узкой целью или другим агентом.",
      ],
    },
  },
  "plans.plannersSession": {
    message: ["{id} is where an agent made a plan.", "{id} — сессия, в которой агент составлял план."],
    remedy: { cli: '`giga task plan --revise "…"` goes on with it.' },
    actions: ["tasks"],
  },
  "plans.discardTakesNoGoal": {
    message: ["--discard takes no goal.", "С --discard цель не указывают."],
    remedy: ["Discard the plan first, and then give the new goal.", "Сначала удалите план, затем задайте новую цель."],
  },
  "plans.nameOrAll": {
    message: ["Nothing was approved.", "Ничего не одобрено."],
    remedy: ["Either name the tasks, or pass --all.", "Либо назовите задачи, либо укажите --all."],
  },
  "plans.noProposals": {
    message: ["No task waits for approval.", "Ни одна задача не ждёт одобрения."],
    remedy: { cli: "`giga task list` shows the backlog." },
    actions: ["tasks"],
  },
  "plans.undone": [
    "Its own check fails on {onto}, with all that is staged: {command}",
    "Её собственная проверка не проходит в {onto} со всеми готовыми задачами: {command}",
  ],
} as const satisfies Area<"plans">;
