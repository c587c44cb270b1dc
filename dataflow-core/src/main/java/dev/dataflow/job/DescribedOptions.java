package dev.dataflow.job;

import java.util.List;

/**
 * For a dataflow type whose options are a map, because they are known only at run time. They are then listed, and unknown
 * and missing ones are refused. The type applies their defaults itself.
 */
public interface DescribedOptions {
    List<OptionInfo> options();
}
