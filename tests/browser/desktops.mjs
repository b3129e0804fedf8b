// Real keys and a real screen: an example under sway, and the same in Firefox under Xvfb.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { address, build, shutDown, until } from "./harness.mjs";
import { decode, pixel } from "./pictures.mjs";

after(shutDown);

const GOLD = 0xffd700;

/** A folder, and a way to start programs, both of which end with the test. */
function sandbox(t, variables) {
  const [folder, children] = [fs.mkdtempSync(path.join(os.tmpdir(), "quadrille-")), []];
  const { DISPLAY, WAYLAND_DISPLAY, ...inherited } = process.env;
  const env = { ...inherited, HOME: folder, XDG_RUNTIME_DIR: folder, LC_ALL: "C.UTF-8", ...variables };
  t.after(async () => {
    for (const child of children.reverse()) {
      child.kill();
      await until("a program to end", () => child.exitCode !== null || child.signalCode);
    }
    fs.rmSync(folder, { recursive: true, maxRetries: 20 });
  });
  const start = ([program, ...values], options) => {
    const child = spawn(program, values, { env, cwd: folder, stdio: ["ignore", "pipe", "ignore"], ...options });
    child.text = "";
    child.stdout.setEncoding("utf8").on("data", (text) => (child.text += text));
    children.push(child);
    return child;
  };
  return { folder, env, start, run: (line) => execFileSync("sh", ["-c", line], { env, maxBuffer: 1 << 26 }) };
}

async function steersTheBall(shoot, holdRight) {
  const isGold = (x) => pixel(decode(shoot()), x, 240) === GOLD;
  await until("the ball", () => isGold(320));
  holdRight();
  await until("the ball to move", () => !isGold(320));
}

test("hello plays under sway", async (t) => {
  const settings = { WLR_BACKENDS: "headless", WLR_RENDERER: "pixman", WLR_LIBINPUT_NO_DEVICES: "1" };
  const { folder, env, start, run } = sandbox(t, settings);
  fs.writeFileSync(path.join(folder, "settings"), "xwayland disable\ndefault_border none\noutput * mode 640x480\n");
  // It refuses to run as root.
  const user = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
  if (user.uid) fs.chownSync(folder, user.uid, user.gid);
  start(["sway", "--unsupported-gpu", "-c", "settings"], user);
  await until("sway", () => fs.existsSync(path.join(folder, "wayland-1")));
  env.WAYLAND_DISPLAY = "wayland-1";
  start(["wtype", "-s", "600000", "x"]);
  start([path.join(build, "debug/examples/hello")]);
  await steersTheBall(() => run("grim -"), () => start(["wtype", "-P", "Right", "-s", "600000"]));
});

const PREFERENCES = {
  "devtools.console.stdout.content": true,
  "webgl.force-enabled": true,
  "browser.aboutwelcome.enabled": false,
  "browser.preonboarding.enabled": false,
  "termsofuse.bypassNotification": true,
  "datareporting.policy.dataSubmissionEnabled": false,
  // It then has no name to look up, and so reaches only our own server.
  "network.dns.disabled": true,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
};

async function inFirefox(t, program, preferences = {}) {
  const { folder, env, start, run } = sandbox(t, { GTK_IM_MODULE: "gtk-im-context-simple", MOZ_CRASHREPORTER_DISABLE: "1" });
  const server = start("Xvfb -displayfd 1 -nolisten tcp -noreset -screen 0 640x480x24".split(" "));
  env.DISPLAY = `:${await until("Xvfb", () => server.text.trim())}`;
  const manager = start(["openbox", "--sm-disable", "--startup", "echo ready"]);
  await until("Openbox", () => manager.text.includes("ready"));
  run("xdotool key shift && setxkbmap fr");
  const lines = Object.entries({ ...PREFERENCES, ...preferences }).map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});`);
  fs.writeFileSync(path.join(folder, "user.js"), lines.join("\n"));
  const firefox = start(["firefox-esr", "--no-remote", "--profile", folder, "--kiosk", `${address}/${program}/index.html`]);
  return { firefox, run, shoot: () => run("xwd -root -silent | xwdtopnm -quiet | pamdepth 255 | pnmtopng") };
}

test("hello plays in Firefox", async (t) => {
  const { run, shoot } = await inFirefox(t, "hello");
  await steersTheBall(shoot, () => run("xdotool keydown Right"));
});

test("a French keyboard types in Firefox, on whole pixels at a fractional scale", async (t) => {
  const { firefox, run, shoot } = await inFirefox(t, "typist", { "layout.css.devPixelsPerPx": "1.2" });
  const says = (text) => until(`"${text}"`, () => firefox.text.includes(`> ${text}`));
  await says("size");
  const edge = () => [11, 12].map((x) => pixel(decode(shoot()), x, 5)).join();
  await until("a sharp edge", () => edge() === [0xff0000, 0x0000ff].join());
  // Its console escapes all but ASCII.
  // Keys are given by their codes: 25 is where a US layout has W, 24 Q, 34 the left bracket and 26 E.
  const steps = [
    ["25", "walks [0, -1] by Z"],
    ["ctrl+24", "shortcut A"],
    ["F1", "wants text: true"],
    ["34 26 Return", "[z\\xEA]"],
    ["ctrl+c", "copied"],
    ["ctrl+v", "pasted 9 bytes: \\xE9 copied"],
    ["F8", "shot [640, 480]"],
  ];
  for (const [keys, report] of steps) {
    run(`xdotool key ${keys}`);
    await says(report);
  }
  assert.doesNotMatch(firefox.text, /console\.(error|warn)/);
});

test("dead keys work in Firefox's fullscreen, and the program learns that Escape has ended it", async (t) => {
  const { firefox, run } = await inFirefox(t, "browser_game");
  const says = (pattern) => until(`${pattern}`, () => pattern.test(firefox.text));
  await says(/fullscreen true/);
  run("xdotool mousemove 10 100 click 1");
  await says(/text true/);
  // Keys may be lost while the window changes.
  await until("a dead key", () => (run("xdotool key 34 26 sleep 0.5"), firefox.text.includes("Char('\\xEA')")));
  await until("the end of fullscreen", () => (run("xdotool key Escape sleep 0.5"), /fullscreen false/.test(firefox.text)));
  assert.doesNotMatch(firefox.text, /console\.(error|warn)/);
});
