// Prints a page's size, and for each view the time from opening the file until it is painted.
import { statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { browser, context } from "../testsuite/page/chromium.js";

const file = process.argv[2];
const page = await context.newPage();

/** @param {string} fragment */
async function secondsToOpen(fragment) {
  await page.goto("about:blank");
  await page.goto(`${pathToFileURL(file)}#${fragment}`);
  await page.waitForSelector("nav a");
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  await page.evaluate(painted);
  return page.evaluate(() => performance.now() / 1000);
}

console.log(`size ${(statSync(file).size / 2 ** 20).toFixed(2)} MiB`);
await secondsToOpen("");
const tabs = await page.locator("nav a").evaluateAll((links) => links.map((link) => link.hash));
const array = await page.locator("main a[href*='view=array&']").first().getAttribute("href");
for (const hash of [...tabs, array]) {
  const seconds = await secondsToOpen(hash.slice(1));
  console.log(
    `${(new URLSearchParams(hash.slice(1)).get("view") ?? "overview").padEnd(10)} ${seconds.toFixed(2)} s`,
  );
}
await browser.close();
