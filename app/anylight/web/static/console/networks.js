// Whether the server has the networks, and what follows for a collection.

import { call } from "./api.js";
import { $, fill } from "./dom.js";

let embedded = false;

/** Whether the collection in view is recognised with the embedding. */
export const hasEmbedding = () => embedded;

export async function showNetworks({ framing }, signal) {
  const { networks, notice } = await call("GET", "health", { signal });
  $("no-networks").hidden = networks || framing !== "face";
  fill($("no-networks").querySelector("p"), notice);

  const before = embedded;
  embedded = networks && framing === "face";
  for (const choice of $("methods").querySelectorAll("[data-networks]")) choice.hidden = !embedded;
  if (embedded !== before) $("methods").querySelector(`[value=${embedded ? "fused" : "relit"}]`).checked = true;
}
