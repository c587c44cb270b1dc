package dev.dataflow.launch.internal;

import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BootVersionCheckTest {
    @ParameterizedTest
    @ValueSource(strings = {"3.5.16", "4.0.11", "4.2.0", "4.3.0-M1"})
    void versionsThatWorkPass(String version) {
        assertThatNoException().isThrownBy(() -> BootVersionCheck.check(version, ClassLoader.getPlatformClassLoader()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"2.7.18", "3.4.13", "5.0.0"})
    void othersAreToldWhichDo(String version) {
        assertThatThrownBy(() -> BootVersionCheck.check(version, ClassLoader.getPlatformClassLoader()))
                .hasMessageContainingAll(version, "3.5, 4.0, 4.1 or 4.2");
    }

    @Test
    void theRabbitStarterOfTheLatestIsRefusedUnderAnEarlierOne() {
        ClassLoader withRabbit = getClass().getClassLoader();
        BootVersionCheck.check("4.2.0", withRabbit);
        assertThatThrownBy(() -> BootVersionCheck.check("4.1.3", withRabbit))
                .hasMessageContaining("spring-boot-starter-amqp");
    }
}
