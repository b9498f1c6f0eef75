// An answer in words: the verdict, what each cue said, and the candidates.

import { NEAR, NEEDED, percent, shortBy } from "./confidence.js";
import { bdi, h } from "./dom.js";

const CONFIDENCE = "The chance that a stranger would fit nobody in this collection this well.";
const CUES = { embedding: "A neural network’s view", relit: "Fine detail, lit alike" };
const RANKED_BY = {
  fused: "fused weighs the embedding and relit, each by how much it can see.",
  embedding: "embedding compares what a neural network makes of the two faces. It decides without relit.",
  relit: "relit gives each person the picture’s light, then compares fine detail.",
  pa_ransac: "pa_ransac finds the light under which most pixels agree with each person.",
  svm: "svm has every pair of people compete for the picture.",
};

export function headline(title, badge, ...words) {
  return [
    h("div.row", {}, h("h2", { dir: "auto" }, title), badge),
    words.length && h("p.hint", {}, ...words),
  ];
}

export const sureBadge = (confidence, title) =>
  h("span.badge.named", { title }, `${percent(confidence)} confidence`);
export const nearBadge = () => h("span.badge", {}, "A near miss");

export function verdict({ person, confidence, reason, reason_code: code, candidates }) {
  if (person !== null) return headline(person, sureBadge(confidence, CONFIDENCE));
  if (code === "nobody_enrolled") return headline("unknown", null, "Nobody is enrolled in this collection.");
  if (confidence < NEAR) return headline("unknown", null, reason);
  const advice = code === "no_match" ? "If it is them, enrol more photos taken by this camera." : reason;
  const closest = bdi(candidates[0].person);
  return headline(
    "unknown",
    nearBadge(),
    "It may be ",
    closest,
    `: they reach ${shortBy(confidence, "a name")} `,
    advice,
  );
}

export function cues(face, { faces, embedded }) {
  const items = Object.entries(CUES).map(([name, meaning]) => {
    const said = face.cues?.find(({ cue }) => cue === name);
    const off = name === "embedding" && !embedded;
    const absence = off
      ? `Not asked: ${faces ? "the networks are off" : "it is for faces only"}.`
      : "Not asked: it could not change the decision.";
    return h(
      "div",
      {},
      h("dt", {}, h("strong", {}, name), h("span.hint", {}, meaning)),
      said?.confidence == null ? h("dd.hint", {}, absence) : h("dd", {}, opinion(said)),
    );
  });
  return [h("h3", {}, "What each cue said"), h("dl.cues", {}, items)];
}

function opinion({ person, confidence }) {
  if (confidence >= NEEDED) return [h("strong.sure", {}, bdi(person)), `, at ${percent(confidence)}`];
  if (confidence >= NEAR) return ["Perhaps ", bdi(person), `, at ${percent(confidence)}`];
  return ["Cannot name anybody. The closest is ", bdi(person), "."];
}

export function ranking({ candidates, person }, method) {
  const scores = candidates.map((candidate) => candidate.score);
  const [low, high] = [Math.min(0, ...scores), Math.max(1, ...scores)];
  const supported = candidates[0].support != null;
  const rows = candidates.map(({ person: name, score, support }) =>
    h(
      name === person ? "tr.named" : "tr",
      {},
      h("th", { scope: "row" }, bdi(name)),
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
  return [h("table", {}, h("thead", {}, headings), h("tbody", {}, rows)), h("p.hint", {}, RANKED_BY[method])];
}
