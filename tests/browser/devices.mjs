// Fullscreen, the grab, gamepads and sound in Chromium, and browsers that lack or forbid a method.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { addEar, assertUnbroken, silenceAfter } from "./ear.mjs";
import { inTab, pause, shutDown, until } from "./harness.mjs";

after(shutDown);

/** Each of `scripts` is a function, or one with its argument, that runs in the page before all else. */
function game(scripts, use, options = {}) {
  const prepare = async (page) => {
    for (const script of scripts) await page.addInitScript(...[script].flat());
  };
  return inTab("browser_game", { size: [320, 200], prepare, ...options }, async (tab) => {
    const state = () => tab.lines.findLast((line) => line.startsWith("state: ")) ?? "";
    const is = (...parts) => until(parts.join(), () => parts.every((part) => state().includes(part)));
    const holds = (condition) => until(`${condition}`, () => tab.page.evaluate(condition));
    await is("size");
    await use({ ...tab, is, holds, keyboard: tab.page.keyboard });
  });
}

// In the page. The test's own scripts count as gestures, so this keeps the rule for a browser: sound
// and fullscreen are refused until there has been a real key, click or touch.
function requireGesture() {
  let hasActed = false;
  for (const name of ["keydown", "mousedown", "touchend"]) addEventListener(name, () => (hasActed = true), true);
  if (navigator.userActivation) Object.defineProperty(navigator, "userActivation", { get: () => ({ isActive: hasActed }) });
  const { requestFullscreen } = Element.prototype;
  Element.prototype.requestFullscreen = function () {
    return hasActed ? requestFullscreen.call(this) : Promise.reject(new TypeError("there is no gesture"));
  };
  window.AudioContext = class extends AudioContext {
    constructor() {
      super();
      this.suspend();
    }
    get state() {
      return hasActed ? super.state : "suspended";
    }
    resume() {
      return hasActed ? super.resume() : new Promise(() => {});
    }
  };
}

// In the page: takes away what `paths` name, or has it throw or give a rejected promise.
function spoil({ paths, how }) {
  const refuse = () => new DOMException("refused", "NotAllowedError");
  const standIn = {
    missing: undefined,
    throws: function () { throw refuse(); },
    rejects: function () { return Promise.reject(refuse()); },
  }[how];
  for (const path of paths) {
    const [name, ...owners] = path.split(".").reverse();
    const owner = owners.reduceRight((it, part) => it[part], window);
    Object.defineProperty(owner, name, { value: standIn, configurable: true, writable: true });
  }
}

const without = (...paths) => [spoil, { paths, how: "missing" }];
const FULLSCREEN = ["Element.prototype.requestFullscreen", "Element.prototype.webkitRequestFullscreen"];

for (const [name, scripts] of [["tells", []], ["does not tell", [without("Navigator.prototype.userActivation")]]]) {
  test(`fullscreen begins at the first gesture and follows the user, where the browser ${name} of gestures`, () =>
    game([...scripts, requireGesture], async ({ page, is, holds, keyboard }) => {
      await page.evaluate(() => (canvas.style.cssText = "width: 100px; height: 80px; margin: 10px"));
      await is("fullscreen true", "size [100, 80]");
      await keyboard.press("x");
      await is("size [320, 200]");
      await page.evaluate(() => document.exitFullscreen());
      await is("fullscreen false", "size [100, 80]");
      await keyboard.press("f");
      await is("fullscreen true", "size [320, 200]");
      await keyboard.press("f");
      await is("fullscreen false", "size [100, 80]");
      await holds(() => !document.fullscreenElement);
    }));
}

test("an input method works in fullscreen", () =>
  game([], async ({ page, is, holds, line }) => {
    await page.mouse.click(100, 100);
    await holds(() => !!document.fullscreenElement);
    await page.mouse.click(10, 100);
    await is("text true");
    await holds(() => document.activeElement.tagName === "TEXTAREA");
    const session = await page.context().newCDPSession(page);
    await session.send("Input.imeSetComposition", { text: "´", selectionStart: 1, selectionEnd: 1 });
    await session.send("Input.insertText", { text: "é" });
    await line(/^typed Char\('é'\)$/);
  }));

