# Run with: promtool test rules monitoring/alerts.test.yml
# Each alert must fire for the application "sick", and not for "well".
rule_files: [alerts.yml]
tests:
  - interval: 1m
    input_series:
      - { series: 'waybill_outbox_oldest_undelivered_seconds{application="sick"}', values: 0+60x20 }
      - { series: 'waybill_outbox_oldest_undelivered_seconds{application="well"}', values: 3x20 }
    alert_rule_test:
      - eval_time: 15m
        alertname: WaybillDeliveryLagging
        exp_alerts:
          - exp_labels: { application: sick, severity: page }
            exp_annotations:
              summary: Events have waited for more than a minute.
              runbook: "docs/runbook.md#delivery-lagging"
  - interval: 1m
    input_series:
      - { series: 'waybill_problem{code="no-relay",application="sick"}', values: 1x20 }
      - { series: 'waybill_problem{code="no-relay",application="well"}', values: 0x20 }
    alert_rule_test:
      - eval_time: 15m
        alertname: WaybillNoRelay
        exp_alerts:
          - exp_labels: { application: sick, severity: page }
            exp_annotations:
              summary: No instance runs the relay.
              runbook: "docs/runbook.md#no-relay"
  - interval: 1m
    input_series:
      - { series: 'waybill_problem{code="database-unreachable",application="sick"}', values: 1x20 }
      - { series: 'waybill_problem{code="database-unreachable",application="well"}', values: 0x20 }
    alert_rule_test:
      - eval_time: 15m
        alertname: WaybillDatabaseUnreachable
        exp_alerts:
          - exp_labels: { application: sick, severity: page }
            exp_annotations:
              summary: The database cannot be read.
              runbook: "docs/runbook.md#database-unreachable"
  - interval: 1m
    input_series:
      - { series: 'waybill_problem{code="kafka-setup",application="sick"}', values: 1x20 }
      - { series: 'waybill_problem{code="kafka-setup",application="well"}', values: 0x20 }
    alert_rule_test:
      - eval_time: 15m
        alertname: WaybillKafkaTrouble
        exp_alerts:
          - exp_labels: { application: sick, severity: page, code: kafka-setup }
            exp_annotations:
              summary: Kafka takes no events.
              runbook: "docs/runbook.md#kafka-setup"
  - interval: 1m
    input_series:
      - { series: 'waybill_outbox_failed{application="sick"}', values: 1x20 }
      - { series: 'waybill_outbox_failed{application="well"}', values: 0x20 }
    alert_rule_test:
      - eval_time: 15m
        alertname: WaybillEventsFailed
        exp_alerts:
          - exp_labels: { application: sick, severity: page }
            exp_annotations:
              summary: Kafka has refused an event, and its aggregate waits.
              runbook: "docs/runbook.md#events-failed"
  - interval: 1m
    input_series:
      - { series: 'waybill_problem{code="probe-overdue",application="sick"}', values: 1x20 }
      - { series: 'waybill_problem{code="probe-overdue",application="well"}', values: 1 1 0x18 }
    alert_rule_test:
      - eval_time: 15m
        alertname: WaybillCdcBroken
        exp_alerts:
          - exp_labels: { application: sick, severity: ticket, code: probe-overdue }
            exp_annotations:
              summary: CDC has been broken for five minutes.
              runbook: "docs/runbook.md#probe-overdue"
  - interval: 1m
    input_series:
      - { series: 'waybill_slot_retained_bytes{application="sick"}', values: 11000000000x20 }
      - { series: 'waybill_slot_retained_bytes{application="well"}', values: 1000x20 }
    alert_rule_test:
      - eval_time: 15m
        alertname: WaybillSlotFilling
        exp_alerts:
          - exp_labels: { application: sick, severity: ticket }
            exp_annotations:
              summary: The slot keeps more than half of its cap, or 10 GB.
              runbook: "docs/runbook.md#slot-filling"
  - interval: 1m
    input_series:
      - { series: 'waybill_problem{code="slot-abandoned",application="sick"}', values: 1x20 }
      - { series: 'waybill_problem{code="slot-abandoned",application="well"}', values: 0x20 }
    alert_rule_test:
      - eval_time: 15m
        alertname: WaybillSlotAbandoned
        exp_alerts:
          - exp_labels: { application: sick, severity: ticket }
            exp_annotations:
              summary: A slot that nothing reads keeps WAL.
              runbook: "docs/runbook.md#slot-abandoned"
  - interval: 1m
    input_series:
      - { series: 'waybill_relay_handovers_total{to="polling",application="sick"}', values: 0+1x20 }
      - { series: 'waybill_relay_handovers_total{to="polling",application="well"}', values: 0 1x19 }
    alert_rule_test:
      - eval_time: 15m
        alertname: WaybillFlapping
        exp_alerts:
          - exp_labels: { application: sick, severity: ticket }
            exp_annotations:
              summary: CDC breaks again and again.
              runbook: "docs/runbook.md#probe-overdue"
  - interval: 1m
    input_series:
      - { series: 'waybill_oldest_transaction_seconds{application="sick"}', values: 0+60x20 }
      - { series: 'waybill_oldest_transaction_seconds{application="well"}', values: 1x20 }
    alert_rule_test:
      - eval_time: 15m
        alertname: WaybillLongTransaction
        exp_alerts:
          - exp_labels: { application: sick, severity: ticket }
            exp_annotations:
              summary: A transaction has been open for five minutes.
              runbook: "docs/runbook.md#long-transaction"
  - interval: 1m
    input_series:
      - { series: 'waybill_problem{code="consumer-paused",application="sick"}', values: 1x20 }
      - { series: 'waybill_problem{code="consumer-paused",application="well"}', values: 0x20 }
    alert_rule_test:
      - eval_time: 15m
        alertname: WaybillConsumerStopped
        exp_alerts:
          - exp_labels: { application: sick, severity: page, code: consumer-paused }
            exp_annotations:
              summary: A consumer takes no events.
              runbook: "docs/runbook.md#consumer-paused"
  - interval: 1m
    input_series:
      - { series: 'waybill_consumer_lag{consumer="c",application="sick"}', values: 20000x20 }
      - { series: 'waybill_consumer_lag{consumer="c",application="well"}', values: 50x20 }
    alert_rule_test:
      - eval_time: 15m
        alertname: WaybillConsumerLagging
        exp_alerts:
          - exp_labels: { application: sick, severity: ticket, consumer: c }
            exp_annotations:
              summary: A consumer is more than 10,000 records behind.
              runbook: "docs/runbook.md#consumer-down"
  - interval: 1m
    input_series:
      - { series: 'waybill_inbox_parked{consumer="c",reason="failed",application="sick"}', values: 1x20 }
      - { series: 'waybill_inbox_parked{consumer="c",reason="failed",application="well"}', values: 1 0x19 }
    alert_rule_test:
      - eval_time: 15m
        alertname: WaybillEventsParked
        exp_alerts:
          - exp_labels: { application: sick, severity: ticket, consumer: c }
            exp_annotations:
              summary: An event has kept failing in its handler.
              runbook: "docs/runbook.md#events-parked"
  - interval: 1m
    input_series:
      - { series: 'waybill_inbox_gaps{consumer="c",application="sick"}', values: 1x20 }
      - { series: 'waybill_inbox_gaps{consumer="c",application="well"}', values: 0x20 }
    alert_rule_test:
      - eval_time: 15m
        alertname: WaybillSequenceGap
        exp_alerts:
          - exp_labels: { application: sick, severity: page, consumer: c }
            exp_annotations:
              summary: A consumer lacks events.
              runbook: "docs/runbook.md#sequence-gap"
  - interval: 1m
    input_series:
      - { series: 'waybill_problem{code="many-early",application="sick"}', values: 1x20 }
      - { series: 'waybill_problem{code="many-early",application="well"}', values: 0x20 }
    alert_rule_test:
      - eval_time: 15m
        alertname: WaybillManyEarly
        exp_alerts:
          - exp_labels: { application: sick, severity: ticket }
            exp_annotations:
              summary: Many events wait for their predecessors.
              runbook: "docs/runbook.md#many-early"
