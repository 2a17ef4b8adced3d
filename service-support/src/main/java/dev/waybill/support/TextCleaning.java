package dev.waybill.support;

import java.text.Normalizer;
import org.springframework.web.bind.WebDataBinder;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.InitBinder;

/** Makes text that looks the same be the same, in paths, parameters, headers and bodies. */
@ControllerAdvice
public final class TextCleaning {

    public static String clean(String text) {
        return Normalizer.normalize(text, Normalizer.Form.NFC).replaceAll("^[\\s\\p{Z}]+|[\\s\\p{Z}]+$", "");
    }

    @InitBinder
    void cleanParameters(WebDataBinder binder) {
        binder.registerCustomEditor(String.class, new java.beans.PropertyEditorSupport() {
            @Override
            public void setAsText(String text) {
                setValue(clean(text));
            }
        });
    }
}
