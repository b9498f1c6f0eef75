// The state of a collection's SVM, and training it.

import { call, collectionPath } from "./api.js";
import { onPress, report } from "./problems.js";
import { pause } from "./scope.js";

const POLL_MS = 500;
const STATES = {
  current: "Up to date.",
  needs_training: "Out of date: photos were enrolled or deleted.",
  training: "Training…",
  too_large: "This collection is too large for svm.",
};
const STAGES = { reading: "Reading people", fitting: "Fitting" };

export const train = (collection) => call("POST", "train", { query: { collection } });

/** Show the state, and follow a training wherever it was begun. `ended()` follows one begun here. */
export function showTraining($, collection, ended, signal) {
  const button = $("train");
  const follow = async (summary) => {
    show($, summary);
    while (summary.svm === "training" || button.ariaBusy === "true") {
      await pause(POLL_MS, signal);
      show($, (summary = await call("GET", collectionPath(collection.name), { signal })));
    }
  };
  onPress(button, async () => {
    follow({ ...collection, svm: "training" }).catch(report);
    await train(collection.name).finally(ended);
  });
  follow(collection).catch(report);
}

function show($, { svm, people, progress }) {
  const bar = $("training-progress");
  bar.hidden = svm !== "training";
  if (progress) Object.assign(bar, { max: progress.total, value: progress.done });
  else bar.removeAttribute("value");
  const state = progress ? `${STAGES[progress.stage]}…` : STATES[svm];
  $("training-state").textContent = people ? state : "Nobody to train on yet.";
  $("train").classList.toggle("primary", svm === "needs_training");
}
