// Taking photos with the webcam, which is on only while its dialog is open.

import { ask } from "./dialogs.js";
import { $, h } from "./dom.js";

const CAUSES = {
  NotAllowedError: "The browser may not use the camera. Allow it in this site’s settings.",
  NotFoundError: "No camera was found. Connect one, or choose a file instead.",
  NotReadableError: "The camera is busy. Close the program that is using it.",
};

/** Give each photo to `take`, which returns the hint for the next, or nothing if it has enough. */
export async function useWebcam(firstHint, take) {
  const stream = await openCamera();
  const video = $("webcam");
  video.srcObject = stream;
  $("webcam-status").textContent = firstHint;
  $("shoot").onclick = async () => {
    await video.play(); // It has no frame before this.
    const hint = take(await photoOf(video));
    if (hint) $("webcam-status").textContent = hint;
    else $("webcam-dialog").close();
  };
  await ask($("webcam-dialog"));
  for (const track of stream.getTracks()) track.stop();
  video.srcObject = null;
}

async function openCamera() {
  if (!isSecureContext) {
    throw new Error("Browsers allow the webcam only on localhost or HTTPS. Choose a file instead.");
  }
  try {
    const video = { facingMode: "user", width: { ideal: 1280 }, height: { ideal: 960 } };
    return await navigator.mediaDevices.getUserMedia({ video });
  } catch (error) {
    throw new Error(CAUSES[error.name] ?? `The camera did not start: ${error.message}`);
  }
}

async function photoOf(video) {
  const canvas = h("canvas", { width: video.videoWidth, height: video.videoHeight });
  canvas.getContext("2d").drawImage(video, 0, 0);
  const blob = await new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.95));
  const time = new Date().toTimeString().slice(0, 8).replaceAll(":", "");
  return new File([blob], `webcam-${time}.jpg`, { type: blob.type });
}
