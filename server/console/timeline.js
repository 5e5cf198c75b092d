// Each generation on one axis of time, with its repairs and what holds it if it has leaked.

import { call, serverTime } from "./api.js";
import { perform } from "./changes.js";
import { aside, badge, byId, counted, element, redraw } from "./dom.js";

/** @typedef {import("./types").Generation} Generation */

const UNLOADED_AT_FIRST = 12;

let showsAll = false;

/** @param {Generation} generation */
function beginOf({ started_at, retired_at }) {
  return Date.parse(started_at ?? retired_at ?? "");
}

/** @param {number} time */
function clockOf(time) {
  const date = new Date(time);
  const isToday = date.toDateString() === new Date(serverTime()).toDateString();
  return isToday ? date.toLocaleTimeString() : date.toLocaleString();
}

/** @param {string[]} path Each step is "reference -> what it leads to". */
function chainOf(path) {
  const links = path.map((step) => {
    const arrow = step.lastIndexOf(" -> ");
    return element(
      "li",
      {},
      element("span", { class: "reference" }, arrow < 0 ? step : step.slice(0, arrow)),
      arrow >= 0 && element("code", {}, step.slice(arrow + 4)),
    );
  });
  return element("ol", { class: "chain", "aria-label": "What holds its class loader" }, ...links);
}

/**
 * The bar's place is the style sheet's to work out, so that time passes without a redraw.
 * @param {Generation} generation
 * @param {number} origin
 */
function barOf(generation, origin) {
  const { started_at, retired_at, repairs, state } = generation;
  const end = retired_at === null ? null : Date.parse(retired_at);
  const span = `${clockOf(beginOf(generation))} to ${end === null ? "now" : clockOf(end)}`;
  const label = started_at === null ? "It never served" : span;
  const bar = element("span", { class: "bar", "data-word": state });
  bar.style.setProperty("--begin", String(beginOf(generation) - origin));
  if (end !== null) bar.style.setProperty("--end", String(end - origin));
  if (repairs.length > 0) bar.append(element("span", { class: "mark" }));
  return element("span", { class: "track", role: "img", "aria-label": label, title: label }, bar);
}

/**
 * @param {Generation} generation
 * @param {number} origin
 */
function entryOf(generation, origin) {
  const { app, version, state, repairs, path, why_no_path } = generation;
  const number = ` ${generation.generation}${version ? `, version ${version}` : ""}`;
  const mends = repairs.map(({ repair, detail }) =>
    element("li", {}, element("strong", {}, repair), ` ${detail}`),
  );
  return element(
    "li",
    {},
    element(
      "div",
      { class: "lane" },
      element("span", {}, element("strong", {}, app), number),
      element("span", {}, badge(state)),
      barOf(generation, origin),
    ),
    generation.started_at === null && aside("It never served."),
    mends.length > 0 && element("ul", { class: "repairs", "aria-label": "Repairs" }, ...mends),
    path.length > 0 && chainOf(path),
    why_no_path !== null && aside(why_no_path),
  );
}

/**
 * @param {import("./types").App[]} apps
 * @param {Generation[]} retired Oldest first.
 */
export function showTimeline(apps, retired) {
  const place = byId("timeline", HTMLElement);
  const unloaded = retired.filter(({ state }) => state === "unloaded");
  const hidden = new Set(showsAll ? [] : unloaded.slice(0, -UNLOADED_AT_FIRST));
  // The two lists are from two moments, between which one may have been retired.
  const serving = apps
    .filter(({ state }) => state === "serving")
    .filter(
      (app) => !retired.some((old) => old.app === app.name && old.generation === app.generation),
    )
    .map(({ name, generation, version, state, started_at }) => {
      const nothing = { retired_at: null, repairs: [], path: [], why_no_path: null };
      return { app: name, generation, version, state, started_at, ...nothing };
    });
  /** @type {Generation[]} */
  const shown = [...serving, ...retired.filter((each) => !hidden.has(each))];
  shown.sort((a, b) => a.app.localeCompare(b.app) || b.generation - a.generation);
  const origin = Math.min(...shown.map(beginOf));
  place.style.setProperty("--now", String(Math.max(1000, serverTime() + 1000 - origin)));

  redraw(place, [shown, hidden.size], () => {
    if (shown.length === 0) return [aside("No app has run yet.")];
    const ends = [clockOf(origin), "now"].map((text) => element("span", {}, text));
    const parts = [
      element("div", { class: "lane dim" }, element("span", { class: "axis" }, ...ends)),
      element("ol", { class: "entries" }, ...shown.map((each) => entryOf(each, origin))),
    ];
    if (unloaded.length <= UNLOADED_AT_FIRST) return parts;
    const label = showsAll ? "Show fewer" : `Show ${counted(hidden.size, "older generation")}`;
    const more = element("button", { type: "button", "data-key": "more" }, label);
    more.onclick = () => {
      showsAll = !showsAll;
      showTimeline(apps, retired);
    };
    return [...parts, more];
  });
}

export function acceptCollections() {
  byId("collect", HTMLElement).onclick = () =>
    perform("Settling the retired generations…", async () => {
      /** @type {Generation[]} */
      const retired = await call("POST", ["retired", "collect"]);
      const leaks = retired.filter(({ state }) => state === "leaked").length;
      if (leaks > 0) throw new Error(`Settled: ${counted(leaks, "generation")} leaked.`);
      return "Settled: no generation has leaked.";
    });
}
