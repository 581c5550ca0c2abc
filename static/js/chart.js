// <eh-chart> draws the figure that the server put inside it, in the page's colours. See presentation/chart.html.
import { fitted, forPrint } from "./chart-fitting.js";

const CONFIG = { displaylogo: false, showSendToCloud: false, displayModeBar: false };
const PRINT_WIDTH = 800;
const KEY_STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };
// An exported image goes into a paper, whatever the theme on screen.
const PRINT = {
  surface: "#fff", text: "#1a2030", muted: "#5c6577", line: "#e3e6eb", "line-strong": "#c9ced8",
  ...Object.fromEntries(
    ["#3355d8", "#d9730d", "#12937a", "#c03a7d", "#7d55c7", "#8a7a12", "#1d8fc4", "#6b7385"].map((colour, at) => [`series-${at + 1}`, colour]),
  ),
};
const darkMode = matchMedia("(prefers-color-scheme: dark)");
const token = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
const isPressed = (key) => key.getAttribute("aria-pressed") === "true";

let loading;

// plotly.js is 5 MB, so only a page with a chart fetches it.
function loadPlotly() {
  loading ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: document.body.dataset.plotly, onerror: reject });
    script.onload = () => resolve(window.Plotly);
    document.head.append(script);
  });
  return loading;
}

function template(colour, legend) {
  const lines = { gridcolor: colour("line"), linecolor: colour("line-strong") };
  const axis = { ...lines, zerolinecolor: colour("line-strong"), minor: { gridcolor: colour("line") }, automargin: true, ticklabelstandoff: 6, title: { standoff: 10 } };
  return {
    layout: {
      font: { family: token("font"), size: 12, color: colour("text") },
      colorway: (legend.length ? legend : [{ colour: 1 }]).map((key) => colour(`series-${key.colour}`)),
      paper_bgcolor: colour("surface"),
      plot_bgcolor: colour("surface"),
      margin: { t: 16, r: 24, b: 16, l: 16 },
      showlegend: false,
      annotationdefaults: { bgcolor: colour("surface") },
      title: { font: { size: 11, color: colour("muted") } },
      hoverlabel: { bgcolor: colour("surface"), bordercolor: colour("line-strong"), font: { color: colour("text") } },
      xaxis: axis,
      yaxis: axis,
      polar: { bgcolor: colour("surface"), angularaxis: lines, radialaxis: lines },
    },
  };
}

class Chart extends HTMLElement {
  #redraw = () => this.draw();
  #resizing = new ResizeObserver(() => this.plot.clientWidth !== this.width && this.draw());

  async connectedCallback() {
    await loadPlotly();
    if (!this.isConnected) return;
    this.plot = this.querySelector(".plot");
    this.keys = [...this.querySelectorAll(".chart-key")];
    await this.draw();
    if (!this.isConnected) return;
    darkMode.addEventListener("change", this.#redraw);
    this.#resizing.observe(this);
    this.plot.on("plotly_click", ({ points }) => points[0].customdata && window.location.assign(points[0].customdata));
    for (const button of this.querySelectorAll("[data-export]")) button.onclick = () => this.download(button.dataset.export);
    for (const button of this.querySelectorAll("[data-show]")) button.onclick = () => this.show(this.keys, button.dataset.show === "all");
    this.keys.forEach((key, at) => this.#operate(key, at));
    this.dataset.drawn = "";
  }

  disconnectedCallback() {
    darkMode.removeEventListener("change", this.#redraw);
    this.#resizing.disconnect();
    if (this.plot) window.Plotly.purge(this.plot);
  }

  // The legend is one stop for Tab, however long it is. The arrow keys move within it.
  #operate(key, at) {
    key.onclick = () => this.show([key], !isPressed(key)).then(() => this.emphasise(at));
    key.onpointerenter = () => this.emphasise(at);
    key.onpointerleave = key.onblur = () => this.emphasise();
    key.onfocus = () => {
      for (const each of this.keys) each.tabIndex = each === key ? 0 : -1;
      this.emphasise(at);
    };
    key.onkeydown = (event) => {
      if (!KEY_STEPS[event.key]) return;
      event.preventDefault();
      this.keys.at((at + KEY_STEPS[event.key]) % this.keys.length).focus();
    };
  }

  show(keys, shown) {
    for (const key of keys) key.setAttribute("aria-pressed", shown);
    this.querySelector("[data-shown]")?.replaceChildren(this.keys.filter(isPressed).length);
    return this.draw();
  }

  // Dims all other series while the pointer or the keyboard is on a name. A finger would leave them dimmed.
  emphasise(at) {
    const key = this.keys[at];
    const wanted = key && isPressed(key) && key.matches(matchMedia("(hover: hover)").matches ? ":hover, :focus-visible" : ":focus-visible");
    const place = this.keys.filter(isPressed).indexOf(key);
    this.plot.querySelectorAll(":is(.scatterlayer, .barlayer) > .trace").forEach((trace, own) => {
      trace.classList.toggle("dimmed", Boolean(wanted) && own !== place);
    });
  }

  // The server's figure, with the series that are chosen now.
  figure() {
    const figure = JSON.parse(this.querySelector("script").textContent);
    this.keys.forEach((key, at) => (figure.data[at].visible = isPressed(key)));
    return figure;
  }

  draw() {
    this.width = this.plot.clientWidth;
    const figure = this.figure();
    const { data, layout } = fitted(figure, this.width, token("font"));
    this.plot.style.height = `${layout.height}px`;
    // With the same `uirevision`, the zoom outlasts a redraw.
    return window.Plotly.react(this.plot, data, { ...layout, uirevision: true, template: template(token, figure.legend) }, CONFIG);
  }

  download(format) {
    const figure = this.figure();
    // The plot's own layout holds the present zoom.
    for (const name of ["xaxis", "yaxis"]) {
      const axis = this.plot.layout[name];
      if (axis?.autorange === false && !axis.fixedrange) figure.layout[name].range = axis.range;
    }
    const radial = this.plot.layout.polar?.radialaxis;
    if (radial?.autorange === false) figure.layout.polar.radialaxis.range = radial.range;
    const { data, layout } = forPrint(figure, PRINT_WIDTH, token("font"));
    return window.Plotly.downloadImage(
      { data, layout: { ...layout, template: template((name) => PRINT[name], figure.legend) } },
      { format, filename: this.dataset.name, width: PRINT_WIDTH, height: layout.height, scale: format === "png" ? 3 : 1 },
    );
  }
}

customElements.define("eh-chart", Chart);
