package io.kafkasrc.reader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kafkasrc.api.RecordDecoder;
import io.kafkasrc.api.RecordView;
import io.kafkasrc.config.SourceSettings;
import io.kafkasrc.plan.Given;
import java.io.IOException;
import org.apache.flink.api.common.serialization.DeserializationSchema.InitializationContext;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.connector.testutils.source.reader.TestingReaderContext;
import org.apache.flink.util.Collector;
import org.junit.jupiter.api.Test;

class KafkaReaderTest {

    @Test
    void decoderThatFailsToOpenIsClosed() {
        SourceSettings settings = new Given().topics("clicks").settings();
        HalfOpening decoder = new HalfOpening();
        assertThatThrownBy(() -> new KafkaReader<>(
                        new TestingReaderContext(), settings, decoder, ReaderServices.create(settings, 0)))
                .hasMessage("no registry");
        assertThat(decoder.closed).isTrue();
    }

    private static final class HalfOpening implements RecordDecoder<String> {
        boolean closed;

        @Override
        public void open(InitializationContext context) throws IOException {
            throw new IOException("no registry");
        }

        @Override
        public void decode(RecordView record, Collector<String> out) {}

        @Override
        public void close() {
            closed = true;
        }

        @Override
        public TypeInformation<String> getProducedType() {
            return Types.STRING;
        }
    }
}
