package dev.dataflow;

/** A source of the numbers from 1 that can resume. */
class Numbers implements Reader<Integer> {
    private final int last;
    private int current;
    boolean closed;
    boolean finished;
    int acknowledged;

    Numbers(int last) {
        this.last = last;
    }

    @Override
    public void open(RunContext context) {
        current = context.resumeFrom().map(Integer::parseInt).orElse(0);
    }

    @Override
    public Integer read() throws Exception {
        return current < last ? ++current : null;
    }

    @Override
    public Origin origin() {
        return new Origin(current + 1L, null, 0);
    }

    @Override
    public Position position() {
        int after = current;
        return Position.of(() -> String.valueOf(after), () -> acknowledged = after);
    }

    @Override
    public void finish() {
        finished = true;
    }

    @Override
    public void close() {
        closed = true;
    }
}
