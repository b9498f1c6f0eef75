// An answer in pictures: the four views, and an object's regions.

import { placed } from "./boxes.js";
import { bdi, counted, h } from "./dom.js";
import { label } from "./labels.js";
import { gainFor, pngUrl, trustedShare } from "./pixels.js";

const TITLES = ["Input", "Reconstruction", "Noise mask", "Cleaned"];
const LISTED_REGIONS = 12;

const figure = (picture, title, ...caption) =>
  h("figure", {}, picture, h("figcaption", {}, h("strong", {}, title), ...caption));

/** They keep the views' place, so that nothing jumps when those come. */
export function awaitedViews({ box }) {
  const blank = () => h("div.blank", { style: { aspectRatio: box.width / box.height } });
  const figures = TITLES.map((title) => figure(blank(), title, "…"));
  return h("div.views", { ariaHidden: true }, figures);
}

/** `cleaning` is the reply of /clean for the face's best candidate. */
export async function views(face, cleaning) {
  const [trusted, gain, cleanedGain] = await Promise.all([
    trustedShare(face.noise_mask),
    gainFor(cleaning.input),
    gainFor(cleaning.cleaned), // The server may have brightened it already.
  ]);
  const best = bdi(face.candidates[0].person);
  const relit = face.person === null ? ["The closest, ", best, ","] : [best];
  const figures = [
    [cleaning.input, gain, "As it came"],
    [face.reconstruction, gain, ...relit, " in this light"],
    [face.noise_mask, 1, `Black is trusted: ${Math.round(100 * trusted)}%`],
    [cleaning.cleaned, Math.min(gain, cleanedGain), "Noise filled in"],
  ].map(([base64, brightness, ...caption], index) => {
    const style = { filter: `brightness(${brightness})` };
    return figure(h("img", { src: pngUrl(base64), alt: TITLES[index], style }), TITLES[index], ...caption);
  });
  return [
    h("div.views", {}, figures),
    gain > 1 && h("p.hint", {}, `The picture is dark, so these are shown up to ${gain}× brighter.`),
  ];
}

/** The `outlines` to lay on a picture of a `size`, and the same in `words`, largest first. */
export function regions(cleaning, size) {
  const found = cleaning.regions.toSorted((a, b) => b.area - a.area);
  const outlines = found.map(({ box }, index) =>
    h(
      "div.box.region",
      { style: placed(box, size), ariaHidden: true },
      index < LISTED_REGIONS && label("", index + 1),
    ),
  );
  const items = found.slice(0, LISTED_REGIONS).map(({ box, area }) => {
    const place = `${box.width} × ${box.height} at (${box.x}, ${box.y})`;
    return h("li", {}, place, h("span.hint", {}, ` · ${counted(area, "pixel")}`));
  });
  const count = found.length
    ? counted(found.length, "region differs", "regions differ")
    : "No region differs";
  const words = [
    h("h3", {}, `${count} from `, bdi(cleaning.compared_with)),
    h("ol.regions", {}, items),
    found.length > items.length &&
      h("p.hint", {}, `These are the ${items.length} largest. All are outlined.`),
  ];
  return { outlines, words };
}
