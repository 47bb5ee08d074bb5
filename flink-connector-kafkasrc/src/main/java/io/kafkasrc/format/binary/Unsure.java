package io.kafkasrc.format.binary;

/** Says that a record, or a whole table, is left to the stock format. It never leaves the format packages. */
public class Unsure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Names what was met, without quoting the record. */
    public Unsure(String what) {
        super(what, null, false, false);
    }
}
