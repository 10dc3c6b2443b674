// Starts the headless browser that $CHROMIUM names, for the page's tests and its benchmark.
import { chromium } from "playwright-core";

export const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--disable-gpu", "--disable-quic"],
});
export const context = await browser.newContext({ viewport: { width: 1360, height: 850 } });
