// The Recognise page: one picture, asked of whichever method is chosen.

import { showAnswer, showInstead } from "./answer.js";
import { call, preview, Problem } from "./api.js";
import { offerSamples } from "./demo.js";
import { $, h, latestOnly } from "./dom.js";
import { receiveFiles } from "./files.js";
import { collectionName } from "./place.js";
import { act, clearProblems, showProblem } from "./problems.js";
import { clearStage, markBox, showBoxes, showPicture } from "./stage.js";
import { train } from "./training.js";
import { useWebcam } from "./webcam.js";

const begin = latestOnly();
/** The picture in hand: its `file`, the index of its chosen `face`, and whether it is `drawn`. */
let probe;
let shownFor;

export async function showRecognise(collection, signal) {
  $("welcome").hidden = collection.people > 0;
  $("bench").hidden = !collection.people;
  if (collection.name !== shownFor) forget();
  shownFor = collection.name;
  const sample = await offerSamples(collection, take, signal);
  // People may have come or gone since the picture was last asked about.
  if (collection.people && probe) await recognise();
  else sample?.click();
}

function forget() {
  begin();
  probe = undefined;
  $("answer").ariaBusy = "false";
  clearStage();
  showInstead("Who is it?", "Choose a picture to see the name, and the pixels behind it.");
}

function take(file) {
  clearProblems();
  probe = { file, face: 0, drawn: false };
  for (const button of $("samples").children) button.ariaPressed = button.file === file;
  return recognise();
}

function recognise() {
  return answering(async (signal) => {
    const { file } = probe;
    if (!probe.drawn) {
      await showPicture(await preview(file, 1024, signal), file.name, signal);
      probe.drawn = true;
    }
    const method = $("methods").querySelector(":checked").value;
    const query = { collection: collectionName(), method, explain: true };
    const reply = await call("POST", "recognize", { query, form: { files: [file] }, signal });
    showBoxes(reply, (index) => answering((next) => explain(reply, index, next)));
    if (reply.faces.length) await explain(reply, Math.min(probe.face, reply.faces.length - 1), signal);
    else showInstead("No face found", "Use a picture in which a face looks at the camera.");
  });
}

async function explain({ method, faces }, index, signal) {
  probe.face = index;
  markBox(index);
  const [best] = faces[index].candidates;
  const query = { collection: collectionName(), person: best?.person, face: index };
  const form = { files: [probe.file] };
  const cleaning = best && (await call("POST", "clean", { query, form, signal }));
  await showAnswer(method, faces[index], cleaning, signal);
}

/** Run `work(signal)` in place of any under way. An old answer never stands by a new picture. */
async function answering(work) {
  const signal = begin();
  $("answer").ariaBusy = "true";
  try {
    await work(signal);
  } catch (error) {
    if (signal.aborted) return;
    if (probe.drawn) showBoxes({ faces: [] });
    else clearStage();
    if (error.code === "svm_not_trained") offerTraining();
    else showInstead(error instanceof Problem ? "That did not work" : "No answer", error.message);
  } finally {
    if (!signal.aborted) $("answer").ariaBusy = "false";
  }
}

function offerTraining() {
  const button = h("button.primary", {}, "Train now");
  button.onclick = () =>
    act(button, async () => {
      await train(collectionName());
      $("methods").querySelector(":checked").focus();
      if (probe) await recognise();
    });
  showInstead("svm needs training", "It has not been trained on the photos now enrolled.", button);
}

receiveFiles({ page: $("bench"), button: $("probe-choose"), input: $("probe-file") }, (files) => {
  take(files[0]);
  if (files.length > 1) showProblem(`One picture at a time: this is ${files[0].name}.`);
});
$("probe-webcam").onclick = () =>
  act($("probe-webcam"), () => useWebcam("Look straight at the camera.", (shot) => void take(shot)));
$("methods").onchange = () => probe && recognise();
