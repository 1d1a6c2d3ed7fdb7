import { describeConformance } from "./conformance.ts";

describeConformance("test", { plan: (step) => `@plan ${step}`, question: (text) => `@question ${text}` });
