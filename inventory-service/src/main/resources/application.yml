spring:
  application.name: inventory-service
  config.import: classpath:service-defaults.yml
  datasource:
    url: jdbc:postgresql://127.0.0.1:5434/inventory
    username: inventory
server.port: 8091
