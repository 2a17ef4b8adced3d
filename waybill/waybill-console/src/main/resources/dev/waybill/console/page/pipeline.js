import { get } from "./api.js";
import { chart } from "./chart.js";
import { badge, bytes, card, count, h, seconds, table, time } from "./dom.js";

const WORDS = { good: "OK", warn: "Warning", bad: "Broken", idle: "Not in use" };

function stage(status, name, title, used, figure, ...lines) {
  const own = status.problems.filter((problem) => problem.stage === name);
  const tone = own.some((problem) => !problem.warning) ? "bad" : own.length ? "warn" : used ? "good" : "idle";
  return h("li", { class: `card stage ${tone}`, "data-stage": name },
    h("h2", {}, title, badge(tone, tone === "idle" && !status.relay ? "Unknown" : WORDS[tone])),
    h("p", { class: "figure" }, figure ?? "–"),
    lines.filter(Boolean).map((line) => h("p", { class: "muted" }, line)));
}

function stages(status) {
  const { relay, slot, connector, consumers } = status;
  const cdc = Boolean(relay?.mode) && relay.mode !== "polling";
  const sum = (figure) => consumers.reduce((total, consumer) => total + (figure(consumer) ?? 0), 0);
  return h("ol", { class: "stages", "aria-label": "The pipeline" },
    stage(status, "outbox", "Outbox", relay, relay && `${count(relay.undelivered)} pending`,
      relay && `oldest ${seconds(relay.oldestUndeliveredSeconds)}`, relay && `${count(relay.failed)} failed`),
    stage(status, "slot", "Slot", cdc, slot && `${bytes(slot.lagBytes)} lag`,
      slot && `${slot.active ? "active" : "inactive"}, ${slot.walStatus ?? "new"}`, slot?.safeWalBytes != null && `${bytes(Math.max(0, slot.safeWalBytes))} to its cap`),
    stage(status, "connector", "Connector", cdc, relay?.active === relay?.mode && relay?.probeMillis != null ? `${seconds(relay.probeMillis / 1000)} probe` : null,
      connector ? connector.name : cdc && relay.mode, connector && `${connector.connector}, task ${connector.task}`.toLowerCase()),
    stage(status, "kafka", "Kafka", true, status.kafkaReachable ? "Reachable" : "No answer", relay && `fed by ${relay.active}`),
    stage(status, "consumers", "Consumers", consumers.length, consumers.length ? `${count(sum((consumer) => consumer.lag))} lag` : null,
      `${consumers.length} ${consumers.length === 1 ? "group" : "groups"}`, `${count(sum(({ inbox }) => inbox && inbox.failed + inbox.behind + inbox.early))} parked`));
}

export async function pipeline(status) {
  const [{ points }, { handovers }] = await Promise.all([get("history"), status.relay ? get("handovers") : { handovers: [] }]);
  const polling = status.relay?.active === "polling";
  const tone = status.healthy ? (status.problems.length ? "warn" : "good") : status.verdict.startsWith("DEGRADED") ? "warn" : "bad";
  return [
    h("section", { class: `card verdict ${tone}` }, h("h1", {}, status.verdict)),
    stages(status),
    h("div", { class: `bypass ${polling ? "good" : "idle"}` }, badge(polling ? "good" : "idle", polling ? "Polling delivers" : "Polling stands by")),
    status.problems.map((problem) => h("section", { class: `card problem ${problem.warning ? "warn" : "bad"}` },
      badge("", problem.code), h("p", {}, problem.detail), h("p", {}, h("strong", {}, "What to do: "), problem.remedy))),
    h("div", { class: "charts" },
      chart("Age of the oldest undelivered event", points, "lagSeconds", seconds, 5),
      chart("Events written per second", points, "writtenPerSecond", count, 5),
      chart("WAL kept for the slot", points, "retainedBytes", bytes, 1e6)),
    card("Consumers", table(status.consumers, "No consumer is known yet.", {
      Name: (consumer) => consumer.name,
      Lag: (consumer) => consumer.lag ?? "–",
      Members: (consumer) => consumer.members ?? "–",
      Inbox: ({ inbox }) => (inbox
        ? [inbox.paused && badge("bad", "paused"), ` ${inbox.failed} failed, ${inbox.behind} behind, ${inbox.early} early, ${inbox.gaps} gaps`]
        : h("span", { class: "muted" }, "in another database")),
    })),
    card("Handovers", table(handovers.slice(0, 8), "There has been no handover.", {
      When: (entry) => time(entry.at),
      To: (entry) => badge(entry.subject === "cdc" ? "good" : "warn", entry.subject === "cdc" ? "CDC" : "polling"),
      Cause: (entry) => entry.detail,
    })),
  ];
}
