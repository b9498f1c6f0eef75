// The People page: everyone in the collection, a page at a time.

import { call, thumbnail } from "./api.js";
import { showCollection } from "./collections.js";
import { $, counted, fill, h, image, latestOnly } from "./dom.js";
import { openPerson } from "./person.js";
import { collectionName } from "./place.js";
import { act } from "./problems.js";
import { showTraining } from "./training.js";

const PAGE = 30;
const list = $("people");
const begin = latestOnly();
let listing;

export async function showPeople(collection, signal) {
  showCollection(collection);
  if (listing?.collection !== collection.name) {
    $("search").value = "";
    fill(list);
  }
  $("search").hidden = !collection.people;
  if (!collection.people) $("search").value = "";
  await Promise.all([listAfresh(), showTraining(collection, signal)]);
}

function listAfresh() {
  listing = { collection: collectionName(), search: $("search").value, signal: begin() };
  return listFrom(0);
}

async function listFrom(offset) {
  const { collection, search, signal } = listing;
  const query = { collection, search, offset, limit: PAGE };
  const { people, total } = await call("GET", "people", { query, signal });
  const tiles = people.map((person) => tile(person, collection, signal));
  // A closed dialog gives the focus back to its tile, which is about to be replaced.
  const focused = list.contains(document.activeElement) && document.activeElement.id;
  if (offset) list.append(...tiles);
  else fill(list, tiles);
  if (focused) ($(focused) ?? $("people-page").querySelector("h1")).focus();
  $("more-people").hidden = list.children.length >= total;
  fill($("people-count"), summary(list.children.length, total, search));
}

function tile({ id, name, images }, collection, signal) {
  return h(
    "li",
    {},
    h(
      "button",
      { id, title: name, onclick: () => openPerson(collection, id) },
      image(images[0] && thumbnail(images[0].id, signal)),
      h("bdi", {}, name),
      h("span.hint", {}, counted(images.length, "photo")),
    ),
  );
}

function summary(shown, total, search) {
  const everyone = counted(total, "person", "people");
  if (total) return shown < total ? `${shown} of ${everyone}` : everyone;
  if (search) return `No name contains “${search}”.`;
  return ["Nobody is enrolled here yet. ", h("a", { href: "#enrol" }, "Enrol someone")];
}

$("search").oninput = listAfresh;
$("more-people").onclick = () =>
  act($("more-people"), async () => {
    const offset = list.children.length;
    await listFrom(offset);
    list.children[offset]?.firstChild.focus();
  });
