// The flame graph's figures, its zoom and search, and where its frames lead.
import assert from "node:assert/strict";
import { test } from "node:test";
import { open, show, stateOf } from "./browser.js";

const ROW = 22;

// The place of a frame, by its depth and a share of the width.
async function at(page, depth, share) {
  const { width } = await page.locator("canvas").boundingBox();
  return { position: { x: share * width, y: (depth + 0.5) * ROW } };
}

async function tooltipAt(page, depth, share) {
  await page.hover("canvas", await at(page, depth, share));
  return page.innerText(".tooltip");
}

test("the flame graph's leaves are arrays, by time, bytes, level and thread", async () => {
  const page = await open("solver", "view=flame");
  assert.match(await tooltipAt(page, 3, 0.1), /^for flux.c:3\n7.5 s, 75 % of all/);
  assert.match(await tooltipAt(page, 4, 0.1), /^mesh.field\n6 s, 60 %/);
  await show(page, "view=flame&by=bytes");
  assert.match(await tooltipAt(page, 4, 0.1), /^weight\n3 GiB/);
  assert.match(await tooltipAt(page, 4, 0.95), /^cell\n~1 GiB/);
  await show(page, "view=flame&level=runtime");
  assert.match(await tooltipAt(page, 4, 0.1), /^waits at barrier\n1 s/);
  await show(page, "view=flame&thread=2&array=weight&zoom=nonsense");
  assert.match(await page.innerText(".flame-caption"), /5 s\s+30 % on weight/);
  await show(page, "view=flame&level=machine&by=bytes");
  assert.match(await page.innerText(".empty"), /no bytes/);
});

test("the kernel's stacks are beneath the array, as a part of its time", async () => {
  const page = await open("kernel", "view=flame");
  assert.match(await tooltipAt(page, 4, 0.1), /^mesh.field\n6 s, 60 %/);
  assert.match(await tooltipAt(page, 5, 0.1), /^page fault\n~3 s, 30 %/);
  assert.match(await tooltipAt(page, 7, 0.1), /^clear_page\n~2 s, 20 %/);
  await page.click("canvas", await at(page, 6, 0.1));
  assert.match(await page.innerText(".flame-caption"), /handle_mm_fault\s+~3 s/);
});

test("a flame graph's frame zooms, a leaf selects, and the keys reach the source", async () => {
  const page = await open("solver", "view=flame");
  await page.click("canvas", await at(page, 2, 0.1));
  assert.match(await page.innerText(".flame-caption"), /parallel for flux.c:2\s+7.5 s/);
  await page.click("canvas", await at(page, 4, 0.9));
  assert.equal(stateOf(page).array, "weight");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("s");
  assert.deepEqual(stateOf(page), {
    view: "source",
    array: "weight",
    file: "/src/flux.c",
    line: "3",
  });
});

test("the flame graph's search counts nested matches once, and names stay text", async () => {
  const page = await open("odd", "view=flame");
  await page.locator("input").pressSequentially("for");
  assert.equal(await page.innerText(".flame-found"), "75 % of what is shown matches");
  assert.match(await tooltipAt(page, 4, 0.7), /^<b id="odd">'<\/script>\n1.5 s/);
  assert.equal(await page.locator("#odd").count(), 0);
});

test("a search in a zoomed flame graph gives a share of what is shown", async () => {
  const page = await open("solver", "view=flame&search=mesh");
  assert.match(await page.innerText(".flame-found"), /^60 %/);
  await page.click("canvas", await at(page, 3, 0.1));
  assert.match(await page.innerText(".flame-found"), /^80 %/);
});
