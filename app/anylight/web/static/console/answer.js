// Who a face is, and why: the verdict, the four views and the candidates.

import { $, fill, h } from "./dom.js";
import { gainFor, pngUrl, trustedShare } from "./pixels.js";

const CONFIDENCE = "The chance that a stranger would fit nobody in this collection this well.";
const RANKED_BY = {
  fused: "fused weighs the embedding and relit, each by how much it can see.",
  embedding: "embedding compares what a neural network makes of the two faces.",
  relit: "relit gives each person the picture’s light, then compares fine detail.",
  pa_ransac: "pa_ransac finds the light under which most pixels agree with each person.",
  svm: "svm has every pair of people compete for the picture.",
};

/** A heading and some words where the answer would be. */
export function showInstead(title, text, ...more) {
  fill($("verdict"), h("h2", {}, title), h("p.hint", {}, text), ...more);
  for (const part of ["reason", "evidence", "candidates"]) fill($(part));
}

/** `cleaning` is the reply of /clean for the best candidate, if there is one. */
export async function showAnswer(method, face, cleaning, signal) {
  const evidence = cleaning ? await evidenceOf(face, cleaning) : [];
  signal.throwIfAborted();
  const named = face.person !== null;
  fill(
    $("verdict"),
    h(
      "div.row",
      {},
      h("h2", { dir: "auto" }, face.person ?? "unknown"),
      h(named ? "span.badge.named" : "span.badge", { title: CONFIDENCE }, `${percent(face.confidence)} confidence`),
    ),
  );
  fill($("reason"), face.reason);
  fill($("evidence"), evidence);
  fill($("candidates"), face.candidates.length && [ranking(face), h("p.hint", {}, RANKED_BY[method])]);
}

/** Rounded down, so that a near miss never reads as the threshold, nor anything as certain. */
function percent(share) {
  const tenths = Math.floor(1000 * share + 1e-9);
  return tenths >= 999 ? "99.9%+" : `${(tenths / 10).toFixed(1)}%`;
}

async function evidenceOf(face, cleaning) {
  const [trusted, gain, cleanedGain] = await Promise.all([
    trustedShare(face.noise_mask),
    gainFor(cleaning.input),
    gainFor(cleaning.cleaned), // The server may have brightened it already.
  ]);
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
      view("Cleaned", cleaning.cleaned, Math.min(gain, cleanedGain), "With the noise filled in"),
    ),
    gain > 1 && h("p.hint", {}, `The picture is dark, so these are shown up to ${gain}× brighter.`),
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
