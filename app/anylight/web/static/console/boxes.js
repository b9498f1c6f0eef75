// Rectangles as the API gives them: `x`, `y`, `width` and `height`.

export const overlap = (a, b) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

export function holdsCentre(box, of) {
  return overlap(box, { x: of.x + of.width / 2, y: of.y + of.height / 2, width: 0, height: 0 });
}

export function grown({ x, y, width, height }, across, down) {
  return { x: x - across, y: y - down, width: width + 2 * across, height: height + 2 * down };
}

/** The style that lays an element on a box, in a picture of this size shown at any scale. */
export function placed(box, { width, height }) {
  const percent = (part, whole) => `${(100 * part) / whole}%`;
  return {
    left: percent(box.x, width),
    top: percent(box.y, height),
    width: percent(box.width, width),
    height: percent(box.height, height),
  };
}
