// What must hold in a browser. scripts/platforms builds the programs and runs this.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { inTab, native, pause, shutDown, sites, until } from "./harness.mjs";
import { countColors, difference, paint, pixel } from "./pictures.mjs";

after(shutDown);

const [RED, GREEN, BLUE, GOLD] = [0xff0000, 0x00ff00, 0x0000ff, 0xffd700];

/** The browser compiles the shaders anew, and may round a colour the other way in each of two draws. */
function assertAgrees(t, picture, draws, desktop) {
  const { largest } = difference(picture, desktop.picture, 0);
  t.diagnostic(`${draws} draws; differs by at most ${largest}`);
  assert.ok(countColors(picture) > 30, "the picture is all but blank");
  assert.ok(largest <= 2, `a pixel differs by ${largest} of 255`);
  assert.equal(draws, desktop.draws);
}

async function hold(tab, key, frames) {
  await tab.page.keyboard.down(key);
  await tab.step(frames);
  await tab.page.keyboard.up(key);
}

test("hello is at most 500 KB of gzipped wasm", (t) => {
  const { length } = execFileSync("gzip", ["-9c", path.join(sites, "hello/app.wasm")]);
  t.diagnostic(`${length} bytes`);
  assert.ok(length <= 500_000, `it is ${length} bytes`);
});

test("hello's ball moves by the real clock", () =>
  inTab("hello", { size: [640, 480] }, async (tab) => {
    const isGold = async (x) => pixel(await tab.shoot("moved"), x, 240) === GOLD;
    await until("the ball", () => isGold(320));
    await tab.page.keyboard.down("ArrowRight");
    await until("the ball to move", async () => !(await isGold(320)));
    assert.ok(countColors(await tab.shoot("moved")) > 30, "there is no text");
  }));

test("a fixed scene is as on the desktop, in as many draws", (t) =>
  inTab("browser_scene", { size: [640, 480], isStepped: true }, async (tab) => {
    const draws = await tab.step(2);
    const desktop = native("browser_scene", 2);
    assertAgrees(t, await tab.shoot("web"), draws, desktop);
  }));

test("paths are as on the desktop where floats cannot be drawn to", () => {
  const hideFloats = () => {
    const { getExtension } = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.getExtension = function (name) {
      return name.startsWith("EXT_color_buffer") ? null : getExtension.call(this, name);
    };
  };
  const prepare = (page) => page.addInitScript(hideFloats);
  return inTab("browser_scene", { size: [640, 480], isStepped: true, prepare }, async (tab) => {
    const draws = await tab.step(2);
    await tab.complaint(/float/i);
    const [found, desktop] = [await tab.shoot("no-floats"), native("browser_scene", 2)];
    assert.equal(draws, desktop.draws - 1, "the page of areas is written, not drawn");
    for (let at = 0; at < 100 * 220; at++) {
      const [x, y] = [310 + (at % 100), 120 + Math.floor(at / 100)];
      const [a, b] = [pixel(found, x, y), pixel(desktop.picture, x, y)];
      const isNear = (shift) => Math.abs(((a >> shift) & 255) - ((b >> shift) & 255)) <= 4;
      assert.ok([0, 8, 16].every(isNear), `at ${x}, ${y}`);
    }
  });
});

test("the bullet hell plays as on the desktop", (t) =>
  inTab("bullet_hell", { size: [1280, 720], isStepped: true }, async (tab) => {
    const draws = await tab.step(12);
    const desktop = native("bullet_hell", 12);
    assertAgrees(t, await tab.shoot("web"), draws, desktop);
  }));

test("the bullet hell obeys keys, on each of its paths", () =>
  inTab("bullet_hell", { size: [1280, 720], isStepped: true }, async (tab) => {
    for (let path = 0; path < 3; path++) {
      await tab.page.keyboard.press("p");
      await hold(tab, "ArrowLeft", 4);
    }
    // The jewel of a ship that has flown for 12 frames at 290 pixels a second.
    assert.equal(pixel(await tab.shoot("steered"), 640 - 58, 610), 0xff4794);
  }));

