// Records what a page sends to the speakers.

import assert from "node:assert/strict";

// In the page. The recorder runs on the sound's own thread, so it hears what a long frame does.
export function addEar() {
  const RECORDER = `registerProcessor("ear", class extends AudioWorkletProcessor {
    process([sides]) {
      this.port.postMessage([0, 1].map((side) => [...(sides[side] ?? new Float32Array(128))]));
      return true;
    }
  });`;
  const sides = [[], []];
  let rate = 1;
  window.ear = {
    seconds: () => sides[0].length / rate,
    take: () => ({ rate, sides }),
    stall(milliseconds) {
      for (const end = performance.now() + milliseconds; performance.now() < end; );
    },
  };
  const { connect } = AudioNode.prototype;
  AudioNode.prototype.connect = function (to) {
    const { context } = this;
    // A source that leads nowhere until the recorder has loaded would start late.
    connect.call(this, to);
    if (to !== context.destination) return to;
    rate = context.sampleRate;
    context.audioWorklet.addModule(URL.createObjectURL(new Blob([RECORDER], { type: "text/javascript" }))).then(() => {
      const recorder = new AudioWorkletNode(context, "ear");
      recorder.port.onmessage = ({ data }) => data.forEach((samples, side) => sides[side].push(...samples));
      connect.call(this, recorder);
      connect.call(recorder, to);
    });
  };
}

/** The index from which all samples are 0. */
export const silenceAfter = (samples) => samples.findLastIndex((sample) => sample !== 0) + 1;

/** From its first sample on, it is the sine wave of game.rs, with no sample missing, added or changed. */
export function assertUnbroken(samples, rate) {
  const start = samples.findIndex((sample) => sample !== 0);
  assert.ok(start >= 0 && samples.length - start > rate / 2, "there is too little sound");
  const factor = 2 * Math.cos((2 * Math.PI * 220.5) / rate);
  for (let at = start + 4; at < samples.length; at++) {
    const error = samples[at] - (factor * samples[at - 1] - samples[at - 2]);
    assert.ok(Math.abs(error) < 1e-4, `it jumps by ${error} after ${at / rate} s`);
    assert.ok(samples[at] || samples[at - 1], `it is silent after ${at / rate} s`);
  }
}
