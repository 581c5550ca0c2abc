// Loaded by every page.
import "./chart.js";
import "./confirming.js";
import "./copying.js";
import "./filters.js";
import "./folding.js";
import "./forms.js";
import "./picker.js";
import { isPoll } from "./redrawing.js";

function closeMenus(except) {
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (!menu.contains(except)) menu.open = false;
  }
}

document.addEventListener("click", (event) => closeMenus(event.target));
document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  event.target.closest("details.menu[open]")?.querySelector("summary").focus();
  closeMenus(null);
});

const offline = document.getElementById("offline");
document.addEventListener("htmx:sendError", () => (offline.hidden = false));
document.addEventListener("htmx:afterOnLoad", ({ detail }) => (offline.hidden = detail.xhr.status < 500));

// An error page has no fragment to swap in, so show it whole. But a poll outlasts a restart of the server, and a form
// keeps what was typed in it.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const { xhr, requestConfig } = detail;
  if (xhr.status < 400) return;
  detail.shouldSwap = false;
  const triesAgain = xhr.status >= 500 && isPoll(requestConfig.elt);
  if (requestConfig.verb === "get" && !triesAgain) window.location.assign(xhr.responseURL);
});
