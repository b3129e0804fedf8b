// Keys, text, the clipboard, the mouse and the context in Chromium.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { inTab, shutDown, until } from "./harness.mjs";
import { pixel } from "./pictures.mjs";

after(shutDown);

const [RED, BLUE] = [0xff0000, 0x0000ff];

function typist(use, options = {}) {
  return inTab("typist", { size: [320, 200], ...options }, async (tab) => {
    const says = (text) => until(`"${text}"`, () => tab.lines.includes(`> ${text}`) && tab.lines.splice(tab.lines.indexOf(`> ${text}`), 1));
    await tab.line(/^> size/);
    const session = await tab.page.context().newCDPSession(tab.page);
    /** Taps the key at `code`, to which the layout gives `key`. */
    const tap = async (code, key, modifiers = 0) => {
      for (const type of ["rawKeyDown", "keyUp"]) await session.send("Input.dispatchKeyEvent", { type, code, key, modifiers });
    };
    await use({ ...tab, says, tap, session, keyboard: tab.page.keyboard });
  });
}

test("games get places and shortcuts get meanings", () =>
  typist(async ({ says, tap }) => {
    const CONTROL = 2;
    await tap("KeyW", "z");
    await says("walks [0, -1] by Z");
    await tap("KeyQ", "a", CONTROL);
    await says("shortcut A");
    await tap("KeyZ", "я", CONTROL);
    await says("shortcut Z");
    await tap("Digit1", "&", CONTROL);
    await says("shortcut Digit1");
    await tap("BracketRight", "+", CONTROL);
    await says("shortcut Plus");
    await tap("Numpad4", "ArrowLeft");
    await says("Left on the keypad: true");
  }));

test("an input method composes at the caret, while text is wanted", () =>
  typist(async ({ page, says, session, keyboard }) => {
    await keyboard.press("F1");
    await says("wants text: true");
    await page.mouse.click(200, 100);
    const box = await page.evaluate(() => document.activeElement.getBoundingClientRect().toJSON());
    assert.deepEqual([box.x, box.y, box.height], [40, 20, 16]);
    await keyboard.type("a");
    await session.send("Input.imeSetComposition", { text: "にほ", selectionStart: 2, selectionEnd: 2 });
    await says("composing にほ");
    await session.send("Input.insertText", { text: "日本😀" });
    await keyboard.type(" b\n");
    await says("[a日本😀 b]");
    await session.send("Input.imeSetComposition", { text: "にほん", selectionStart: 1, selectionEnd: 3 });
    await says("selecting ほん");
    await page.mouse.click(200, 100, { button: "right" });
    await says("Right down at [200, 100]");
    await keyboard.type("c\n");
    await says("[c]");
    await keyboard.press("F1");
    await says("wants text: false");
    assert.equal(await page.evaluate(() => document.activeElement.id), "glcanvas");
  }));

// A page in another site's frame, as on itch.io, has only the events of the clipboard.
const withoutClipboardApi = (page) => page.addInitScript(() => delete Navigator.prototype.clipboard);

test("the first copy arrives", () =>
  typist(async ({ says, keyboard }) => {
    await keyboard.press("Control+c");
    await keyboard.press("Control+v");
    await says("pasted 9 bytes: é copied");
  }, { prepare: withoutClipboardApi }));

test("the program reads back what it has just copied", () =>
  typist(async ({ says, keyboard }) => {
    await keyboard.press("End");
    await says(`read back Some("own")`);
  }));

test("on a Mac, Command is the key of shortcuts", () =>
  typist(async ({ says, keyboard }) => {
    await keyboard.press("Meta+z");
    await says("shortcut Z");
  }, { prepare: (page) => page.addInitScript(() => Object.defineProperty(navigator, "platform", { value: "MacIntel" })) }));

