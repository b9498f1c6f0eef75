// Shows the page that the address names.

import { loadCollection } from "./collections.js";
import { $, latestOnly } from "./dom.js";
import { showEnrol } from "./enrol.js";
import { takeKeyFromLink } from "./key.js";
import { showNetworks } from "./networks.js";
import { showPeople } from "./people.js";
import { pageName } from "./place.js";
import { clearProblems } from "./problems.js";
import { showRecognise } from "./recognise.js";

const PAGES = { recognise: showRecognise, enrol: showEnrol, people: showPeople };
const begin = latestOnly();
let shown;

async function show() {
  takeKeyFromLink();
  const signal = begin();
  const collection = await loadCollection(signal);
  await showNetworks(collection, signal);
  const page = Object.hasOwn(PAGES, pageName()) ? pageName() : "recognise";
  for (const name of Object.keys(PAGES)) {
    $(`${name}-page`).hidden = name !== page;
    document.querySelector(`nav [href="#${name}"]`).ariaCurrent = name === page ? "page" : null;
  }
  const heading = $(`${page}-page`).querySelector("h1");
  document.title = `${heading.textContent} · Anylight`;
  if (shown && shown !== page) heading.focus();
  shown = page;
  await PAGES[page](collection, signal);
}

addEventListener("popstate", (event) => {
  if (event.isTrusted) clearProblems();
  show();
});
show();
