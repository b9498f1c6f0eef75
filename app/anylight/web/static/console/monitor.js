// The live picture. Names are drawn on the very frame that they were found in, and never over the
// running video, where somebody else may stand by now.

import { placed } from "./boxes.js";
import { fill, h } from "./dom.js";
import { arrangeLabels, label } from "./labels.js";

/** Milliseconds after which a frame gives way to the running video, if no other has come. */
const SHELF_LIFE = 2000;
/** For so long, a frame stays in place of later ones that lack one of its faces. */
const BLINK = 400;
/** Of a box's width. A smaller move is the detector's jitter. */
const JITTER = 0.06;

export class Monitor {
  #boxes = new Map();
  #shownAt = 0;
  #expiry;

  constructor(element) {
    this.element = element;
  }

  /** `faces` each have a `visit`, a `box` in the canvas, and perhaps a `number`. */
  show(canvas, faces) {
    if (faces.length < this.#boxes.size && performance.now() - this.#shownAt < BLINK) return;
    this.#boxes = new Map(faces.map(({ visit, box }) => [visit, steadied(this.#boxes.get(visit), box)]));
    const boxes = faces.map(({ visit, number }) => {
      const name = visit.settling ? "…" : (visit.person ?? "unknown");
      const style = placed(this.#boxes.get(visit), canvas);
      return h(visit.person === null ? "div.box" : "div.box.named", { style }, label(name, number));
    });
    const layer = h("div.layer", {}, boxes);
    fill(this.element, canvas, layer);
    arrangeLabels(layer);
    this.#shownAt = performance.now();
    clearTimeout(this.#expiry);
    this.#expiry = setTimeout(() => this.clear(), SHELF_LIFE);
  }

  clear() {
    this.#boxes.clear();
    fill(this.element);
  }
}

/** The box moves only as far as it must to stay within the jitter of the face. */
function steadied(before, box) {
  if (!before) return box;
  const slack = JITTER * box.width;
  const eased = ([side, now]) => [side, Math.max(now - slack, Math.min(before[side], now + slack))];
  return Object.fromEntries(Object.entries(box).map(eased));
}
