import { get, post, session } from "./api.js";
import { ask, badge, bytes, card, h, notify, table, time } from "./dom.js";

const TONES = { delivered: "good", applied: "good", read: "good", pending: "idle", written: "idle", failed: "bad", parked: "bad" };
const state = (name) => badge(TONES[name] ?? "warn", name);

export const eventLink = (id) =>
  h("button", { class: "link", type: "button", onclick: () => show(id).catch((error) => notify(error.message)) }, h("code", {}, id));

async function show(id) {
  const { event, content, timeline } = await get(`events/${id}`);
  const replay = await ask(`${event.type} #${event.sequence} of ${event.aggregateType} ${event.aggregateId}`, [
    h("p", { class: "muted" }, h("code", {}, event.id), ` · ${content.contentType}, version ${content.version}, ${bytes(event.bytes)}`),
    h("h3", {}, "Timeline"),
    table(timeline, "", { Step: (step) => state(step.step), When: (step) => time(step.at), Detail: (step) => step.detail }),
    h("h3", {}, content.truncated ? "Start of the payload" : "Payload"),
    h("pre", { tabindex: 0 }, content.payload),
    Object.keys(content.headers).length > 0 && [
      h("h3", {}, "Headers"),
      h("pre", {}, Object.entries(content.headers).map(([name, value]) => `${name}: ${value}`).join("\n")),
    ],
  ], session.operator && event.state === "delivered" && "Send again");
  if (replay && await ask("Send this event again?", h("p", {}, "It keeps its ID, so inboxes that have it ignore it."), "Send again")) {
    await post(`events/${id}/replay`);
    notify("The event was sent again.");
  }
}

export async function events(_, query) {
  const search = (submit) => {
    submit.preventDefault();
    const next = `#events?${new URLSearchParams([...new FormData(submit.target)].filter(([, value]) => value))}`;
    if (location.hash === next) dispatchEvent(new Event("hashchange"));
    else location.hash = next;
  };
  const field = (label, name) => h("label", {}, label, h("input", { id: name, name, value: query.get(name), spellcheck: "false" }));
  const form = h("form", { class: "card search", role: "search", onsubmit: search },
    field("Event ID", "id"), field("Aggregate ID", "aggregateId"), field("Aggregate type", "aggregateType"), field("Event type", "type"),
    h("label", {}, "State", h("select", { id: "state", name: "state" }, ["", "pending", "delivered", "failed", "held"].map((name) =>
      h("option", { value: name, selected: name === query.get("state") }, name || "any")))),
    h("button", { id: "search", class: "primary" }, "Search"));
  try {
    const page = await get(`events?${query}`);
    const older = new URLSearchParams({ ...Object.fromEntries(query), before: page.next });
    return [form, card("Newest first",
      table(page.events, "No event matches.", {
        Event: (event) => eventLink(event.id),
        Written: (event) => time(event.time),
        Type: (event) => event.type,
        Aggregate: (event) => `${event.aggregateType} ${event.aggregateId} #${event.sequence}`,
        State: (event) => state(event.state),
      }),
      page.next != null && h("p", {}, h("a", { href: `#events?${older}` }, "Older events")))];
  } catch (error) {
    return [form, h("p", { class: "card problem bad", role: "alert" }, error.message)];
  }
}
