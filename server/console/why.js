// The search box that says where an app gets a class from.

import { call, messageOf, Refusal } from "./api.js";
import { aside, badge, byId, element, redraw } from "./dom.js";

/** @typedef {import("./types").Why} Why */

let latestQuestion = 0;

/** @param {Why} why */
function verdictOf({ name, source, loader, error }) {
  if (error) return element("p", { class: "bad" }, error);
  const from = element("code", {}, source ?? "no file");
  return element("p", {}, element("strong", {}, name), " comes from ", from, ` (${loader}).`);
}

/** @param {Why} why */
function answerOf(why) {
  const steps = why.steps.map(({ number, step, outcome, detail }) =>
    element(
      "li",
      { "data-outcome": outcome },
      element("span", {}, `${number} ${step}`),
      element("span", {}, badge(outcome)),
      element("span", {}, detail),
    ),
  );
  const losers = why.shadowed.map(({ source, loader, reason }) =>
    element(
      "p",
      {},
      badge("shadowed"),
      " ",
      element("code", {}, source),
      ` (${loader}): ${reason}`,
    ),
  );
  return [
    verdictOf(why),
    element("ol", { class: "steps" }, ...steps),
    aside(`The order is ${why.order}: ${why.order_reason}.`),
    ...losers,
  ];
}

/**
 * @param {string} app
 * @param {string} name
 */
async function explain(app, name) {
  const segments = name.split("/").filter((segment) => segment !== "" && segment !== ".");
  try {
    // The browser would resolve a ".." against the API's own part of the path.
    if (segments.length === 0 || segments.includes("..")) {
      throw new Error("Give a class, such as com.shop.Cart, or a resource, such as logback.xml.");
    }
    return answerOf(await call("GET", ["apps", app, "classes", ...segments]));
  } catch (failure) {
    const body = failure instanceof Refusal ? failure.body : null;
    if (body && "steps" in body) return answerOf(/** @type {Why} */ (body));
    return [element("p", { class: "bad" }, messageOf(failure))];
  }
}

/** @param {import("./types").App[]} apps */
export function offerApps(apps) {
  const select = byId("why-app", HTMLSelectElement);
  const chosen = select.value;
  const names = apps.map((app) => app.name);
  redraw(select, names, () => names.map((name) => new Option(name, name, false, name === chosen)));
}

export function acceptQuestions() {
  const field = byId("why-name", HTMLInputElement);
  byId("why", HTMLFormElement).onsubmit = async (event) => {
    event.preventDefault();
    const question = ++latestQuestion;
    const answer = await explain(byId("why-app", HTMLSelectElement).value, field.value.trim());
    if (question === latestQuestion) byId("why-answer", HTMLElement).replaceChildren(...answer);
  };
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    field.focus();
    field.select();
  });
}
