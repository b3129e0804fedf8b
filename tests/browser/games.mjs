// What a shipped game needs in Chromium: a bar while it loads, saves, long music, rumble and fingers.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { addEar, assertUnbroken } from "./ear.mjs";
import { inTab, pause, shutDown, sites, until } from "./harness.mjs";
import { pixel } from "./pictures.mjs";

after(shutDown);

const [GOLD, FLAME] = [0xffdc60, 0xff9440];

// In the page: a gamepad that a test can move, and the loudest sample on its way to the speakers.
function addPadAndEar() {
  const vibrationActuator = { playEffect: async (kind, effect) => void (window.rumble = { kind, ...effect }) };
  const buttons = Array(17).fill({ value: 0 });
  window.pad = { index: 2, id: "Test pad", mapping: "standard", connected: true, axes: [0, 0, 0, 0], buttons, vibrationActuator };
  navigator.getGamepads = () => [null, null, pad];
  const connect = AudioNode.prototype.connect;
  AudioNode.prototype.connect = function (to) {
    if (to !== this.context.destination) return connect.call(this, to);
    const [ear, samples] = [this.context.createAnalyser(), new Float32Array(2048)];
    window.loudest = () => (ear.getFloatTimeDomainData(samples), Math.max(...samples));
    connect.call(this, ear);
    return connect.call(this, to);
  };
}

const withPad = { size: [320, 180], prepare: (page) => page.addInitScript(addPadAndEar) };
const saved = (page, slot) => page.evaluate((key) => JSON.parse(localStorage[key] ?? "{}").data, `quadrille/quadrille-foxfire/${slot}`);

/** How many pixels of a box have that colour. */
function count(picture, color, [x, y, width, height]) {
  const places = Array.from({ length: width * height }, (_, at) => [x + (at % width), y + Math.floor(at / width)]);
  return places.filter((place) => pixel(picture, ...place) === color).length;
}

test("the platformer is heard after a key, a gamepad turns its music off, and after a reload it stays off", () =>
  inTab("platformer", withPad, async ({ page, shoot }) => {
    const loudest = () => page.evaluate(() => window.loudest?.());
    const start = async () => {
      await until("the music to start", async () => (await loudest()) !== undefined);
      await page.keyboard.press("q");
    };
    await start();
    await until("the music", async () => (await loudest()) > 0.05);
    const press = (button) => page.evaluate((button) => pad.buttons.fill({ value: 0 }).splice(button, 1, { value: 1 }), button);
    const [DOWN, SOUTH] = [13, 0];
    await press(DOWN);
    await until("the second line", async () => count(await shoot("menu"), GOLD, [130, 64, 60, 5]) > 50);
    await press(SOUTH);
    await until("the options", async () => pixel(await shoot("options"), 100, 54) === GOLD);
    await page.evaluate(() => (pad.axes[0] = -1));
    await until("silence", async () => (await loudest()) === 0 && (await saved(page, "settings"))?.volumes[0] === 0);

    await page.reload();
    await start();
    for (let look = 0; look < 20; look++) assert.equal(await pause(100).then(loudest), 0);
    await press(DOWN);
    await until("an effect", async () => (await page.keyboard.press("ArrowUp"), await loudest()) > 0.01);
  }));

// A win: the frames at which a key goes down (+) or up (-). `cargo test` checks that it is one.
const WIN = fs.readFileSync("examples/platformer/win.txt", "utf8").trim().split(/\s+/);

test("after a reload the platformer obeys a rebound key, opens its door, and keeps the best time", () =>
  inTab("platformer", { size: [320, 180], isStepped: true }, async ({ page, step, shoot }) => {
    const title = async () => {
      await until("the start", () => page.evaluate(() => typeof canvas === "object" && !!canvas.onkeydown));
      await until("the title", async () => (await step(1), pixel(await shoot("title"), 78, 14) === GOLD));
      return shoot("title");
    };
    const tap = async (keys) => {
      for (const key of keys) await page.keyboard.press(key).then(() => step(1));
    };
    assert.equal(count(await title(), FLAME, [100, 82, 120, 5]), 0);
    await tap(["ArrowDown", "Enter", ...Array(4).fill("ArrowDown"), "Enter", "j"]);
    assert.match((await saved(page, "settings")).bindings, /^Jump = J, /m);

    await page.reload();
    await title();
    await tap(["Enter"]);
    const keys = { Right: "ArrowRight", Jump: "j", Use: "e" };
    for (const word of WIN) {
      await (word[0] === "+" ? page.keyboard.down(keys[word.slice(1)]) : word[0] === "-" ? page.keyboard.up(keys[word.slice(1)]) : step(+word));
    }
    await shoot("won");
    assert.ok((await saved(page, "best")) > 10);
    await page.reload();
    assert.ok(count(await title(), FLAME, [100, 82, 120, 5]) > 100);
  }));

