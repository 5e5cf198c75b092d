// What the link check and the deployment have found in each app.

import { aside, badge, byId, element, redraw } from "./dom.js";

/**
 * @param {string} app
 * @param {import("./types").Finding} finding
 */
function itemOf(app, { severity, kind, message, fix }) {
  return element(
    "li",
    {},
    element("div", {}, badge(severity), " ", element("strong", {}, app), ` ${kind}`),
    element("p", {}, message),
    fix !== null && aside(fix),
  );
}

/** @param {import("./types").App[]} apps */
export function showFindings(apps) {
  const model = apps.map(({ name, check, findings }) => ({ name, check, findings }));
  redraw(byId("findings", HTMLElement), model, () => {
    const items = model.flatMap(({ name, findings }) => findings.map((each) => itemOf(name, each)));
    const unchecked = model
      .filter(({ check }) => check !== null && check !== "done")
      .map(({ name, check }) => aside(`The link check of ${name}: ${check}.`));
    const found = element("ul", { class: "entries" }, ...items);
    return [items.length === 0 ? aside("Nothing has been found.") : found, ...unchecked];
  });
}
