// How the console asks before a change, and reports on it.

import { messageOf } from "./api.js";
import { byId } from "./dom.js";

/** It gets a "change" event whenever the server's state may be another. */
export const changes = new EventTarget();

/**
 * @param {string} text
 * @param {"" | "good" | "bad"} tone
 */
export function notify(text, tone) {
  const notice = byId("notice", HTMLElement);
  notice.textContent = text;
  notice.className = tone;
}

/**
 * Resolves to whether it has succeeded.
 * @param {string} meanwhile
 * @param {() => Promise<string>} change Resolves to what has come of it.
 */
export async function perform(meanwhile, change) {
  notify(meanwhile, "");
  try {
    notify(await change(), "good");
    return true;
  } catch (failure) {
    notify(messageOf(failure), "bad");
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
