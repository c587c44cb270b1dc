package dev.dataflow.job;

import java.util.List;

/**
 * Lets a dataflow type describe options that are known only at run time, and so are a map. They are then listed, and
 * unknown and missing ones are refused. The type applies their defaults itself.
 */
public interface DescribedOptions {
    List<OptionInfo> options();
}
