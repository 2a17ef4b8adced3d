<configuration>
  <appender name="err" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%level %logger{0} %msg%n%ex{2}</pattern>
    </encoder>
  </appender>
  <root level="error">
    <appender-ref ref="err"/>
  </root>
</configuration>
