// What the Enrol page and a person's dialog both show: photos and advice.

import { h, image, note } from "./dom.js";
import { onPress } from "./problems.js";

const TITLES = {
  looks_like_someone_else: "Check for a double",
  unlike_other_images: "Check these photos",
  few_images: "Next: add photos",
  lit_alike: "Next: vary the light",
};

export const adviceNotes = (advice) => advice.map(({ code, message }) => note(TITLES[code], message));

/** A tile whose button, named `verb`, calls `remove()`. */
export function photoTile(picture, filename, verb, remove) {
  const label = `${verb} ${filename}`;
  const button = h("button", { type: "button", ariaLabel: label, title: label }, "×");
  return h("li", {}, image(picture), h("bdi", { title: filename }, filename), onPress(button, remove));
}
