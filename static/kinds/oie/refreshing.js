// Redraws a page's results in place: after one's own change, and when someone else has changed the gold.
import { create } from "../../js/labels/elements.js";
import { isInUse, rememberPlace } from "../../js/redrawing.js";
import { isTooEarly, keepHeader } from "./holding.js";

const WATCH_MS = 3000;
const SLOW_MS = 2000;
const IN_USE_MS = 100;
// These lie outside the results: the heading's gold revision, and the size of the slice.
const FACTS = [".set-head h1 + p", ".chips > .muted"];
const notice = create("p.notice.redraw-notice", { role: "status", hidden: true });
const results = () => document.getElementById("results");
const parse = (html) => new DOMParser().parseFromString(html, "text/html");
let isRunning = false;
let isWanted = false;
let hasFailed = false;

document.body.append(notice);

function tell(message) {
  notice.replaceChildren(`${message} `, create("a", { href: window.location.pathname + window.location.search }, "Reload"));
  notice.classList.toggle("warning", hasFailed);
  notice.hidden = false;
}

function fail() {
  if (hasFailed) return;
  hasFailed = true;
  tell("This page could not be redrawn, so it may be out of date. It keeps trying.");
}

function takeFacts(fresh) {
  for (const selector of FACTS) {
    const facts = fresh.querySelector(selector);
    if (facts) document.querySelector(selector)?.replaceWith(facts);
  }
}

async function load(headers) {
  const slow = setTimeout(() => hasFailed || tell("Redrawing this page…"), SLOW_MS);
  try {
    const response = await fetch(window.location.href, { headers, cache: "no-store" });
    return response.ok && !response.redirected ? parse(await response.text()) : null;
  } catch {
    return null;
  } finally {
    clearTimeout(slow);
  }
}

async function redraw() {
  const [page, headers] = [document.getElementById("page"), keepHeader()];
  const fresh = await load(headers);
  while (isInUse(results())) await new Promise((resume) => setTimeout(resume, IN_USE_MS));
  if (!page.isConnected || isTooEarly(headers)) return void (isWanted = true);
  if (!fresh?.getElementById("results")) return fail();
  const goBack = rememberPlace(results());
  takeFacts(fresh);
  window.htmx.swap("#results", fresh.getElementById("results").outerHTML, { swapStyle: "outerHTML", settleDelay: 0 });
  goBack();
  [hasFailed, notice.hidden] = [false, true];
}

/** One reload runs at a time and is never given up, so a slow one is still drawn. Another follows if more has changed. */
export async function refresh() {
  isWanted = true;
  if (isRunning) return;
  isRunning = true;
  try {
    while (isWanted) {
      isWanted = false;
      await redraw();
    }
  } finally {
    isRunning = false;
  }
}

class GoldWatch extends HTMLElement {
  connectedCallback() {
    this.timer = setTimeout(() => this.#watch(), WATCH_MS);
  }

  disconnectedCallback() {
    clearTimeout(this.timer);
  }

  async #watch() {
    const isBehind = !document.hidden && !isRunning && (hasFailed || (await this.#revision()) > Number(this.dataset.revision));
    if (!this.isConnected) return;
    if (isBehind && !isRunning) refresh();
    this.connectedCallback();
  }

  #revision() {
    return fetch(this.dataset.url).then((response) => response.json()).then(({ revision }) => revision, () => 0);
  }
}

customElements.define("eh-gold-watch", GoldWatch);

// While scores arrive, the progress line redraws the results too.
document.addEventListener("htmx:configRequest", ({ detail }) => detail.elt.id === "scoring" && Object.assign(detail.headers, keepHeader()));

function onProgress(event) {
  const { requestConfig, xhr } = event.detail;
  if (requestConfig.elt.id !== "scoring") return;
  const isRefused = xhr.status >= 400 || new URL(xhr.responseURL).pathname !== window.location.pathname;
  if (isRefused) fail();
  if (isRefused || isTooEarly(requestConfig.headers)) {
    event.detail.shouldSwap = false;
    // The site would show the error page in place of the one that is being worked on.
    event.stopPropagation();
  } else if (xhr.status === 200) takeFacts(parse(xhr.responseText));
}

document.addEventListener("htmx:beforeSwap", onProgress, true);
