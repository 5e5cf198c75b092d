// Deploys the WARs that are dropped on the page or chosen.

import { call, hasToken } from "./api.js";
import { notify, outcomeOf, perform } from "./changes.js";
import { byId } from "./dom.js";

const WAR = /\.war$/i;

/** Uploads take turns, since there is one bar. */
let turn = Promise.resolve();

/**
 * @param {File} file
 * @param {string} name
 */
async function deploy(file, name) {
  const bar = byId("progress", HTMLProgressElement);
  bar.max = file.size;
  bar.value = 0;
  bar.hidden = false;
  /** @param {number} sent */
  const onProgress = (sent) => {
    bar.value = sent;
    if (sent < file.size) return;
    bar.removeAttribute("value");
    notify(`Starting ${name}…`, "");
  };
  const isDone = await perform(`Uploading ${file.name}…`, async () =>
    outcomeOf(await call("PUT", ["apps", name], { file, onProgress })),
  );
  bar.hidden = true;
  return isDone;
}

/** @param {File[]} files */
function deployAll(files) {
  const field = byId("deploy-as", HTMLInputElement);
  const name = field.value.trim();
  const other = files.find((file) => !WAR.test(file.name));
  if (other) return notify(`Nothing was deployed: ${other.name} does not end in .war.`, "bad");
  if (name && files.length > 1) return notify(`Only one WAR can be deployed as ${name}.`, "bad");
  field.value = "";
  turn = turn.then(async () => {
    // The next one would take the place of a failure's message.
    for (const file of files) if (!(await deploy(file, name || file.name.replace(WAR, "")))) break;
  });
}

export function acceptUploads() {
  const input = byId("file", HTMLInputElement);
  const zone = byId("drop", HTMLElement);
  byId("choose", HTMLElement).onclick = () => input.click();
  input.onchange = () => {
    deployAll([...(input.files ?? [])]);
    input.value = "";
  };
  document.ondragover = (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    zone.classList.add("over");
  };
  document.ondragleave = () => zone.classList.remove("over");
  document.ondrop = (event) => {
    zone.classList.remove("over");
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    if (hasToken()) deployAll([...event.dataTransfer.files]);
  };
}
