# The system that scripts/dev runs, in containers, plus a Kafka UI, Prometheus and Grafana.
# For local use: every port is on loopback.
name: waybill

x-database: &database
  image: postgres:18
  command: [postgres, -c, wal_level=logical, -c, max_slot_wal_keep_size=2GB]
  healthcheck:
    # Over TCP, because the server that runs the init script listens on its socket alone.
    test: [CMD, pg_isready, -h, 127.0.0.1, -U, postgres]
    interval: 2s
    retries: 60

x-service-environment: &service-environment
  SERVER_ADDRESS: 0.0.0.0
  SERVER_PORT: 8080
  SPRING_DATASOURCE_PASSWORD: &password ${WAYBILL_DB_PASSWORD:-local-only}
  SPRING_KAFKA_BOOTSTRAPSERVERS: kafka:19092
  WAYBILL_CONNECT_URL: http://connect:8083
  # Without it, the console stays closed.
  WAYBILL_ADMIN_PASSWORD: ${WAYBILL_ADMIN_PASSWORD:-}

x-service-health: &service-health
  test: [CMD, curl, -fsS, http://127.0.0.1:8080/actuator/health/readiness]
  interval: 3s
  retries: 60

services:
  orders-db:
    <<: *database
    environment: { POSTGRES_PASSWORD: *password, SERVICE_DATABASE: orders }
    ports: ["127.0.0.1:${WAYBILL_ORDERS_DB_PORT:-5433}:5432"]
    volumes:
      - orders-db:/var/lib/postgresql
      - ./local-stack/init-database.sh:/docker-entrypoint-initdb.d/init.sh:ro

  inventory-db:
    <<: *database
    environment: { POSTGRES_PASSWORD: *password, SERVICE_DATABASE: inventory }
    ports: ["127.0.0.1:${WAYBILL_INVENTORY_DB_PORT:-5434}:5432"]
    volumes:
      - inventory-db:/var/lib/postgresql
      - ./local-stack/init-database.sh:/docker-entrypoint-initdb.d/init.sh:ro

  kafka:
    image: apache/kafka:4.4.0
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_LISTENERS: HOST://:9092,INTERNAL://:19092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: HOST://127.0.0.1:${WAYBILL_KAFKA_PORT:-9092},INTERNAL://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,INTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INTERNAL
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
    ports: ["127.0.0.1:${WAYBILL_KAFKA_PORT:-9092}:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "kafka:19092", --list]
      interval: 10s
      timeout: 20s
      retries: 20

  connect:
    build: { context: ., dockerfile: connect/Dockerfile }
    depends_on:
      kafka: { condition: service_healthy }
    environment:
      KAFKA_BOOTSTRAP: kafka:19092
      WAYBILL_ORDERS_DB_HOST: orders-db
      WAYBILL_ORDERS_DB_PORT: 5432
      WAYBILL_ORDERS_CDC_PASSWORD: *password
      WAYBILL_INVENTORY_DB_HOST: inventory-db
      WAYBILL_INVENTORY_DB_PORT: 5432
      WAYBILL_INVENTORY_CDC_PASSWORD: *password
    ports: ["127.0.0.1:${WAYBILL_CONNECT_PORT:-8083}:8083"]
    healthcheck:
      test: [CMD, wget, -qO-, http://127.0.0.1:8083/health]
      interval: 3s
      retries: 60

  order-service:
    build: { context: ., dockerfile: local-stack/Dockerfile, target: order-service }
    depends_on:
      orders-db: { condition: service_healthy }
    environment:
      <<: *service-environment
      SPRING_DATASOURCE_URL: jdbc:postgresql://orders-db:5432/orders
    ports: ["127.0.0.1:${WAYBILL_ORDER_SERVICE_PORT:-8090}:8080"]
    healthcheck: *service-health

  inventory-service:
    build: { context: ., dockerfile: local-stack/Dockerfile, target: inventory-service }
    depends_on:
      inventory-db: { condition: service_healthy }
    environment:
      <<: *service-environment
      SPRING_DATASOURCE_URL: jdbc:postgresql://inventory-db:5432/inventory
    ports: ["127.0.0.1:${WAYBILL_INVENTORY_SERVICE_PORT:-8091}:8080"]
    healthcheck: *service-health

  # After the services, because their migrations create the publications.
  register:
    build: { context: ., dockerfile: local-stack/Dockerfile, target: register }
    depends_on:
      connect: { condition: service_healthy }
      order-service: { condition: service_healthy }
      inventory-service: { condition: service_healthy }
    environment: { CONNECT_URL: "http://connect:8083" }

  stock:
    build: { context: ., dockerfile: local-stack/Dockerfile, target: runtime }
    depends_on:
      inventory-service: { condition: service_healthy }
    environment: { STOCK: "http://inventory-service:8080/stock/product-100" }
    command:
      - sh
      - -c
      - >-
        curl -fs "$$STOCK" ||
        curl -fsS -X PUT -H 'Content-Type: application/json' -d '{"available":1000000}' "$$STOCK"

  kafka-ui:
    image: kafbat/kafka-ui:v1.3.0
    depends_on:
      kafka: { condition: service_healthy }
    environment:
      KAFKA_CLUSTERS_0_NAME: waybill
      KAFKA_CLUSTERS_0_BOOTSTRAPSERVERS: kafka:19092
      KAFKA_CLUSTERS_0_KAFKACONNECT_0_NAME: connect
      KAFKA_CLUSTERS_0_KAFKACONNECT_0_ADDRESS: http://connect:8083
    ports: ["127.0.0.1:${WAYBILL_KAFKA_UI_PORT:-8080}:8080"]
    healthcheck:
      test: [CMD, wget, -qO-, http://127.0.0.1:8080/actuator/health]
      interval: 5s
      retries: 30

  prometheus:
    image: prom/prometheus:v3.5.0
    volumes: ["./monitoring:/etc/prometheus:ro"]
    ports: ["127.0.0.1:${WAYBILL_PROMETHEUS_PORT:-9090}:9090"]
    healthcheck:
      test: [CMD, wget, -qO-, http://127.0.0.1:9090/-/ready]
      interval: 5s

  grafana:
    image: grafana/grafana:12.1.0
    depends_on: [prometheus]
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/waybill/dashboard.json
    volumes:
      - ./monitoring/dashboard.json:/etc/waybill/dashboard.json:ro
      - ./monitoring/grafana-datasource.yml:/etc/grafana/provisioning/datasources/waybill.yml:ro
    ports: ["127.0.0.1:${WAYBILL_GRAFANA_PORT:-3000}:3000"]
    healthcheck:
      test: [CMD, wget, -qO-, http://127.0.0.1:3000/api/health]
      interval: 5s
      retries: 20

volumes:
  orders-db:
  inventory-db:
  kafka:
