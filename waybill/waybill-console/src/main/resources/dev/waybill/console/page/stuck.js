import { get, post, session } from "./api.js";
import { ask, badge, card, h, notify, table, time } from "./dom.js";
import { eventLink } from "./events.js";

// A button that says what will happen, and asks first. `editor` supplies the request's body.
function action(label, path, consequence, editor) {
  const onclick = async () => {
    try {
      const input = await editor?.();
      if (await ask(`${label}?`, [h("p", {}, consequence), input], label)) {
        await post(path, input?.value);
        notify("Done. It takes effect in a moment.");
      }
    } catch (error) {
      notify(error.message);
    }
  };
  return h("button", { type: "button", id: path, onclick }, label);
}

const actions = (...buttons) => session.operator && h("div", { class: "actions" }, buttons);
const aggregate = (event) => `${event.aggregateType} ${event.aggregateId}${event.sequence ? ` #${event.sequence}` : ""}`;
const error = (text) => text && h("details", {}, h("summary", {}, text.split("\n")[0].replace(/(?<=.{120}).+/, "…")), h("pre", {}, text));

async function payloadEditor(id) {
  const { content } = await get(`events/${id}`);
  const whole = !content.truncated && !content.payload.startsWith("\\x");
  return h("textarea", { "aria-label": "Corrected payload", placeholder: "The corrected payload" }, whole ? content.payload : "");
}

export async function stuck() {
  const [{ failed }, { parked, gaps }] = await Promise.all([get("failed"), get("parked")]);
  const waits = (event) => ["BEHIND", "EARLY"].includes(event.reason);
  return [
    card("Failed: refused by Kafka", table(failed, "Kafka has refused no event.", {
      Event: (event) => [eventLink(event.id), h("p", {}, event.type)],
      Aggregate: aggregate,
      Attempts: (event) => event.attempts,
      Held: (event) => event.held,
      Error: (event) => error(event.lastError),
      "": (event) => actions(
        action("Retry", `failed/${event.id}/retry`, "The relay tries the event again now."),
        action("Correct", `failed/${event.id}/correct`, "This is sent in place of the payload. The outbox keeps the original.", () => payloadEditor(event.id)),
        action("Discard", `failed/${event.id}/discard`, "Consumers never get this event. They get a marker, and what waits behind it follows.")),
    })),
    card("Parked: taken from Kafka, not applied", table(parked, "No consumer has parked an event.", {
      Event: (event) => [h("code", {}, event.eventId), h("p", {}, `${event.type ?? "no type"} at ${event.consumer}`)],
      Aggregate: aggregate,
      Reason: (event) => badge(waits(event) ? "idle" : "bad", event.reason.toLowerCase().replace("_", " ")),
      Attempts: (event) => [event.attempts, event.retryAt && h("p", { class: "muted" }, "next ", time(event.retryAt))],
      Error: (event) => error(event.error),
      "": (event) => !waits(event) && actions(
        action("Retry", `parked/${event.consumer}/${event.eventId}/retry`,
          event.reason === "CONFLICT" ? "The event is applied although its sequence number is taken." : "The consumer tries the event again now."),
        action("Skip", `parked/${event.consumer}/${event.eventId}/skip`, "The event is never applied, and what waits behind it follows.")),
    })),
    card("Gaps: events that have not arrived", table(gaps, "No aggregate lacks an event.", {
      Consumer: (gap) => gap.consumer,
      Aggregate: (gap) => `${aggregate(gap)} from ${gap.source}`,
      Missing: (gap) => (gap.firstMissing === gap.lastMissing ? gap.firstMissing : `${gap.firstMissing} to ${gap.lastMissing}`),
      Since: (gap) => time(gap.since),
      "": (gap) => actions(action("Skip the gap", `parked/${gap.consumer}/${gap.waitingEventId}/skip-gap`,
        "The consumer goes on without the missing events. Replaying them from their source is the safer way.")),
    })),
  ];
}
