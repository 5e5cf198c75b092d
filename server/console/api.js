// Calls to the admin API. Paths are relative, so the console also works below a proxy's prefix.

const TOKEN = "cattery.token";

export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {{ error?: string } | null} body
   */
  constructor(status, body) {
    const silent = status === 0 ? "does not answer" : `has answered ${status}`;
    super(body?.error ?? `The server ${silent}.`);
    this.status = status;
    this.body = body;
  }
}

/** @param {string | null} token It stays with this tab only. */
export function keepToken(token) {
  if (token === null) sessionStorage.removeItem(TOKEN);
  else sessionStorage.setItem(TOKEN, token);
}

export function hasToken() {
  return sessionStorage.getItem(TOKEN) !== null;
}

/** How far the server's clock is ahead of this one, in milliseconds. */
let clockOffset = 0;

export function serverTime() {
  return Date.now() + clockOffset;
}

/**
 * Rejects with a Refusal. Not by fetch(), which cannot report on an upload.
 * @template T
 * @param {string} method
 * @param {string[]} segments The path below /api, not yet encoded.
 * @param {{ file: File, onProgress: (sent: number) => void }} [upload]
 * @returns {Promise<T>}
 */
export function call(method, segments, upload) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open(method, ["api", ...segments].map(encodeURIComponent).join("/"));
    request.setRequestHeader("Authorization", `Bearer ${sessionStorage.getItem(TOKEN)}`);
    request.responseType = "json";
    request.timeout = method === "GET" ? 15000 : 0;
    if (upload) request.upload.onprogress = (event) => upload.onProgress(event.loaded);
    request.onloadend = () => {
      const date = Date.parse(request.getResponseHeader("Date") ?? "");
      if (date) clockOffset = date - Date.now();
      if (request.status < 300 && request.response !== null) resolve(request.response);
      else reject(new Refusal(request.status, request.response));
    };
    request.send(upload?.file);
  });
}

/** @param {unknown} failure */
export function messageOf(failure) {
  return failure instanceof Error ? failure.message : String(failure);
}
