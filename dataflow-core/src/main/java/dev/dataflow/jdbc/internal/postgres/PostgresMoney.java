package dev.dataflow.jdbc.internal.postgres;

import dev.dataflow.DataflowException;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.ColumnConverter;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.value.Converter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How a session spells money, which follows its lc_monetary.
 *
 * @param group what separates thousands
 * @param mark the decimal mark; empty where the currency has no fraction
 */
public record PostgresMoney(String symbol, String group, String mark, int places) {
    private static final Pattern THOUSAND = Pattern.compile("(\\D*)1(\\D*)0\\D*00(?:(\\D)(0+))?(\\D*)");

    static PostgresMoney of(Connection connection) throws SQLException {
        return of(Statements.texts(connection, "SELECT 1000::money::text").get(0));
    }

    /** From the spelling of a thousand. */
    public static PostgresMoney of(String sample) {
        Matcher parts = THOUSAND.matcher(sample);
        if (!parts.matches()) {
            throw new DataflowException(
                    "The database spells a thousand in money as '%s', which is not understood. Use a numeric column."
                            .formatted(sample));
        }
        return new PostgresMoney(
                (parts.group(1) + parts.group(5)).strip(),
                parts.group(2),
                Objects.toString(parts.group(3), ""),
                Objects.toString(parts.group(4), "").length());
    }

    /** The amount in a text that the session has spelled, and which so has every decimal place. */
    public BigDecimal read(String text) {
        StringBuilder digits = new StringBuilder();
        boolean negative = false;
        for (char c : text.replace(symbol, "").toCharArray()) {
            negative |= c == '-' || c == '(' || c == '\u2212';
            if (c >= '0' && c <= '9') {
                digits.append(c);
            }
        }
        return new BigDecimal(new BigInteger((negative ? "-" : "") + digits), places);
    }

    /** Takes what a decimal column does, and the session's own spelling, in which an array of money is read. */
    public Converter<String> converter(TableColumn column, Converter<?> decimals) {
        String number = "\\d{1,3}(%s\\d{2,4}){0,9}".formatted(Pattern.quote(group))
                + (places == 0 ? "" : Pattern.quote(mark) + "\\d{" + places + "}");
        Pattern own = Pattern.compile("[-(\\u2212 ]*" + number + "[-) ]*");
        return value -> {
            boolean isOwn = value instanceof String text
                    && text.contains(symbol)
                    && !symbol.isEmpty()
                    && own.matcher(text.replace(symbol, "")).matches();
            if (!(decimals.convert(isOwn ? read(String.valueOf(value)) : value) instanceof BigDecimal given)) {
                return null;
            }
            BigDecimal amount = ColumnConverter.decimal(column, given);
            // Every locale takes brackets for a minus.
            String text = amount.abs().toPlainString().replace(".", mark);
            return amount.signum() < 0 ? "(" + text + ")" : text;
        };
    }
}
