// Usage: node check.mjs FOLDER [SCREENSHOT_FOLDER]
// Opens every HTML, SVG and XML file below FOLDER. Fails on a console error, a request or a layout fault.
import { readdirSync } from "node:fs";
import { extname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { launch } from "./browser.mjs";
import { inspect } from "./inspect.mjs";

const VIEWS = [
  { name: "desktop", width: 1280, colorScheme: "light" },
  { name: "desktop-dark", width: 1280, colorScheme: "dark" },
  { name: "tablet", width: 720, colorScheme: "light" },
  { name: "phone", width: 360, colorScheme: "light" },
  { name: "phone-dark", width: 390, colorScheme: "dark" },
  { name: "print", width: 720, colorScheme: "dark", media: "print" },
];
// A large grid in print is too long for one picture.
const TALLEST_SCREENSHOT = 8000;
const viewsOf = { ".html": VIEWS, ".svg": VIEWS.slice(0, 1), ".xml": [] };
const [folder, screenshots] = process.argv.slice(2);

const browser = await launch();
const page = await browser.newPage({ offline: true });
let faults, address;
page.on("console", (message) => faults.push(`console: ${message.text()}`));
page.on("pageerror", (error) => faults.push(`error: ${error.message}`));
page.on("request", (request) => request.url() === address || faults.push(`request: ${request.url()}`));

async function examine(path, views, name) {
  [faults, address] = [[], pathToFileURL(resolve(path)).href];
  await page.goto(address);
  if (await page.locator("parsererror").count()) faults.push("it is not well-formed XML");
  for (const { name: view, width, colorScheme, media = "screen" } of views) {
    await page.setViewportSize({ width, height: 900 });
    await page.emulateMedia({ colorScheme, media });
    faults.push(...(await page.evaluate(inspect)).map((fault) => `${view}: ${fault}`));
    if (screenshots && name?.endsWith(".html")) {
      const path = join(screenshots, name.replace(/html$/, `${view}.png`));
      await page.screenshot({ path, fullPage: true, clip: { x: 0, y: 0, width, height: TALLEST_SCREENSHOT } });
    }
  }
  return faults;
}

// A page with one fault of each kind shows that the checks can fail.
const planted = (await examine(join(import.meta.dirname, "faulty.html"), VIEWS.slice(0, 1))).join("\n");
const kinds = ["console", "request", "sideways", "markup", "label", "clipped", "small", "overlaps"];
const problems = kinds.filter((kind) => !planted.includes(kind)).map((kind) => `missed a planted fault: ${kind}`);

const files = readdirSync(folder, { recursive: true }).filter((name) => /\.(html|svg|xml)$/.test(name)).sort();
if (files.length === 0) problems.push(`no pages in ${folder}`);
for (const name of files) {
  const found = await examine(join(folder, name), viewsOf[extname(name)], name);
  problems.push(...found.slice(0, 12).map((fault) => `${name}: ${fault}`));
}
await browser.close();
console.log([...problems, `${files.length} files opened, ${problems.length} problems`].join("\n"));
process.exitCode = problems.length ? 1 : 0;
