package io.kafkasrc.cluster;

import io.kafkasrc.config.ClientSettings;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.apache.kafka.common.errors.TopicAuthorizationException;

/** Says which permission is missing on what. Kafka's errors say only that authorization failed. */
final class Permissions {
    private Permissions() {}

    /** Explains a denial of a request about {@code topic}, all of which need Describe on it. */
    static ClusterException onTopic(String topic, TopicAuthorizationException cause, ClientSettings settings) {
        return denied("Describe", "topic '" + topic + "'", "Describe and Read", cause, settings);
    }

    /** Explains a denial of a request about the group. Read also allows looking its commits up. */
    static ClusterException onGroup(GroupAuthorizationException cause, ClientSettings settings) {
        return denied("Read", "group '" + settings.groupId().orElse("") + "'", "Read", cause, settings);
    }

    /** Explains that Read is missing, if it is. A list that lacks even Describe is from a broker that keeps none. */
    static Optional<ClusterException> toRead(TopicDescription topic, ClientSettings settings) {
        Set<AclOperation> allowed = topic.authorizedOperations();
        if (allowed == null || !allowed.contains(AclOperation.DESCRIBE) || allowed.contains(AclOperation.READ)) {
            return Optional.empty();
        }
        TopicAuthorizationException cause = new TopicAuthorizationException(Set.of(topic.name()));
        return Optional.of(denied("Read", "topic '" + topic.name() + "'", "Read", cause, settings));
    }

    private static ClusterException denied(
            String permission, String resource, String needed, Throwable cause, ClientSettings settings) {
        return ClusterException.explained(
                "Kafka at " + settings.bootstrapServers() + " denies the " + permission + " permission on " + resource
                        + ". Check the name, and grant " + needed + " on it to this client's principal.",
                cause);
    }
}
