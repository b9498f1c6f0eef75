// One picture asked of one method. All that it draws belongs to its scope, and goes with it.

import { cues, headline, ranking, verdict } from "./answer.js";
import { call, preview, Problem } from "./api.js";
import { holdsCentre } from "./boxes.js";
import { NEEDED } from "./confidence.js";
import { faceOf } from "./cutting.js";
import { bdi, fill, fillDuring, h, reveal } from "./dom.js";
import { awaitedViews, regions, views } from "./evidence.js";
import { nameFace } from "./naming.js";
import { onPress } from "./problems.js";
import { turns } from "./scope.js";
import { drawFaces, markChosen, overlay, stageOf } from "./stage.js";
import { train } from "./training.js";

const PREVIEW_SIDE = 1024;

/** `again()` ends the question, and poses whatever the page then holds. */
export async function pose(question) {
  const { $, collection, probe, method, signal } = question;
  fillDuring(signal, $("verdict"), h("p.waiting", {}, "Looking…"));
  fillDuring(signal, $("actions"));
  const query = { collection: collection.name, method, min_confidence: NEEDED, explain: true };
  try {
    const [reply] = await Promise.all([
      call("POST", "recognize", { query, form: { files: [probe.file] }, signal }),
      showPicture(question),
    ]);
    signal.throwIfAborted();
    if (reply.faces.length) showFaces(question, reply);
    else if (collection.faces)
      say(question, "No face found", "Use a picture in which a face looks at the camera.");
    else say(question, "Nothing to see", "The picture is one flat colour. Check the camera and the light.");
  } catch (error) {
    if (signal.aborted) return;
    if (error.code === "svm_not_trained") return offerTraining(question);
    say(question, error instanceof Problem ? "That did not work" : "No answer", error.message);
    fill($("actions"), retryButton(question));
  }
}

async function showPicture({ $, collection, probe, signal }) {
  // An object's flaws can be a few pixels wide.
  const side = collection.faces ? PREVIEW_SIDE : undefined;
  probe.stage ??= (await stageOf(await preview(probe.file, side, signal), probe.file.name)).element;
  fillDuring(signal, $("picture"), probe.stage);
}

function say({ $ }, title, text) {
  fill($("verdict"), headline(title, null, text));
  reveal($("outcome"));
}

/** The button that was pressed is about to go, so the answer takes the focus. */
function askAgain({ $, again, signal }) {
  signal.throwIfAborted();
  $("answer").focus({ preventScroll: true });
  again();
}

const retryButton = (question) => h("button", { onclick: () => askAgain(question) }, "Try again");

function offerTraining(question) {
  const button = onPress(h("button.primary", {}, "Train now"), async () => {
    await train(question.collection.name);
    askAgain(question);
  });
  fill(question.$("actions"), button);
  say(question, "svm needs training", "It has not been trained on the photos now enrolled.");
}

function showFaces(question, reply) {
  const { $, probe, signal } = question;
  const nextFace = turns(signal);
  const choose = (index) => {
    probe.face = index;
    for (const buttons of [boxes, legend]) markChosen(buttons, index);
    showFace(question, reply, index, nextFace());
  };
  const faces = reply.faces.map(({ box, person, noise_mask: mask }) => ({
    box,
    name: person ?? "unknown",
    mask,
  }));
  const boxes = drawFaces(probe.stage, reply, faces, choose, signal);
  // It repeats the boxes for the eye and the finger, so the keyboard passes it by.
  const legend = faces.map(({ name }, index) =>
    h("button", { tabIndex: -1, onclick: () => choose(index) }, h("b", {}, `${index + 1}`), bdi(name)),
  );
  if (faces.length > 1) fillDuring(signal, $("legend"), legend);
  choose(probe.face < faces.length ? probe.face : 0);
}

function showFace(question, reply, index, signal) {
  const { $, collection, probe } = question;
  const face = reply.faces[index];
  const enrol = async () => {
    const boxes = reply.faces.map(({ box }) => box);
    const photo = collection.faces ? await faceOf(probe.file, boxes, index, signal) : probe.file;
    if (await nameFace(collection, photo, signal)) askAgain(question);
  };
  const offer = h("button", {}, collection.faces ? "Enrol this face" : "Enrol this picture");
  fillDuring(signal, $("verdict"), verdict(face));
  fillDuring(signal, $("actions"), face.person === null && onPress(offer, enrol));
  if (face.candidates.length) {
    fillDuring(signal, $("cues"), cues(face, collection));
    fillDuring(signal, $("candidates"), ranking(face, reply.method));
    showEvidence(question, reply, index, signal);
  }
  reveal($("outcome"));
}

/** Cleaning can take longer than recognising, and can fail alone. The name stands either way. */
async function showEvidence(question, reply, index, signal) {
  const { $, collection, probe } = question;
  const face = reply.faces[index];
  fillDuring(signal, $("evidence"), awaitedViews(face));
  const query = { collection: collection.name, person: face.candidates[0].person_id, face: index };
  try {
    const cleaning = await call("POST", "clean", { query, form: { files: [probe.file] }, signal });
    // A doubtful face counts or not by who is enrolled, so the faces' numbers can shift.
    if (!holdsCentre(face.box, cleaning.box)) throw new Error("The collection has just changed.");
    fillDuring(signal, $("evidence"), await views(face, cleaning));
    if (collection.faces || !cleaning.regions) return;
    const { outlines, words } = regions(cleaning, reply);
    overlay(probe.stage, outlines, signal);
    fillDuring(signal, $("regions"), words);
  } catch (error) {
    if (signal.aborted) return;
    const words = h("span", {}, `The views did not come. ${error.message}`);
    fill($("evidence"), h("p.problem", { role: "alert" }, words, retryButton(question)));
  }
}
