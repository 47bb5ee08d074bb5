package io.kafkasrc.wire;

import java.io.InputStream;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.Optional;

/** Kafka's compression codecs, with working memory that one thread reuses. */
public final class Codecs {
    /** Codec ids in a batch's attributes; 1 is gzip and 3 is lz4. */
    public static final int SNAPPY = 2;

    public static final int ZSTD = 4;
    public static final int LAST_ID = ZSTD;

    private static final byte MAGIC = 2;

    private final Object[] codecs = new Object[LAST_ID + 1];
    private final Class<?> typeClass = Linker.recordClass("CompressionType");
    private final Optional<Class<?>> compressionClass = Linker.optional("org.apache.kafka.common.compress.Compression");
    private final Method wrapForInput;
    private final Object workingMemory;

    /** Links to the codecs of the kafka-clients at hand. */
    public Codecs() {
        Class<?> supplierClass = Linker.utilityClass("BufferSupplier");
        workingMemory = Linker.link(() -> supplierClass.getMethod("create").invoke(null));
        // Up to 3.7 the type is the codec; from 3.8 it only names one.
        wrapForInput = Linker.link(() -> compressionClass
                .orElse(typeClass)
                .getMethod("wrapForInput", ByteBuffer.class, byte.class, supplierClass));
    }

    /** The decompressed form of {@code compressed}. Close it to give the working memory back. */
    public InputStream open(int codecId, ByteBuffer compressed) {
        if (codecs[codecId] == null) {
            codecs[codecId] = Linker.link(() -> find(codecId));
        }
        return Linker.link(() -> (InputStream) wrapForInput.invoke(codecs[codecId], compressed, MAGIC, workingMemory));
    }

    private Object find(int codecId) throws ReflectiveOperationException {
        Object type = typeClass.getMethod("forId", int.class).invoke(null, codecId);
        if (compressionClass.isEmpty()) {
            return type;
        }
        Method of = compressionClass.get().getMethod("of", typeClass);
        return of.getReturnType().getMethod("build").invoke(of.invoke(null, type));
    }
}
