package io.kafkasrc.cli.sources;

import java.io.DataInputStream;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a source's state lies within its operator's: at the top, or inside that of a {@code HybridSource}.
 *
 * @param hybridIndex the source's place in its {@code HybridSource}, or null
 */
record Nesting(@Nullable Integer hybridIndex) {
    static final Nesting NONE = new Nesting(null);

    private static final int HYBRID_VERSION = 0;

    /** The nesting of an operator whose enumerator has this state. */
    static Nesting of(Versioned enumerator) {
        try (DataInputStream in = Versioned.open(enumerator.bytes())) {
            int index = in.readInt();
            Versioned.read(in);
            return enumerator.version() == HYBRID_VERSION ? new Nesting(index) : NONE;
        } catch (IOException notHybrid) {
            return NONE;
        }
    }

    Versioned unwrapEnumerator(Versioned outer) throws IOException {
        if (hybridIndex == null) {
            return outer;
        }
        DataInputStream in = Versioned.open(outer.bytes());
        in.skipNBytes(Integer.BYTES);
        return Versioned.read(in);
    }

    /** Empty for a split of another of the {@code HybridSource}'s sources. */
    Optional<Versioned> unwrapSplit(Versioned outer) throws IOException {
        if (hybridIndex == null) {
            return Optional.of(outer);
        }
        DataInputStream in = Versioned.open(outer.bytes());
        int index = in.readInt();
        in.skipNBytes(in.readUnsignedShort());
        return index == hybridIndex ? Optional.of(Versioned.read(in)) : Optional.empty();
    }

    Versioned wrapEnumerator(Versioned inner) throws IOException {
        Integer index = hybridIndex;
        return index == null ? inner : new Versioned(HYBRID_VERSION, inner.after(out -> out.writeInt(index)));
    }

    Versioned wrapSplit(String splitId, Versioned inner) throws IOException {
        Integer index = hybridIndex;
        if (index == null) {
            return inner;
        }
        return new Versioned(HYBRID_VERSION, inner.after(out -> {
            out.writeInt(index);
            out.writeUTF(splitId);
        }));
    }
}
