# For docker-compose.yml.
global:
  scrape_interval: 5s
  evaluation_interval: 5s
rule_files: [alerts.yml]
scrape_configs:
  - job_name: services
    metrics_path: /actuator/prometheus
    static_configs:
      - targets: ["order-service:8080", "inventory-service:8080"]
  - job_name: connect
    static_configs:
      - targets: ["connect:9404"]
