// Reading the base64 PNGs in a reply.

import { h } from "./dom.js";

const MAX_GAIN = 16;
/** A view may have millions of pixels, and a sample of this many each way is enough. */
const SAMPLE = 200;

export const pngUrl = (base64) => `data:image/png;base64,${base64}`;

/** The share of a mask that is black, and so not noise. */
export async function trustedShare(mask) {
  const values = await greys(mask);
  return values.filter((value) => value < 128).length / values.length;
}

/** How many times brighter a dark view must be shown for anyone to make it out. */
export async function gainFor(view) {
  const values = (await greys(view)).sort();
  const bright = values[Math.floor(0.98 * values.length)];
  return Math.min(MAX_GAIN, Math.max(1, Math.floor(224 / bright)));
}

async function greys(base64) {
  const picture = h("img", { src: pngUrl(base64) });
  await picture.decode();
  const context = new OffscreenCanvas(SAMPLE, SAMPLE).getContext("2d");
  context.drawImage(picture, 0, 0, SAMPLE, SAMPLE);
  const { data } = context.getImageData(0, 0, SAMPLE, SAMPLE);
  return data.filter((_, index) => index % 4 === 0);
}
