<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
    <modelVersion>4.0.0</modelVersion>

    <!-- It has no parent, so that it manages no version but Dataflow's own. -->
    <groupId>dev.dataflow</groupId>
    <artifactId>dataflow-bom</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <packaging>pom</packaging>
    <name>Dataflow bill of materials</name>
    <description>The versions of Dataflow's modules.</description>

    <dependencyManagement>
        <dependencies>
            <dependency>
                <groupId>dev.dataflow</groupId>
                <artifactId>dataflow-core</artifactId>
                <version>${project.version}</version>
            </dependency>
            <dependency>
                <groupId>dev.dataflow</groupId>
                <artifactId>dataflow-jobs</artifactId>
                <version>${project.version}</version>
            </dependency>
            <dependency>
                <groupId>dev.dataflow</groupId>
                <artifactId>dataflow-cli</artifactId>
                <version>${project.version}</version>
            </dependency>
            <dependency>
                <groupId>dev.dataflow</groupId>
                <artifactId>dataflow-xlsx</artifactId>
                <version>${project.version}</version>
            </dependency>
            <dependency>
                <groupId>dev.dataflow</groupId>
                <artifactId>dataflow-staging</artifactId>
                <version>${project.version}</version>
            </dependency>
            <dependency>
                <groupId>dev.dataflow</groupId>
                <artifactId>dataflow-pipeline</artifactId>
                <version>${project.version}</version>
            </dependency>
            <dependency>
                <groupId>dev.dataflow</groupId>
                <artifactId>dataflow-shipper</artifactId>
                <version>${project.version}</version>
            </dependency>
            <dependency>
                <groupId>dev.dataflow</groupId>
                <artifactId>dataflow-dashboard</artifactId>
                <version>${project.version}</version>
            </dependency>
            <dependency>
                <groupId>dev.dataflow</groupId>
                <artifactId>dataflow-rabbit</artifactId>
                <version>${project.version}</version>
            </dependency>
            <dependency>
                <groupId>dev.dataflow</groupId>
                <artifactId>dataflow-test</artifactId>
                <version>${project.version}</version>
            </dependency>
            <dependency>
                <groupId>dev.dataflow</groupId>
                <artifactId>dataflow-spring-boot-starter</artifactId>
                <version>${project.version}</version>
            </dependency>
        </dependencies>
    </dependencyManagement>
</project>
