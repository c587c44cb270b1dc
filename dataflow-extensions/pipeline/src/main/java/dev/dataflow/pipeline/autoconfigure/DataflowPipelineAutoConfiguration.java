package dev.dataflow.pipeline.autoconfigure;

import dev.dataflow.handler.HandlerType;
import dev.dataflow.job.BuiltInType;
import dev.dataflow.pipeline.internal.Pipelines;
import dev.dataflow.pipeline.internal.types.Convert;
import dev.dataflow.pipeline.internal.types.Export;
import dev.dataflow.pipeline.internal.types.Import;
import dev.dataflow.pipeline.internal.types.NamedConnections;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotationMetadata;

/** Wires the YAML pipelines: each file becomes a dataflow type. Also offers the built-in types. */
@AutoConfiguration
@EnableConfigurationProperties(DataflowPipelineProperties.class)
@org.springframework.context.annotation.Import(DataflowPipelineAutoConfiguration.Types.class)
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

    @Bean
    BuiltInType dataflowImportType(ListableBeanFactory beans) {
        return new BuiltInType(new Import(new NamedConnections(beans)));
    }

    @Bean
    BuiltInType dataflowExportType(ListableBeanFactory beans) {
        return new BuiltInType(new Export(new NamedConnections(beans)));
    }

    @Bean
    BuiltInType dataflowConvertType(ListableBeanFactory beans) {
        return new BuiltInType(new Convert(new NamedConnections(beans)));
    }

    record Types(Environment environment, BeanFactory beans) implements ImportBeanDefinitionRegistrar {
        @Override
        public void registerBeanDefinitions(AnnotationMetadata metadata, BeanDefinitionRegistry registry) {
            Pipelines.register(DataflowPipelineProperties.of(environment).locations(), registry, beans);
        }
    }
}
