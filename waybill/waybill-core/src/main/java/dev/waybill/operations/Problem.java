package dev.waybill.operations;

/**
 * Something that is wrong, and what to do about it.
 *
 * @param code names the kind of problem, and its section in the runbook
 * @param stage outbox, slot, connector, kafka or consumers
 * @param warning whether events still flow as they should
 */
public record Problem(String code, String stage, boolean warning, String detail, String remedy) {}
