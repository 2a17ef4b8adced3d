package dev.waybill.internal;

/** A fault as it was observed, and what to do about it. */
public record Trouble(Fault fault, String detail, String remedy) {

    public Trouble withRemedy(String exact) {
        return new Trouble(fault, detail, exact);
    }
}
