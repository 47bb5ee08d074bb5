package io.kafkasrc.cli.savepoint;

import static java.util.Objects.requireNonNull;

import io.kafkasrc.api.OnDataLoss;
import io.kafkasrc.api.OnTopicReplaced;
import io.kafkasrc.cli.Connection;
import io.kafkasrc.cli.Log;
import io.kafkasrc.cli.sources.SavedSource;
import io.kafkasrc.cluster.Survey;
import io.kafkasrc.config.SourceSettings;
import io.kafkasrc.plan.ClusterView;
import io.kafkasrc.plan.Holdings;
import io.kafkasrc.plan.Note;
import io.kafkasrc.plan.Reconciler;
import io.kafkasrc.plan.Reconciliation;
import io.kafkasrc.plan.TopicInfo;
import io.kafkasrc.state.EnumeratorState;
import io.kafkasrc.state.Gap;
import io.kafkasrc.state.Split;
import io.kafkasrc.state.TopicState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/**
 * What would happen if kafkasrc restored a source now.
 *
 * @param logs of the partitions whose positions would be used
 */
record Forecast(List<Note> notes, Map<TopicPartition, Log> logs) {

    /** Runs the enumerator's own reconciliation, and adds the gaps that the readers would then meet. */
    static Forecast of(SavedSource source, JobOptions job, Connection kafka) {
        SourceSettings settings = job.settings(source, kafka.client());
        EnumeratorState state = source.enumerator();
        List<Split> ofReaders = source.splits().values().stream()
                .filter(split -> source.readerOf(split.partition()) != null)
                .toList();
        Holdings holdings = Holdings.restored(state, ofReaders);
        Survey survey = Survey.take(kafka.cluster(), settings, state, holdings);
        kafka.requireNone(survey.troubles());
        Reconciliation plan = Reconciler.reconcile(state, settings, survey.view(), holdings);

        List<TopicPartition> kept = source.splits().keySet().stream()
                .filter(partition -> goesOn(partition, plan.state(), survey.view()))
                .filter(partition -> !startsOver(partition, source, settings, survey.view()))
                .toList();
        Map<TopicPartition, Log> logs = kafka.logs(kept);
        List<Note> notes = new ArrayList<>(plan.notes());
        for (TopicPartition partition : kept) {
            Long position = source.offsetOf(partition);
            if (position != null
                    && !requireNonNull(source.splits().get(partition)).isFinished()) {
                requireNonNull(logs.get(partition))
                        .gapAt(partition, position)
                        .ifPresent(gap -> notes.add(
                                job.onDataLoss == OnDataLoss.FAIL
                                        ? new Note(Note.Level.FAILURE, gap.describe() + Gap.WAYS_PAST)
                                        : new Note(Note.Level.WARNING, gap.describe())));
            }
        }
        return new Forecast(notes, logs);
    }

    private static boolean goesOn(TopicPartition partition, EnumeratorState after, ClusterView view) {
        TopicState topic = after.topics().get(partition.topic());
        TopicInfo info = infoOf(partition, view);
        return topic != null
                && topic.generations().containsKey(partition.partition())
                && partition.partition() < info.partitions()
                && !topic.isReplacedBy(info.id());
    }

    private static boolean startsOver(
            TopicPartition partition, SavedSource source, SourceSettings settings, ClusterView view) {
        return settings.policies().onTopicReplaced() == OnTopicReplaced.FROM_BEGINNING
                && requireNonNull(source.topics().get(partition.topic()))
                        .isReplacedBy(infoOf(partition, view).id());
    }

    private static TopicInfo infoOf(TopicPartition partition, ClusterView view) {
        return view.topics().getOrDefault(partition.topic(), TopicInfo.ABSENT);
    }
}
