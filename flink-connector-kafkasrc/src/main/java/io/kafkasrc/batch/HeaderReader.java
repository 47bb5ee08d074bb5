package io.kafkasrc.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;

/** Copies out the headers at the end of a record. */
final class HeaderReader {
    private HeaderReader() {}

    static Headers read(byte[] data, int start, int end) {
        Varints in = new Varints();
        in.data = data;
        in.at = start;
        Headers headers = new RecordHeaders();
        int count = in.readUpTo(end - start);
        for (int i = 0; i < count; i++) {
            int nameLength = in.readLength(end);
            String name = new String(data, in.at, nameLength, UTF_8);
            in.at += nameLength;
            int valueLength = in.readLength(end);
            headers.add(name, valueLength < 0 ? null : Arrays.copyOfRange(data, in.at, in.at + valueLength));
            in.at += Math.max(valueLength, 0);
        }
        if (in.at != end) {
            throw new IndexOutOfBoundsException("they do not fill the record");
        }
        return headers;
    }
}
