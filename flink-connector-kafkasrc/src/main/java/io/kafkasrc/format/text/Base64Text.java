package io.kafkasrc.format.text;

import io.kafkasrc.format.binary.Unsure;
import io.kafkasrc.format.binary.Workspace;
import java.nio.ByteBuffer;
import java.util.Base64;

/** Decodes base64 in its plain form, on which the JDK and the stock formats agree. */
public final class Base64Text {
    private Base64Text() {}

    /** Adds the bytes that a range of the workspace stands for, and returns their range. */
    public static long decode(long encoded, Workspace workspace) {
        if (Workspace.length(encoded) % 4 != 0) {
            throw new Unsure("base64 without its padding");
        }
        try {
            ByteBuffer decoded = Base64.getDecoder()
                    .decode(ByteBuffer.wrap(workspace.bytes(), Workspace.start(encoded), Workspace.length(encoded)));
            return workspace.add(decoded.array(), decoded.arrayOffset(), decoded.limit());
        } catch (IllegalArgumentException e) {
            throw new Unsure("text that is not plain base64");
        }
    }
}
