// The picture, with a box on each face and its noise tinted.

import { $, fill, h, image } from "./dom.js";
import { pngUrl } from "./pixels.js";

const stage = $("stage");

export function clearStage() {
  fill(stage);
  stage.hidden = $("tint-choice").hidden = $("several-faces").hidden = true;
  $("probe-prompt").hidden = false;
}

export async function showPicture(preview, name, signal) {
  const { width, height } = await createImageBitmap(preview);
  signal.throwIfAborted();
  stage.style.setProperty("--aspect", width / height);
  stage.classList.toggle("landscape", width > 1.2 * height);
  fill(stage, image(preview, name));
  stage.hidden = false;
  $("probe-prompt").hidden = true;
}

/** Draw a reply's faces. `choose(index)` is called when one is pressed. */
export function showBoxes({ faces, width, height }, choose) {
  const percent = (part, whole) => `${(100 * part) / whole}%`;
  const boxes = faces.map(({ box, person, noise_mask: mask }, index) => {
    const style = {
      left: percent(box.x, width),
      top: percent(box.y, height),
      width: percent(box.width, width),
      height: percent(box.height, height),
    };
    const name = person ?? "unknown";
    const inside = box.y < 0.08 * height ? { bottom: "auto", top: 0 } : {};
    return h(
      "button.box",
      { style, ariaLabel: `Face ${index + 1}: ${name}`, onclick: () => choose(index) },
      mask && h("span.tint", { style: { maskImage: `url(${pngUrl(mask)})` } }),
      h("bdi", { style: inside }, name),
    );
  });
  fill(stage, stage.querySelector("img"), boxes);
  $("several-faces").hidden = faces.length < 2;
  $("tint-choice").hidden = !faces.some((face) => face.noise_mask);
}

export function markBox(chosen) {
  stage.querySelectorAll(".box").forEach((box, index) => (box.ariaPressed = index === chosen));
}
