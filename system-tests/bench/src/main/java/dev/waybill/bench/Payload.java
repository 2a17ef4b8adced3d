package dev.waybill.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.AggregateId;
import dev.waybill.EventType;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.kafka.clients.producer.ProducerRecord;

/** 256 bytes of JSON that start with the event's number. */
@EventType(name = "Measured", aggregate = "measured")
public record Payload(@AggregateId String n, String pad) {
    private static final int PAD = 230;

    /** The same in SQL, of the integer {@code n}. */
    static final String SQL =
            "'{\"n\":\"' || lpad(n::text, 9, '0') || '\",\"pad\":\"' || left(encode(sha512(int4send(n)) || sha512(int4send(-n)), 'hex'), "
                    + PAD + ") || '\"}'";

    static Payload of(int n) {
        byte[] noise = new byte[PAD / 2];
        ThreadLocalRandom.current().nextBytes(noise);
        return new Payload(
                Integer.toString(1_000_000_000 + n).substring(1), HexFormat.of().formatHex(noise));
    }

    String json() {
        return "{\"n\":\"" + n + "\",\"pad\":\"" + pad + "\"}";
    }

    ProducerRecord<byte[], byte[]> toRecord(String topic) {
        return new ProducerRecord<>(topic, n.getBytes(UTF_8), json().getBytes(UTF_8));
    }

    static int number(byte[] json) {
        if (json.length != 256) {
            throw new IllegalStateException("A payload has " + json.length + " bytes");
        }
        return Integer.parseInt(new String(json, 6, 9, UTF_8));
    }
}
