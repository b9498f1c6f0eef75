// The ways that files come in: chosen, dropped or pasted.

const CLUTTER = /^(\.|thumbs\.db$|desktop\.ini$|@eadir$)|\.(aae|xmp)$/i;

/** Call `take(files, folderName)` with whatever is chosen, or dropped or pasted on `page`. */
export function receiveFiles({ page, button, input }, take) {
  button.onclick = () => input.click();
  input.onchange = () => {
    const files = [...input.files];
    input.value = ""; // Or choosing the same file again would go unnoticed.
    if (files.length) take(files);
  };

  // The whole window takes a drop: on a near miss the browser would leave for the file.
  const whenShown = (type, handle) =>
    addEventListener(type, (event) => {
      const data = event.dataTransfer ?? event.clipboardData;
      if (!data.types.includes("Files")) return;
      event.preventDefault();
      page.classList.toggle("dragging", type === "dragover");
      if (page.checkVisibility()) handle?.(data);
    });
  whenShown("dragover");
  whenShown("dragleave");
  whenShown("paste", (data) => take([...data.files]));
  whenShown("drop", async (data) => {
    const entries = [...data.items].map((item) => item.webkitGetAsEntry());
    const folder = entries.find((entry) => entry?.isDirectory);
    if (!folder) return take([...data.files]);
    if (entries.length > 1) throw severalFolders();
    take(await filesIn(folder), folder.name);
  });
}

async function filesIn(folder) {
  const reader = folder.createReader();
  const entries = [];
  for (let batch; (batch = await new Promise(reader.readEntries.bind(reader))).length; ) {
    entries.push(...batch.filter((entry) => !CLUTTER.test(entry.name)));
  }
  if (entries.some((entry) => entry.isDirectory)) throw severalFolders();
  if (!entries.length) throw new Error(`The folder “${folder.name}” holds no photos.`);
  return Promise.all(entries.map((entry) => new Promise(entry.file.bind(entry))));
}

function severalFolders() {
  return new Error(
    "Drop one person’s folder at a time. For a folder of people, run: anylight enroll FOLDER",
  );
}
