// The table of apps, with the changes that each allows.

import { call } from "./api.js";
import { complain, confirmed, outcomeOf, perform } from "./changes.js";
import { aside, badge, byId, element, redraw } from "./dom.js";
import { ratesOf, sampleTraffic, sparkline } from "./traffic.js";

/** @typedef {import("./types").App} App */
/** @typedef {{ label: string, verb: string, doing: string, warning?: string }} Action */

/** @type {Action} */
const START = { label: "Start", verb: "start", doing: "Starting" };
/** @type {Action} */
const RELOAD = { label: "Reload", verb: "reload", doing: "Reloading" };
/** @type {Action} */
const ROLL_BACK = {
  label: "Roll back",
  verb: "rollback",
  doing: "Rolling back",
  warning: "Its previous release will serve again.",
};
/** @type {Action} */
const STOP = { label: "Stop", verb: "stop", doing: "Stopping", warning: "Requests will get 404." };
/** @type {Action} */
const UNDEPLOY = {
  label: "Undeploy",
  verb: "",
  doing: "Undeploying",
  warning: "This deletes its files in webapps/, and its kept releases.",
};

const COLUMNS = ["App", "State", "Generation", "Traffic", "Requests", "Errors", "Mean time"];

/** @type {Set<string>} The apps whose change is under way. */
const busy = new Set();

/**
 * @param {string} name
 * @param {Action} action
 */
async function act(name, { label, verb, doing, warning }) {
  if (busy.has(name)) return complain(`${name} is still being changed. Try again afterwards.`);
  if (warning && !(await confirmed(`${label} ${name}? ${warning}`, label))) return;
  busy.add(name);
  const isDone = await perform(`${doing} ${name}…`, async () =>
    outcomeOf(await (verb ? call("POST", ["apps", name, verb]) : call("DELETE", ["apps", name]))),
  );
  busy.delete(name);
  if (isDone && !verb) byId("apps-title", HTMLElement).focus();
}

/** @param {App} app */
function buttonsOf({ name, state }) {
  const actions = [RELOAD, ROLL_BACK, state === "serving" ? STOP : START, UNDEPLOY];
  return actions.map((action, place) => {
    const button = element(
      "button",
      { type: "button", "aria-label": `${action.label} ${name}`, "data-key": `${place} ${name}` },
      action.label,
    );
    button.toggleAttribute("disabled", action === RELOAD && state === "stopped");
    button.onclick = () => act(name, action);
    return button;
  });
}

/** @param {App} app */
function rowsOf(app) {
  const version = app.version && element("span", { class: "dim" }, ` version ${app.version}`);
  const row = element(
    "tr",
    {},
    element("th", { scope: "row" }, app.name, element("span", { class: "dim" }, ` ${app.path}`)),
    element("td", {}, badge(app.state)),
    element("td", {}, String(app.generation || "–"), version),
    ...["rate", "requests", "errors", "mean"].map((kind) => element("td", { class: kind })),
    element("td", { class: "actions" }, ...buttonsOf(app)),
  );
  const error =
    app.last_error &&
    element("tr", { class: "error" }, element("td", { colspan: "8" }, app.last_error));
  return element("tbody", {}, row, error);
}

/** @param {App[]} apps */
function tableOf(apps) {
  if (apps.length === 0) return aside("No app is deployed.");
  const titles = COLUMNS.map((title) => element("th", { scope: "col" }, title));
  const last = element("th", { scope: "col", "aria-label": "Actions" });
  const head = element("thead", {}, element("tr", {}, ...titles, last));
  return element("table", {}, head, ...apps.map(rowsOf));
}

/**
 * @param {Element} rows
 * @param {App} app
 */
function showTraffic(rows, { name, traffic: { requests, errors, time_us } }) {
  const rates = ratesOf(name);
  const rate = rates.at(-1) ?? 0;
  const mean = requests === 0 ? "–" : `${(time_us / requests / 1000).toFixed(1)} ms`;
  rows
    .querySelector(".rate")
    ?.replaceChildren(sparkline(rates), `${rate.toFixed(rate < 10 ? 1 : 0)}/s`);
  rows.querySelector(".requests")?.replaceChildren(requests.toLocaleString("en"));
  rows.querySelector(".errors")?.replaceChildren(errors.toLocaleString("en"));
  rows.querySelector(".errors")?.classList.toggle("bad", errors > 0);
  rows.querySelector(".mean")?.replaceChildren(mean);
}

/** @param {App[]} apps */
export function showApps(apps) {
  const place = byId("apps", HTMLElement);
  sampleTraffic(apps);
  const model = apps.map((app) => [app.name, app.state, app.generation, app.last_error]);
  redraw(place, model, () => [tableOf(apps)]);
  for (const [index, rows] of place.querySelectorAll("tbody").entries()) {
    const app = apps[index];
    if (app) showTraffic(rows, app);
  }
}
