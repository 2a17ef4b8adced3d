import { get, session } from "./api.js";
import { badge, card, h, table, time } from "./dom.js";
import { events } from "./events.js";
import { pipeline } from "./pipeline.js";
import { stuck } from "./stuck.js";

const setup = async () => card("Set-up", table((await get("doctor")).findings, "", {
  Result: ({ level }) => badge({ OK: "good", WARNING: "warn", PROBLEM: "bad" }[level], level.toLowerCase()),
  Check: (finding) => finding.check,
  Finding: (finding) => finding.detail,
  "What to do": (finding) => finding.remedy,
}));

const log = async () => card("Who did what", table((await get("log")).log, "Nothing has been done yet.", {
  When: (entry) => time(entry.at),
  Who: (entry) => entry.actor,
  Action: (entry) => entry.action,
  Subject: (entry) => entry.subject,
  Detail: (entry) => entry.detail,
}));

const VIEWS = new Map(Object.entries({ pipeline, events, stuck, setup, log }));
const LIVE = [pipeline, stuck, log];
const main = document.getElementById("view");
let turn = 0;
let shown = "";

function header(status, name) {
  const stuckEvents = (status.relay?.failed ?? 0) + status.consumers.reduce((sum, { inbox }) => sum + (inbox ? inbox.failed + inbox.gaps : 0), 0);
  Object.assign(document.getElementById("stuck-count"), { textContent: stuckEvents, hidden: stuckEvents === 0 });
  document.getElementById("source").textContent = status.relay?.source ?? "";
  document.title = `${status.healthy ? "" : "⚠ "}${status.relay?.source ?? ""} · Waybill`;
  document.querySelectorAll("nav a").forEach((link) => (link.ariaCurrent = link.hash === `#${name}` ? "page" : null));
}

async function render(navigated) {
  const mine = ++turn;
  const [asked, query] = location.hash.slice(1).split("?");
  const name = VIEWS.has(asked) ? asked : "pipeline";
  let content;
  try {
    const status = await get("status");
    header(status, name);
    if (navigated || shown === "error" || LIVE.includes(VIEWS.get(name))) content = await VIEWS.get(name)(status, new URLSearchParams(query));
  } catch (error) {
    content = h("p", { class: "card problem bad", role: "alert" }, `No answer from the service. ${error.message}`);
  }
  if (mine !== turn) return;
  const next = content && h("div", {}, content);
  // Leave the page alone while it is being read or acted on.
  const busy = document.getElementById("dialog").open || !getSelection().isCollapsed || main.querySelector("details[open]");
  if (next && (navigated || (!busy && next.innerHTML !== shown))) {
    const focused = document.activeElement.id;
    shown = content.role === "alert" ? "error" : next.innerHTML;
    main.replaceChildren(...next.childNodes);
    document.getElementById(focused)?.focus();
  }
  setTimeout(() => mine === turn && render(false), 2000);
}

document.getElementById("user").textContent = `${session.user} · ${session.operator ? "operator" : "viewer"}`;
addEventListener("hashchange", () => render(true));
render(true);
