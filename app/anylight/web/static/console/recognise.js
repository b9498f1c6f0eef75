// The Recognise page: which picture is in hand, and which method is asked about it.

import { headline } from "./answer.js";
import { takePhotos } from "./camera.js";
import { DEMO, fetchSamples, FIRST_SAMPLE, sampleButton, startDemo } from "./demo.js";
import { fill, fillDuring, partsOf } from "./dom.js";
import { onChoose, onDrop } from "./files.js";
import { clearProblems, onPress, showProblem } from "./problems.js";
import { pose } from "./question.js";
import { turns } from "./scope.js";

export function recognisePage(root, collection) {
  const $ = partsOf(root);
  if (!collection.embedded) for (const choice of root.querySelectorAll("[data-networks]")) choice.remove();
  $("methods").querySelector("input").checked = true;
  $("bench").classList.toggle("objects", !collection.faces);
  /** The picture in hand: its `file`, the index of its chosen `face`, and its `stage` once drawn. */
  let probe;
  let samples = [];

  return async ({ people }, signal) => {
    $("welcome").hidden = people > 0;
    $("bench").hidden = !people;
    if (!people) return void onPress($("start-demo"), () => startDemo(signal));

    const nextQuestion = turns(signal);
    const ask = () => {
      const method = $("methods").querySelector(":checked").value;
      for (const button of $("samples").children) button.ariaPressed = button.file === probe?.file;
      if (probe) return void pose({ $, collection, probe, method, again: ask, signal: nextQuestion() });
      const invitation = headline(
        "Who is it?",
        null,
        "Choose a picture to see the name, and the pixels behind it.",
      );
      fillDuring(nextQuestion(), $("verdict"), invitation);
    };
    const take = (file) => {
      clearProblems();
      probe = { file, face: 0 };
      ask();
    };
    const takeFirst = (files) => {
      take(files[0]);
      if (files.length > 1) showProblem(`One picture at a time: this is ${files[0].name}.`);
    };
    onChoose($("probe-choose"), takeFirst, { multiple: false });
    onDrop(takeFirst, signal);
    onPress($("probe-webcam"), () => takePhotos("Look straight at the camera.", take, signal));
    $("methods").onchange = ask;
    const offerSamples = () =>
      fill(
        $("samples"),
        samples.map((file) => sampleButton(file, take)),
      );
    offerSamples();
    ask(); // People may have come or gone since the picture was last asked about.

    if (collection.name !== DEMO || samples.length) return;
    samples = await fetchSamples(signal);
    offerSamples();
    if (!probe) take(samples.find(({ name }) => name === FIRST_SAMPLE));
  };
}
