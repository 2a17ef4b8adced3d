# The images of the two services and of the connector registration. Build from the project's root.
FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/root/.m2,sharing=locked mvn -B -q package -Dmaven.test.skip=true

FROM eclipse-temurin:17-jre AS runtime
RUN apt-get update && apt-get install -y --no-install-recommends curl && rm -rf /var/lib/apt/lists/*
WORKDIR /app
USER 65534

FROM runtime AS order-service
COPY --from=build /src/order-service/target/order-service.jar service.jar
ENTRYPOINT ["java", "-Xmx512m", "-jar", "service.jar"]

FROM runtime AS inventory-service
COPY --from=build /src/inventory-service/target/inventory-service.jar service.jar
ENTRYPOINT ["java", "-Xmx512m", "-jar", "service.jar"]

FROM runtime AS register
COPY --from=build /src/local-stack/target/local-stack.jar /src/local-stack/target/lib/ lib/
COPY connectors connectors
ENTRYPOINT ["java", "-cp", "lib/*", "dev.waybill.stack.ConnectorRegistration"]
