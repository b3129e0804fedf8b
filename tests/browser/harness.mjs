// Runs the programs that scripts/platforms has built: in Chromium, and natively with no window.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { chromium } from "playwright-core";
import { decode } from "./pictures.mjs";

/** The longest wait for anything, in milliseconds. */
const PATIENCE = 120_000;

export const build = path.resolve(process.env.BUILD_DIR ?? "target");
export const sites = path.join(build, "web");
/** Every picture is kept here, to be looked at after a failure. */
const shots = path.join(build, "screenshots");
fs.mkdirSync(shots, { recursive: true });

const server = http.createServer((request, response) => {
  const file = path.join(sites, path.normalize(decodeURIComponent(request.url.split("?")[0])));
  fs.readFile(file, (error, bytes) => response.writeHead(error ? 404 : 200).end(bytes));
});
await once(server.listen(0, "127.0.0.1"), "listening");

export const address = `http://127.0.0.1:${server.address().port}`;

const onPath = (name) =>
  process.env.PATH.split(":").map((folder) => path.join(folder, name)).find(fs.existsSync);
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM || onPath("chromium"),
  // WebGL through the system's EGL: Chromium's own software renderer takes seconds for a frame.
  args: ["--enable-gpu", "--ignore-gpu-blocklist", "--use-gl=angle", "--use-angle=gl-egl", "--disable-quic"],
  env: { ...process.env, EGL_PLATFORM: "surfaceless" },
});

export async function shutDown() {
  await browser.close();
  server.close();
}

/** The last of `frames` frames on the desktop, and its number of draws. */
export function native(program, frames) {
  const file = path.join(shots, `${program}-native.png`);
  const env = { ...process.env, QUADRILLE_CAPTURE: file, QUADRILLE_FRAMES: frames };
  const stats = execFileSync(path.join(build, "debug/examples", program), { env }).toString();
  return { picture: decode(fs.readFileSync(file)), draws: +stats.match(/draw calls: (\d+)/)[1] };
}

// In the page: frames run only when asked for, exactly 1/60 s apart as a native capture's are, and
// draws are counted as they reach WebGL.
function takeOverTime() {
  const waiting = new Map();
  let [frames, ids, draws] = [0, 0, 0];
  performance.now = () => (frames * 1000) / 60;
  window.requestAnimationFrame = (callback) => (waiting.set(++ids, callback), ids);
  window.cancelAnimationFrame = (id) => waiting.delete(id);
  for (const name of ["drawArrays", "drawElements", "drawArraysInstanced", "drawElementsInstanced"]) {
    const draw = WebGL2RenderingContext.prototype[name];
    WebGL2RenderingContext.prototype[name] = function (...values) {
      draws++;
      draw.apply(this, values);
    };
  }
  window.step = (count) => {
    for (let i = 0; i < count; i++) {
      const [callback] = waiting.values();
      waiting.clear();
      [frames, draws] = [frames + 1, 0];
      callback();
    }
    return draws;
  };
}

/** Polls until `condition` gives something true, and returns that. */
export async function until(what, condition) {
  for (const end = Date.now() + PATIENCE; Date.now() < end; await pause(25)) {
    const value = await condition();
    if (value) return value;
  }
  assert.fail(`gave up waiting for ${what}`);
}

export const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));

/**
 * Opens `program` and calls `use` with its tab. Fails if the console holds a warning or an error
 * that `use` has not claimed with `complaint`.
 */
export async function inTab(program, { size, scale = 1, isStepped = false, hasTouch = false, prepare }, use) {
  const [width, height] = size;
  const context = await browser.newContext({ viewport: { width, height }, deviceScaleFactor: scale, hasTouch });
  const page = await context.newPage();
  page.setDefaultTimeout(PATIENCE);
  const [lines, complaints] = [[], []];
  page.on("pageerror", (error) => complaints.push(String(error)));
  page.on("console", (it) => (it.type() === "log" ? lines : complaints).push(it.text()));
  const claim = (list, pattern) =>
    until(`${pattern} in the console`, () => {
      const index = list.findIndex((text) => pattern.test(text));
      return index >= 0 && list.splice(index, 1)[0];
    });

  try {
    if (isStepped) await page.addInitScript(takeOverTime);
    await prepare?.(page);
    await page.goto(`${address}/${program}/index.html`);
    await until("the start", async () => complaints.length || page.evaluate(() => !!canvas.onkeydown));
    await use({
      page,
      lines,
      line: (pattern) => claim(lines, pattern),
      complaint: (pattern) => claim(complaints, pattern),
      /** Runs frames, and gives the draws of the last. */
      step: (count) => page.evaluate((count) => step(count), count),
      shoot: async (name) =>
        decode(await page.screenshot({ path: path.join(shots, `${program}-${name}.png`) })),
    });
    assert.deepEqual(complaints, [], "the console has warnings or errors");
  } catch (error) {
    console.error(`The console of ${program}:`, complaints, lines.slice(-10));
    throw error;
  } finally {
    await context.close();
  }
}
