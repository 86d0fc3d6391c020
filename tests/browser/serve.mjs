// Usage: node serve.mjs BINARY [SCREENSHOT_FOLDER], in an empty folder.
// Takes people through every design of `aided serve` by keyboard alone, at desktop and phone widths.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { launch } from "./browser.mjs";

const [aided, screenshots] = process.argv.slice(2);
const VIEWS = [
  { name: "desktop", viewport: { width: 1280, height: 800 }, colorScheme: "light" },
  { name: "phone", viewport: { width: 360, height: 740 }, colorScheme: "dark" },
];
const DESIGNS = [
  ["--design crossed", "accuracy_difference"],
  ["--design before_after", "accuracy_difference"],
  ["--design keep_or_adopt", "accuracy_difference"],
  ["--design between_people", "accuracy_difference_between"],
  ["--arms without,hint,more", "accuracy_difference, with: more"],
];
const MOST_MILLISECONDS = 180_000;
const browser = await launch();

async function serving(folder, flags, work) {
  const words = `serve cases.csv --policy policy.yaml --show text,image --listen 127.0.0.1:0 ${flags}`;
  const server = spawn(aided, words.split(" "), { cwd: folder, stdio: ["ignore", "pipe", "inherit"], timeout: MOST_MILLISECONDS });
  try {
    let organiser;
    for await (const line of createInterface(server.stdout)) {
      if (line.includes("/o/")) organiser = line.trim();
      if (line.includes("aided gate")) break;
    }
    await work(organiser, readFileSync(join(folder, "links.csv"), "utf8").match(/http\S+/g));
  } finally {
    server.kill();
  }
}

const step = (page) => page.locator("[name=step]").inputValue();
const hasCase = async (page) => (await page.locator("[name=step]").count()) > 0;

async function tabTo(page, selector) {
  for (let presses = 0; !(await page.locator(`${selector}:focus`).count()); presses++) {
    assert(presses < 12, `Tab does not reach ${selector}`);
    await page.keyboard.press("Tab");
  }
}

// Presses Enter, does whatever happens `meanwhile`, and waits for the next screen.
async function send(page, meanwhile) {
  const old = await page.$("main");
  await page.keyboard.press("Enter");
  await meanwhile?.();
  await old.waitForElementState("hidden");
}

async function choose(page, word) {
  await ((await page.locator("#answer").count()) ? page.keyboard.type(word) : page.keyboard.press("1"));
}

async function look(page, name) {
  assert(await page.evaluate(() => document.documentElement.scrollWidth <= window.innerWidth), `${name} scrolls sideways`);
  await page.waitForFunction(() => [...document.images].every((it) => it.complete && it.naturalWidth > 0));
  if (screenshots) await page.screenshot({ path: join(screenshots, `serve-${name}.png`), fullPage: true });
}

// Returns the text of every response that the person's browser got.
async function takePart(link, view, name) {
  const [context, bodies] = [await browser.newContext(view), []];
  context.on("weberror", (fault) => assert.fail(fault.error()));
  context.on("dialog", () => assert.fail("markup in a case ran"));
  // Bodies are read on their way in, since the browser forgets them when it leaves a page.
  let isDown = false;
  await context.route("**/*", async (route) => {
    if (isDown) return route.abort();
    const response = await route.fetch();
    bodies.push(await response.text());
    return route.fulfill({ response });
  });
  const page = await context.newPage();
  await page.goto(link);
  await tabTo(page, "button");
  await send(page);

  const first = await step(page);
  await page.reload();
  assert.equal(await step(page), first, "a reload keeps the place");

  const second = await context.newPage();
  await second.goto(link);
  await choose(page, "first");
  await send(page);
  await choose(second, "changed");
  await send(second);
  assert.equal(await step(second), await step(page), "a second tab catches up");
  await look(page, name);

  await choose(page, "offline");
  isDown = true;
  await send(page, async () => {
    await page.getByText("The connection is down").waitFor();
    isDown = false;
  });

  while (await hasCase(page)) {
    await choose(page, "guess");
    await send(page);
  }
  await page.getByText("All your answers are saved").waitFor();
  await context.unrouteAll({ behavior: "ignoreErrors" });
  await context.close();
  return bodies;
}

async function decisionsOf(organiser, person) {
  const file = await (await fetch(`${organiser}/decisions.csv`)).text();
  const [header, ...lines] = file.trim().split(/\r?\n/).map((line) => line.split(","));
  const rows = lines.map((cells) => Object.fromEntries(header.map((name, at) => [name, cells[at]])));
  return rows.filter((row) => row.person === person).sort((a, b) => a.order - b.order);
}

// Every reference and output is a word of its own, so a response that held one would show it.
async function tryDesign([flags, metric], number) {
  const folder = `design-${number}`;
  mkdirSync(folder);
  const row = (at) => `c${at},<script>alert(${at})</script>,picture.svg,secret${at}x,hint${at}x\n`;
  writeFileSync(join(folder, "cases.csv"), `case,text,image,reference,output\n${[1, 2, 3, 4, 5, 6].map(row).join("")}`);
  writeFileSync(join(folder, "picture.svg"), '<svg xmlns="http://www.w3.org/2000/svg" width="900" height="90"/>');
  writeFileSync(join(folder, "policy.yaml"), `rules: [{id: r, metric: ${metric}, minimum: 0}]`);
  await serving(folder, `--people 2 ${flags}`, async (organiser, links) => {
    let shown = 0;
    for (const [at, view] of VIEWS.entries()) {
      const bodies = await takePart(links[at], view, `${flags.split(" ")[1]}-${view.name}`);
      const rows = await decisionsOf(organiser, `p${at + 1}`);
      assert.equal(rows[0].decision, "first", "an answer cannot be changed");
      assert(rows.every((it) => it.decision), "no answer is lost");
      for (const body of bodies) {
        assert.doesNotMatch(body, /secret\dx/);
        const due = rows[body.match(/name="step" value="(\d+)"/)?.[1]];
        const outputs = [...new Set(body.match(/hint\dx/g))];
        assert.deepEqual(outputs, due && due.condition !== "without" ? [due.output] : [], flags);
        shown += outputs.length;
      }
    }
    assert(shown > 0, "somebody sees an output");
  });
}

async function tryExample() {
  execFileSync(aided, ["init", "--example", "team", "team"]);
  await serving("team", "--names people.txt", async (organiser, links) => {
    for (const [at, view] of VIEWS.entries()) {
      const page = await browser.newPage(view);
      await page.goto(links[at]);
      await look(page, `welcome-${view.name}`);
      await tabTo(page, "button");
      do {
        await send(page);
        await page.keyboard.press("2");
      } while (!(await page.locator(".aid").count()));
      await look(page, `ticket-${view.name}`);
      await tabTo(page, "[name=pause]");
      await send(page);
      await page.getByText("no clock is running").waitFor();
      await page.goto(organiser);
      await page.getByText("0 of 8 people have finished").waitFor();
      await look(page, `organiser-${view.name}`);
    }
  });
}

const late = new Promise((_, fail) => setTimeout(fail, MOST_MILLISECONDS, new Error("a study hangs")).unref());
const studies = [...DESIGNS.map(tryDesign), tryExample()];
const outcomes = await Promise.allSettled(studies.map((study) => Promise.race([study, late])));
await browser.close();
const faults = outcomes.filter((it) => it.reason).map((it) => it.reason.stack);
console.log([...faults, `${outcomes.length} studies served, ${faults.length} problems`].join("\n"));
process.exitCode = faults.length ? 1 : 0;
