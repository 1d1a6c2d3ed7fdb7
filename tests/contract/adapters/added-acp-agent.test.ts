import { describeConformance, describeMainJob } from "./conformance.ts";

const dialect = { plan: (step) => `@plan ${step}`, question: (text) => `@question ${text}` };

describeMainJob("test", dialect);
describeConformance("test", dialect);
