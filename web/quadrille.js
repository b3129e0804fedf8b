// Runs a Quadrille program on the canvas #glcanvas. Include it after miniquad's gl.js, whose
// globals it uses and in part replaces, and call `quadrille.start(url)`, with the length of that file if it is known.
// src/browser.rs and src/app/page.rs are the other side of the `quadrille_*` functions.
"use strict";

const quadrille = (() => {
  const host = importObject.env;
  const memory = (pointer, length) => new Uint8Array(wasm_memory.buffer, pointer >>> 0, length);
  const text = (pointer, length) => new TextDecoder().decode(memory(pointer, length));

  // Copies them to memory that miniquad then owns.
  function handOver(bytes) {
    const pointer = wasm_exports.allocate_vec_u8(bytes.length);
    memory(pointer, bytes.length).set(bytes);
    return [pointer, bytes.length];
  }

  // The bytes that the program may ask for during a call to it.
  let body;
  host.quadrille_copy_body = (pointer) => memory(pointer, body.length).set(body);

  const [TEXT, PREEDIT, LABEL, KEY_DOWN, KEY_UP, BUTTON_DOWN, BUTTON_UP, LEAVE, WHEEL, THEME, SCREEN,
    LEFT_FULLSCREEN, NEW_CONTEXT, PLUGGED, UNPLUGGED, PAD_BUTTON, PAD_AXIS, MAC] = Array(18).keys();

  function post(kind, { number = 0, pair = [0, 0], string = "" } = {}) {
    body = new TextEncoder().encode(string);
    wasm_exports.quadrille_event(kind, number, ...pair, body.length);
  }

  // Life and errors

  let isStopped = false;
  let hasFailed = false;
  let lastError;

  // The first failure is also shown in the element #failure, if the page has one.
  function fail(error) {
    console.error(error);
    const notice = document.getElementById("failure");
    if (notice && !hasFailed) {
      notice.textContent = error;
      notice.hidden = false;
    }
    hasFailed = true;
    showProgress();
  }

  // The page gets the screen and the pointer back.
  function stop() {
    isStopped = true;
    wantsFullscreen = wantsGrab = false;
    followWishes();
  }

  const warned = new Set();

  function warnOnce(message) {
    if (!warned.has(message)) console.warn(`quadrille: ${message}`);
    warned.add(message);
  }

  // Wraps a use of what a browser may lack or forbid. If it throws or its promise is rejected, the
  // program goes on. `loss` is what to tell the programmer then, if anything.
  const optional = (call, loss) => (...values) => {
    const report = (error) => void (loss && warnOnce(`${loss}: ${error}`));
    try {
      const result = call(...values);
      return result instanceof Promise ? result.catch(report) : result;
    } catch (error) {
      report(error);
    }
  };

  // A browser allows some things only in answer to one of these.
  function onGesture(listener) {
    for (const name of ["keydown", "mousedown", "pointerup", "touchend"]) document.addEventListener(name, listener, true);
  }

  // After a panic the program's state is broken, so nothing may call into it again.
  const guard = (call) => (...values) => {
    try {
      if (!isStopped) return call(...values);
      blocking_event_loop = true;
    } catch (error) {
      stop();
      fail(error);
    }
  };

  const setIcon = optional((pointer, length) => {
    const side = Math.sqrt(length / 4);
    const icon = Object.assign(document.createElement("canvas"), { width: side, height: side });
    icon.getContext("2d").putImageData(new ImageData(new Uint8ClampedArray(memory(pointer, length)), side), 0, 0);
    document.querySelector("link[rel=icon]")?.setAttribute("href", icon.toDataURL());
  }, "the icon cannot be set");

  let [isTransparent, hasGamepads] = [false, false];

  Object.assign(host, {
    quadrille_now: () => performance.now() / 1000,
    quadrille_stop: stop,
    quadrille_configure: (...flags) => ([isTransparent, hasGamepads] = flags.map(Boolean)),
    quadrille_log: (level, ...span) => [console.log, console.warn, fail][level](text(...span)),
    quadrille_tell: (subject, ...span) => [
      () => (lastError = text(...span)),
      () => (document.title = text(...span)),
      () => (canvas.style.cursor = text(...span)),
      () => copy(text(...span)),
      () => setIcon(...span),
    ][subject](),
  });

  // WebGL

  let hasFloatTargets, compilesInBackground;

  const extension = optional((name) => gl.getExtension(name));

  function setUpContext() {
    hasFloatTargets = !!(extension("EXT_color_buffer_float") ?? extension("EXT_color_buffer_half_float"));
    compilesInBackground = !!extension("KHR_parallel_shader_compile");
    // Direct3D and Metal take flat values from the first vertex. Ours are the same at each, and WebGL's
    // rule of the last makes the browser rewrite every draw.
    const provoking = extension("WEBGL_provoking_vertex");
    optional(() => provoking?.provokingVertexWEBGL(provoking.FIRST_VERTEX_CONVENTION_WEBGL))();
  }

  Object.assign(host, {
    init_webgl() {
      // Edges are smoothed by the shaders, and multisampling would change them.
      gl = canvas.getContext("webgl2", { alpha: isTransparent, antialias: false });
      if (!gl) throw new Error("this page needs WebGL 2, which the browser lacks or has turned off");
      setUpContext();
    },
    quadrille_has_float_targets: () => hasFloatTargets,
    quadrille_compiles_in_background: () => compilesInBackground,
    // gl.js reads a program's uniforms as it links it, which waits for the compiler.
    glLinkProgram: (id) => gl.linkProgram(GL.programs[id]),
    glGetProgramiv(id, name, pointer) {
      const [program, INFO_LOG_LENGTH] = [GL.programs[id], 0x8b84];
      const logLength = () => (gl.getProgramInfoLog(program) ?? "").length + 1;
      const value = name === INFO_LOG_LENGTH ? logLength() : gl.getProgramParameter(program, name);
      if (name === gl.LINK_STATUS && value) GL.populateUniformTable(id);
      new Int32Array(wasm_memory.buffer, pointer >>> 0, 1)[0] = value;
    },
    quadrille_is_context_lost: () => gl.isContextLost(),
    // miniquad restores bindings to textures that it has deleted, and gl.js calls that an error.
    glBindTexture: (target, id) => gl.bindTexture(target, GL.textures[id] ?? null),
    // gl.js takes all texels for bytes.
    glTexSubImage2D(target, level, x, y, width, height, format, type, pointer) {
      const Texels = type === gl.FLOAT ? Float32Array : Uint8Array;
      const texels = new Texels(wasm_memory.buffer, pointer >>> 0, 4 * width * height);
      gl.texSubImage2D(target, level, x, y, width, height, format, type, texels);
    },
    glBlendColor: (...color) => gl.blendColor(...color),
    glGetError: () => gl.getError(),
  });

  // Only a page that says so gets it back.
  canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
  canvas.addEventListener("webglcontextrestored", () => {
    // What miniquad still names is gone.
    Object.values(GL).filter(Array.isArray).forEach((table) => table.fill(null));
    setUpContext();
    post(NEW_CONTEXT);
  });

  // Frames on demand

  const LONGEST_TIMEOUT = 2 ** 31 - 1;
  const turn = host.sapp_schedule_update;
  let timer;

  host.quadrille_turn_in = (seconds) => {
    clearTimeout(timer);
    if (seconds <= 0) return turn();
    cancelAnimationFrame(animation_frame_timeout);
    timer = setTimeout(turn, Math.min(Math.ceil(seconds * 1000), LONGEST_TIMEOUT));
  };

  // Size

  host.quadrille_pixel_ratio = dpi_scale;

  // The device pixels that the canvas really covers, where the browser tells.
  let covered = [];

  resize = (_, onResize) => {
    const { clientWidth, clientHeight } = canvas;
    // That report comes a frame after a change, and takes no account of an emulated scale.
    const [width, height] = [clientWidth, clientHeight].map((side, axis) => {
      const estimate = side * dpi_scale();
      return Math.abs(covered[axis] - estimate) < dpi_scale() + 1 ? covered[axis] : Math.round(estimate);
    });
    if (width === canvas.width && height === canvas.height) return;
    Object.assign(canvas, { width, height });
    // A canvas that no style gives a size would follow its pixels, and grow without end.
    if (canvas.clientWidth !== clientWidth) canvas.style.width = `${clientWidth}px`;
    if (canvas.clientHeight !== clientHeight) canvas.style.height = `${clientHeight}px`;
    onResize?.(width, height);
  };

  function postScreen() {
    post(SCREEN, { pair: [screen.width, screen.height].map((side) => Math.round(side * dpi_scale())) });
  }

  const watchTheme = optional(() => {
    const dark = matchMedia("(prefers-color-scheme: dark)");
    (dark.onchange = () => post(THEME, { number: dark.matches }))();
  });

  const watchRatio = optional(() => {
    postScreen();
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", watchRatio, { once: true });
  });

  const watchBox = optional(() => {
    const observer = new ResizeObserver(([entry]) => {
      const box = entry.devicePixelContentBoxSize?.[0];
      covered = box ? [box.inlineSize, box.blockSize] : [];
      turn();
    });
    const isExact = "devicePixelContentBoxSize" in (window.ResizeObserverEntry?.prototype ?? {});
    observer.observe(canvas, { box: isExact ? "device-pixel-content-box" : "content-box" });
  });

  // A new size blanks the canvas, so it is applied only as a frame begins.
  function watchSize() {
    onresize = postScreen;
    watchRatio();
    watchBox();
  }

  // Fullscreen and the grab

  // What the program has asked for. Until the browser grants it, it is asked again at each gesture.
  let [wantsFullscreen, wantsGrab] = [false, false];
  // The canvas's own style, while it has that of fullscreen.
  let ownStyle;

  // All outside the fullscreen element is inert, so that must hold the text field too.
  const stage = () => canvas.parentElement;
  const isFullscreen = () => (document.fullscreenElement ?? document.webkitFullscreenElement) === stage();
  const exitFullscreen = optional(() => (document.exitFullscreen ?? document.webkitExitFullscreen).call(document));
  const lockPointer = optional(() => canvas.requestPointerLock());
  const unlockPointer = optional(() => document.exitPointerLock());

  function endFullscreen() {
    wantsFullscreen = false;
    post(LEFT_FULLSCREEN);
  }

  async function enterFullscreen() {
    const request = stage().requestFullscreen ?? stage().webkitRequestFullscreen;
    const isPossible = request && (document.fullscreenEnabled ?? document.webkitFullscreenEnabled);
    // Where the browser does not tell, a refusal is taken for the lack of a gesture.
    const isInGesture = navigator.userActivation?.isActive;
    try {
      if (!isPossible) throw new Error("the browser lacks it, or this page may not use it");
      if (isInGesture !== false) await request.call(stage());
    } catch (error) {
      if (isPossible && !isInGesture) return;
      warnOnce(`there is no fullscreen: ${error}`);
      endFullscreen();
    }
  }

  // A request for fullscreen is with the browser, and a second would be refused.
  let isEntering = false;

  function followWishes() {
    const isLocked = document.pointerLockElement === canvas;
    // This comes first, because fullscreen uses the gesture up.
    if (wantsGrab !== isLocked) (wantsGrab ? lockPointer : unlockPointer)();
    if (!wantsFullscreen && isFullscreen()) exitFullscreen();
    if (!wantsFullscreen || isFullscreen() || isEntering) return;
    isEntering = true;
    enterFullscreen().finally(() => (isEntering = false));
  }

  function onFullscreenChange() {
    if (isFullscreen() && ownStyle === undefined) {
      ownStyle = canvas.style.cssText;
      const filling = ["position:fixed", "left:0", "top:0", "width:100%", "height:100%", "max-width:none",
        "max-height:none", "margin:0", "border:0", "padding:0", "transform:none", "z-index:2147483647"];
      canvas.style.cssText += filling.map((rule) => `;${rule}!important`).join("");
      if (!wantsFullscreen) exitFullscreen();
    } else if (!isFullscreen() && ownStyle !== undefined) {
      const { cursor } = canvas.style;
      canvas.style.cssText = ownStyle;
      canvas.style.cursor = cursor;
      ownStyle = undefined;
      if (wantsFullscreen) endFullscreen();
    }
    turn();
  }

  host.quadrille_set_wishes = (...wishes) => {
    [wantsFullscreen, wantsGrab] = wishes.map(Boolean);
    followWishes();
  };

  function watchWishes() {
    for (const name of ["fullscreenchange", "webkitfullscreenchange"]) document.addEventListener(name, onFullscreenChange);
    // Escape is how the user leaves either, and the rest of the page is not ours.
    onGesture(({ key, target }) => key !== "Escape" && [canvas, field].includes(target) && followWishes());
  }

  // Keys

  // A program is built once for all systems, so on a Mac its shortcut key, Control, is also Command.
  const IS_MAC = /Mac|iPhone|iPad/.test(navigator.platform);
  const placeNamed = (code) => code.replace(/^Meta/, IS_MAC ? "Control" : "Super");
  const modifiers = ({ shiftKey, ctrlKey, altKey, metaKey }) =>
    shiftKey | (ctrlKey << 1) | (altKey << 2) | (metaKey << (IS_MAC ? 1 : 3));
  const BROWSERS_KEYS = /^(Space|Arrow.*|F[1-9]|F10|Backspace|Tab|Quote|Slash)$/;
  const heldKeys = new Set();

  // The keys of a screen's keyboard have no place, but Enter and Backspace have a name.
  const placeOf = ({ code, key }) => placeNamed(code || key || "");

  function onKeyDown(event) {
    if (event.isComposing || event.keyCode === 229 || event.key === undefined) return;
    const [string, isCharacter] = [`${placeOf(event)} ${event.key}`, [...event.key].length === 1];
    const isAltGraph = optional(() => event.getModifierState("AltGraph"))();
    const isPlain = !isAltGraph && !event.altKey && (!event.shiftKey || /\p{L}/u.test(event.key));
    if (isCharacter && isPlain) post(LABEL, { string });
    const isShiftInsert = !IS_MAC && event.shiftKey && event.key === "Insert";
    if (isShiftInsert || ((event.ctrlKey || event.metaKey) && event.keyCode === 86)) awaitPaste();
    heldKeys.add(placeOf(event));
    post(KEY_DOWN, { number: modifiers(event), string });

    const isText = isCharacter && (isAltGraph || !(event.ctrlKey || event.metaKey || (event.altKey && !IS_MAC)));
    if (isText) post(TEXT, { string: event.key });
    const isEditing = event.target === field && event.key === "Enter";
    if (isText || isEditing || (BROWSERS_KEYS.test(event.code) && event.key !== "Dead")) event.preventDefault();
  }

  function onKeyUp(event) {
    // A Mac tells of no release while Command is down.
    const isLost = (place) => IS_MAC && event.key === "Meta" && !/^(Shift|Control|Alt)/.test(place);
    for (const string of [placeOf(event), ...[...heldKeys].filter(isLost)]) {
      heldKeys.delete(string);
      post(KEY_UP, { string });
    }
  }

  // Input methods and dead keys work only in a text field, so an unseen one lies at the caret.
  const field = Object.assign(document.createElement("textarea"), { hidden: true, spellcheck: false });
  // iOS zooms in on a field whose font is smaller.
  field.style.cssText =
    "position:fixed;width:1px;padding:0;border:0;opacity:0;resize:none;pointer-events:none;font-size:16px";
  field.setAttribute("autocapitalize", "off");

  host.quadrille_set_text_input = (x, y, height, endsPreedit) => {
    const { left, top } = canvas.getBoundingClientRect();
    const hadFocus = [canvas, field].includes(document.activeElement);
    Object.assign(field.style, { left: `${left + x}px`, top: `${top + y}px`, height: `${height}px` });
    field.hidden = height < 0;
    if (endsPreedit) {
      // Losing the focus ends a composition, and there is then nothing to take.
      field.value = "";
      field.blur();
    }
    if (hadFocus) (field.hidden ? canvas : field).focus({ preventScroll: true });
  };

  // The field got its focus in a touch, and so has the screen's keyboard.
  let hasKeyboard = false;

  // iOS opens its keyboard only for a field that gains the focus within a gesture. So the program
  // gets a frame there, in which it can ask for text in answer to the tap.
  function onTouchEnd() {
    wasm_exports.frame();
    if (!hasKeyboard) field.blur();
    (field.hidden ? canvas : field).focus({ preventScroll: true });
    hasKeyboard = !field.hidden;
  }

  function takeText() {
    post(PREEDIT);
    post(TEXT, { string: field.value });
    field.value = "";
  }

  function watchKeys() {
    canvas.after(field);
    if (IS_MAC) post(MAC);
    for (const element of [canvas, field]) {
      Object.assign(element, { onkeydown: onKeyDown, onkeyup: onKeyUp, onkeypress: null });
    }
    canvas.addEventListener("touchend", onTouchEnd);
    field.addEventListener("blur", () => (hasKeyboard = false));
    field.addEventListener("compositionend", takeText);
    field.addEventListener("input", ({ isComposing }) => {
      const bytesTo = (end) => new TextEncoder().encode(field.value.slice(0, end)).length;
      if (isComposing) post(PREEDIT, { pair: [field.selectionStart, field.selectionEnd].map(bytesTo), string: field.value });
      else takeText();
    });
    const learn = (layout) => layout.forEach((label, code) => post(LABEL, { string: `${code} ${label}` }));
    const askLayout = optional(() => navigator.keyboard.getLayoutMap().then(learn));
    addEventListener("focus", askLayout);
    askLayout();
  }

  // The clipboard

  let copied;

  let pasteTimer;

  // Firefox may run a frame between the key and its text, in which the program would find none.
  function awaitPaste() {
    clearTimeout(pasteTimer);
    pasteTimer = setTimeout(endPaste, 1000);
  }

  function endPaste() {
    pasteTimer = clearTimeout(pasteTimer);
    turn();
  }

  const copy = optional((string) => {
    copied = string;
    // The program reads back what was last pasted.
    wasm_exports.on_clipboard_paste(...handOver(new TextEncoder().encode(string)));
    return navigator.clipboard.writeText(copied);
  });

  // The program answers the key in a frame, which must come before the browser's own copy is over.
  function onCopy(event) {
    if (![canvas, field].includes(document.activeElement)) return;
    copied = undefined;
    wasm_exports.frame();
    if (copied === undefined) return;
    event.clipboardData.setData("text/plain", copied);
    event.preventDefault();
  }

  // The mouse

  function watchMouse() {
    // With the capture, a button's release comes even if it happens outside.
    canvas.addEventListener("pointerdown", optional(({ pointerId }) => canvas.setPointerCapture(pointerId)));
    for (const [name, kind] of [["mousedown", BUTTON_DOWN], ["mouseup", BUTTON_UP]]) {
      canvas.addEventListener(name, (event) => {
        if (event.button > 2) post(kind, { number: event.button });
        // The side buttons would leave the page, and a click would take the focus from the field.
        if (event.button > 2 || !field.hidden) event.preventDefault();
        if (!field.hidden) field.focus({ preventScroll: true });
      });
    }
    canvas.addEventListener("mouseleave", () => post(LEAVE));
    // Firefox gives pixels too, unless it is first asked for the unit.
    canvas.addEventListener("wheel", ({ deltaX, deltaY }) => post(WHEEL, { pair: [deltaX, -deltaY] }), { passive: true });
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  }

  // Gamepads

  // By index: its name, and the values of its buttons and of its axes that the program knows.
  const knownPads = new Map();
  const listPads = optional(() => [...navigator.getGamepads()], "gamepads will not work");

  // The buttons and axes of any other come in an order that only its maker knows.
  function isStandard({ id, mapping }) {
    if (mapping !== "standard") warnOnce(`the gamepad "${id}" is left out, as the browser does not know its layout`);
    return mapping === "standard";
  }

  // A browser only tells that one has come, and must be asked for the rest.
  function pollGamepads() {
    const pads = (listPads() ?? []).filter((pad) => pad?.connected && isStandard(pad));
    for (const [index, known] of knownPads) {
      if (pads.some((pad) => pad.index === index && pad.id === known.id)) continue;
      knownPads.delete(index);
      post(UNPLUGGED, { number: index });
    }
    for (const { index, id, buttons, axes } of pads) {
      if (!knownPads.has(index)) post(PLUGGED, { number: index, string: id });
      const [known, now] = [knownPads.get(index), [buttons.map((it) => it.value), [...axes]]];
      [PAD_BUTTON, PAD_AXIS].forEach((kind, list) => now[list].forEach((value, at) => {
        if (value !== (known?.values[list][at] ?? 0)) post(kind, { number: index, pair: [at, value] });
      }));
      knownPads.set(index, { id, values: now });
    }
  }

  host.quadrille_rumble = optional((index, strongMagnitude, weakMagnitude, seconds) =>
    listPads()[index].vibrationActuator.playEffect("dual-rumble", { strongMagnitude, weakMagnitude, duration: seconds * 1000 }));

  function watchGamepads() {
    let poller;
    const poll = () => {
      pollGamepads();
      clearTimeout(poller);
      if (knownPads.size) poller = setTimeout(poll, 8);
    };
    addEventListener("gamepadconnected", poll);
    poll();
  }

  // Sound. src/sound/output/browser.rs says how the queue works. Times are in samples.

  // A frame of up to this long leaves no gap.
  const SECONDS_QUEUED = 3;
  // How long the sound waits for the browser to resume it, so as not to lose a click's own effect.
  const RESUME_MILLISECONDS = 300;
  // Until then a new context's time may jump, and a piece that it passes starts late and runs into the next.
  const SETTLED_SECONDS = 0.15;

  let audio;
  // The pieces that have not ended, and when the last does.
  let [pieces, queueEnd] = [[], 0];
  // The time that the program's mixer has reached.
  let mixerTime = 0;

  const closeSound = optional(() => {
    const closing = audio?.context;
    audio = undefined;
    return closing?.close();
  });

  // Any failure of the browser's sound leaves the voices to run their course unheard.
  const audible = (call) => (...values) => {
    try {
      call(...values);
    } catch (error) {
      warnOnce(`there will be no sound: ${error}`);
      closeSound();
    }
  };

  const openSound = audible(() => {
    const context = new (window.AudioContext ?? window.webkitAudioContext)();
    audio = { context, output: context.createGain() };
    audio.output.connect(context.destination);
  });

  host.quadrille_queue_sound = audible((pointer, count) => {
    const { context, output } = audio;
    const mixed = new Float32Array(wasm_memory.buffer, pointer >>> 0, 2 * count);
    const [node, buffer] = [context.createBufferSource(), context.createBuffer(2, count, context.sampleRate)];
    for (const side of [0, 1]) {
      const samples = buffer.getChannelData(side);
      for (let at = 0; at < count; at++) samples[at] = mixed[2 * at + side];
    }
    node.buffer = buffer;
    node.connect(output);
    node.start(queueEnd / context.sampleRate);
    pieces.push({ node, end: (queueEnd += count) });
  });

  const cutQueue = audible((time) => {
    for (const { node } of pieces.splice(0)) node.stop(time / audio.context.sampleRate);
    queueEnd = time;
  });

  // `seconds` gives the time of the browser's sound.
  function topUpSound(seconds) {
    const { sampleRate: rate, baseLatency } = audio.context;
    // What is due sooner than this may have gone to the device before a change can reach it.
    const lead = 0.03 + 2 * (baseLatency ?? 0.01);
    // After a long frame the first round itself takes a while.
    for (let round = 0; round < 2; round++) {
      const now = Math.max(mixerTime, Math.ceil((seconds() + lead) * rate));
      wasm_exports.quadrille_pass_sound(Math.max(0, Math.min(now, queueEnd) - mixerTime), rate);
      mixerTime = now;
    }
    pieces = pieces.filter(({ end }) => end > mixerTime);
    if (wasm_exports.quadrille_change_sound(!pieces.length)) cutQueue(mixerTime);
    if (audio && queueEnd < mixerTime + SECONDS_QUEUED * rate) wasm_exports.quadrille_mix_ahead(rate);
  }

  function passUnheard(seconds) {
    const RATE = 8000;
    if (audio) cutQueue(0);
    wasm_exports.quadrille_change_sound(false);
    wasm_exports.quadrille_pass_sound(Math.round(Math.min(seconds, 60) * RATE), RATE);
  }

  host.quadrille_start_sound = () => {
    openSound();
    // When the last tick was, by the page's clock and by the sound's.
    let [lastTick, lastSeconds, waitsUntil] = [performance.now(), 0, performance.now() + RESUME_MILLISECONDS];
    const ticker = setInterval(() => {
      const [tick, before] = [performance.now(), lastSeconds];
      const elapsed = (tick - lastTick) / 1000;
      [lastTick, lastSeconds] = [tick, audio?.context.currentTime];
      if (isStopped) {
        clearInterval(ticker);
        closeSound();
      } else if (audio?.context.state === "running") {
        // Firefox updates its time only between tasks, so it can be that of before a long frame.
        const least = tick < waitsUntil ? 0 : before + elapsed - 0.02;
        topUpSound(() => Math.max(audio.context.currentTime, least, SETTLED_SECONDS));
      } else if (!document.hidden && tick >= waitsUntil) {
        passUnheard(elapsed);
      }
    }, 10);
    // A browser allows sound only after the user has acted, and a hidden page gets no frames.
    const follow = optional(() => {
      if (document.hidden) return audio.context.suspend();
      if (audio.context.state !== "running") waitsUntil = performance.now() + RESUME_MILLISECONDS;
      return audio.context.resume();
    });
    onGesture(follow);
    document.addEventListener("visibilitychange", follow);
    if (document.hidden) follow();
  };

  // Files

  // gl.js cuts a name that is not ASCII, and fails on a folder.
  async function onDrop(event) {
    event.preventDefault();
    const read = async (file) => [new TextEncoder().encode(file.name), new Uint8Array(await file.arrayBuffer())];
    const files = await Promise.all([...event.dataTransfer.files].map(optional(read, "a dropped file is left out")));
    wasm_exports.on_files_dropped_start();
    for (const file of files) if (file) wasm_exports.on_file_dropped(...file.flatMap(handOver));
    wasm_exports.on_files_dropped_finish();
  }

  // src/app/saves/storage.rs says what the answer is.
  host.quadrille_storage = (action, key, keyLength, ...value) => {
    let answer;
    try {
      const item = localStorage[["getItem", "setItem", "removeItem"][action]](text(key, keyLength), text(...value));
      answer = typeof item === "string" ? `=${item}` : "";
    } catch (error) {
      answer = `!${error}`;
    }
    return (body = new TextEncoder().encode(answer)).length;
  };

  let requests = 0;

  // A path is never read as a URL: `?`, `#` and `:` are parts of names, and it names no host.
  const urlOf = (path) => path.split(/[/\\]+/).map(encodeURIComponent).join("/");

  // The element #progress, if the page has one, shows the program's download, and then those that it starts with.
  let bar = document.querySelector("progress#progress");
  // Those are over once there has been none for this long.
  const IDLE_MILLISECONDS = 1000;
  let [downloads, idleTimer] = [[], undefined];

  function showProgress() {
    if (!bar) return;
    const sum = (key) => downloads.reduce((all, it) => all + it[key], 0);
    const open = downloads.filter((it) => !it.isDone);
    bar.hidden = hasFailed || !open.length;
    // With no length to go by, it shows only that something is happening.
    if (sum("length") && (sum("received") < sum("length") || !wasm_exports)) bar.value = Math.min(1, sum("received") / sum("length"));
    else bar.removeAttribute("value");
    clearTimeout(idleTimer);
    if (!open.length && wasm_exports) idleTimer = setTimeout(() => (bar = undefined), IDLE_MILLISECONDS);
  }

  const countBytes = optional(async (response, own) => {
    const reader = response.clone().body.getReader();
    for (let part; !(part = await reader.read()).done; showProgress()) own.received += part.value.length;
  });

  // Gives the status and the body.
  async function download(url, length = 0) {
    const own = { received: 0, length: 0 };
    if (bar) downloads.push(own);
    showProgress();
    try {
      const response = await fetch(url);
      own.length = length || (response.headers.has("content-encoding") ? 0 : +response.headers.get("content-length"));
      if (bar && own.length) countBytes(response, own);
      return [response.status, new Uint8Array(await response.arrayBuffer())];
    } finally {
      own.isDone = true;
      showProgress();
    }
  }

  Object.assign(host, {
    quadrille_fetch(...span) {
      const request = ++requests;
      download(urlOf(text(...span))).catch(() => [0, new Uint8Array()]).then(([status, bytes]) => {
        body = bytes;
        wasm_exports.quadrille_fetched(request, status, bytes.length);
        body = undefined;
      });
      return request;
    },
  });

  // Start

  async function run(url, length) {
    // The bar stays while the program is compiled.
    downloads.push({ received: 0, length: 0 });
    const [status, bytes] = await download(url, length);
    if (status < 200 || status > 299) throw new Error(`${url}: the server answered HTTP ${status}`);
    const module = await WebAssembly.compile(bytes);
    register_plugins(plugins);
    add_missing_functions_stabs(module);
    // Some crates, such as egui's hasher, link wasm-bindgen and never call it.
    for (const { module: from, name } of WebAssembly.Module.imports(module)) {
      (importObject[from] ??= {})[name] ??= () => {
        throw new Error(`the program called ${name} of wasm-bindgen, which this page does not run`);
      };
    }
    const { exports } = await WebAssembly.instantiate(module, importObject);
    if (exports.crate_version() !== version) {
      throw new Error("gl.js is not from the version of miniquad that the program was built with");
    }

    wasm_memory = exports.memory;
    wasm_exports = { ...exports };
    for (const [name, value] of Object.entries(exports)) {
      // gl.js needs the allocator's result in the middle of other calls.
      if (typeof value === "function" && name !== "allocate_vec_u8") wasm_exports[name] = guard(value);
    }
    wasm_exports.frame = guard(() => {
      if (gl.isContextLost() || pasteTimer) return;
      resize(canvas, exports.resize);
      exports.frame();
    });
    init_plugins(plugins);

    downloads = [];
    bar?.classList.add("started");
    showProgress();
    exports.quadrille_prepare();
    if (wasm_exports.main()) {
      stop();
      fail(`Error: ${lastError ?? "main failed"}`);
    } else if (gl) {
      watchSize();
      watchKeys();
      watchMouse();
      watchWishes();
      watchTheme();
      if (hasGamepads) watchGamepads();
      ondrop = onDrop;
      addEventListener("paste", endPaste);
      for (const name of ["copy", "cut"]) addEventListener(name, optional(onCopy));
    }
  }

  return { start: (url, length) => run(url, length).catch(fail) };
})();
