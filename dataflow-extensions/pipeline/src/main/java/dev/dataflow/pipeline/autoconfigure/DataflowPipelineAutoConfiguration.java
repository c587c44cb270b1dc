package dev.dataflow.pipeline.autoconfigure;

import dev.dataflow.handler.HandlerType;
import dev.dataflow.pipeline.internal.Pipelines;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotationMetadata;

/** Wires the YAML pipelines: each file becomes a dataflow type. */
@AutoConfiguration
@EnableConfigurationProperties(DataflowPipelineProperties.class)
@Import(DataflowPipelineAutoConfiguration.Types.class)
public final class DataflowPipelineAutoConfiguration {
    @Bean
    @ConditionalOnMissingBean
    Pipelines dataflowPipelines(
            DataflowPipelineProperties properties,
            Environment environment,
            ListableBeanFactory beans,
            ObjectProvider<HandlerType> handlerTypes) {
        return new Pipelines(
                properties.locations(),
                environment,
                beans,
                handlerTypes.orderedStream().toList());
    }

    record Types(Environment environment, BeanFactory beans) implements ImportBeanDefinitionRegistrar {
        @Override
        public void registerBeanDefinitions(AnnotationMetadata metadata, BeanDefinitionRegistry registry) {
            Pipelines.register(DataflowPipelineProperties.of(environment).locations(), registry, beans);
        }
    }
}