test("a bar shows how much of the program has come, and then goes", async () => {
  const length = fs.statSync(path.join(sites, "browser_game/app.wasm")).size;
  // In the page: the program comes with no length, as from a server that compresses it, and stops halfway.
  function stall(length) {
    const { fetch } = window;
    const gate = new Promise((open) => (window.goOn = open));
    window.fetch = async (url) => {
      const bytes = new Uint8Array(await (await fetch(url)).arrayBuffer());
      const start = async (stream) => {
        stream.enqueue(bytes.slice(0, length >> 1));
        await gate;
        stream.enqueue(bytes.slice(length >> 1));
        stream.close();
      };
      return new Response(new ReadableStream({ start }));
    };
  }
  let halfway;
  const prepare = async (page) => {
    await page.addInitScript(stall, length);
    halfway = (async () => {
      await page.waitForFunction(() => Math.abs(document.getElementById("progress")?.position - 0.5) < 0.001);
      const [isVisible, box] = [await page.isVisible("#progress"), await page.locator("#progress").boundingBox()];
      await page.screenshot({ path: path.join(sites, "../screenshots/progress.png") });
      await page.evaluate(() => goOn());
      return isVisible && box.width > 100;
    })();
  };
  await inTab("browser_game", { size: [320, 200], prepare }, async ({ page }) => {
    assert.ok((await halfway) && (await page.isHidden("#progress")));
  });
});

test("three minutes of music take little more memory than their file, and play unbroken", async (t) => {
  const tone = "aevalsrc=0.25*sin(2*PI*220.5*t)|0:s=48000:d=180";
  const body = execFileSync("ffmpeg", ["-v", "error", "-f", "lavfi", "-i", tone, "-c:a", "pcm_f32le", "-bitexact", "-f", "wav", "-"], { maxBuffer: 1 << 27 });
  const ogg = execFileSync("oggenc", ["-Q", "--managed", "-m", "256", "-b", "256", "-"], { input: body, maxBuffer: 1 << 27 });
  for (const [name, file] of [["Ogg", ogg], ["WAV", body]]) {
    fs.writeFileSync(path.join(sites, "browser_game/long"), file);
    await inTab("browser_game", { size: [320, 200], prepare: (page) => page.addInitScript(addEar) }, async ({ page, line }) => {
      const memory = () => page.evaluate(() => wasm_memory.buffer.byteLength);
      await page.keyboard.press("s");
      await until("silence", () => page.evaluate(() => ear.seconds() > 1));
      const [before, from] = [await memory(), await page.evaluate(() => ear.take().sides[0].length)];
      await page.keyboard.press("m");
      await line(/^music of 180 s$/);
      const start = await page.evaluate(() => ear.seconds());
      await until("five seconds", async () => (await page.keyboard.press("e"), await pause(300), (await page.evaluate(() => ear.seconds())) > start + 5));
      const beyond = (await memory()) - before - file.length;
      t.diagnostic(`${name} of ${file.length} bytes: ${beyond} more`);
      assert.ok(beyond < 10e6);
      const { rate, sides: [music] } = await page.evaluate(() => ear.take());
      if (name === "WAV") assertUnbroken(music.slice(from), rate);
      assert.ok(Math.max(...music.slice(-1000)) > 0.2);
    });
  }
  fs.rmSync(path.join(sites, "browser_game/long"));
});

test("a rumble reaches the gamepad, and a second finger taps", () =>
  inTab("browser_game", { ...withPad, hasTouch: true }, async ({ page, line }) => {
    await line(/pads \["Test pad"\]/);
    await page.keyboard.press("r");
    const wanted = { kind: "dual-rumble", strongMagnitude: 0.5, weakMagnitude: 0.25, duration: 2000 };
    assert.deepEqual(await until("a rumble", () => page.evaluate(() => window.rumble)), wanted);
    const session = await page.context().newCDPSession(page);
    const [thumb, finger] = [{ id: 0, x: 100, y: 100 }, { id: 1, x: 200, y: 50 }];
    for (const [type, touchPoints] of [["touchStart", [thumb]], ["touchStart", [thumb, finger]], ["touchEnd", [finger]], ["touchStart", [thumb, finger]]]) {
      await session.send("Input.dispatchTouchEvent", { type, touchPoints });
    }
    for (const place of ["100, 100", "200, 50", "200, 50"]) await line(new RegExp(`^tap at \\[${place}\\]`));
  }));

test("a full or forbidden storage is an error, and keeps the last save", () =>
  inTab("browser_game", { size: [320, 200] }, async ({ page, line }) => {
    const save = (pattern) => page.keyboard.press("k").then(() => line(pattern));
    await save(/^saved Ok\(1\)/);
    await page.evaluate(() => {
      for (let [size, key] = [1 << 22, 0]; size; key++) try { localStorage[key] = "x".repeat(size); } catch { size >>= 1; }
    });
    await save(/^saved Err\(quadrille\/game\/slot: .*Quota/);
    await page.evaluate(() => localStorage.removeItem(0));
    await save(/^saved Ok\(2\)/);
    await page.evaluate(() => Object.defineProperty(window, "localStorage", { get() { throw new DOMException("denied"); } }));
    await save(/^saved Err\(.*denied/);
  }));
