// Runs a Quadrille program on the canvas #glcanvas. Include it after miniquad's gl.js, whose
// globals it uses and in part replaces, and call `quadrille.start(url)`.
// src/browser.rs and src/app/window/browser.rs are the other side of the `quadrille_*` functions.
"use strict";

const quadrille = (() => {
  const host = importObject.env;
  const memory = (pointer, length) => new Uint8Array(wasm_memory.buffer, pointer >>> 0, length);
  const text = (pointer, length) => new TextDecoder().decode(memory(pointer, length));

  // The bytes that the program may ask for during a call to it.
  let body;
  host.quadrille_copy_body = (pointer) => memory(pointer, body.length).set(body);

  const [TEXT, PREEDIT, LABEL, BUTTON_DOWN, BUTTON_UP, KEY_DOWN, KEY_UP, NEW_CONTEXT] = Array(8).keys();

  function post(kind, number = 0, string = "") {
    body = new TextEncoder().encode(string);
    wasm_exports.quadrille_event(kind, number, body.length);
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
  }

  // After a panic the program's state is broken, so nothing may call into it again.
  const guard = (call) => (...values) => {
    try {
      if (!isStopped) return call(...values);
      blocking_event_loop = true;
    } catch (error) {
      isStopped = true;
      fail(error);
    }
  };

  Object.assign(host, {
    quadrille_now: () => performance.now() / 1000,
    quadrille_stop: () => (isStopped = true),
    quadrille_log: (level, ...span) => [console.log, console.warn, fail][level](text(...span)),
    quadrille_note_error: (...span) => (lastError = text(...span)),
    quadrille_set_title: (...span) => (document.title = text(...span)),
    quadrille_set_icon(pointer, side) {
      const icon = Object.assign(document.createElement("canvas"), { width: side, height: side });
      const pixels = new Uint8ClampedArray(memory(pointer, side * side * 4));
      icon.getContext("2d").putImageData(new ImageData(pixels, side), 0, 0);
      document.querySelector("link[rel=icon]")?.setAttribute("href", icon.toDataURL());
    },
  });

  // WebGL

  let hasFloatTargets, compilesInBackground;

  function setUpContext() {
    const float = gl.getExtension("EXT_color_buffer_float") ?? gl.getExtension("EXT_color_buffer_half_float");
    hasFloatTargets = !!float;
    compilesInBackground = !!gl.getExtension("KHR_parallel_shader_compile");
    // Direct3D and Metal take flat values from the first vertex. Ours are the same at each, and WebGL's
    // rule of the last makes the browser rewrite every draw.
    const provoking = gl.getExtension("WEBGL_provoking_vertex");
    provoking?.provokingVertexWEBGL(provoking.FIRST_VERTEX_CONVENTION_WEBGL);
  }

  Object.assign(host, {
    init_webgl() {
      // Edges are smoothed by the shaders, and multisampling would change them.
      gl = canvas.getContext("webgl2", { alpha: false, antialias: false });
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
    if (seconds <= 0) turn();
    else timer = setTimeout(turn, Math.min(Math.ceil(seconds * 1000), LONGEST_TIMEOUT));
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

  // A new size blanks the canvas, so it is applied only as a frame begins.
  function watchSize() {
    const watchRatio = () => {
      const query = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
      query.addEventListener("change", watchRatio, { once: true });
      turn();
    };
    watchRatio();
    const observer = new ResizeObserver(([entry]) => {
      const box = entry.devicePixelContentBoxSize?.[0];
      covered = box ? [box.inlineSize, box.blockSize] : [];
      turn();
    });
    const isExact = "devicePixelContentBoxSize" in ResizeObserverEntry.prototype;
    observer.observe(canvas, { box: isExact ? "device-pixel-content-box" : "content-box" });
  }

  // Keys

  // A program is built once for all systems, so on a Mac its shortcut key, Control, is also Command.
  const IS_MAC = /Mac|iPhone|iPad/.test(navigator.platform);
  const META = IS_MAC ? { MetaLeft: 341, MetaRight: 345 } : { MetaLeft: 343, MetaRight: 347 };
  const MISSED_KEYS = { Quote: 39, Backquote: 96, ...META };
  // The number of a key that types a character is that character on a US layout.
  const keyNumber = (code) => MISSED_KEYS[code] ?? into_sapp_keycode(code);
  const modifiers = ({ shiftKey, ctrlKey, altKey, metaKey }) =>
    shiftKey | (ctrlKey << 1) | (altKey << 2) | (metaKey << (IS_MAC ? 1 : 3));
  const BROWSERS_KEYS = /^(Space|Arrow.*|F[1-9]|F10|Backspace|Tab|Quote|Slash)$/;
  const heldKeys = new Set();
  // miniquad mistakes some of these.
  const hasCharacter = (number) => number > 32 && number < 127;

  function onKeyDown(event) {
    if (event.isComposing || event.keyCode === 229) return;
    const [number, isCharacter] = [keyNumber(event.code), [...event.key].length === 1];
    const isAltGraph = event.getModifierState("AltGraph");
    const isPlain = !isAltGraph && !event.altKey && (!event.shiftKey || /\p{L}/u.test(event.key));
    if (isCharacter && isPlain && hasCharacter(number)) post(LABEL, number, event.key);
    if ((event.ctrlKey || event.metaKey) && event.keyCode === 86) awaitPaste();
    heldKeys.add(number);
    if (hasCharacter(number)) post(KEY_DOWN, number | (modifiers(event) << 8));
    else wasm_exports.key_down(number, modifiers(event), event.repeat);

    const isText = isCharacter && (isAltGraph || !(event.ctrlKey || event.metaKey));
    if (isText) post(TEXT, 0, event.key);
    const isEditing = event.target === field && event.key === "Enter";
    if (isText || isEditing || (BROWSERS_KEYS.test(event.code) && event.key !== "Dead")) event.preventDefault();
  }

  function onKeyUp(event) {
    // A Mac tells of no release while Command is down.
    const isLost = (number) => IS_MAC && event.key === "Meta" && number < 340;
    for (const number of [keyNumber(event.code), ...[...heldKeys].filter(isLost)]) {
      heldKeys.delete(number);
      if (hasCharacter(number)) post(KEY_UP, number);
      else wasm_exports.key_up(number, modifiers(event));
    }
  }

  // Input methods and dead keys work only in a text field, so an unseen one lies at the caret.
  const field = Object.assign(document.createElement("textarea"), { hidden: true, spellcheck: false });
  field.style.cssText = "position:fixed;width:1px;padding:0;border:0;opacity:0;resize:none;pointer-events:none";
  field.setAttribute("autocapitalize", "off");

  host.quadrille_set_text_input = (x, y, height) => {
    const { left, top } = canvas.getBoundingClientRect();
    const hadFocus = [canvas, field].includes(document.activeElement);
    Object.assign(field.style, { left: `${left + x}px`, top: `${top + y}px`, height: `${height}px` });
    field.hidden = height < 0;
    if (hadFocus) (field.hidden ? canvas : field).focus({ preventScroll: true });
  };

  function takeText() {
    post(PREEDIT);
    post(TEXT, 0, field.value);
    field.value = "";
  }

  function watchKeys() {
    canvas.after(field);
    for (const element of [canvas, field]) {
      Object.assign(element, { onkeydown: onKeyDown, onkeyup: onKeyUp, onkeypress: null });
    }
    field.addEventListener("compositionend", takeText);
    field.addEventListener("input", ({ isComposing }) => {
      const cursor = new TextEncoder().encode(field.value.slice(0, field.selectionEnd)).length;
      if (isComposing) post(PREEDIT, cursor, field.value);
      else takeText();
    });
    const learn = (layout) => layout.forEach((label, code) => code.startsWith("Intl") || post(LABEL, keyNumber(code), label));
    const askLayout = () => navigator.keyboard?.getLayoutMap().then(learn, () => {});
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

  host.quadrille_copy = (...span) => {
    copied = text(...span);
    navigator.clipboard?.writeText(copied).catch(() => {});
  };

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
    canvas.addEventListener("pointerdown", ({ pointerId }) => {
      if (!document.pointerLockElement) canvas.setPointerCapture(pointerId);
    });
    for (const [name, kind] of [["mousedown", BUTTON_DOWN], ["mouseup", BUTTON_UP]]) {
      canvas.addEventListener(name, (event) => {
        if (event.button > 2) post(kind, event.button);
        // The side buttons would leave the page, and a click would take the focus from the field.
        if (event.button > 2 || !field.hidden) event.preventDefault();
        if (!field.hidden) field.focus({ preventScroll: true });
      });
    }
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  }

  // Gamepads

  const [PLUGGED, UNPLUGGED, PAD_BUTTON, PAD_AXIS] = Array(4).keys();
  // By index: the values of its buttons and of its axes that the program knows.
  const knownPads = new Map();

  // A browser only tells that one has come, and must be asked for the rest.
  function pollGamepads() {
    const pads = [...(navigator.getGamepads?.() ?? [])].filter((pad) => pad?.connected);
    for (const index of knownPads.keys()) {
      if (pads.some((pad) => pad.index === index)) continue;
      knownPads.delete(index);
      wasm_exports.quadrille_gamepad(index, UNPLUGGED, 0, 0, 0);
    }
    for (const { index, id, buttons, axes } of pads) {
      if (!knownPads.has(index)) {
        body = new TextEncoder().encode(id);
        wasm_exports.quadrille_gamepad(index, PLUGGED, 0, 0, body.length);
      }
      const [known, now] = [knownPads.get(index), [buttons.map((it) => it.value), [...axes]]];
      [PAD_BUTTON, PAD_AXIS].forEach((kind, list) => now[list].forEach((value, at) => {
        if (value !== (known?.[list][at] ?? 0)) wasm_exports.quadrille_gamepad(index, kind, at, value, 0);
      }));
      knownPads.set(index, now);
    }
  }

  function watchGamepads() {
    let poller;
    const poll = () => {
      pollGamepads();
      clearTimeout(poller);
      if (knownPads.size) poller = setTimeout(poll, 8);
    };
    addEventListener("gamepadconnected", poll);
    // A page in a frame may be forbidden to ask.
    try { poll(); } catch {}
  }

  // Sound

  const SAMPLES = 512;
  const SECONDS_AHEAD = 0.06;

  // The mixer is in the program's memory, which a worklet's thread cannot reach. So pieces are queued.
  host.quadrille_start_sound = () => {
    if (!window.AudioContext) return 0;
    const context = new AudioContext();
    const [node, rate] = [context.createGain(), context.sampleRate];
    let next = 0;
    setInterval(() => {
      // After a stall it goes on from the present.
      if (next < context.currentTime * rate) next = Math.ceil(context.currentTime * rate) + SAMPLES;
      for (; context.state === "running" && next < (context.currentTime + SECONDS_AHEAD) * rate; next += SAMPLES) {
        const pointer = wasm_exports.quadrille_mix(SAMPLES);
        if (!pointer) return;
        const mixed = new Float32Array(wasm_memory.buffer, pointer >>> 0, 2 * SAMPLES);
        const buffer = context.createBuffer(2, SAMPLES, rate);
        for (const side of [0, 1]) buffer.copyToChannel(mixed.filter((_, at) => at % 2 === side), side);
        const piece = new AudioBufferSourceNode(context, { buffer });
        piece.connect(node);
        piece.start(next / rate);
      }
    }, 10);
    node.connect(context.destination);
    // A browser allows sound only after the user has acted, and a hidden page gets no frames.
    const follow = () => (document.hidden ? context.suspend() : context.resume());
    for (const name of ["keydown", "pointerup", "visibilitychange"]) document.addEventListener(name, follow, true);
    return context.sampleRate;
  };

  // Files

  // gl.js cuts a name that is not ASCII, and fails on a folder.
  async function onDrop(event) {
    event.preventDefault();
    const read = async (file) => [new TextEncoder().encode(file.name), new Uint8Array(await file.arrayBuffer())];
    const files = await Promise.allSettled([...event.dataTransfer.files].map(read));
    const handOver = (bytes) => {
      const pointer = wasm_exports.allocate_vec_u8(bytes.length);
      memory(pointer, bytes.length).set(bytes);
      return [pointer, bytes.length];
    };
    wasm_exports.on_files_dropped_start();
    for (const { value } of files) if (value) wasm_exports.on_file_dropped(...value.flatMap(handOver));
    wasm_exports.on_files_dropped_finish();
  }

  let requests = 0;

  // A path is never read as a URL: `?`, `#` and `:` are parts of names, and it names no host.
  const urlOf = (path) => path.split(/[/\\]+/).map(encodeURIComponent).join("/");

  async function download(path) {
    try {
      const response = await fetch(urlOf(path));
      return [response.status, new Uint8Array(await response.arrayBuffer())];
    } catch {
      return [0, new Uint8Array()];
    }
  }

  Object.assign(host, {
    quadrille_fetch(...span) {
      const request = ++requests;
      download(text(...span)).then(([status, bytes]) => {
        body = bytes;
        wasm_exports.quadrille_fetched(request, status, bytes.length);
        body = undefined;
      });
      return request;
    },
  });

  // Start

  async function run(url) {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`${url}: the server answered HTTP ${response.status}`);
    const module = await WebAssembly.compile(await response.arrayBuffer());
    register_plugins(plugins);
    add_missing_functions_stabs(module);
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

    exports.quadrille_prepare();
    if (wasm_exports.main()) {
      isStopped = true;
      fail(`Error: ${lastError ?? "main failed"}`);
    } else if (gl) {
      watchSize();
      watchKeys();
      watchMouse();
      if (exports.quadrille_gamepad) watchGamepads();
      ondrop = onDrop;
      addEventListener("paste", endPaste);
      for (const name of ["copy", "cut"]) addEventListener(name, onCopy);
    }
  }

  return { start: (url) => run(url).catch(fail) };
})();
