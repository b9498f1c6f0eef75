// The demo: its one click, and its pictures to try.

import { call } from "./api.js";
import { h, image } from "./dom.js";
import { go } from "./place.js";

export const DEMO = "demo";
/** It shows best what a mask is for. */
export const FIRST_SAMPLE = "cleo-covered.png";

/** It takes a while, and whoever has gone elsewhere meanwhile is left there. */
export async function startDemo(signal) {
  await call("POST", "demo");
  signal.throwIfAborted();
  go("recognise", DEMO);
}

export async function fetchSamples(signal) {
  const { probes } = await call("GET", "demo", { signal });
  return Promise.all(
    probes.map(async (name) => new File([await call("GET", `demo/${name}`, { signal })], name)),
  );
}

export function sampleButton(file, take) {
  const [name, ...how] = file.name.replace(".png", "").split("-");
  const label = [h("strong", {}, name), how.length && h("span", {}, how.join(" "))];
  return h("button", { file, onclick: () => take(file) }, image(file), label);
}