test("the platformer starts as on the desktop, and obeys keys", (t) =>
  inTab("platformer", { size: [960, 540], isStepped: true }, async (tab) => {
    await tab.page.evaluate(countFetches);
    await tab.step(1);
    await until("all files", () => tab.page.evaluate(() => fetched === 18));
    const draws = await tab.step(1);
    const title = await tab.shoot("web");
    assertAgrees(t, title, draws, native("platformer", 2));

    await hold(tab, "Space", 2);
    await tab.step(10);
    const started = await tab.shoot("started");
    await tab.step(60);
    const waited = await tab.shoot("waited");
    await hold(tab, "ArrowRight", 120);
    const ran = await tab.shoot("ran");
    const changes = [[title, started], [started, waited], [waited, ran]];
    const [start, wait, run] = changes.map(([a, b]) => difference(a, b, 8).share);
    t.diagnostic(`shares of pixels changed: ${[start, wait, run].map((it) => it.toFixed(3))}`);
    const FLAME = 0xff9440;
    const headline = (picture) => Array.from({ length: 400 }, (_, x) => pixel(picture, 280 + x, 90));
    assert.ok(headline(title).includes(FLAME) && !headline(started).includes(FLAME));
    assert.ok(run > 2 * wait, "the view did not scroll");
  }));

function countFetches() {
  const receive = wasm_exports.quadrille_fetched;
  window.fetched = 0;
  wasm_exports.quadrille_fetched = (...values) => (receive(...values), fetched++);
}

test("the text example loads its fonts, is as on the desktop, and opens the debugger", (t) =>
  inTab("text", { size: [1000, 660], isStepped: true }, async (tab) => {
    await tab.page.evaluate(countFetches);
    await tab.step(1);
    await until("seven fonts", () => tab.page.evaluate(() => fetched === 7));
    const draws = await tab.step(2);
    const picture = await tab.shoot("web");
    assertAgrees(t, picture, draws, native("text", 3));

    await tab.page.keyboard.press("F12");
    assert.ok((await tab.step(2)) > draws);
    assert.ok(difference(picture, await tab.shoot("debugger"), 8).share > 0.05);
  }));

test("a ratatui program is as on the desktop", (t) =>
  inTab("dashboard", { size: [900, 540], isStepped: true }, async (tab) => {
    await tab.page.evaluate(countFetches);
    await tab.step(1);
    await until("seven fonts", () => tab.page.evaluate(() => fetched === 7));
    const draws = await tab.step(2);
    assertAgrees(t, await tab.shoot("web"), draws, native("dashboard", 3));
  }));

function probe({ scale = 1, failsInMain = false }, use) {
  const plugin = `\nimportObject.env.fails_in_main = () => ${failsInMain};`;
  const script = fs.readFileSync(path.join(sites, "browser_probe/gl.js")) + plugin;
  const prepare = (page) => page.route("**/gl.js", (route) => route.fulfill({ body: script }));
  return inTab("browser_probe", { size: [320, 200], scale, prepare }, async (tab) => {
    if (!failsInMain) await tab.line(/^frame 1:/);
    await use(tab);
  });
}

/** The probe draws a red square of 10 logical pixels, 10 from the bottom right corner. */
async function assertFills(tab, [width, height], scale) {
  const pixels = await tab.page.evaluate(() => [canvas.width, canvas.height]);
  assert.deepEqual(pixels, [width * scale, height * scale]);
  const picture = await tab.shoot(`${width}-at-${scale}`);
  const corner = (inset, offset) => [width, height].map((side) => (side - inset) * scale + offset);
  const colors = [corner(20, -1), corner(20, 0), corner(10, -1), corner(10, 0)];
  assert.deepEqual(colors.map((at) => pixel(picture, ...at)), [BLUE, RED, RED, BLUE]);
}

for (const scale of [1, 1.5, 2]) {
  test(`the canvas follows the window and its own style, at a scale of ${scale}`, () =>
    probe({ scale }, async (tab) => {
      await assertFills(tab, [320, 200], scale);
      await tab.page.setViewportSize({ width: 500, height: 300 });
      await tab.line(new RegExp(`: 500 x 300 at ${scale}$`));
      await assertFills(tab, [500, 300], scale);
      await tab.page.evaluate(() => (canvas.style.width = "240px"));
      await tab.line(new RegExp(`: 240 x 300 at ${scale}$`));
      await assertFills(tab, [240, 300], scale);
      await tab.page.mouse.click(100, 60);
      await tab.line(/^clicked \[100, 60\]$/);
    }));
}

test("the canvas follows a change of scale", () =>
  probe({}, async (tab) => {
    const session = await tab.page.context().newCDPSession(tab.page);
    const metrics = { width: 320, height: 200, deviceScaleFactor: 2, mobile: false };
    await session.send("Emulation.setDeviceMetricsOverride", metrics);
    // Unlike a real change, an emulated one does not have the media queries looked at again.
    await session.send("Emulation.setEmulatedMedia", { media: "screen" });
    await tab.line(/: 320 x 200 at 2$/);
    assert.deepEqual(await tab.page.evaluate(() => [canvas.width, canvas.height]), [640, 400]);
  }));

