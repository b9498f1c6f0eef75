// The dialog that enrols one face from an answer or a visit, without leaving the page.

import { preview } from "./api.js";
import { openDialog } from "./dialogs.js";
import { fill, h, image } from "./dom.js";
import { INSIST, personCalled, refusalNote, send, success } from "./enrolment.js";
import { onPress, onSubmit } from "./problems.js";

/** Once it is closed and nothing is under way, it gives the server's reply if it enrolled. */
export async function nameFace(collection, photo, parent) {
  const { $, signal, closed } = openDialog("naming", parent);
  fill($("naming-photo"), image(preview(photo, 320, signal), "The picture to enrol"));
  fill($("naming-collection"), collection.name);
  let enrolled;
  let sending;

  async function enrol(person, force) {
    const { reply } = (await send(collection, person, [photo], force).next()).value;
    if (!reply.person) {
      const [refusal] = reply.refused;
      const insist = onPress(h("button", { type: "button" }, INSIST), () => (sending = enrol(person, true)));
      return fill($("naming-outcome"), refusalNote(refusal), refusal.code === "another_person" && insist);
    }
    enrolled = reply;
    const { heading, advice } = success([reply]);
    fill($("naming-outcome"), heading, advice);
    $("naming-fields").hidden = $("naming-submit").hidden = true;
    $("naming-close").textContent = "Done";
    $("naming-close").focus();
  }

  // An offer to insist was for the name that was refused.
  $("naming-name").oninput = () => fill($("naming-outcome"));
  onSubmit($("naming-form"), async () => {
    fill($("naming-outcome"));
    const person = await personCalled($("naming-name").value, collection, signal);
    if (person) await (sending = enrol(person, false));
    else $("naming-name").select();
  });
  await closed;
  await Promise.allSettled([sending]);
  return enrolled;
}
