// The exact timeline of a traced run.
import assert from "node:assert/strict";
import { test } from "node:test";
import { open, show } from "./browser.js";

async function toldAt(page, across, down) {
  const canvas = page.locator(".timeline-trace canvas");
  const { width, height } = await canvas.boundingBox();
  await canvas.hover({ position: { x: width * across, y: height * down } });
  return page.innerText(".tooltip");
}

test("a trace shows each wait at its true time, with who ended it", async () => {
  const page = await open("traced", "view=timeline");
  assert.match(await page.innerText(".view-timeline"), /at their true times/);
  assert.match(await toldAt(page, 0.4, 0.25), /wait: barrier: 2 s from 1 s\nended by .*thread 1$/);
  assert.match(await toldAt(page, 0.4, 0.75), /region: 3 s from 0 s\non the critical path$/);
  await show(page, "view=timeline&from=0&to=1");
  assert.match(await toldAt(page, 0.9, 0.25), /region: 1 s from 0 s$/);
});

test("a run without a trace has no exact timeline", async () => {
  const page = await open("ranks", "view=timeline");
  assert.equal(await page.locator(".timeline-trace").count(), 0);
});
