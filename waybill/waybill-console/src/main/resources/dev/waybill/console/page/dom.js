// Builds elements. Data only ever becomes text nodes, never markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

export const h = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const badge = (tone, text) => h("span", { class: `badge ${tone}` }, text);
export const card = (title, ...children) => h("section", { class: "card" }, h("h2", {}, title), children);

export function table(items, whenEmpty, columns) {
  if (items.length === 0) return h("p", { class: "muted" }, whenEmpty);
  return h("table", {},
    h("thead", {}, h("tr", {}, Object.keys(columns).map((name) => h("th", { scope: "col" }, name)))),
    h("tbody", {}, items.map((item) => h("tr", {}, Object.values(columns).map((cell) => h("td", {}, cell(item)))))));
}

let noticeTimer;
export function notify(text) {
  const notice = document.getElementById("notice");
  notice.hidden = false;
  notice.textContent = text;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (notice.hidden = true), 6000);
}

// Resolves to whether the user chose the action. Without one, the dialog only shows its content.
export function ask(title, content, action) {
  const dialog = document.getElementById("dialog");
  dialog.returnValue = "";
  dialog.replaceChildren(h("form", { method: "dialog" },
    h("h2", { id: "dialog-title" }, title), content,
    h("div", { class: "actions" },
      h("button", { value: "", autofocus: "" }, title.endsWith("?") ? "Cancel" : "Close"),
      action && h("button", { value: "yes", class: "primary" }, action))));
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true }));
}

const scaled = (value, steps) => {
  const [size, unit] = steps.findLast(([least]) => value >= least) ?? steps[0];
  return `${(value / size).toLocaleString("en", { maximumFractionDigits: value / size < 10 ? 1 : 0 })} ${unit}`;
};
export const bytes = (value) => scaled(value, [[1, "B"], [1e3, "kB"], [1e6, "MB"], [1e9, "GB"]]);
export const seconds = (value) => (value === 0 ? "0 s" : scaled(value, [[0.001, "ms"], [1, "s"], [60, "min"], [3600, "h"], [86400, "days"]]));
export const count = (value) => value.toLocaleString("en", { maximumFractionDigits: value < 10 ? 1 : 0 });
export const time = (instant) => (instant ? h("time", { datetime: instant, title: instant }, new Date(instant).toLocaleString("sv")) : "–");
