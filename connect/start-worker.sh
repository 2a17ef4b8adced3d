#!/bin/sh
# The container's entry point: completes the shared worker settings, and starts the worker.
set -eu
cat /opt/waybill/worker.properties - >/tmp/worker.properties <<SETTINGS
bootstrap.servers=${KAFKA_BOOTSTRAP:?name the brokers}
listeners=http://0.0.0.0:8083
plugin.path=/opt/waybill/plugins
SETTINGS
export KAFKA_OPTS="-javaagent:/opt/waybill/jmx-exporter.jar=9404:/opt/waybill/metrics.yml"
exec /opt/kafka/bin/connect-distributed.sh /tmp/worker.properties
