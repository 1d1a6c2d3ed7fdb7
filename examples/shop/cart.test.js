import { equal } from "node:assert/strict";
import { test } from "node:test";
import { total } from "./cart.js";

test("an empty cart costs nothing", () => {
  equal(total([]), 0);
});
