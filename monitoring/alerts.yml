# Give your metrics an `application` tag, and put your own address before each runbook path.
# No rule uses Debezium's MilliSecondsBehindSource: it freezes both when the outbox is idle and when CDC has stalled.
groups:
  - name: waybill
    rules:
      - alert: WaybillDeliveryLagging
        expr: max by (application) (waybill_outbox_oldest_undelivered_seconds) > 60
        for: 1m
        labels: { severity: page }
        annotations:
          summary: Events have waited for more than a minute.
          runbook: "docs/runbook.md#delivery-lagging"
      - alert: WaybillNoRelay
        expr: max by (application) (waybill_problem{code="no-relay"}) == 1
        for: 1m
        labels: { severity: page }
        annotations:
          summary: No instance runs the relay.
          runbook: "docs/runbook.md#no-relay"
      - alert: WaybillDatabaseUnreachable
        expr: max by (application) (waybill_problem{code="database-unreachable"}) == 1
        for: 1m
        labels: { severity: page }
        annotations:
          summary: The database cannot be read.
          runbook: "docs/runbook.md#database-unreachable"
      - alert: WaybillKafkaTrouble
        expr: max by (application, code) (waybill_problem{code=~"kafka-.*"}) == 1
        for: 1m
        labels: { severity: page }
        annotations:
          summary: Kafka takes no events.
          runbook: "docs/runbook.md#{{ $labels.code }}"
      - alert: WaybillEventsFailed
        expr: max by (application) (waybill_outbox_failed) > 0
        for: 1m
        labels: { severity: page }
        annotations:
          summary: Kafka has refused an event, and its aggregate waits.
          runbook: "docs/runbook.md#events-failed"
      - alert: WaybillCdcBroken
        expr: max by (application, code) (waybill_problem{code=~"connect.*|slot-(missing|lost|foreign)|publication|wal-level|probe-overdue|cdc-unverified|relay-failing"}) == 1
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: CDC has been broken for five minutes.
          runbook: "docs/runbook.md#{{ $labels.code }}"
      - alert: WaybillSlotFilling
        expr: max by (application) (waybill_slot_retained_bytes > waybill_slot_safe_bytes or waybill_slot_retained_bytes > 10e9)
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: The slot keeps more than half of its cap, or 10 GB.
          runbook: "docs/runbook.md#slot-filling"
      - alert: WaybillSlotAbandoned
        expr: max by (application) (waybill_problem{code="slot-abandoned"}) == 1
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: A slot that nothing reads keeps WAL.
          runbook: "docs/runbook.md#slot-abandoned"
      - alert: WaybillFlapping
        expr: sum by (application) (increase(waybill_relay_handovers_total{to="polling"}[30m])) > 5
        for: 1m
        labels: { severity: ticket }
        annotations:
          summary: CDC breaks again and again.
          runbook: "docs/runbook.md#probe-overdue"
      - alert: WaybillLongTransaction
        expr: max by (application) (waybill_oldest_transaction_seconds) > 300
        for: 1m
        labels: { severity: ticket }
        annotations:
          summary: A transaction has been open for five minutes.
          runbook: "docs/runbook.md#long-transaction"
      - alert: WaybillConsumerStopped
        expr: max by (application, code) (waybill_problem{code=~"consumer-(down|paused)"}) == 1
        for: 2m
        labels: { severity: page }
        annotations:
          summary: A consumer takes no events.
          runbook: "docs/runbook.md#{{ $labels.code }}"
      - alert: WaybillConsumerLagging
        expr: max by (application, consumer) (waybill_consumer_lag) > 10000
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: A consumer is more than 10,000 records behind.
          runbook: "docs/runbook.md#consumer-down"
      - alert: WaybillEventsParked
        expr: max by (application, consumer) (waybill_inbox_parked{reason="failed"}) > 0
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: An event has kept failing in its handler.
          runbook: "docs/runbook.md#events-parked"
      - alert: WaybillSequenceGap
        expr: max by (application, consumer) (waybill_inbox_gaps) > 0
        for: 2m
        labels: { severity: page }
        annotations:
          summary: A consumer lacks events.
          runbook: "docs/runbook.md#sequence-gap"
      - alert: WaybillManyEarly
        expr: max by (application) (waybill_problem{code="many-early"}) == 1
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: Many events wait for their predecessors.
          runbook: "docs/runbook.md#many-early"
