server:
  address: 127.0.0.1
spring:
  datasource.hikari.connection-timeout: 5000
  jackson:
    deserialization.fail-on-unknown-properties: true
    mapper.accept-case-insensitive-properties: true
    read.strict-duplicate-detection: true
  jpa:
    open-in-view: false
    hibernate.ddl-auto: validate
    properties.hibernate:
      jdbc.batch_size: 500
      order_inserts: true
      order_updates: true
  kafka.bootstrap-servers: 127.0.0.1:9092
  main.banner-mode: "off"
management:
  endpoint.health.probes.enabled: true
  endpoints.web.exposure.include: health, prometheus
  metrics.tags.application: ${spring.application.name}
waybill.console.operator:
  username: ${WAYBILL_ADMIN_USER:admin}
  password: ${WAYBILL_ADMIN_PASSWORD:}
springdoc:
  api-docs.enabled: true
  swagger-ui.enabled: true
logging.level:
  org.apache.kafka: error
