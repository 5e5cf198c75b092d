// The tree of class loaders.

import { aside, byId, counted, element, redraw } from "./dom.js";

/** @typedef {import("./types").Loader} Loader */

/** @type {Record<string, string>} */
const ROLES = {
  system: "the JDK and agents",
  common: "the Servlet, JSP and WebSocket APIs",
  shared: "your shared libraries",
};

/** @param {Loader} node */
function rulesOf({ policy }) {
  /** @type {[string, string[] | undefined][]} */
  const lists = [
    ["Parent first", policy?.parent_first],
    ["Child first", policy?.child_first],
    ["Hidden", policy?.hidden],
  ];
  return lists.flatMap(([title, names]) =>
    names?.length ? [aside(`${title}: ${names.join(", ")}`)] : [],
  );
}

/**
 * @param {Loader} node
 * @returns {HTMLElement}
 */
function branchOf(node) {
  const role = ROLES[node.loader] ?? `generation ${node.generation}, ${node.policy?.delegation}`;
  const title = [
    element("strong", {}, node.app ?? node.loader),
    element("span", { class: "dim" }, ` ${role}`),
  ];
  const key = node.app ?? `/${node.loader}/${node.sources}`;
  const count = element("span", { class: "dim" }, `, ${counted(node.sources.length, "source")}`);
  const sources = node.sources.map((source) => element("li", {}, element("code", {}, source)));
  const own =
    sources.length === 0
      ? element("div", {}, ...title)
      : element(
          "details",
          {},
          element("summary", { "data-key": key }, ...title, count),
          element("ol", {}, ...sources),
        );
  const children = node.children.length > 0 && element("ul", {}, ...node.children.map(branchOf));
  return element("li", {}, own, ...rulesOf(node), children);
}

/** @param {Loader} root */
export function showLoaders(root) {
  redraw(byId("loaders", HTMLElement), root, () => [
    element("ul", { class: "tree" }, branchOf(root)),
  ]);
}
