// egui, SVG and the editing state in Chromium.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { inTab, pause, shutDown, until } from "./harness.mjs";
import { pixel } from "./pictures.mjs";

after(shutDown);

/** In the page: counts the frames that are asked for. */
function countFrames() {
  const request = window.requestAnimationFrame;
  window.asked = 0;
  window.requestAnimationFrame = (callback) => (window.asked++, request(callback));
}

test("egui shows our drawing, takes an input method, and then sleeps", () =>
  inTab("egui", { size: [750, 450], prepare: (page) => page.addInitScript(countFrames) }, async ({ page, line, shoot }) => {
    await until("the canvas in the panel", async () => pixel(await shoot("start"), 40, 300) === 0x1d3327);
    await page.mouse.click(250, 68);
    await until("the field", () => page.evaluate(() => document.activeElement.tagName === "TEXTAREA"));
    assert.equal(await page.evaluate(() => canvas.style.cursor), "text");
    const session = await page.context().newCDPSession(page);
    await session.send("Input.imeSetComposition", { text: "e", selectionStart: 1, selectionEnd: 1 });
    await session.send("Input.insertText", { text: "é" });
    await page.keyboard.type("s\n");
    await line(/^named Asterés$/);
    await until("sleep", async () => {
      const before = await page.evaluate(() => asked);
      await pause(1500);
      return before === (await page.evaluate(() => asked));
    });
  }));

test("the chat has its icons, and a Mac's keys on a Mac", () => {
  const beMac = () => Object.defineProperty(navigator, "platform", { value: "MacIntel" });
  return inTab("chat", { size: [480, 288], prepare: (page) => page.addInitScript(beMac) }, async ({ page, shoot }) => {
    await until("the robot's face", async () => pixel(await shoot("start"), 30, 207) === 0xffffff);
    await page.keyboard.type("one two");
    await page.keyboard.press("Alt+Shift+ArrowLeft");
    // The word "two" is selected, and "one" is not.
    await until("the selection", async () => pixel(await shoot("selected"), 70, 245) === 0x3b6fe0);
    assert.equal(pixel(await shoot("selected"), 30, 245), 0x252b38);
  });
});