// In the page: as on iOS, the keyboard opens only for a field that gains the focus within a touch.
function addScreenKeyboard() {
  const { focus } = HTMLElement.prototype;
  HTMLElement.prototype.focus = function (...values) {
    const gains = document.activeElement !== this;
    focus.apply(this, values);
    if (gains) window.hasKeyboard = this.tagName === "TEXTAREA" && window.event?.type === "touchend";
  };
}

test("on an iPhone the game goes on without fullscreen, and a tap opens the keyboard", () =>
  game([without(...FULLSCREEN), addScreenKeyboard], async ({ page, is, holds, complaint, keyboard, line }) => {
    await complaint(/there is no fullscreen/);
    await is("fullscreen false");
    await keyboard.press("f");
    await line(/^typed Key\(F,/);
    await is("fullscreen false");

    await page.touchscreen.tap(10, 100);
    await holds(() => window.hasKeyboard);
    await page.evaluate(() => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key: "Backspace" })));
    await line(/^typed Key\(Backspace,/);
    await page.touchscreen.tap(10, 100);
    await holds(() => !window.hasKeyboard);
    // Asked for outside a touch, it opens at the next.
    await page.mouse.click(10, 100);
    await holds(() => document.activeElement.tagName === "TEXTAREA" && !window.hasKeyboard);
    await page.touchscreen.tap(100, 100);
    await holds(() => window.hasKeyboard);
  }, { hasTouch: true }));

test("a pointer that the user has freed is grabbed again at a click, and the end of the program frees all", () =>
  game([], async ({ page, holds, keyboard }) => {
    await page.mouse.click(100, 100);
    await holds(() => !!document.fullscreenElement);
    await keyboard.press("g");
    await holds(() => document.pointerLockElement === canvas);
    await page.evaluate(() => document.exitPointerLock());
    await holds(() => !document.pointerLockElement);
    await page.mouse.click(100, 100);
    await holds(() => document.pointerLockElement === canvas);
    await keyboard.press("q");
    await holds(() => !document.pointerLockElement && !document.fullscreenElement);
  }));

function addPads() {
  const buttons = [{ value: 1 }];
  window.pads = ["", "standard"].map((mapping, index) => ({ index, id: `Pad ${index}`, mapping, connected: true, axes: [], buttons }));
  navigator.getGamepads = () => pads;
}

test("only a gamepad with the standard layout is used, and only while the page has the focus", () =>
  game([addPads], async ({ page, is, complaint }) => {
    await complaint(/"Pad 0" is left out/);
    await is(`pads ["Pad 1"]; south true`);
    await page.evaluate(() => Object.assign(pads[1], { id: "Another", buttons: [{ value: 0 }] }));
    await is(`pads ["Another"]; south false`);
    await page.evaluate(() => (pads[1].buttons = [{ value: 1 }]));
    await is("south true");
    await page.evaluate(() => ((document.hasFocus = () => false), dispatchEvent(new Event("blur"))));
    await is("south false");
  }));

test("an effect from before the first gesture is over by then, and the gesture's own is whole", () =>
  game([requireGesture, addEar], async ({ page, is, holds, keyboard }) => {
    await is("effect false");
    await keyboard.press("e");
    await holds(() => ear.seconds() > 1.5);
    const { rate, sides: [music, effect] } = await page.evaluate(() => ear.take());
    const seconds = effect.filter((sample) => sample !== 0).length / rate;
    assert.ok(Math.abs(seconds - 0.2) < 0.002, `${seconds} s of effects`);
    assert.ok(Math.max(...effect.slice(0, rate * 2).map(Math.abs)) < 0.26);
    assertUnbroken(music, rate);
  }));

