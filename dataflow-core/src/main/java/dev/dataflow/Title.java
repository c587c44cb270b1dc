package dev.dataflow;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * What files call a record component, or a bean's property (on its field, getter or setter). Tables go on using its name.
 * Titles match whatever their case, blanks, line breaks, underscores, hyphens or Unicode form.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.RECORD_COMPONENT, ElementType.FIELD, ElementType.METHOD})
public @interface Title {

    /** A file may have any one of these. The first is the one that is written. */
    String[] value();
}
