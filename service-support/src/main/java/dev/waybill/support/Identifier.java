package dev.waybill.support;

import jakarta.validation.Constraint;
import jakarta.validation.Payload;
import jakarta.validation.ReportAsSingleViolation;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** A product's or a customer's ID: text in any script that can also stand in a URL's path. */
@jakarta.validation.constraints.Pattern(regexp = "[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N} ._:@+-]{0,99}")
@Constraint(validatedBy = {})
@ReportAsSingleViolation
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.PARAMETER})
public @interface Identifier {
    String message() default
            "must be 1 to 100 letters, digits, spaces or . _ : @ + -, and start with a letter or a digit";

    Class<?>[] groups() default {};

    Class<? extends Payload>[] payload() default {};
}
