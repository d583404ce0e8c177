// node browser.mjs CHROMIUM own|phaser: plays a game of page.mjs, and downloads its trace to TICKSCOPE_TRACE.

import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

const [executablePath, loop] = process.argv.slice(2);
const project = new URL("../../../", import.meta.url);

const browser = await chromium.launch({ executablePath });
try {
  const page = await browser.newPage();
  // No server runs: each request is answered from the project's files.
  await page.route("**", (route) => {
    const { pathname } = new URL(route.request().url());
    if (pathname === "/") return route.fulfill({ contentType: "text/html", body: "<!doctype html><body></body>" });
    return route.fulfill({ contentType: "text/javascript", path: fileURLToPath(new URL(`.${pathname}`, project)) });
  });
  await page.goto("http://localhost/");
  const play = async ([name, mistake]) => (await import("/tests/engines/js/page.mjs"))[name](mistake);
  const ticks = await page.evaluate(play, [loop, process.env.MISTAKE]);
  const [download] = await Promise.all([page.waitForEvent("download"), page.evaluate("tickscope.save()")]);
  await download.saveAs(process.env.TICKSCOPE_TRACE);
  console.error(`ticks: ${ticks}`);
} finally {
  await browser.close();
}
