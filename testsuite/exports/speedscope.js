// speedscope.js FILE...: opens each in speedscope, and saves what that understood as FILE.seen.
import { chromium } from "playwright-core";

const application = import.meta.resolve("speedscope/dist/release/index.html");
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--enable-unsafe-swiftshader", "--disable-quic"],
});
try {
  const page = await browser.newPage({ viewport: { width: 400, height: 200 }, offline: true });
  for (const file of process.argv.slice(2)) {
    await page.goto(application);
    await page.setInputFiles("input[type=file]", file);
    await page.waitForFunction(() => document.title.endsWith(" - speedscope"));
    await page.waitForSelector("text=Export");
    const [saved] = await Promise.all([
      page.waitForEvent("download"),
      page.keyboard.press("Control+s"),
    ]);
    await saved.saveAs(`${file}.seen`);
  }
} finally {
  await browser.close();
}
