import assert from "node:assert/strict";
import { test } from "node:test";
import { open, show, stateOf } from "./browser.js";

const node = (page, name) => page.locator(".graph-frame .node", { hasText: name });
const transform = (page) => page.locator(".graph-frame > svg > g").getAttribute("transform");

test("a graph marks the selected array, and its nodes lead to their views", async () => {
  const page = await open("solver", "view=graphs&array=weight");
  assert.match(await page.locator(".node.selected").textContent(), /^weight15 % · 1.48 s/);
  assert.equal(await page.locator(".edge.dimmed").count(), 2);
  await node(page, "mesh.field").click();
  assert.deepEqual(stateOf(page), { view: "array", array: "mesh.field" });
  await show(page, "view=graphs");
  await node(page, "flux.c:3").locator("a").focus();
  await page.keyboard.press("Enter");
  await page.waitForURL(/view=source/);
  assert.deepEqual(stateOf(page), { view: "source", file: "/src/flux.c", line: "3" });
});

test("the mapping follows the array, and the zoom is kept in the fragment", async () => {
  const page = await open("solver", "view=graphs&graph=mapping&zoom=nonsense");
  assert.match(await node(page, "waits at barrier").textContent(), /10 % · 1 s/);
  await page.locator(".controls select").selectOption("weight");
  assert.match(await node(page, "executes").textContent(), /15 % · 1.48 s/);
  const fitted = await transform(page);
  await page.locator(".graph-frame").press("+");
  assert.notEqual(await transform(page), fitted);
  assert.match(stateOf(page).zoom, /^\d+_1.690_/);
  await show(page, "view=graphs&graph=search");
  const finding = node(page, "a fix could save").locator("a").first();
  assert.match(await finding.getAttribute("href"), /view=source.*line=\d/);
});

test("names in graphs stay text, and an empty graph says why", async () => {
  const page = await open("odd", "view=graphs");
  const texts = await page.locator(".graph-frame text").allTextContents();
  assert.ok(texts.includes(`<b id="odd">'</script>`));
  assert.ok(texts.includes('"]; a -> b {\\N\ufffd'));
  assert.equal(await page.locator("#odd").count(), 0);
  const none = await open("empty", "view=graphs");
  assert.match(await none.locator(".empty").textContent(), /No access to an array/);
});

test("without Graphviz, the view says what to install", async () => {
  const page = await open("undrawn", "view=graphs");
  assert.match(await page.locator(".empty").textContent(), /apt install graphviz/);
});
