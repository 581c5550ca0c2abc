// Fits a figure's labels to a width. Plotly wraps no text, and cuts off what does not fit. Sizes are in pixels.

const LINE = 15;
// Rows that take more than this have their scale at the top too.
const TALL = 600;
// Around the rows of a chart: its margins, and the ticks and one line of title of its other axis.
const FRAME = { top: 8, bottom: 52, left: 8, right: 20 };
// The server has escaped the labels, and an entity must stay whole.
const ENTITY = /&#?\w+;/g;
const LETTER = /&#?\w+;|\P{M}\p{M}*/gsu;
const PIECE = /[^\s/_-]*[\s/_-]+|[^\s/_-]+/gu;
const canvas = document.createElement("canvas").getContext("2d");

const widthOf = (text) => canvas.measureText(text.replace(ENTITY, "m").trimEnd()).width;
const widest = (texts) => Math.max(0, ...texts.map(widthOf));
const mostLines = (labels) => Math.max(1, ...labels.map((lines) => lines.length));

function fill(pieces, width) {
  const lines = [""];
  for (const piece of pieces) {
    if (lines.at(-1) && widthOf(lines.at(-1) + piece) > width) lines.push("");
    lines[lines.length - 1] += piece;
  }
  return lines.map((line) => line.trim());
}

// Breaks between words if that is enough. A text that is still too long keeps its end, where a sweep's names differ.
function wrap(text, width, most = Infinity) {
  const letters = text.match(LETTER) ?? [];
  const byWord = fill((text.match(PIECE) ?? []).flatMap((piece) => (widthOf(piece) > width ? piece.match(LETTER) : piece)), width);
  const lines = byWord.length > most ? fill(letters, width) : byWord;
  if (lines.length <= most) return lines;
  let end = "";
  while (letters.length && widthOf(`…${letters.at(-1)}${end}`) <= width) end = letters.pop() + end;
  return [...lines.slice(0, most - 1), `…${end}`];
}

// Returns the height that the title's further lines take.
function fitTitle(axis, length) {
  if (!axis?.title) return 0;
  const lines = wrap(axis.title.text, length, 3);
  axis.title = { text: lines.join("<br>"), font: { size: 12 } };
  return (lines.length - 1) * LINE;
}

// Names stand beside their rows. Where that would leave the marks too little room, they stand above them.
function fitRows({ data, layout }, width) {
  const names = layout.yaxis.ticktext;
  const column = Math.min(width * 0.4, 480);
  const isBeside = names.every((name) => wrap(name, column).length <= 2) || width > 700;
  const labels = names.map((name) => wrap(name, isBeside ? column : width - FRAME.left - FRAME.right, 2));
  const texts = labels.map((lines) => lines.join("<br>"));
  const [marks, lines] = [layout.meta.rowHeight, mostLines(labels) * LINE];
  const left = FRAME.left + (isBeside ? widest(labels.flat()) + 10 : 0);
  const row = isBeside ? Math.max(marks, lines + 8) : marks + lines + 2;
  const share = marks / row;
  for (const trace of data) trace.y = trace.y.map((y) => Math.round(y) + (y - Math.round(y)) * share);
  Object.assign(layout.yaxis, { automargin: false, ticktext: texts, showticklabels: isBeside, showgrid: isBeside && data.length === 1 && data[0].type !== "bar" });
  // A line leads from a name to its one dot, or parts the rows that have several marks.
  if (isBeside && data.length > 1 && layout.barmode !== "stack") layout.yaxis.minor = { showgrid: true, tickvals: names.slice(1).map((_, at) => at + 0.5) };
  if (!isBeside) {
    layout.yaxis.range = [names.length - 1 + share / 2, share / 2 - 1];
    const place = { xref: "paper", x: 0, xanchor: "left", yanchor: "bottom", align: "left", borderpad: 0, showarrow: false };
    layout.annotations = texts.map((text, at) => ({ ...place, text, y: at - share * 0.4 }));
  }
  const bottom = FRAME.bottom + fitTitle(layout.xaxis, width - left - FRAME.right);
  layout.bargap = 1 - 0.75 * share;
  const isTall = names.length * row > TALL;
  const top = FRAME.top + (isTall ? LINE : 0);
  layout.margin = { t: top, r: FRAME.right, b: bottom, l: left };
  layout.height = top + Math.max(names.length * row, 48) + bottom;
  if (isTall) {
    // Plotly draws an axis only if a trace uses it.
    layout.xaxis2 = { overlaying: "x", matches: "x", side: "top", rangemode: layout.xaxis.rangemode, showgrid: false, zeroline: false };
    data.push({ type: "scatter", mode: "lines", xaxis: "x2", x: [null], y: [null], hoverinfo: "skip", showlegend: false });
  }
}