test("side buttons arrive, and so does a release outside the canvas", () =>
  typist(async ({ page, says, session }) => {
    await page.evaluate(() => (canvas.style.width = "100px"));
    await page.mouse.move(50, 50);
    await page.mouse.down();
    await page.mouse.move(250, 50, { steps: 3 });
    await page.mouse.up();
    await says("Left up");
    for (const type of ["mousePressed", "mouseReleased"]) {
      await session.send("Input.dispatchMouseEvent", { type, x: 50, y: 50, button: "back", clickCount: 1 });
    }
    await says("Back up");
  }));

test("the program knows where the pointer is, how far it scrolled, the screen and the theme", () =>
  typist(async ({ page, says, keyboard }) => {
    const answers = (key, text) => keyboard.press(key).then(() => says(text));
    await page.evaluate(() => (canvas.style.width = "100px"));
    await page.mouse.move(50, 40);
    await answers("F5", "over Some([50.0, 40.0])");
    await page.evaluate(() => canvas.dispatchEvent(new WheelEvent("wheel", { deltaX: 2.5, deltaY: 30 })));
    await answers("F6", "scrolled [2.5, -30]");
    await page.mouse.move(250, 40);
    await answers("F5", "over None");
    for (const theme of ["Dark", "Light"]) {
      await page.emulateMedia({ colorScheme: theme.toLowerCase() });
      await page.evaluate(() => new Promise(requestAnimationFrame));
      await answers("F7", `on Some(([320.0, 200.0], 1.0)) in Some(${theme})`);
    }
  }));

test("the page shows through a transparent canvas", () =>
  typist(async ({ page, shoot }) => {
    await page.evaluate(() => (document.body.style.background = "#00ff00"));
    await until("the page", async () => pixel(await shoot("transparent"), 195, 95) === 0x00ff00);
    assert.equal(pixel(await shoot("transparent"), 50, 50), BLUE);
  }));

test("a dropped file keeps its name", () =>
  typist(async ({ page, says }) => {
    await page.evaluate(() => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File(["abc"], "größe 中.txt"));
      canvas.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    });
    await says(`dropped "größe 中.txt" of 3 bytes`);
  }));

test("the title, the icon and a screenshot work, and the rest says that it cannot", () =>
  typist(async ({ page, says, keyboard }) => {
    await keyboard.press("F3");
    for (const line of ["title Ok(())", "least Err(Unsupported)", "resize Err(Unsupported)"]) await says(line);
    assert.equal(await page.title(), "Größe 2");
    assert.match(await page.getAttribute("link[rel=icon]", "href"), /^data:image\/png/);
    await keyboard.press("F8");
    await says("shot [320, 200] [255, 0, 0, 255] [0, 0, 255, 255]");
  }));

test("flat values come from the first vertex where the browser offers that", () =>
  typist(async ({ page }) => assert.equal(await page.evaluate(() => chosen), "first"), {
    prepare: (page) => page.addInitScript(() => {
      const { getExtension } = WebGL2RenderingContext.prototype;
      const offer = { FIRST_VERTEX_CONVENTION_WEBGL: "first", provokingVertexWEBGL: (it) => (window.chosen = it) };
      WebGL2RenderingContext.prototype.getExtension = function (name) {
        return name === "WEBGL_provoking_vertex" ? offer : getExtension.call(this, name);
      };
    }),
  }));

test("a lost context comes back, and the program goes on where it was", () =>
  typist(async ({ page, says, keyboard, shoot }) => {
    await keyboard.type("ab");
    // The browser lets it be restored only once every listener has heard of the loss.
    await page.evaluate(() => new Promise((done) => {
      canvas.addEventListener("webglcontextlost", () => setTimeout(done));
      (window.loser = gl.getExtension("WEBGL_lose_context")).loseContext();
    }));
    await keyboard.type("c");
    await page.evaluate(() => loser.restoreContext());
    await until("the picture", async () => pixel(await shoot("restored"), 50, 50) === BLUE);
    assert.equal(pixel(await shoot("restored"), 5, 5), RED);
    await keyboard.press("Enter");
    await says("[abc]");
  }));
