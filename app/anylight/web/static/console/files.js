// The ways that files come in: chosen, dropped or pasted.

import { h } from "./dom.js";
import { report } from "./problems.js";

const CLUTTER = /^(\.|thumbs\.db$|desktop\.ini$|@eadir$)|\.(aae|xmp)$/i;

export function onChoose(button, take, { multiple = true } = {}) {
  let input;
  button.onclick = () => {
    // A new one each time, or choosing the same file again would go unnoticed.
    input?.remove();
    input = h("input", { type: "file", multiple, hidden: true });
    input.onchange = ({ target }) => target.files.length && take([...target.files]);
    button.after(input);
    input.click();
  };
}

/** While the scope lasts, call `take(files, { folder, target })` with what is dropped or pasted. */
export function onDrop(take, signal) {
  const receive = (type, handle) => {
    const listener = (event) => {
      const data = filesOf(event);
      if (data && !document.querySelector("dialog[open]")) handle(data, event.target).catch(report);
    };
    addEventListener(type, listener, { signal });
  };
  receive("paste", async (data, target) => take([...data.files], { target }));
  receive("drop", async (data, target) => {
    const entries = [...data.items].map((item) => item.webkitGetAsEntry());
    const folder = entries.find((entry) => entry?.isDirectory);
    if (!folder) return take([...data.files], { target });
    if (entries.length > 1) throw severalFolders();
    const files = await filesIn(folder);
    signal.throwIfAborted();
    take(files, { folder: folder.name, target });
  });
}

function filesOf(event) {
  const data = event.dataTransfer ?? event.clipboardData;
  return data.types.includes("Files") && data;
}

async function filesIn(folder) {
  const reader = folder.createReader();
  const entries = [];
  for (let batch; (batch = await new Promise(reader.readEntries.bind(reader))).length;) {
    entries.push(...batch.filter((entry) => !CLUTTER.test(entry.name)));
  }
  if (entries.some((entry) => entry.isDirectory)) throw severalFolders();
  if (!entries.length) throw new Error(`The folder “${folder.name}” holds no photos.`);
  return Promise.all(entries.map((entry) => new Promise(entry.file.bind(entry))));
}

function severalFolders() {
  return new Error("Drop one person’s folder at a time. For a folder of people, run: anylight enroll FOLDER");
}

// The whole window takes a drop: on a near miss the browser would leave for the file.
for (const type of ["dragover", "dragleave", "drop", "paste"]) {
  addEventListener(type, (event) => {
    if (!filesOf(event)) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", type === "dragover");
  });
}
