package dev.waybill.internal;

import dev.waybill.operations.Problem;
import java.util.Locale;

/** A fault as it was observed, and what to do about it. */
public record Trouble(Fault fault, String detail, String remedy) {

    public Problem toProblem(boolean warning) {
        return new Problem(fault.code(), fault.stage().name().toLowerCase(Locale.ROOT), warning, detail, remedy);
    }

    public Trouble withRemedy(String exact) {
        return new Trouble(fault, detail, exact);
    }
}
