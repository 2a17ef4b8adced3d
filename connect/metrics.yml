# What the JMX exporter in the worker shows to Prometheus.
lowercaseOutputName: true
includeObjectNames: ["debezium.postgres:*", "kafka.connect:*"]
rules:
  - pattern: 'debezium.postgres<type=connector-metrics, context=streaming, server=([^,>]+)[^>]*><>(Connected|TotalNumberOfEventsSeen|NumberOfErroneousEvents|MilliSecondsSinceLastEvent|MilliSecondsBehindSource|QueueRemainingCapacity|CurrentQueueSizeInBytes):'
    name: debezium_$2
    attrNameSnakeCase: false
    labels: { server: $1 }
    type: GAUGE
  - pattern: 'kafka.connect<type=connector-task-metrics, connector=([^,]+), task=\d+><>status: ([a-z]+)'
    name: connect_task_status
    value: 1
    labels: { connector: $1, status: $2 }
    type: GAUGE
  - pattern: 'kafka.connect<type=source-task-metrics, connector=([^,]+), task=\d+><>source-record-(write-rate|active-count):'
    name: connect_source_record_$2
    labels: { connector: $1 }
    type: GAUGE
  - pattern: 'kafka.connect<type=connect-worker-metrics><>(connector-count|task-count):'
    name: connect_worker_$1
    type: GAUGE
