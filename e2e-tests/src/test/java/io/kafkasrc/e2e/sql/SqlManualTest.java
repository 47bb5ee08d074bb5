package io.kafkasrc.e2e.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.kafkasrc.e2e.ManualPage;
import io.kafkasrc.e2e.TestFlink;
import io.kafkasrc.e2e.TestKafka;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(TestFlink.class)
class SqlManualTest {

    @Test
    void everyExampleRunsAndEveryQueryGivesRows() throws Exception {
        TestKafka kafka = TestKafka.shared();
        String clicks = new Log(1)
                .add(0, Log.START, "s1", "{'user_id':1,'url':'/'}")
                .add(0, Log.START + 120_000, "s1", "{'user_id':1,'url':'/cart'}")
                .write();
        String examples = String.join("\n", ManualPage.at("docs/sql.md").blocks("sql"))
                .replace("localhost:9092", kafka.bootstrapServers())
                .replace("'clicks'", "'" + clicks + "'")
                .replace("'users'", "'" + kafka.newTopic("users", 1) + "'")
                .replace("'bad-clicks'", "'" + kafka.newTopic("bad-clicks", 1) + "'");
        String readme = ManualPage.at("README.md")
                .blocks("sql")
                .get(0)
                .replace("TABLE clicks", "TABLE readme_clicks")
                .replace("localhost:9092", kafka.bootstrapServers())
                .replace("'clicks'", "'" + clicks + "'");
        List<String> statements = Arrays.stream((examples + readme + "SELECT * FROM readme_clicks").split(";"))
                .map(String::strip)
                .filter(statement -> !statement.isEmpty())
                .toList();

        Job job = Job.streaming(1);
        List<String> queries = new ArrayList<>();
        for (String statement : statements) {
            if (statement.startsWith("SELECT")) {
                queries.add(statement);
            } else {
                job.tables.executeSql(statement).await();
            }
        }
        List<Job.Rows> results = queries.stream()
                .map(query -> job.collect(job.tables.toChangelogStream(job.tables.sqlQuery(query))))
                .toList();
        job.start();

        assertThat(results).hasSizeGreaterThan(4);
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(
                        () -> assertThat(results).noneMatch(rows -> rows.list().isEmpty()));
    }
}
