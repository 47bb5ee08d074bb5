package io.kafkasrc.config;

import java.io.Serializable;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A source's settings as they travel in the job graph. The group, the commits and the discovery interval follow from
 * client properties, which may be in files that exist only on the cluster.
 *
 * @param settings right but for what follows from client properties
 * @param discoveryChosen whether the discovery interval in {@code settings} is final
 */
public record SettingsDraft(SourceSettings settings, boolean discoveryChosen) implements Serializable {
    private static final Logger LOG = LoggerFactory.getLogger(SettingsDraft.class);

    /** Checks and completes as much as can be known without reading a file. */
    public static SettingsDraft of(SourceSettings settings, boolean discoveryChosen) {
        List<String> foreign = settings.client().foreignNames();
        if (!foreign.isEmpty()) {
            LOG.info("The properties {} are not Kafka's own; they are passed on to plug-ins.", foreign);
        }
        SettingsRules.check(settings, null);
        SettingsDraft draft = new SettingsDraft(settings, discoveryChosen);
        return settings.client()
                .withoutFiles()
                .map(client -> new SettingsDraft(draft.complete(client), true))
                .orElse(draft);
    }

    /** The settings on the machine where the source is about to run. */
    public SourceSettings complete() {
        return complete(settings.client().load());
    }

    private SourceSettings complete(ClientSettings client) {
        SourceSettings.Scan scan = settings.scan();
        boolean partial = scan.filter() != null || scan.limit() != null;
        SourceSettings complete = new SourceSettings(
                new SourceSettings.Scan(
                        scan.subscription(),
                        scan.start() instanceof DeferredOffsets deferred
                                ? deferred.choice().apply(client)
                                : scan.start(),
                        scan.stop(),
                        scan.boundedness(),
                        scan.filter(),
                        scan.limit(),
                        discoveryChosen ? scan.discoveryInterval() : PropertyRules.discoveryInterval(client),
                        scan.assignment()),
                settings.policies(),
                settings.flow(),
                partial ? new SourceSettings.Commits(false, null) : PropertyRules.commits(client),
                settings.client());
        SettingsRules.check(complete, client);
        return complete;
    }
}
