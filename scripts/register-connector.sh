#!/usr/bin/env bash
set -euo pipefail
# shellcheck source=scripts/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

case "${1:-}" in
  -h | --help)
    cat <<'USAGE'
usage: scripts/register-connector.sh [FILE...]
Validates each connector file (default: connectors/*.json), creates or updates the connector, and waits until it streams.
  CONNECT_URL           the worker (default http://127.0.0.1:8083)
  CONNECT_WAIT_SECONDS  how long to wait for the worker, and for each connector (default 90)
USAGE
    ;;
  *) run_launcher ConnectorRegistration "$@" ;;
esac
