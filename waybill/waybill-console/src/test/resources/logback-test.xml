<configuration>
  <appender name="out" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %-5level [%thread] %logger{0} %msg%n</pattern>
    </encoder>
  </appender>
  <logger name="dev.waybill" level="info"/>
  <logger name="org.apache.kafka" level="error"/>
  <root level="warn">
    <appender-ref ref="out"/>
  </root>
</configuration>
