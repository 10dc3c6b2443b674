// Opens the pages that run.sh wrote. A test fails if its page logs an error or asks for anything.
import assert from "node:assert/strict";
import { after, afterEach } from "node:test";
import { pathToFileURL } from "node:url";
import { browser, context } from "./chromium.js";

context.setDefaultTimeout(20000);
let faults = [];

export async function open(name, fragment = "") {
  const address = pathToFileURL(`${process.env.PAGES}/${name}.html`).href;
  const page = await context.newPage();
  page.on("pageerror", (error) => faults.push(`${page.url()}: ${error.stack}`));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => {
    if (request.url() !== address && !/^(data|blob):/.test(request.url()))
      faults.push(`it asked for ${request.url()}`);
  });
  await page.goto(`${address}#${fragment}`);
  await page.waitForSelector("nav a");
  return page;
}

export const stateOf = (page) =>
  Object.fromEntries(new URLSearchParams(new URL(page.url()).hash.slice(1)));

// Changes the fragment, and waits until the view has been drawn again.
export const show = (page, fragment) =>
  page.evaluate(
    (hash) =>
      new Promise((drawn) => {
        location.hash = hash;
        requestAnimationFrame(drawn);
      }),
    fragment,
  );

afterEach(async () => {
  await Promise.all(context.pages().map((page) => page.close()));
  const seen = faults;
  faults = [];
  assert.deepEqual(seen, []);
});
after(() => browser.close());