function fitRadar({ layout }, width) {
  const axis = layout.polar.angularaxis;
  axis.tickfont = { size: width < 400 ? 10 : 12 };
  canvas.font = canvas.font.replace("12px", `${axis.tickfont.size}px`);
  const room = Math.min(width * 0.27, Math.max(width * 0.17, widest(axis.ticktext.flatMap((name) => name.match(PIECE) ?? []))));
  const labels = axis.ticktext.map((name) => wrap(name, room, 3));
  // The more a spoke points sideways, the less radius its label leaves.
  const radii = labels.map((lines, at) => (width / 2 - widest(lines)) / Math.abs(Math.sin((axis.tickvals[at] * Math.PI) / 180)) - 14);
  const [side, end] = [Math.max(width / 2 - Math.min(...radii), 8), mostLines(labels) * LINE + 20];
  axis.ticktext = labels.map((lines) => lines.join("<br>"));
  layout.margin = { t: end, r: side, b: end, l: side };
  layout.height = Math.min(layout.height, width - 2 * side + 2 * end);
}

function fitAxes({ layout }, width) {
  layout.height += fitTitle(layout.xaxis, width - 100);
  fitTitle(layout.yaxis, layout.height - 80);
  layout.margin = { t: 16, r: 24, b: 16, l: 16 };
}

// Changes `figure`, and returns it.
export function fitted(figure, width, font) {
  canvas.font = `12px ${font}`;
  // A chart that is out of sight has no width yet.
  figure.layout.width = Math.max(width, 240);
  const fit = figure.layout.polar ? fitRadar : figure.layout.meta?.rowHeight ? fitRows : fitAxes;
  fit(figure, figure.layout.width);
  return figure;
}

// An image holds its own legend, below the plot, and says what it leaves out. It grows by the room that those need.
export function forPrint(figure, width, font) {
  const { data, layout, legend, note } = fitted(figure, width, font);
  const shown = data.slice(0, legend.length).filter((trace) => trace.visible);
  const notes = [shown.length < legend.length && `${shown.length} of ${legend.length} series are shown.`, note].filter(Boolean);
  if (notes.length) {
    layout.title = { text: notes.join(" "), xref: "container", x: 0.01, yref: "container", y: 1, yanchor: "top", pad: { t: 8 } };
    layout.margin.t += 20;
    layout.height += 20;
  }
  if (legend.length) {
    const SYMBOL = 56;
    const room = width - layout.margin.l - layout.margin.r - 60;
    const columns = Math.max(2, Math.floor(room / (widest(shown.map((trace) => trace.name)) + SYMBOL)));
    const names = shown.map((trace) => wrap(trace.name, room / columns - SYMBOL, 3));
    shown.forEach((trace, at) => Object.assign(trace, { name: names[at].join("<br>"), showlegend: true }));
    const height = Math.ceil(shown.length / columns) * (mostLines(names) * 15.6 + 4) + 16;
    layout.showlegend = true;
    layout.legend = {
      orientation: "h", traceorder: "normal", itemsizing: "trace", x: 0, yref: "container", y: 0, yanchor: "bottom",
      entrywidthmode: "fraction", entrywidth: 0.99 / columns, maxheight: 10_000,
    };
    layout.height += height;
    layout.margin.b = Math.max(layout.margin.b, FRAME.bottom) + height;
  }
  return figure;
}
