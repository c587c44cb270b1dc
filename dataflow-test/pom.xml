<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
    <modelVersion>4.0.0</modelVersion>

    <parent>
        <groupId>dev.dataflow</groupId>
        <artifactId>dataflow-parent</artifactId>
        <version>0.1.0-SNAPSHOT</version>
    </parent>

    <artifactId>dataflow-test</artifactId>
    <name>Dataflow test kit</name>
    <description>Runs and crashes a dataflow in a test, and holds readers and writers to their contracts.</description>

    <properties>
        <module.name>dev.dataflow.test</module.name>
    </properties>

    <dependencies>
        <dependency>
            <groupId>dev.dataflow</groupId>
            <artifactId>dataflow-core</artifactId>
        </dependency>
        <dependency>
            <groupId>org.junit.jupiter</groupId>
            <artifactId>junit-jupiter-api</artifactId>
        </dependency>
        <dependency>
            <groupId>dev.dataflow</groupId>
            <artifactId>dataflow-core</artifactId>
            <type>test-jar</type>
            <scope>test</scope>
        </dependency>
        <dependency>
            <groupId>org.xerial</groupId>
            <artifactId>sqlite-jdbc</artifactId>
            <scope>test</scope>
        </dependency>
    </dependencies>
</project>