test("an on-demand page sleeps until there is input or a timer", () =>
  probe({}, async (tab) => {
    await pause(500);
    await tab.page.evaluate(() => {
      const frame = wasm_exports.frame;
      window.turns = 0;
      wasm_exports.frame = () => (turns++, frame());
    });
    await pause(500);
    assert.equal(await tab.page.evaluate(() => turns), 0);
    await tab.page.keyboard.down("t");
    await tab.line(/^frame 2:/);
    await tab.line(/^frame 3:/);
    await pause(1000);
    assert.deepEqual(tab.lines, ["typed t"]);
    await assertFills(tab, [320, 200], 1);

    await tab.page.mouse.down();
    await until("the cursor", () => tab.page.evaluate(() => canvas.style.cursor === "pointer"));
    assert.equal(await tab.page.title(), "<b>Probe</b>");
  }));

test("each key types its own character, once", () =>
  probe({}, async (tab) => {
    const text = `a ?/"'Z`;
    await tab.page.keyboard.type(`${text}.`);
    const typed = () => tab.lines.filter((it) => it.startsWith("typed ")).map((it) => it.slice(6)).join("");
    await until("the full stop", () => typed().endsWith("."));
    assert.equal(typed(), `${text}.`);
  }));

test("loads come from the server and wake the page, and their errors name file and cause", () => {
  const glyph = (id, page) => `char id=${id} x=0 y=0 width=4 height=4 xoffset=0 yoffset=0 xadvance=4 page=${page}`;
  const files = {
    "notes.txt": "héllo",
    "art/a #1?é.png": paint(8, 8, () => GREEN),
    "art/sheet.png": paint(16, 8, (x) => (x < 8 ? RED : GOLD)),
    "art/sheet.json": JSON.stringify({
      frames: [{ frame: { x: 8, y: 0, w: 8, h: 8 } }],
      meta: { image: "C:\\artist\\sheet.png" },
    }),
    "art/font.fnt": [
      "info size=4",
      "common lineHeight=4 base=4",
      'page id=0 file="sheet.png"',
      'page id=1 file="a #1?é.png"',
      glyph(65, 0),
      glyph(66, 1),
    ].join("\n"),
  };
  fs.mkdirSync(path.join(sites, "browser_probe/art"), { recursive: true });
  for (const [name, bytes] of Object.entries(files)) {
    fs.writeFileSync(path.join(sites, "browser_probe", name), bytes);
  }
  return probe({}, async (tab) => {
    await tab.page.keyboard.down("l");
    const [, text, font, missing, wrong] = (await tab.line(/^loaded/)).split("\n");
    assert.deepEqual([text, font], ["héllo", "true"]);
    assert.equal(missing, "NotFound: missing.png: the server answered HTTP 404");
    assert.match(wrong, /^Unsupported: notes\.txt: .*PNG/);
    const picture = await tab.shoot("loaded");
    assert.deepEqual([pixel(picture, 4, 4), pixel(picture, 24, 4)], [GREEN, GOLD]);
    // The browser itself reports missing.png, and the artist's path.
    await tab.complaint(/404/);
    await tab.complaint(/404/);
  });
});

test("an error from main reaches the console, and that of open names app.load", () =>
  probe({ failsInMain: true }, async (tab) => {
    const error = await tab.complaint(/^Error: ship\.png: .*`app\.load`/);
    assert.equal(await tab.page.textContent("#failure"), error);
  }));

test("reports reach the console, and the frames go on", () =>
  probe({}, async (tab) => {
    await tab.page.keyboard.down("n");
    await tab.complaint(/^quadrille: tests\/browser\/probe\.rs:\d+:\d+: skipped, because .*NaN/);
    await tab.complaint(/^quadrille: a material does not compile.*line 1.*nonsense/s);
    await tab.page.keyboard.up("n");
    await tab.line(/^frame 3:/);
  }));

const ENDINGS = {
  "a frame's error": [(page) => page.keyboard.down("e"), /^Error: asked to fail$/],
  "a panic": [
    (page) => page.keyboard.down("p"),
    /^panicked at tests\/browser\/probe\.rs:.*\nasked to panic in frame 2$/,
    /unreachable/,
  ],
};
for (const [name, [cause, ...messages]] of Object.entries(ENDINGS)) {
  test(`${name} reaches the console once, and ends the frames`, () =>
    probe({}, async (tab) => {
      await cause(tab.page);
      for (const message of messages) await tab.complaint(message);
      tab.lines.length = 0;
      await tab.page.mouse.click(10, 10);
      await pause(300);
      assert.deepEqual(tab.lines, []);
    }));
}
