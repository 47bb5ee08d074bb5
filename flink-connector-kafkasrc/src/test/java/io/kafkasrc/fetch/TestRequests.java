package io.kafkasrc.fetch;

import io.kafkasrc.wire.FetchQuery;
import java.util.List;
import org.apache.kafka.common.IsolationLevel;

final class TestRequests {
    private TestRequests() {}

    /** A fetch of a backlog. */
    static Request of(Link link, List<FetchPlanner.Share> shares, long reserved, long sentAt) {
        List<FetchQuery.Part> parts =
                shares.stream().map(share -> share.track().ask(share.bytes())).toList();
        FetchQuery query = new FetchQuery(parts, 500, 0, (int) reserved, IsolationLevel.READ_COMMITTED, "");
        return new Request(link, shares, query, false, reserved, sentAt);
    }
}
