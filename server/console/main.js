// Signs in, and keeps the page in step with the server.

import { call, hasToken, keepToken, messageOf, Refusal } from "./api.js";
import { showApps } from "./apps.js";
import { changes } from "./changes.js";
import { byId } from "./dom.js";
import { showFindings } from "./findings.js";
import { showLoaders } from "./loaders.js";
import { acceptCollections, showTimeline } from "./timeline.js";
import { acceptUploads } from "./upload.js";
import { acceptQuestions, offerApps } from "./why.js";

const REFRESH_MILLIS = 2000;
const WRONG_TOKEN = "The server does not accept this token.";

let latestRefresh = 0;
let timer = 0;

/** @param {boolean} isSignedIn */
function showPage(isSignedIn) {
  byId("sign-in", HTMLElement).hidden = isSignedIn;
  byId("main", HTMLElement).hidden = !isSignedIn;
  byId("sign-out", HTMLElement).hidden = !isSignedIn;
}

/** @param {string} problem */
function askForToken(problem) {
  keepToken(null);
  showPage(false);
  byId("sign-in-problem", HTMLElement).textContent = problem;
  byId("token", HTMLElement).focus();
}

/** @param {string} problem */
function showConnection(problem) {
  const status = byId("connection", HTMLElement);
  if (status.textContent !== problem) status.textContent = problem;
  byId("main", HTMLElement).classList.toggle("stale", problem !== "");
}

async function refresh() {
  clearTimeout(timer);
  const own = ++latestRefresh;
  if (!hasToken()) return;
  try {
    /** @type {[import("./types").App[], import("./types").Generation[], import("./types").Loader]} */
    const [apps, retired, loaders] = await Promise.all([
      call("GET", ["apps"]),
      call("GET", ["retired"]),
      call("GET", ["loaders"]),
    ]);
    if (own !== latestRefresh) return;
    showApps(apps);
    offerApps(apps);
    showFindings(apps);
    showTimeline(apps, retired);
    showLoaders(loaders);
    showConnection("");
    const wasSigningIn = !byId("sign-in", HTMLElement).hidden;
    showPage(true);
    if (wasSigningIn) byId("apps-title", HTMLElement).focus();
  } catch (failure) {
    if (own !== latestRefresh) return;
    if (failure instanceof Refusal && failure.status === 401) return askForToken(WRONG_TOKEN);
    showConnection(`${messageOf(failure)} Trying again…`);
  }
  if (!document.hidden) timer = setTimeout(refresh, REFRESH_MILLIS);
}

byId("sign-in", HTMLFormElement).onsubmit = (event) => {
  event.preventDefault();
  const field = byId("token", HTMLInputElement);
  const token = field.value.trim();
  field.value = "";
  if (!/^[!-~]+$/.test(token)) return askForToken(WRONG_TOKEN);
  keepToken(token);
  refresh();
};
byId("sign-out", HTMLElement).onclick = () => {
  keepToken(null);
  location.reload();
};
changes.addEventListener("change", refresh);
document.addEventListener("visibilitychange", refresh);
acceptUploads();
acceptQuestions();
acceptCollections();
if (hasToken()) refresh();
else askForToken("");
