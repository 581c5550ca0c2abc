// Redraws a page's results in place: after one's own change, and when someone else has changed the gold.
import { isInUse } from "../../js/redrawing.js";

const WATCH_MS = 3000;
const FACTS = ".set-head h1 + p";
let latest = 0;

export async function refresh() {
  const turn = ++latest;
  const address = window.location.href;
  const response = await fetch(address).catch(() => null);
  const html = response?.ok && !response.redirected && (await response.text());
  if (!html || turn !== latest || address !== window.location.href) return;
  // The gold watch tries again.
  if (isInUse(document.getElementById("results"))) return;
  const fresh = new DOMParser().parseFromString(html, "text/html");
  document.querySelector(FACTS).replaceWith(fresh.querySelector(FACTS));
  // htmx gives the focus back to the element with the same id.
  window.htmx.swap("#results", fresh.getElementById("results").outerHTML, { swapStyle: "outerHTML", settleDelay: 0 });
}

class GoldWatch extends HTMLElement {
  connectedCallback() {
    this.timer = setInterval(() => this.#check(), WATCH_MS);
  }

  disconnectedCallback() {
    clearInterval(this.timer);
  }

  async #check() {
    if (document.hidden) return;
    const answer = await fetch(this.dataset.url).then((response) => response.json()).catch(() => null);
    if (this.isConnected && answer?.revision > Number(this.dataset.revision)) refresh();
  }
}

customElements.define("eh-gold-watch", GoldWatch);

// The heading names the gold revision, and lies outside the results that the progress line replaces.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.requestConfig.elt.id !== "scoring" || detail.xhr.status !== 200) return;
  const facts = new DOMParser().parseFromString(detail.xhr.responseText, "text/html").querySelector(FACTS);
  if (facts) document.querySelector(FACTS).replaceWith(facts);
});
