import { h, svg } from "./dom.js";

const WIDTH = 360, TOP = 16, BOTTOM = 100;

// One figure over time, from zero to its peak or to `floor`, whichever is higher.
export function chart(title, points, field, format, floor) {
  const values = points.map((point) => point[field]);
  const times = points.map((point) => Date.parse(point.at));
  const peak = Math.max(floor, ...values);
  const span = Math.max(1, times.at(-1) - times[0]);
  const curve = values.map((value, i) => `${((times[i] - times[0]) / span) * WIDTH},${BOTTOM - (value / peak) * (BOTTOM - TOP)}`).join(" ");
  const clock = (millis) => new Date(millis).toLocaleTimeString("sv");
  return h("section", { class: "card" },
    h("h2", {}, title),
    h("p", { class: "figure" }, values.length ? format(values.at(-1)) : "–"),
    svg("svg", { viewBox: `0 0 ${WIDTH} 118`, role: "img", "aria-label": `${title}, at most ${format(Math.max(0, ...values))}` },
      [TOP, BOTTOM].map((y) => svg("line", { x1: 0, x2: WIDTH, y1: y, y2: y })),
      svg("text", { x: 0, y: TOP - 5 }, format(peak)),
      values.length > 1 && [
        svg("polygon", { class: "area", points: `0,${BOTTOM} ${curve} ${WIDTH},${BOTTOM}` }),
        svg("polyline", { class: "curve", points: curve }),
        svg("text", { x: 0, y: 115 }, clock(times[0])),
        svg("text", { x: WIDTH, y: 115, "text-anchor": "end" }, clock(times.at(-1))),
      ]));
}
