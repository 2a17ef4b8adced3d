package dev.waybill;

import tools.jackson.databind.json.JsonMapper;

record JsonSerializer(JsonMapper mapper) implements EventSerializer {

    @Override
    public String contentType() {
        return "application/json";
    }

    @Override
    public byte[] serialize(Object event) {
        return mapper.writeValueAsBytes(event);
    }

    @Override
    public <T> T deserialize(byte[] payload, Class<T> type) {
        return mapper.readValue(payload, type);
    }
}
