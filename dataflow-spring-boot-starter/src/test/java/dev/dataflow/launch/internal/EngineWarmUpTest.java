package dev.dataflow.launch.internal;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class EngineWarmUpTest {
    @Test
    void everyClassThatItNamesStillExists() {
        assertThat(EngineWarmUp.run(new ClassPreloader(getClass().getClassLoader())))
                .isTrue();
    }

    @Test
    void anAbsentClassIsNoFailure() {
        assertThat(EngineWarmUp.run(new ClassPreloader(ClassLoader.getPlatformClassLoader())))
                .isFalse();
    }
}
