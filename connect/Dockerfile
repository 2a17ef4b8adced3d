# A distributed Connect worker with Debezium and Waybill's transform. Build from the project's root.
FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/root/.m2,sharing=locked mvn -B -q -pl connect package -Dmaven.test.skip=true

FROM apache/kafka:4.4.0
COPY --from=build /src/connect/target/plugins /opt/waybill/plugins
COPY --from=build /src/connect/target/jmx-exporter.jar /opt/waybill/
COPY connect/worker.properties connect/metrics.yml connect/start-worker.sh /opt/waybill/
ENTRYPOINT ["/opt/waybill/start-worker.sh"]
CMD []
