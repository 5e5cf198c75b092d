// Deploys the WARs that are dropped on the page or chosen.

import { call, hasToken, Refusal } from "./api.js";
import { complain, outcomeOf, perform } from "./changes.js";
import { byId, element } from "./dom.js";

const WAR = /\.war$/i;

/** Uploads take turns: a browser has few connections to a server, and the page needs some. */
let turn = Promise.resolve();

/**
 * @param {File} file
 * @param {string} name
 * @param {HTMLElement} notice
 */
async function upload(file, name, notice) {
  const text = element("span", {}, `Uploading ${file.name}…`);
  const bar = element("progress", { max: String(file.size), value: "0", "aria-label": "Upload" });
  notice.replaceChildren(text, bar);
  /** @param {number} sent */
  const onProgress = (sent) => {
    if (sent < file.size) return bar.setAttribute("value", String(sent));
    bar.removeAttribute("value");
    text.textContent = `Starting ${name}…`;
  };
  try {
    return outcomeOf(await call("PUT", ["apps", name], { file, onProgress }));
  } catch (failure) {
    // A browser reads no answer until it has sent all, and the server does not wait for that.
    if (!(failure instanceof Refusal && failure.status === 0)) throw failure;
    throw new Error(
      `The upload of ${file.name} broke off. The server may be gone, or have refused its name or size.`,
    );
  }
}

/** @param {File[]} files */
function deployAll(files) {
  const field = byId("deploy-as", HTMLInputElement);
  const typed = field.value.trim();
  const other = files.find((file) => !WAR.test(file.name));
  if (other) return complain(`Nothing was deployed: ${other.name} does not end in .war.`);
  if (typed && files.length > 1) return complain(`Only one WAR can be deployed as ${typed}.`);
  field.value = "";
  for (const file of files) {
    perform(`${file.name} is waiting…`, (notice) => {
      const done = turn.then(() => upload(file, (typed || file.name).replace(WAR, ""), notice));
      turn = done.then(
        () => {},
        () => {},
      );
      return done;
    });
  }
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
