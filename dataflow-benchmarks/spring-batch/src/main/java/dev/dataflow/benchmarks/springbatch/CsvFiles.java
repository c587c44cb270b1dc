package dev.dataflow.benchmarks.springbatch;

import dev.dataflow.benchmarks.orders.Order;
import java.text.NumberFormat;
import java.text.SimpleDateFormat;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.springframework.batch.infrastructure.item.file.FlatFileItemReader;
import org.springframework.batch.infrastructure.item.file.FlatFileItemWriter;
import org.springframework.batch.infrastructure.item.file.builder.FlatFileItemReaderBuilder;
import org.springframework.batch.infrastructure.item.file.builder.FlatFileItemWriterBuilder;
import org.springframework.batch.infrastructure.item.file.separator.DefaultRecordSeparatorPolicy;
import org.springframework.batch.infrastructure.item.file.transform.DefaultFieldSetFactory;
import org.springframework.batch.infrastructure.item.file.transform.DelimitedLineTokenizer;
import org.springframework.core.io.FileSystemResource;

/** Spring Batch's flat files, with no reflection. */
final class CsvFiles {
    private CsvFiles() {}

    static <T> FlatFileItemReader<T> reader(String file, Function<List<String>, T> mapping) {
        var tokenizer = new DelimitedLineTokenizer();
        // Otherwise each line gets formats of its own, which cost more than splitting it.
        tokenizer.setFieldSetFactory(new DefaultFieldSetFactory(
                new SimpleDateFormat("yyyy-MM-dd", Locale.ROOT), NumberFormat.getInstance(Locale.ROOT)));
        return new FlatFileItemReaderBuilder<T>()
                .name("in")
                .resource(new FileSystemResource(file))
                .linesToSkip(1)
                .recordSeparatorPolicy(new DefaultRecordSeparatorPolicy())
                .lineMapper((line, number) ->
                        mapping.apply(Arrays.asList(tokenizer.tokenize(line).getValues())))
                .build();
    }

    static FlatFileItemWriter<List<String>> writer(String file) {
        return new FlatFileItemWriterBuilder<List<String>>()
                .name("out")
                .resource(new FileSystemResource(file))
                .headerCallback(out -> out.write(line(Order.COLUMNS)))
                .lineAggregator(CsvFiles::line)
                .build();
    }

    private static String line(List<String> cells) {
        StringBuilder line = new StringBuilder(160);
        for (String cell : cells) {
            if (cell.indexOf(',') >= 0 || cell.indexOf('"') >= 0 || cell.indexOf('\n') >= 0) {
                line.append('"').append(cell.replace("\"", "\"\"")).append('"');
            } else {
                line.append(cell);
            }
            line.append(',');
        }
        return line.substring(0, line.length() - 1);
    }
}
