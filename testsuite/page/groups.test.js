// The overview's groups of ranks.
import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "./browser.js";

test("groups: many ranks read as a group and its outlier", async () => {
  const page = await open("ranks", "view=overview");
  const members = await page.locator('[data-key="listing groups"] td.long').allTextContents();
  assert.deepEqual(members, ["1-255", "0 (outlier)"]);
});
