spring:
  application.name: order-service
  config.import: classpath:service-defaults.yml
  datasource:
    url: jdbc:postgresql://127.0.0.1:5433/orders
    username: orders
server.port: 8090
