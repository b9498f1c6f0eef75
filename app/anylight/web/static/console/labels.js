// Labels on boxes, placed so that each can be read and none hangs over another face.

import { grown, overlap } from "./boxes.js";
import { bdi, h } from "./dom.js";

/** The width of a box's outline, in pixels. */
const EDGE = 2;

/** Where there is no room for the name, the number stands alone. */
export const label = (name, number) =>
  h("span.label", {}, number && h("b", {}, `${number} `), name && bdi(name));

export function arrangeLabels(layer) {
  const labels = [...layer.querySelectorAll(".label")];
  for (const one of labels) one.className = "label";
  const bounds = layer.getBoundingClientRect();
  const faces = labels.map((one) => ({
    element: one,
    box: one.parentElement.getBoundingClientRect(),
    whole: one.getBoundingClientRect(),
    number: one.firstChild.getBoundingClientRect(),
  }));
  const taken = [];
  for (const { element, box, whole, number } of faces) {
    const others = faces.filter((other) => other.box !== box).map((other) => other.box);
    const free = (size, obstacles) =>
      spotsAround(box, size, bounds).find(
        (spot) => ![...taken, ...obstacles].some((it) => overlap(spot, it)),
      );
    const reserved = others.map((other) => grown(other, 0, whole.height + EDGE));
    const roomy = free(whole, reserved);
    const spot = roomy ?? free(number, others) ?? free(number, []);
    element.classList.toggle("short", !roomy);
    element.classList.toggle("crowded-out", !spot);
    if (spot) taken.push(spot);
    const { x, y } = spot ?? spotsAround(box, number, bounds)[0];
    Object.assign(element.style, { left: `${x - box.x}px`, top: `${y - box.y}px` });
  }
}

/** Above, below, then inside. Each is flush with one side of the box, and within the picture. */
function spotsAround(box, { width, height }, bounds) {
  const columns = [box.left - EDGE, box.right + EDGE - width].map((x) =>
    Math.max(bounds.left, Math.min(x, bounds.right - width)),
  );
  const outside = [box.top - height - EDGE, box.bottom + EDGE].filter(
    (y) => y >= bounds.top && y + height <= bounds.bottom,
  );
  return [...outside, box.top].flatMap((y) => columns.map((x) => ({ x, y, width, height })));
}
