// Shows the page that the address names.

import { call } from "./api.js";
import { comparePage } from "./compare.js";
import { byId, copyOf, fill, fillDuring, h } from "./dom.js";
import { enrolPage } from "./enrol.js";
import { takeKeyFromLink } from "./key.js";
import { livePage } from "./live.js";
import { peoplePage } from "./people.js";
import { collectionName, DEFAULT_COLLECTION, go, pageName, redraw } from "./place.js";
import { clearProblems, showProblem } from "./problems.js";
import { recognisePage } from "./recognise.js";
import { turns } from "./scope.js";

/**
 * Each builds a page for one collection, which is the only one that it can act on. It returns the
 * function to call, with the collection's summary and a scope, whenever the page comes into view.
 */
const BUILDERS = {
  recognise: recognisePage,
  live: livePage,
  compare: comparePage,
  enrol: enrolPage,
  people: peoplePage,
};
const chooser = byId("collection");
const nextView = turns();
/** The pages built so far, and the collection that they are for. */
let built = {};
let lastShown;

async function show() {
  takeKeyFromLink();
  const signal = nextView();
  const name = Object.hasOwn(BUILDERS, pageName()) ? pageName() : "recognise";
  for (const link of document.querySelectorAll("nav a"))
    link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  chooser.value = collectionName();
  try {
    const [{ collections }, health] = await Promise.all([
      call("GET", "collections", { signal }),
      call("GET", "health", { signal }),
    ]);
    const summary = chosenAmong(collections);
    showNetworks(health, summary.framing === "face" || name === "compare");
    const { root, enter } = pageFor(name, summary, health);
    fillDuring(signal, byId("page"), root);
    const heading = root.querySelector("h1");
    document.title = `${heading.textContent} · Anylight`;
    if (lastShown && (lastShown !== name || document.activeElement === document.body)) heading.focus();
    lastShown = name;
    await enter(summary, signal);
  } catch (error) {
    if (!signal.aborted) showProblem(error.message, redraw);
  }
}

function chosenAmong(collections) {
  const wanted = collectionName();
  const chosen = collections.find(({ name }) => name === wanted);
  if (!chosen) {
    showProblem(`There is no collection “${wanted}”, so this is “${DEFAULT_COLLECTION}”.`);
    history.replaceState(null, "", `${location.pathname}${location.hash}`);
  }
  const options = collections.map(({ name }) => h("option", { value: name }, name));
  fill(chooser, options);
  chooser.value = collectionName();
  return chosen ?? collections[0];
}

function showNetworks({ networks, notice }, wanted) {
  byId("no-networks").hidden = networks || !wanted;
  fill(byId("no-networks").querySelector("p"), notice);
}

function pageFor(name, summary, { networks }) {
  const faces = summary.framing === "face";
  const collection = { name: summary.name, faces, embedded: faces && networks };
  const identity = JSON.stringify(collection);
  if (built.identity !== identity) built = { identity };
  if (!built[name]) {
    const root = copyOf(name);
    built[name] = { root, enter: BUILDERS[name](root, collection) };
  }
  return built[name];
}

chooser.onchange = () => go(pageName(), chooser.value);
addEventListener("popstate", () => {
  clearProblems();
  show();
});
show();
