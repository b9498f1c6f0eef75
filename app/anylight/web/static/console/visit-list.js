// The list of visits, newest first. It is kept in this tab only.

import { cutOut } from "./cutting.js";
import { bdi, fill, h, image } from "./dom.js";
import { onPress } from "./problems.js";

const MOST = 50;

export class VisitList {
  #rows = new Map();
  #count = 0;

  /** `enrol(visit, photo)` is called for an unknown visit's button. */
  constructor($, enrol) {
    Object.assign(this, { $, enrol });
  }

  /** Its number in the list, once it is there. */
  numberOf(visit) {
    return this.#rows.get(visit)?.number;
  }

  /** An unknown face is listed once it has settled: most that are named take a few frames. */
  update(open) {
    for (const visit of open) if (!this.#rows.has(visit) && !visit.settling) this.#add(visit);
    const surplus = [...this.#rows.keys()].filter((visit) => !open.includes(visit)).slice(0, -MOST);
    for (const [visit, row] of this.#rows) {
      if (visit.merged || surplus.includes(visit)) {
        row.element.remove();
        this.#rows.delete(visit);
      } else this.#refresh(visit, row, open.includes(visit) && visit.inView);
    }
  }

  #add(visit) {
    const number = (this.#count += 1);
    const row = { number, picture: h("div", {}), name: h("strong", {}), when: h("span.hint", {}) };
    const button = h("button", { ariaLabel: `Enrol visitor ${number}` }, "Enrol");
    row.button = onPress(button, async () => this.enrol(visit, await row.photo));
    row.element = h("li", { tabIndex: -1 }, row.picture, h("div", {}, row.name, row.when), row.button);
    this.#rows.set(visit, row);
    this.$("visits").prepend(row.element);
  }

  #refresh(visit, row, here) {
    const name = visit.person ?? "unknown";
    const renamed = row.person !== visit.person;
    if (renamed) {
      row.person = visit.person;
      fill(row.name, h("b", {}, `${row.number}`), bdi(name));
      if (document.activeElement === row.button) row.element.focus();
      row.button.hidden = visit.person !== null;
      row.element.classList.toggle("named", visit.person !== null);
      fill(this.$("arrival"), `Visitor ${row.number}: ${name}`);
    }
    // A named visit's best frame is its latest, and its picture should keep still.
    if (renamed || (visit.person === null && row.sighting !== visit.best)) {
      const { frame, box, others } = (row.sighting = visit.best);
      row.photo = cutOut(frame.file, box, others);
      fill(row.picture, image(row.photo));
    }
    const seconds = Math.max(1, Math.round((visit.end - visit.start) / 1000));
    const stay = seconds < 120 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
    const when = `${new Date(visit.start).toLocaleTimeString()} · ${here ? "here now" : `stayed ${stay}`}`;
    if (row.when.textContent !== when) row.when.textContent = when;
  }
}
