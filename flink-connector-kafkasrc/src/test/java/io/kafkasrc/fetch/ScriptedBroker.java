package io.kafkasrc.fetch;

import io.kafkasrc.batch.TestBatches;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.SaslAuthenticateResponseData;
import org.apache.kafka.common.message.SaslHandshakeResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.requests.RequestUtils;
import org.apache.kafka.common.requests.ResponseHeader;

/** A port that answers about one partition as a test says, for states that a real broker cannot be held in. */
final class ScriptedBroker implements AutoCloseable {
    static final Uuid TOPIC_ID = new Uuid(7, 7);

    final int id;
    final AtomicInteger lookups = new AtomicInteger();

    /** Null leaves a request unanswered. */
    volatile Supplier<MetadataResponseData> metadata = () -> null;

    volatile Function<FetchRequestData, FetchResponseData.PartitionData> fetch = request -> null;

    /** How long a SASL login lasts; any password will do. */
    volatile long loginMillis;

    private final ServerSocket server;
    private final ExecutorService threads = Executors.newCachedThreadPool();

    ScriptedBroker(int id) throws IOException {
        this.id = id;
        server = new ServerSocket(0, 50, InetAddress.getByName("127.0.0.1"));
        threads.submit(() -> {
            while (true) {
                Socket socket = server.accept();
                threads.submit(() -> serve(socket));
            }
        });
    }

    String address() {
        return "127.0.0.1:" + server.getLocalPort();
    }

    /** Metadata in which this broker leads, and it and {@code others} are alive. */
    MetadataResponseData leading(int epoch, ScriptedBroker... others) {
        MetadataResponseData data = new MetadataResponseData();
        data.brokers().add(entry());
        List.of(others).forEach(other -> data.brokers().add(other.entry()));
        data.topics()
                .add(new MetadataResponseData.MetadataResponseTopic()
                        .setName(TestBatches.PARTITION.topic())
                        .setTopicId(TOPIC_ID)
                        .setPartitions(List.of(new MetadataResponseData.MetadataResponsePartition()
                                .setPartitionIndex(TestBatches.PARTITION.partition())
                                .setLeaderId(id)
                                .setLeaderEpoch(epoch))));
        return data;
    }

    private MetadataResponseData.MetadataResponseBroker entry() {
        return new MetadataResponseData.MetadataResponseBroker()
                .setNodeId(id)
                .setHost("127.0.0.1")
                .setPort(server.getLocalPort());
    }

    private Void serve(Socket socket) throws IOException {
        try (socket) {
            DataInputStream in = new DataInputStream(socket.getInputStream());
            while (true) {
                ByteBuffer request = ByteBuffer.wrap(in.readNBytes(in.readInt()));
                RequestHeader header = RequestHeader.parse(request);
                ApiMessage answer = answer(header, request);
                if (answer != null) {
                    ResponseHeader reply = header.toResponseHeader();
                    ByteBuffer bytes =
                            RequestUtils.serialize(reply.data(), reply.headerVersion(), answer, header.apiVersion());
                    socket.getOutputStream()
                            .write(ByteBuffer.allocate(Integer.BYTES + bytes.remaining())
                                    .putInt(bytes.remaining())
                                    .put(bytes)
                                    .array());
                }
            }
        }
    }

    private ApiMessage answer(RequestHeader header, ByteBuffer body) {
        if (header.apiKey() == ApiKeys.METADATA) {
            lookups.incrementAndGet();
            return metadata.get();
        }
        if (header.apiKey() == ApiKeys.FETCH) {
            FetchResponseData.PartitionData data =
                    fetch.apply(new FetchRequestData(new ByteBufferAccessor(body), header.apiVersion()));
            return data == null
                    ? null
                    : new FetchResponseData()
                            .setResponses(List.of(new FetchResponseData.FetchableTopicResponse()
                                    .setTopicId(TOPIC_ID)
                                    .setPartitions(
                                            List.of(data.setPartitionIndex(TestBatches.PARTITION.partition())))));
        }
        if (header.apiKey() == ApiKeys.SASL_HANDSHAKE) {
            return new SaslHandshakeResponseData().setMechanisms(List.of("PLAIN"));
        }
        if (header.apiKey() == ApiKeys.SASL_AUTHENTICATE) {
            return new SaslAuthenticateResponseData().setSessionLifetimeMs(loginMillis);
        }
        ApiVersionsResponseData versions = new ApiVersionsResponseData();
        for (ApiKeys key : List.of(
                ApiKeys.API_VERSIONS,
                ApiKeys.METADATA,
                ApiKeys.FETCH,
                ApiKeys.SASL_HANDSHAKE,
                ApiKeys.SASL_AUTHENTICATE)) {
            versions.apiKeys()
                    .add(new ApiVersionsResponseData.ApiVersion()
                            .setApiKey(key.id)
                            .setMinVersion(key.oldestVersion())
                            .setMaxVersion(key.latestVersion()));
        }
        return versions;
    }

    /** Refuses new connections. Each open one ends when its client closes it. */
    @Override
    public void close() throws IOException {
        server.close();
        threads.shutdown();
    }
}
