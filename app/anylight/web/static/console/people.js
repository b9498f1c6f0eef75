// The People page: everyone in the collection, a page at a time.

import { call, collectionPath, thumbnail } from "./api.js";
import { offerCollections, showFacts } from "./collections.js";
import { bdi, counted, fill, h, image, partsOf } from "./dom.js";
import { openPerson } from "./person.js";
import { onPress, showProblem } from "./problems.js";
import { atEnd, turns } from "./scope.js";
import { showTraining } from "./training.js";

const PAGE = 30;
const MOST_IN_A_CALL = 1000;

export function peoplePage(root, collection) {
  const $ = partsOf(root);
  const list = $("people");
  /** How many to show. They are always read from the first, so that nobody is skipped or doubled. */
  let wanted = PAGE;

  return async (summary, view) => {
    const [nextListing, nextSummary] = [turns(view), turns(view)];
    /** By what they show, so that a tile that has not changed keeps its picture and its focus. */
    let tiles = new Map();
    atEnd(view, () => fill(list));

    async function listPeople() {
      const signal = nextListing();
      const search = $("search").value;
      list.ariaBusy = "true";
      try {
        const { people, total } = await firstPeople({ collection: collection.name, search }, wanted, signal);
        showTiles(people);
        $("more-people").hidden = people.length >= total;
        fill($("people-count"), tally(people.length, total, search));
      } catch (error) {
        if (signal.aborted) return;
        showTiles([]);
        $("more-people").hidden = true;
        fill($("people-count"));
        showProblem(error.message, listPeople);
      }
      list.ariaBusy = "false";
    }

    function showTiles(people) {
      const focused = [...list.children].findIndex((item) => item.contains(document.activeElement));
      const entries = people.map((person) => {
        const key = JSON.stringify([person.id, person.name, person.images]);
        return [key, tiles.get(key) ?? tile(person)];
      });
      tiles = new Map(entries);
      // Tiles that stay are not touched, or the browser would lose its place among them.
      const items = new Set(tiles.values());
      for (const item of [...list.children]) if (!items.has(item)) item.remove();
      let next = list.firstElementChild;
      for (const item of items) {
        if (item === next) next = next.nextElementSibling;
        else list.insertBefore(item, next);
      }
      if (focused >= 0) focusTile(focused, { preventScroll: true });
    }

    function focusTile(index, options) {
      const item = list.children[Math.min(index, list.children.length - 1)];
      (item?.firstChild ?? root.querySelector("h1")).focus(options);
    }

    function tile(person) {
      const { name, images } = person;
      const onclick = async () => {
        const index = [...list.children].indexOf(item);
        await openPerson(collection, person, refresh, view);
        if (!item.isConnected) focusTile(index, { preventScroll: true });
      };
      const picture = image(images[0] && thumbnail(images[0].id, view));
      const photos = h("span.hint", {}, counted(images.length, "photo"));
      const item = h("li", {}, h("button", { title: name, onclick }, picture, bdi(name), photos));
      return item;
    }

    function showSummary(current, signal) {
      showFacts($, current);
      showTraining($, current, refresh, signal);
    }

    async function refresh() {
      const signal = nextSummary();
      const [current] = await Promise.all([
        call("GET", collectionPath(collection.name), { signal }),
        listPeople(),
      ]);
      signal.throwIfAborted();
      showSummary(current, signal);
    }

    $("search").oninput = () => {
      wanted = PAGE;
      listPeople();
    };
    onPress($("more-people"), async () => {
      const shown = list.children.length;
      wanted = shown + PAGE;
      await listPeople();
      if (list.children.length > shown) focusTile(shown);
    });
    $("search").hidden = !summary.people;
    if (!summary.people) $("search").value = "";
    offerCollections($, collection, view);
    showSummary(summary, nextSummary());
    await listPeople();
  };
}

async function firstPeople(filter, count, signal) {
  const people = [];
  for (let offset = 0; ; offset += MOST_IN_A_CALL) {
    const limit = Math.min(count - offset, MOST_IN_A_CALL);
    const page = await call("GET", "people", { query: { ...filter, offset, limit }, signal });
    people.push(...page.people);
    if (offset + limit >= Math.min(count, page.total)) return { people, total: page.total };
  }
}

function tally(shown, total, search) {
  const everyone = counted(total, "person", "people");
  if (total) return shown < total ? `${shown} of ${everyone}` : everyone;
  if (search) return `No name contains “${search}”.`;
  return ["Nobody is enrolled here yet. ", h("a", { href: "#enrol" }, "Enrol someone")];
}
