// The photos that wait in the Enrol form. Of a group photo, it is the face that was pressed.

import { call, preview } from "./api.js";
import { faceOf } from "./cutting.js";
import { bdi, h, image, reveal } from "./dom.js";
import { photoTile } from "./photos.js";
import { report } from "./problems.js";
import { turns, within } from "./scope.js";
import { drawFaces, markChosen, stageOf } from "./stage.js";

export class Staging {
  /** Each has its `file`, its `scope`, its `tile`, and a `picker` and a `cut` if it shows a group. */
  photos = new Set();
  #searches = Promise.resolve();

  constructor($, collection, changed) {
    Object.assign(this, { $, collection, changed });
  }

  add(file) {
    const photo = { file, scope: within() };
    photo.tile = photoTile(preview(file, 240, photo.scope.signal), file.name, "Remove", () => {
      this.remove(photo);
      this.$("enrol-choose").focus();
    });
    this.$("staged").append(photo.tile);
    this.photos.add(photo);
    this.changed();
    this.lookForGroup(photo);
  }

  remove(photo) {
    photo.scope.abort();
    photo.tile.remove();
    photo.picker?.remove();
    this.photos.delete(photo);
    this.changed();
  }

  clear() {
    for (const photo of this.photos) this.remove(photo);
  }

  /** One photo at a time. Whatever is wrong with it is left for the enrolment to tell. */
  lookForGroup(photo) {
    if (!this.collection.faces) return;
    this.#searches = this.#searches.then(() => photo.picker || this.#offerFaces(photo)).catch(() => {});
  }

  async #offerFaces(photo) {
    const { file, scope } = photo;
    const { signal } = scope;
    const query = { collection: this.collection.name, top_k: 1 };
    const reply = await call("POST", "recognize", { query, form: { files: [file] }, signal });
    if (reply.faces.length < 2) return;
    const { element } = await stageOf(await preview(file, 1024, signal), file.name);
    signal.throwIfAborted();
    const boxes = reply.faces.map(({ box }) => box);
    const nextChoice = turns(signal);
    const choose = (index) => {
      markChosen(buttons, index);
      photo.cut = faceOf(file, boxes, index, nextChoice());
      photo.tile.querySelector("img").replaceWith(image(photo.cut));
      photo.cut.catch(report);
    };
    const faces = reply.faces.map(({ box, person }) => ({ box, name: person }));
    const buttons = drawFaces(element, reply, faces, choose, signal);
    const caption = h(
      "figcaption.note",
      {},
      bdi(file.name),
      ` shows ${faces.length} faces. Press the one to enrol.`,
    );
    photo.picker = h("figure.picker.stack.tight", {}, caption, element);
    this.$("pickers").append(photo.picker);
    if (this.$("pickers").children.length === 1) reveal(photo.picker);
  }
}
