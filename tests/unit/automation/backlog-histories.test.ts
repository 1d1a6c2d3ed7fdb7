import { expect, test } from "vitest";
import { createBacklogModel } from "../../support/backlog-model.ts";
import { seeded } from "../../support/crash-campaign.ts";

// BACKLOG_HISTORIES runs more of them, and BACKLOG_SEED begins with another.
const HISTORIES = Number(process.env.BACKLOG_HISTORIES ?? 300);
const FIRST = Number(process.env.BACKLOG_SEED ?? 1);
const STEPS = 120;
const OFTEN = [...Array(10).fill("work"), ...Array(4).fill("schedule"), "start", "start"];

test("in any history a task's status agrees with git, no turn is taken twice, and nothing is stuck", () => {
  const reached = new Set();
  for (let seed = FIRST; seed < FIRST + HISTORIES; seed++) {
    const random = seeded(seed);
    const model = createBacklogModel(random);
    const names = [...Object.keys(model.steps), ...OFTEN];
    const history = [];
    try {
      while (history.length < STEPS) {
        const name = names[Math.floor(random() * names.length)];
        history.push(name);
        model.steps[name]();
        // A look at git changes tasks, so some steps must follow one another without it.
        if (random() < 0.5) model.verify();
        for (const state of model.states()) reached.add(state);
      }
      model.finish();
    } catch (cause) {
      throw new Error(`Seed ${seed}: ${cause.message}\nafter ${history.join(" ")}`, { cause });
    }
  }

  expect([...reached].sort().join(" ")).toBe("accepted blocked dropped dropping failed landing staged todo working");
});
