// A picture, with a box on each face.

import { placed } from "./boxes.js";
import { h, image } from "./dom.js";
import { arrangeLabels, label } from "./labels.js";
import { pngUrl } from "./pixels.js";
import { atEnd } from "./scope.js";

/** The `element` that shows a preview, and the preview's `width` and `height`. */
export async function stageOf(preview, alt) {
  const bitmap = await createImageBitmap(preview);
  const { width, height } = bitmap;
  bitmap.close();
  const element = h(width > 1.2 * height ? "div.stage.landscape" : "div.stage", {}, image(preview, alt));
  element.style.setProperty("--aspect", width / height);
  element.style.setProperty("--full-width", `${width}px`);
  return { element, width, height };
}

/** Lay elements over a stage for as long as a scope lasts. */
export function overlay(stage, elements, signal) {
  const layer = h("div.layer", {}, elements);
  const resizing = new ResizeObserver(() => arrangeLabels(layer));
  stage.append(layer);
  resizing.observe(layer);
  atEnd(signal, () => {
    resizing.disconnect();
    layer.remove();
  });
}

/** Draw `faces` in a picture of a `size`, as buttons that call `choose(index)`. It returns them. */
export function drawFaces(stage, size, faces, choose, signal) {
  const buttons = faces.map(({ box, name, mask }, index) => {
    const ariaLabel = name ? `Face ${index + 1}: ${name}` : `Face ${index + 1}`;
    return h(
      "button.box",
      {
        type: "button",
        style: placed(box, size),
        ariaLabel,
        ariaPressed: false,
        onclick: () => choose(index),
      },
      mask && h("span.tint", { style: { maskImage: `url(${pngUrl(mask)})` } }),
      label(name, faces.length > 1 && index + 1),
    );
  });
  overlay(stage, buttons, signal);
  return buttons;
}

export function markChosen(buttons, chosen) {
  buttons.forEach((button, index) => (button.ariaPressed = index === chosen));
}
