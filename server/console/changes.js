// How the console asks before a change, and reports on it.

import { messageOf } from "./api.js";
import { byId, element } from "./dom.js";

/** It gets a "change" event whenever the server's state may be another. */
export const changes = new EventTarget();

const SUCCESS_MILLIS = 10000;

function newNotice() {
  const notices = byId("notice", HTMLElement);
  for (const old of notices.querySelectorAll(".good")) old.remove();
  return notices.appendChild(element("div", { class: "card row spread" }));
}

/**
 * It stays until it is dismissed, since a new app that fails leaves no other trace.
 * @param {string} text
 */
export function complain(text, notice = newNotice()) {
  const dismiss = element("button", { type: "button" }, "Dismiss");
  dismiss.onclick = () => notice.remove();
  notice.classList.add("bad");
  notice.replaceChildren(element("span", {}, text), dismiss);
}

/**
 * Resolves to whether it has succeeded.
 * @param {string} meanwhile
 * @param {(notice: HTMLElement) => Promise<string>} change Resolves to what has come of it.
 */
export async function perform(meanwhile, change) {
  const notice = newNotice();
  notice.textContent = meanwhile;
  try {
    notice.textContent = await change(notice);
    notice.classList.add("good");
    setTimeout(() => notice.remove(), SUCCESS_MILLIS);
    return true;
  } catch (failure) {
    complain(messageOf(failure), notice);
    return false;
  } finally {
    changes.dispatchEvent(new Event("change"));
  }
}

/**
 * @param {string} question
 * @param {string} verb
 * @returns {Promise<boolean>}
 */
export function confirmed(question, verb) {
  const dialog = byId("confirm", HTMLDialogElement);
  byId("confirm-text", HTMLElement).textContent = question;
  byId("confirm-yes", HTMLElement).textContent = verb;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue === "yes");
  });
}

/** @param {import("./types").App} app */
export function outcomeOf(app) {
  return app.state === "serving"
    ? `${app.name}: generation ${app.generation} serves ${app.path}.`
    : `${app.name} is ${app.state}.`;
}
