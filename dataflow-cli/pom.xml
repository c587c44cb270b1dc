<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
    <modelVersion>4.0.0</modelVersion>

    <parent>
        <groupId>dev.dataflow</groupId>
        <artifactId>dataflow-parent</artifactId>
        <version>0.1.0-SNAPSHOT</version>
    </parent>

    <artifactId>dataflow-cli</artifactId>
    <name>Dataflow command line</name>
    <description>The commands: each parses its arguments, calls the job API and prints.</description>

    <properties>
        <module.name>dev.dataflow.cli</module.name>
    </properties>

    <dependencies>
        <dependency>
            <groupId>dev.dataflow</groupId>
            <artifactId>dataflow-core</artifactId>
        </dependency>
        <dependency>
            <groupId>info.picocli</groupId>
            <artifactId>picocli</artifactId>
        </dependency>
        <dependency>
            <groupId>me.tongfei</groupId>
            <artifactId>progressbar</artifactId>
        </dependency>
    </dependencies>
</project>
