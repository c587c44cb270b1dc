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
    public long line() {
        return current + 1L;
    }

    @Override
    public Position position() {
        int after = current;
        return () -> String.valueOf(after);
    }

    @Override
    public void committed(Position position) {
        acknowledged = Integer.parseInt(position.encode());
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
