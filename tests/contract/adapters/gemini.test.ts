import { describeMainJob } from "./conformance.ts";

// It takes seconds to start, so the rest of its cases are in the slow suite.
describeMainJob("gemini", { homeConfig: ".gemini/settings.json" });
