// Who a face is, and why: the verdict, the four views and the candidates.

import { $, fill, h } from "./dom.js";
import { gainFor, pngUrl, trustedShare } from "./pixels.js";

/** A heading and some words where the answer would be. */
export function showInstead(title, text, ...more) {
  fill($("verdict"), h("h2", {}, title), h("p.hint", {}, text), ...more);
  fill($("evidence"));
  fill($("candidates"));
}

/** `cleaning` is the reply of /clean for the best candidate, if there is one. */
export async function showAnswer(face, cleaning, signal) {
  const evidence = cleaning ? await evidenceOf(face, cleaning) : [];
  signal.throwIfAborted();
  const named = face.person !== null;
  // Rounded down, so that a near miss never reads as the threshold.
  const confidence = (Math.floor(face.confidence * 1000 + 1e-9) / 10).toFixed(1);
  fill(
    $("verdict"),
    h(
      "div.row",
      {},
      h("h2", { dir: "auto" }, face.person ?? "unknown"),
      h(named ? "span.badge.named" : "span.badge", {}, `${confidence}% confidence`),
    ),
    face.reason && h("p.hint", {}, face.reason),
  );
  fill($("evidence"), evidence);
  fill($("candidates"), face.candidates.length && ranking(face));
}

async function evidenceOf(face, cleaning) {
  const [trusted, gain] = await Promise.all([trustedShare(face.noise_mask), gainFor(cleaning.input)]);
  const best = h("bdi", {}, face.candidates[0].person);
  const view = (title, base64, brightness, ...caption) =>
    h(
      "figure",
      {},
      h("img", { src: pngUrl(base64), alt: title, style: { filter: `brightness(${brightness})` } }),
      h("figcaption", {}, h("strong", {}, title), ...caption),
    );
  const relit = face.person === null ? ["The closest, ", best, ","] : [best];
  return [
    h(
      "div.views",
      {},
      view("Input", cleaning.input, gain, "The face as it came"),
      view("Reconstruction", face.reconstruction, gain, ...relit, " in this light"),
      view("Noise mask", face.noise_mask, 1, `Black is trusted: ${Math.round(100 * trusted)}%`),
      view("Cleaned", cleaning.cleaned, gain, "Noise filled in from the model"),
    ),
    gain > 1 && h("p.hint", {}, `The picture is dark, so these are shown ${gain}× brighter.`),
  ];
}

function ranking({ candidates, person }) {
  const scores = candidates.map((candidate) => candidate.score);
  const [low, high] = [Math.min(0, ...scores), Math.max(1, ...scores)];
  const supported = candidates[0].support != null;
  const rows = candidates.map(({ person: name, score, support }) =>
    h(
      name === person ? "tr.named" : "tr",
      {},
      h("th", { scope: "row" }, h("bdi", {}, name)),
      h("td", {}, h("div.bar", { style: { width: `${(100 * (score - low)) / (high - low)}%` } })),
      h("td.number", {}, score.toFixed(3)),
      supported && h("td.number", {}, `${Math.round(100 * support)}%`),
    ),
  );
  const headings = h(
    "tr",
    {},
    h("th", { colSpan: 2 }, "Candidate"),
    h("th.number", {}, "Score"),
    supported && h("th.number", {}, "Inliers"),
  );
  return h("table", {}, h("thead", {}, headings), h("tbody", {}, rows));
}
