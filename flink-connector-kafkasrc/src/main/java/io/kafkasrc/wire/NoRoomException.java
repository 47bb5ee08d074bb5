package io.kafkasrc.wire;

/** An answer was dropped unread, with its connection, because {@link ReceiveBuffers} refused it. The broker is fine. */
public final class NoRoomException extends Exception {
    private static final long serialVersionUID = 1L;

    private final int bytes;

    NoRoomException(int bytes) {
        super("there was no room for an answer of " + bytes + " bytes");
        this.bytes = bytes;
    }

    /** The size of the answer, or of a larger one that was refused with it. */
    public int bytes() {
        return bytes;
    }
}
