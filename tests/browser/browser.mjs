import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

// Starts the browser that CHROMIUM names, or else the `chromium` on PATH.
export function launch() {
  const executablePath = process.env.CHROMIUM
    ?? process.env.PATH.split(delimiter).map((place) => join(place, "chromium")).find(existsSync);
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
