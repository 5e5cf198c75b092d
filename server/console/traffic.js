// Each app's recent traffic, from the counts that the page has seen since it was opened.

/** @typedef {import("./types").Traffic & { at: number }} Sample */

const MOST_SAMPLES = 41;
const SVG = "http://www.w3.org/2000/svg";

/** @type {Map<string, Sample[]>} */
let samples = new Map();

/** @param {import("./types").App[]} apps */
export function sampleTraffic(apps) {
  const at = performance.now();
  samples = new Map(
    apps.map(({ name, traffic }) => {
      const earlier = (samples.get(name) ?? []).filter((old) => old.requests <= traffic.requests);
      const isTooSoon = at - (earlier.at(-1)?.at ?? -Infinity) < 500;
      return [name, isTooSoon ? earlier : [...earlier, { ...traffic, at }].slice(-MOST_SAMPLES)];
    }),
  );
}

/**
 * Requests a second, oldest first.
 * @param {string} app
 */
export function ratesOf(app) {
  const all = samples.get(app) ?? [];
  return all.flatMap((before, index) => {
    const after = all[index + 1];
    return after ? [(1000 * (after.requests - before.requests)) / (after.at - before.at)] : [];
  });
}

/** @param {number[]} rates */
export function sparkline(rates) {
  const most = Math.max(1, ...rates);
  const step = 100 / Math.max(1, rates.length - 1);
  const points = rates.map((rate, index) => `${index * step},${22 - (20 * rate) / most}`);
  const line = document.createElementNS(SVG, "polyline");
  line.setAttribute("points", points.join(" "));
  const chart = document.createElementNS(SVG, "svg");
  chart.setAttribute("viewBox", "0 0 100 24");
  chart.setAttribute("class", "sparkline");
  chart.setAttribute("aria-hidden", "true");
  chart.append(line);
  return chart;
}
