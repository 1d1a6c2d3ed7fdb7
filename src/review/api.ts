export { CleanUp } from "./clean-up.ts";
export { Applied, Diff, DiffScope, Discarded } from "./models.ts";
export { createReview, type Review } from "./service.ts";
