// The message matrix, and the tables of messages and files.
import assert from "node:assert/strict";
import { test } from "node:test";
import { open, show, stateOf } from "./browser.js";

async function tooltipAfter(page, ...keys) {
  await page.focus("canvas");
  for (const key of keys) await page.keyboard.press(key);
  return page.innerText(".tooltip");
}

test("the message matrix has senders in rows, and files are listed too", async () => {
  const page = await open("events", "view=messages");
  assert.match(
    await tooltipAfter(page, "ArrowDown"),
    /^rank 1 to rank 0\n4 KiB in 2 calls\n250 ms/,
  );
  await page.keyboard.press("Enter");
  assert.equal(stateOf(page).thread, "3");
  const text = await page.innerText("main");
  assert.match(text, /halo\[\]\s+MPI_COMM_WORLD\s+one peer\s+4 KiB\s+2\s+1 KiB\s+1\s+375 ms/);
  assert.match(text, /it's "in" and out.dat\s+by\s+0 B\s+2 KiB\s+4\s+125 ms/);
  await page.click("button >> text=received");
  assert.match(await tooltipAfter(page, "ArrowUp", "ArrowRight"), /^rank 0 to rank 1\n1 KiB/);
});

test("many ranks are grouped, and narrowed by array and by rank", async () => {
  const page = await open("ranks", "view=messages");
  assert.match(await tooltipAfter(page, "ArrowUp"), /^ranks 0–3 to ranks 0–3\n3 KiB in 6 calls/);
  assert.match(
    await page.innerText("tbody"),
    /mesh.field\s+ring\s+collective\s+2 KiB\s+512.*1.02 s/,
  );
  await show(page, "view=messages&thread=11&array=cell");
  assert.match(
    await tooltipAfter(page, "ArrowUp"),
    /^ranks 0–3 to rank 1\n1 KiB.*\n2 ms receiving/,
  );
  await show(page, "view=messages&array=mesh.field");
  assert.match(await page.innerText(".empty >> nth=0"), /single rank/);
});

test("a run without messages says so", async () => {
  const page = await open("solver", "view=messages&by=nonsense");
  assert.match(await page.innerText("main"), /no MPI messages[^]*No file was read or written/);
});
