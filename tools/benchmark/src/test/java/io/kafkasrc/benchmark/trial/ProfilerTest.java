package io.kafkasrc.benchmark.trial;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ProfilerTest {
    @Test
    void threadsOfTheSameNameAreSummedAndIdleOnesLeftOut() {
        String stacks = """
                [task tid=1];run;decode 40
                [task tid=2];run;emit;decode 20
                [task tid=2];run;emit 9
                [fetcher tid=3];poll;read 30
                [timer tid=4];tick 1
                """;

        assertThat(Profiler.topFrames(stacks).lines().map(String::strip))
                .containsExactly("69.0% task", "60.0% decode", "9.0% emit", "30.0% fetcher", "30.0% read");
    }
}
