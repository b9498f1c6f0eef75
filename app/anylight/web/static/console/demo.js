// The demo: its one click, and its pictures to try.

import { call } from "./api.js";
import { $, fill, h, image } from "./dom.js";
import { go } from "./place.js";
import { act } from "./problems.js";

const COLLECTION = "demo";
/** It shows best what a mask is for. */
const FIRST = "cleo-covered.png";

/** In the demo's collection, offer its pictures to `take`, and give the button to begin with. */
export async function offerSamples({ name, people }, take, signal) {
  const samples = $("samples");
  if (name !== COLLECTION || !people) return fill(samples);
  if (!samples.children.length) {
    const { probes } = await call("GET", "demo", { signal });
    fill(samples, await Promise.all(probes.map((filename) => sample(filename, take, signal))));
  }
  return [...samples.children].find((button) => button.file.name === FIRST);
}

async function sample(filename, take, signal) {
  const file = new File([await call("GET", `demo/${filename}`, { signal })], filename);
  const [name, ...how] = filename.replace(".png", "").split("-");
  const label = [h("strong", {}, name), how.length && h("span", {}, how.join(" "))];
  return h("button", { file, onclick: () => take(file) }, image(file), label);
}

$("start-demo").onclick = () =>
  act($("start-demo"), async () => {
    const { collection } = await call("POST", "demo");
    go("recognise", collection.name);
  });