test("long frames and changes leave no gap or click in the music, and a stop ends it", () =>
  game([addEar], async ({ page, holds, keyboard }) => {
    await page.mouse.click(100, 100);
    await holds(() => ear.seconds() > 1);
    await page.evaluate(() => ear.stall(1000));
    await keyboard.press("w");
    await pause(500);
    await page.evaluate(() => ear.stall(150));
    await keyboard.press("e");
    await pause(500);
    await keyboard.press("s");
    const stopped = await page.evaluate(() => ear.seconds());
    await until("silence", async () => (await page.evaluate(() => ear.seconds())) > stopped + 4);
    const { rate, sides: [music] } = await page.evaluate(() => ear.take());
    const end = silenceAfter(music);
    assert.ok(end > 3 * rate && end < (stopped + 2) * rate, `the music ends after ${end / rate} s`);
    assertUnbroken(music.slice(0, end - rate / 100), rate);
  }));

// All that web/quadrille.js calls and that a game can do without, with what is then said once.
const NO_SOUND = /there will be no sound/;
const METHODS = [
  [FULLSCREEN, /there is no fullscreen/, "rejects"],
  [["Document.prototype.exitFullscreen", "Document.prototype.webkitExitFullscreen"], null, "rejects"],
  [["Element.prototype.requestPointerLock", "Document.prototype.exitPointerLock"], null, "rejects"],
  [["Clipboard.prototype.writeText", "Keyboard.prototype.getLayoutMap"], null, "rejects"],
  [["AudioContext.prototype.resume", "AudioContext.prototype.suspend", "AudioContext.prototype.close"], null, "rejects"],
  [["Blob.prototype.arrayBuffer"], /a dropped file is left out/, "rejects"],
  [["matchMedia", "ResizeObserver", "Navigator.prototype.clipboard", "Navigator.prototype.keyboard"], null],
  [["MediaQueryList.prototype.addEventListener", "ResizeObserverEntry", "DataTransfer.prototype.setData"], null],
  [["Element.prototype.setPointerCapture", "KeyboardEvent.prototype.getModifierState"], null],
  [["WebGL2RenderingContext.prototype.getExtension"], null],
  [["Navigator.prototype.getGamepads"], /gamepads will not work/],
  [["HTMLCanvasElement.prototype.toDataURL"], /the icon cannot be set/],
  [["AudioContext"], NO_SOUND],
  [["BaseAudioContext.prototype.createBuffer"], NO_SOUND],
  [["AudioScheduledSourceNode.prototype.stop"], NO_SOUND],
];

// Those that give different warnings are spoilt together, to spare tabs.
const groups = METHODS.filter(([, warning]) => warning === NO_SOUND).map((method) => [method]);
METHODS.filter(([, warning]) => warning !== NO_SOUND).forEach((method, at) => groups[at % groups.length].push(method));

for (const how of ["missing", "throws", "rejects"]) {
  for (const group of groups) {
    const methods = group.filter((method) => how !== "rejects" || method[2]);
    const paths = methods.flatMap(([paths]) => paths);
    test(`the game goes on where each of these ${how === "missing" ? "is missing" : how}: ${paths.join(", ")}`, () =>
      game([[spoil, { paths, how }]], async ({ page, is, line, complaint, keyboard }) => {
        await page.mouse.click(100, 100);
        for (const key of ["e", "Control+c", "f", "f", "g", "w", "g"]) {
          await keyboard.press(key);
          await line(new RegExp(`^typed Key\\(${key.at(-1).toUpperCase()},`));
        }
        await page.evaluate(() => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File(["abc"], "a.txt"));
          canvas.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
          document.dispatchEvent(new Event("visibilitychange"));
        });
        for (const [, warning] of methods) if (warning) await complaint(warning);
        await is("effect false");
        await keyboard.press("z");
        await line(/^typed Char\('z'\)$/);
        assert.ok(await page.isHidden("#failure"));
      }));
  }
}
